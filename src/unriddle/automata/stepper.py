"""The public face of a grid: it checks arguments, and counts places and generations."""

from functools import partial
from typing import Any

import numpy as np

from unriddle._errors import InputError, LimitExceeded, one_of, whole_number
from unriddle._text import Source, suggesting_path
from unriddle.automata import cycles, patterns, planes
from unriddle.automata.cycles import Cycle
from unriddle.automata.patterns import Pattern
from unriddle.automata.planes import Box, Cells, checked_cells
from unriddle.automata.rules import LIFE
from unriddle.automata.sketches import Sketch
from unriddle.automata.topology import EDGES, Topology, overridden, placed, split_topology
from unriddle.automata.universe import ENGINES, Means, Universe
from unriddle.compute.interrupts import HeldInterrupt
from unriddle.compute.memory import Memory, out_of_memory_is_a_limit, require
from unriddle.compute.progress import Meter
from unriddle.compute.threads import stop_if_cancelled

_FARTHEST = 1 << 60


class Stepper:
    """A grid that stays packed between calls.

    Places are (row, column), and the first of the cells given is at (0, 0). Only the cells where
    `mask` is true may live, from the start on.
    """

    __module__ = "unriddle.automata"

    @out_of_memory_is_a_limit
    def __init__(
        self,
        cells: Any,
        rule: str = LIFE,
        *,
        edges: str = "dead",
        mask: Any = None,
        engine: str = ENGINES[0],
        device: str = "cpu",
        threads: int | None = None,
        memory: Memory = None,
    ) -> None:
        cells = checked_cells("cells", cells)
        if mask is not None:
            if (mask := checked_cells("mask", mask)).shape != cells.shape:
                raise InputError(
                    f"the mask has the shape {mask.shape}, but the cells {cells.shape}"
                )
            mask = planes.pack(mask)
        topology = Topology(one_of("edges", edges, EDGES), len(cells), cells.shape[1])
        self._universe = Universe(rule, topology, Means(engine, device, threads, memory), mask)
        self._grid = self._universe.grid_of_plane(planes.pack(cells))
        self._offset, self._generation = (0, 0), 0

    @classmethod
    @out_of_memory_is_a_limit
    def read(
        cls,
        source: Source,
        rule: str | None = None,
        *,
        engine: str = ENGINES[0],
        device: str = "cpu",
        threads: int | None = None,
        memory: Memory = None,
    ) -> "Stepper":
        """The pattern in an RLE or plaintext file or text, under its own rule or under `rule`.

        The grid is unbounded unless the rule ends in `:Pwidth,height` or `:Twidth,height`. A
        `rule` with no such ending keeps the file's. Places are the file's, as Golly shows them.
        """
        with suggesting_path(source):
            pattern = patterns.read(source, memory)
            pattern = pattern._replace(rule=overridden(pattern.rule, rule))
            return cls._of(pattern, Means(engine, device, threads, memory))

    @classmethod
    def _of(cls, pattern: Pattern, means: Means) -> "Stepper":
        self, (rule, topology) = cls.__new__(cls), split_topology(pattern.rule)
        self._universe, self._generation = Universe(rule, topology, means), pattern.generation
        sketch, corner = pattern.cells(), (0, 0)
        if topology.bounded:
            corner = placed(sketch.box, pattern.size, pattern.position, topology)
        self._grid = self._universe.grid_of_sketch(sketch, corner)
        self._offset = topology.corner if topology.bounded else pattern.position or (0, 0)
        return self

    @property
    def rule(self) -> str:
        """The rule, spelled like B3/S23."""
        return str(self._universe.rule)

    @property
    def edges(self) -> str:
        """`"dead"`, `"wrap"` or `"unbounded"`."""
        return self._universe.topology.edges

    @property
    def generation(self) -> int:
        """The steps taken, on top of those that a file declares."""
        return self._generation

    @property
    def population(self) -> int:
        """The number of live cells."""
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
        """A new array of 0 and 1: the whole of a bounded grid, or the box around what lives."""
        return self.window(self.origin, self.shape)

    @out_of_memory_is_a_limit
    def window(self, origin: tuple[int, int], shape: tuple[int, int], scale: int = 1) -> Cells:
        """A new array of any rectangle, in which cells off the grid are dead.

        With a `scale`, each element stands for a square of that side, and is 1 if any of it lives.
        """
        top, left = (
            whole_number("origin", place, offset - _FARTHEST, offset + _FARTHEST) - offset
            for place, offset in zip(origin, self._offset, strict=True)
        )
        height, width = (whole_number("shape", side, 0, _FARTHEST) for side in shape)
        scale = whole_number("scale", scale, 1, _FARTHEST)
        size = -(-height // scale) * -(-width // scale)
        require(size, f"an array of {height}×{width} cells", self._universe.memory)
        box = Box(top, left, height, width)
        return (
            self._grid.window(box) if scale == 1 else planes.overview(self._grid.runs(), box, scale)
        )

    @out_of_memory_is_a_limit
    def step(self, generations: int = 1) -> "Stepper":
        """Advance, and give this stepper back."""
        generations = whole_number("generations", generations)
        last = self._generation + generations
        if self._universe.by_reference:
            self._grid = self._universe.after_reference(self._grid, generations)
            self._generation = last
            return self
        with Meter("generations", min(generations, _FARTHEST)) as bar, HeldInterrupt() as held:
            while self._generation < last and not held.arrived:  # half a leap is no generation
                stop_if_cancelled()
                done, still = self._grid.leap(last - self._generation)
                self._generation = last if still else self._generation + done
                bar.advance(min(done, _FARTHEST))
        return self

    @out_of_memory_is_a_limit
    def run_until_repeat(self, limit: int = 100_000) -> Cycle:
        """Advance to the first generation that repeats an earlier one, and describe the cycle.

        If none of the next `limit` does, this raises `LimitExceeded` and the grid is unchanged.
        """
        if self._universe.by_reference:
            raise InputError("only the engine bitplanes looks for repeats")
        cycle = cycles.first_cycle(self._grid, whole_number("limit", limit, 1, _FARTHEST))
        if cycle is None:
            raise LimitExceeded(f"the pattern does not repeat within {limit:,} generations")
        start = self.generation + cycle.start
        self.step(cycle.start + cycle.period)
        return cycle._replace(start=start)

    @out_of_memory_is_a_limit
    def to_rle(self) -> str:
        """The live cells as extended RLE, with the rule, edges, place and generation."""
        topology = self._universe.topology
        origin = topology.corner if topology.bounded else self._offset
        rule = self.rule + topology.suffix()
        return patterns.to_rle(self._grid.runs(), origin, rule, self.generation)

    @out_of_memory_is_a_limit
    def copy(self) -> "Stepper":
        """A stepper that goes on from here on its own."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _grid=self._grid.copy())
        return twin

    __copy__ = copy

    def __repr__(self) -> str:
        return f"<Stepper {self.rule}, {self.edges}, at generation {self.generation}>"


@out_of_memory_is_a_limit
def evolve(
    cells: Any,
    rule: str = LIFE,
    *,
    generations: int = 1,
    edges: str = "dead",
    mask: Any = None,
    engine: str = ENGINES[0],
    device: str = "cpu",
    threads: int | None = None,
    memory: Memory = None,
) -> Cells:
    """The cells after so many generations, as a new array of the same type.

    With `edges="unbounded"`, it is the box around the live cells. See `Stepper` for the rest.
    """
    stepper = Stepper(
        cells,
        rule,
        edges=edges,
        mask=mask,
        engine=engine,
        device=device,
        threads=threads,
        memory=memory,
    )
    kind = cells.dtype if isinstance(cells, np.ndarray) else np.uint8
    return stepper.step(generations).cells.astype(kind, copy=False)


@out_of_memory_is_a_limit
def as_pattern(cells: Cells, rule: str, means: Means) -> Stepper:
    """What `Stepper.read` would make of a file of these cells, whose rule may end in a grid."""
    alone, topology = split_topology(rule)
    if topology.bounded and topology[1:] != cells.shape:
        sketch = partial(Sketch.of_plane, planes.pack(cells))
        return Stepper._of(Pattern(sketch, rule, (len(cells), cells.shape[1])), means)
    stepper = Stepper(cells, alone, edges=topology.edges, **means._asdict())
    stepper._offset = topology.corner
    return stepper
