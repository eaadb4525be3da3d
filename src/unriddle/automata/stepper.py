"""The public face of a grid: it checks arguments, picks the grid, and counts the generations."""

import signal
import threading
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from unriddle._errors import InputError, LimitExceeded, one_of, whole_number
from unriddle._text import Source, suggesting_path
from unriddle.automata import bounded, cycles, patterns, planes
from unriddle.automata.cycles import Cycle as Cycle
from unriddle.automata.patterns import LIFE, Topology
from unriddle.automata.planes import Box, Cells, Plane, Runs
from unriddle.automata.rules import parse_rule
from unriddle.compute.gpu import wants_gpu
from unriddle.compute.memory import Memory, out_of_memory_is_a_limit, require
from unriddle.compute.progress import progress
from unriddle.compute.threads import choose_threads, stop_if_cancelled

if TYPE_CHECKING:
    from unriddle.automata.unbounded import Unbounded

EDGES = ("dead", "wrap", "unbounded")
ENGINES = ("bitplanes", "reference")

_Grid: TypeAlias = "bounded.Rectangle | Unbounded"
_FARTHEST = 1 << 60
_REFERENCE_BYTES = 500  # a cell


class Stepper:
    """A grid that stays packed between calls. `generation` counts the steps that it has taken.

    Places are (row, column), and the first of the cells given is at (0, 0). Only the cells where
    `mask` is true may live, from the start on.
    """

    _mask: Plane | None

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
        cells = _checked("cells", cells)
        topology = Topology(one_of("edges", edges, EDGES), len(cells), cells.shape[1])
        self._configure(rule, topology, engine, device, threads, memory)
        if mask is not None:
            if edges == "unbounded":
                raise InputError("a mask needs edges that are 'dead' or 'wrap'")
            if (mask := _checked("mask", mask)).shape != cells.shape:
                raise InputError(
                    f"the mask has the shape {mask.shape}, but the cells {cells.shape}"
                )
            self._mask = planes.pack(mask)
        self._grid = self._grid_of(planes.pack(cells))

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
        self = cls.__new__(cls)
        with suggesting_path(source):
            unread = patterns.read_header(source, memory)
            spelling = patterns.overridden(unread.pattern.rule, rule)
            self._configure(*patterns.split_topology(spelling), engine, device, threads, memory)
            pattern = unread.with_cells(memory)
        self.generation = pattern.generation
        if self.edges == "unbounded":
            self._offset, self._grid = pattern.position or (0, 0), self._grid_of_runs(pattern.runs)
        else:
            _, height, width = self._topology
            self._offset = -(height // 2), -(width // 2)
            self._grid = self._grid_of_runs(patterns.placed(pattern, height, width))
        return self

    def _configure(
        self,
        rule: str,
        topology: Topology,
        engine: str,
        device: str,
        threads: int | None,
        memory: Memory,
    ) -> None:
        self._rule, self._topology = parse_rule(rule), topology
        self._engine, self._on_gpu = one_of("engine", engine, ENGINES), wants_gpu(device)
        self._threads, self._memory = threads, memory
        choose_threads(threads, worthwhile=False)
        self._mask = None
        self._offset, self.generation = (0, 0), 0
        edges, height, width = topology
        if self._on_gpu and (edges == "unbounded" or engine == "reference"):
            raise InputError("the GPU runs only bounded grids, on the engine bitplanes")
        if edges == "unbounded":
            if 0 in self._rule.births:
                raise InputError(
                    f"rule {self._rule} has B0, which would fill an unbounded grid at once; "
                    "it needs dead or wrapping edges (in a file, :P or :T after the rule)"
                )
        elif not height or not width:
            raise InputError("a bounded grid needs at least one row and one column")
        else:
            require(bounded.bytes_needed(height, width), f"a {height}×{width} grid", memory)

    def _grid_of(self, plane: Plane) -> _Grid:
        if self.edges == "unbounded":
            (grid := self._unbounded()).start_with_plane(plane)
            return grid
        width, wrap = self._topology.width, self.edges == "wrap"
        if self._on_gpu:
            from unriddle.automata.cuda import CudaGrid, life_like

            return CudaGrid(plane, width, life_like(self._rule), wrap, self._mask)
        return bounded.Bounded(
            plane, width, self._rule, wrap, self._mask, self._threads, self._memory
        )

    def _grid_of_runs(self, runs: Runs) -> _Grid:
        edges, height, width = self._topology
        if edges == "unbounded":
            (grid := self._unbounded()).start_with_runs(runs)
            return grid
        plane = np.zeros((height, planes.word_count(width)), np.uint64)
        planes.paint(plane, runs)
        return self._grid_of(plane)

    def _unbounded(self) -> "Unbounded":
        from unriddle.automata.unbounded import Unbounded

        return Unbounded(self._rule, self._threads, self._memory)

    @property
    def rule(self) -> str:
        """The rule, spelled like B3/S23."""
        return str(self._rule)

    @property
    def edges(self) -> str:
        """`"dead"`, `"wrap"` or `"unbounded"`."""
        return self._topology.edges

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
        require(size, f"an array of {height}×{width} cells", self._memory)
        box = Box(top, left, height, width)
        return (
            self._grid.window(box) if scale == 1 else planes.overview(self._grid.runs(), box, scale)
        )

    @out_of_memory_is_a_limit
    def step(self, generations: int = 1) -> "Stepper":
        """Advance, and give this stepper back."""
        generations = whole_number("generations", generations)
        if self._engine == "reference":
            self._grid = self._grid_of_runs(self._by_reference(generations))
            self.generation += generations
            return self
        last = self.generation + generations
        with progress("generations", min(generations, _FARTHEST)) as bar, _HeldInterrupt() as held:
            while self.generation < last and not held.arrived:
                stop_if_cancelled()
                done, still = self._grid.leap(last - self.generation)
                self.generation = last if still else self.generation + done
                bar.advance(min(done, _FARTHEST))
        return self

    def _by_reference(self, generations: int) -> Runs:
        from unriddle.automata.reference import next_generation

        edges, height, width = self._topology
        shape = None if edges == "unbounded" else (height, width)
        area = 9 * self.population if shape is None else height * width
        require(_REFERENCE_BYTES * area, "this grid on the reference engine", self._memory)
        mask = None if self._mask is None else planes.unpack(self._mask, width)
        alive = {(y, x + i) for y, x, length in self._grid.runs().tolist() for i in range(length)}
        for _ in range(generations):
            alive = next_generation(alive, self._rule, shape, edges == "wrap")
            alive = alive if mask is None else {cell for cell in alive if mask[cell]}
        return np.array([(y, x, 1) for y, x in alive], np.int64).reshape(-1, 3)

    @out_of_memory_is_a_limit
    def run_until_repeat(self, limit: int = 100_000) -> Cycle:
        """Advance to the first generation that repeats an earlier one, and describe the cycle.

        If none of the next `limit` does, this raises `LimitExceeded` and the grid is unchanged.
        """
        if self._engine == "reference":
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
        _, height, width = self._topology
        origin = self._offset if self.edges == "unbounded" else (-(height // 2), -(width // 2))
        rule = self.rule + self._topology.suffix()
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


class _HeldInterrupt:
    """Keeps Ctrl-C back until the block ends, since half a leap is no generation at all."""

    def __enter__(self) -> "_HeldInterrupt":
        self.arrived = False
        self._holding = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if self._holding:
            signal.signal(signal.SIGINT, lambda *_: setattr(self, "arrived", True))
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._holding:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if self.arrived:
            raise KeyboardInterrupt


def _checked(name: str, cells: Any) -> Cells:
    """An array of two dimensions that holds only 0 and 1."""
    try:
        array = np.asarray(cells)
    except ValueError:
        raise InputError(f"the rows of {name} must all have one length") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        hint = "; for a pattern's text or file, use Stepper.read" if not array.ndim else ""
        raise InputError(f"{name} must be rows and columns of 0 and 1{hint}")
    for rows in planes.row_blocks(*array.shape) if array.size and array.dtype != bool else ():
        block = array[rows]
        if block.dtype.kind == "f" or block.max() > 1 or block.min() < 0:
            for y, x in np.argwhere((block != 0) & (block != 1))[:1]:
                raise InputError(f"{name}[{rows.start + y}, {x}] is {block[y, x]}, not 0 or 1")
    return array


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
def soup(
    rows: int,
    columns: int | None = None,
    *,
    density: float = 0.5,
    seed: int = 0,
    memory: Memory = None,
) -> Cells:
    """A random array, square by default, in which each cell is 1 with this probability."""
    from unriddle.automata.soups import random_plane

    rows = whole_number("rows", rows, 1)
    columns = rows if columns is None else whole_number("columns", columns, 1)
    if not isinstance(density, Real) or not 0 <= density <= 1:
        raise InputError(f"density must be a number from 0 to 1, not {density!r}")
    seed = whole_number("seed", seed, 0, 2**64 - 1)
    require(rows * (columns + 8 * planes.word_count(columns)), f"a {rows}×{columns} soup", memory)
    return planes.unpack(random_plane(rows, columns, float(density), seed), columns)
