"""The public interface: it checks arguments, and keeps track of places and generations."""

from collections.abc import Callable, Iterable, Mapping, Set
from functools import update_wrapper
from typing import Any, TypeVar

import numpy as np

from unriddle._errors import InputError, LimitExceeded, one_of, whole_number
from unriddle._text import Source, suggesting_path
from unriddle.automata import formats
from unriddle.automata.cycles import Cycle, Steppable, advanced, first_cycle
from unriddle.automata.engines import ENGINES as ENGINES
from unriddle.automata.engines import EngineSettings, GridMaker
from unriddle.automata.formats import plaintext
from unriddle.automata.formats.pattern import Pattern
from unriddle.automata.grids import Grid
from unriddle.automata.grids.bounded import Rectangle
from unriddle.automata.pacing import paced
from unriddle.automata.planes import Cells, checked_cells, pack
from unriddle.automata.rules import LIFE, AnyRule
from unriddle.automata.rules.spellings import parse_rule
from unriddle.automata.rules.topology import EDGES, Topology, split_topology
from unriddle.automata.runs import Box, RunBlocks
from unriddle.compute.interrupts import HeldInterrupt
from unriddle.compute.memory import Memory, out_of_memory_is_a_limit, require
from unriddle.compute.progress import Meter, Reporter, supervised
from unriddle.native.bits import ceil_div

_G = TypeVar("_G", bound=Steppable)

_FARTHEST = 1 << 60
_BEYOND_ANY_PATTERN = 1 << 14_000


class Stepper:
    """A grid that stays packed between calls.

    Places are (row, column), and the first of the cells given is at (0, 0). Only the cells where
    `mask` is true may live, from the start on.

    The rule may be a `function(cell, neighbours)` that gives a cell's next state, from 0 to 255.
    Its `neighbourhood` is "moore", "von-neumann", "hex" or a list of offsets. Cells may be text
    with a `legend`, or coordinates. Those that are `fixed` keep their states.
    """

    __module__ = "unriddle.automata"
    _comments: tuple[str, ...] = ()

    @out_of_memory_is_a_limit
    def __init__(
        self,
        cells: Any,
        rule: Any = LIFE,
        *,
        edges: str = "dead",
        mask: Any = None,
        neighbourhood: str | Iterable[Any] | None = None,
        legend: str | Mapping[str, int] | None = None,
        fixed: Any = None,
        engine: str | None = None,
        device: str = "cpu",
        threads: int | None = None,
        memory: Memory = None,
    ) -> None:
        if callable(rule) or any(given is not None for given in (neighbourhood, legend, fixed)):
            raise InputError("a subclass of Stepper takes only an array and a named rule")
        rule = parse_rule(rule)
        cells = checked_cells("cells", cells, rule.states)
        if mask is not None:
            if (mask := checked_cells("mask", mask)).shape != cells.shape:
                raise InputError(
                    f"the mask has the shape {mask.shape}, but the cells {cells.shape}"
                )
            mask = pack(mask)
        topology = Topology(one_of("edges", edges, EDGES), len(cells), cells.shape[1])
        self._maker = GridMaker(
            rule, topology, EngineSettings(engine, device, threads, memory), mask
        )
        self._grid = self._maker.of_cells(cells)
        self._offset, self._generation = (0, 0), 0

    def __new__(cls, cells: Any = None, rule: Any = LIFE, *_: Any, **options: Any) -> "Stepper":
        """What the bit planes can't hold goes to a subclass."""
        given = (options.get(name) is not None for name in ("neighbourhood", "legend", "fixed"))
        if cls is Stepper and (callable(rule) or isinstance(cells, Set | Mapping) or any(given)):
            from unriddle.automata.functions.stepper import FunctionStepper

            return object.__new__(FunctionStepper)
        return object.__new__(cls)

    @classmethod
    @out_of_memory_is_a_limit
    def read(
        cls,
        source: Source,
        rule: str | None = None,
        *,
        encoding: str | None = None,
        engine: str | None = None,
        device: str = "cpu",
        threads: int | None = None,
        memory: Memory = None,
    ) -> "Stepper":
        """The pattern in a file or a text, under its own rule or under `rule`.

        The grid is unbounded unless the rule ends in `:Pwidth,height` or `:Twidth,height`. A
        `rule` with no such ending keeps the file's. Places are the file's, as Golly shows them.
        """
        if callable(rule):
            raise InputError("a pattern file takes only a named rule; give a function its `cells`")
        with suggesting_path(source):
            pattern = formats.read(source, rule, encoding, memory)
            return cls._of(pattern, EngineSettings(engine, device, threads, memory))

    @classmethod
    def _of(cls, pattern: Pattern, settings: EngineSettings) -> "Stepper":
        self, (rule, topology) = cls.__new__(cls), split_topology(pattern.rule)
        self._maker = GridMaker(rule, topology, settings)
        self._generation, self._comments = pattern.generation, pattern.comments
        corner = pattern.corner_on(topology) if topology.bounded else (0, 0)
        self._grid = self._maker.of_pattern(pattern, corner)
        self._offset = topology.corner if topology.bounded else pattern.position or (0, 0)
        return self

    @property
    def rule(self) -> str:
        """The rule, spelled like B3/S23, B2-a/S12 or 345/2/4."""
        return str(self._maker.rule)

    @property
    def edges(self) -> str:
        """`"dead"`, `"wrap"` or `"unbounded"`."""
        return self._maker.topology.edges

    @property
    def generation(self) -> int:
        """The steps taken, on top of those that a file declares."""
        return self._generation

    @property
    def population(self) -> int:
        """The number of cells that are not dead."""
        return self._grid.population()

    @property
    def origin(self) -> tuple[int, int]:
        """The place of `cells[0, 0]`."""
        box = self._grid.box()
        return self._offset[0] + box.top, self._offset[1] + box.left

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of `cells`."""
        return self._grid.box()[2:]

    @property
    def cells(self) -> Cells:
        """A new array of states: the whole of a bounded grid, or the box around what lives."""
        return self.window(self.origin, self.shape)

    @out_of_memory_is_a_limit
    def window(self, origin: tuple[int, int], shape: tuple[int, int], scale: int = 1) -> Cells:
        """A new array of any rectangle, in which cells off the grid are dead.

        With a `scale`, each element stands for a square of that side, and is 1 if any of it lives.
        """
        top, left = (
            whole_number("origin", place, -_BEYOND_ANY_PATTERN) - offset
            for place, offset in zip(origin, self._offset, strict=True)
        )
        scale = whole_number("scale", scale, 1)
        height, width = (whole_number("shape", side, 0, scale * _FARTHEST) for side in shape)
        size = ceil_div(height, scale) * ceil_div(width, scale)
        require(size, f"an array of {height}×{width} cells", self._maker.memory)
        box = Box(top, left, height, width)
        if max(scale, *map(abs, box)) > _FARTHEST:  # only a quadtree's places go beyond 64 bits
            return self._grid.quadtree().window(box, scale)
        return self._grid.window(box) if scale == 1 else self._grid.overview(box, scale)

    @out_of_memory_is_a_limit
    def step(
        self, generations: int = 1, *, progress: Reporter = None, max_seconds: float | None = None
    ) -> "Stepper":
        """Advance, and return this stepper. If it is stopped early, it is at a whole generation."""
        generations = whole_number("generations", generations)
        unit = 1 + generations // _FARTHEST  # so that the meter's numbers fit a float
        with supervised(progress, max_seconds):  # only the meter, so that no leap stops half way
            meter = Meter("generations", generations // unit)
        with meter, HeldInterrupt() as interrupt:
            for grid, done, (down, right) in paced(self._grid, generations, self._maker):
                self._grid, self._generation = grid, self._generation + done
                self._offset = self._offset[0] + down, self._offset[1] + right
                meter.advance(done // unit)
                if interrupt.arrived:
                    break
        return self

    @out_of_memory_is_a_limit
    def run_until_repeat(
        self, limit: int = 100_000, *, progress: Reporter = None, max_seconds: float | None = None
    ) -> Cycle:
        """Advance to the first generation that repeats an earlier one, and describe the cycle.

        If none of the next `limit` does, or time runs out, this raises `LimitExceeded` and the
        grid is unchanged.
        """
        self._grid, cycle = self._to_first_repeat(self._grid, limit, progress, max_seconds)
        return cycle

    def _to_first_repeat(
        self, grid: _G, limit: int, progress: Reporter, max_seconds: float | None
    ) -> tuple[_G, Cycle]:
        with supervised(progress, max_seconds):
            cycle = first_cycle(grid, whole_number("limit", limit, 1, _FARTHEST))
            if cycle is None:
                raise LimitExceeded(f"the pattern does not repeat within {limit:,} generations")
            grid = advanced(grid.copy(), cycle.start + cycle.period)
        start = self._generation + cycle.start
        self._generation = start + cycle.period
        return grid, cycle._replace(start=start)

    @out_of_memory_is_a_limit
    def to_rle(self) -> str:
        """Like `render(self, "rle")`, without the comments."""
        return formats.write(self._pattern()._replace(comments=()), "rle")

    def _drawn(self) -> str:
        return _drawn(self.cells)

    def _pattern(self) -> Pattern:
        pattern, topology = self._grid.pattern(), self._maker.topology
        top, left = topology.corner if topology.bounded else self._offset
        down, right = pattern.position or (0, 0)
        return pattern._replace(
            rule=self.rule + topology.suffix(),
            position=(top + down, left + right),
            drawn_size=topology[1:] if topology.bounded else None,
            states=pattern.states if self._maker.rule.states > 2 else None,
            generation=self._generation,
            comments=self._comments,
        )

    @out_of_memory_is_a_limit
    def copy(self) -> "Stepper":
        """An independent stepper in the same state."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _grid=self._grid.copy())
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        """A bounded grid goes as its plane: its layout in memory depends on the CPU or the GPU."""
        grid = self._grid
        return vars(self) | {"_grid": grid.plane() if isinstance(grid, Rectangle) else grid}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        grid = state["_grid"]
        self._grid = grid.copy() if isinstance(grid, Grid) else self._maker.of_plane(grid)

    def __repr__(self) -> str:
        return f"<Stepper {self.rule}, {self.edges}, at generation {self.generation}>"


update_wrapper(Stepper.__new__, Stepper.__init__, assigned=())  # so `help` shows its arguments
parse = Stepper.read


@out_of_memory_is_a_limit
def render(cells: Any, format: str | None = None) -> str:
    """A stepper or an array as text, with no last newline.

    With no `format`, that is its cells as rows of `.` and `O`. With "rle", "cells", "lif" or
    "mc", it is a file of that kind, with the rule and the comments of the file that was read.
    """
    if format is not None:
        stepper = cells if isinstance(cells, Stepper) else Stepper(cells, edges="unbounded")
        return formats.write(stepper._pattern(), format).removesuffix("\n")
    return cells._drawn() if isinstance(cells, Stepper) else _drawn(checked_cells("cells", cells))


def _drawn(cells: Cells) -> str:
    require(3 * cells.size, "these cells as text")
    return plaintext.as_rows(cells)


@out_of_memory_is_a_limit
def evolve(
    cells: Any,
    rule: str | AnyRule | Callable[[int, tuple[int, ...]], Any] = LIFE,
    *,
    generations: int = 1,
    edges: str = "dead",
    mask: Any = None,
    neighbourhood: str | Iterable[Any] | None = None,
    legend: str | Mapping[str, int] | None = None,
    fixed: Any = None,
    engine: str | None = None,
    device: str = "cpu",
    threads: int | None = None,
    memory: Memory = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> Any:
    """The cells after so many generations, in the same form: for an array, one of the same type.

    With `edges="unbounded"`, it is the box around the live cells. See `Stepper` for the rest.
    """
    stepper = Stepper(
        cells,
        rule,
        edges=edges,
        mask=mask,
        neighbourhood=neighbourhood,
        legend=legend,
        fixed=fixed,
        engine=engine,
        device=device,
        threads=threads,
        memory=memory,
    )
    later = stepper.step(generations, progress=progress, max_seconds=max_seconds).cells
    if type(stepper) is not Stepper or not isinstance(cells, np.ndarray):
        return later
    dying = stepper._maker.rule.states > 2  # which a bool cannot hold
    return later.astype(
        np.promote_types(cells.dtype, np.uint8) if dying else cells.dtype, copy=False
    )


@out_of_memory_is_a_limit
def as_pattern(cells: Cells, rule: str, settings: EngineSettings) -> Stepper:
    """A stepper with these cells placed as a file's would be. The rule may end in a grid."""
    alone, topology = split_topology(rule)
    if topology.bounded and topology[1:] != cells.shape:
        runs = RunBlocks.of_plane(pack(cells))
        return Stepper._of(
            Pattern(runs, rule, declared_size=(len(cells), cells.shape[1])), settings
        )
    stepper = Stepper(cells, alone, edges=topology.edges, **settings._asdict())
    stepper._offset = topology.corner
    return stepper
