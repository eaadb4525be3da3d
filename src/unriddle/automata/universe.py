"""All that a stepper was told besides its cells, checked, and the grids that follow from it."""

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from unriddle._errors import InputError, one_of
from unriddle.automata import bounded, planes
from unriddle.automata.planes import Plane, Runs
from unriddle.automata.rules import Rule, parse_rule
from unriddle.automata.sketches import Sketch
from unriddle.automata.topology import Topology
from unriddle.compute.gpu import wants_gpu
from unriddle.compute.memory import Memory, require
from unriddle.compute.threads import choose_threads, stop_if_cancelled

if TYPE_CHECKING:
    from unriddle.automata.unbounded import Unbounded

ENGINES = ("bitplanes", "reference")

Grid: TypeAlias = "bounded.Rectangle | Unbounded"

_REFERENCE_BYTES = 500  # a cell


class Means(NamedTuple):
    """How the generations are computed, which never affects them."""

    engine: str = ENGINES[0]
    device: str = "cpu"
    threads: int | None = None
    memory: Memory = None


class Universe:
    """A rule on a topology, and perhaps a mask."""

    def __init__(
        self, rule: str, topology: Topology, means: Means, mask: Plane | None = None
    ) -> None:
        self.rule: Rule = parse_rule(rule)
        self.topology, self.memory, self._mask = topology, means.memory, mask
        self.by_reference = one_of("engine", means.engine, ENGINES) == "reference"
        self._on_gpu, self._threads = wants_gpu(means.device), means.threads
        choose_threads(means.threads, worthwhile=False)  # only to check it
        if self._on_gpu and (self.by_reference or not topology.bounded):
            raise InputError("the GPU runs only bounded grids, on the engine bitplanes")
        _, height, width = topology
        if topology.bounded:
            if not height or not width:
                raise InputError("a bounded grid needs at least one row and one column")
            require(bounded.bytes_needed(height, width), f"a {height}×{width} grid", self.memory)
        elif mask is not None:
            raise InputError("a mask needs edges that are 'dead' or 'wrap'")
        elif 0 in self.rule.births:
            raise InputError(
                f"rule {self.rule} has B0, which would fill an unbounded grid at once; "
                "it needs dead or wrapping edges (in a file, :P or :T after the rule)"
            )

    def grid_of_plane(self, plane: Plane) -> Grid:
        """A grid whose first cells are these. They are all of a bounded one."""
        if not self.topology.bounded:
            (grid := self._unbounded()).start_with_plane(plane)
            return grid
        width, wrap = self.topology.width, self.topology.edges == "wrap"
        if self._on_gpu:
            from unriddle.automata.cuda import CudaGrid, life_like

            return CudaGrid(plane, width, life_like(self.rule), wrap, self._mask)
        return bounded.Bounded(
            plane, width, self.rule, wrap, self._mask, self._threads, self.memory
        )

    def grid_of_sketch(self, sketch: Sketch, corner: tuple[int, int] = (0, 0)) -> Grid:
        """A grid with these cells. On a bounded one, their (0, 0) lies at `corner`."""
        if self.topology.bounded:
            return self.grid_of_plane(sketch.plane(*self.topology[1:], corner))
        (grid := self._unbounded()).start_with_sketch(sketch)
        return grid

    def _unbounded(self) -> "Unbounded":
        from unriddle.automata.unbounded import Unbounded

        return Unbounded(self.rule, self._threads, self.memory)

    def after_reference(self, grid: Grid, generations: int) -> Grid:
        """A new grid, so many generations on by the plain rules."""
        from unriddle.automata.reference import next_generation

        edges, height, width = self.topology
        shape = (height, width) if self.topology.bounded else None
        area = height * width if shape else 9 * grid.population()
        require(_REFERENCE_BYTES * area, "this grid on the reference engine", self.memory)
        mask = None if self._mask is None else planes.unpack(self._mask, width)
        alive = {(y, x + i) for y, x, length in grid.runs().tolist() for i in range(length)}
        for _ in range(generations):
            stop_if_cancelled()
            alive = next_generation(alive, self.rule, shape, edges == "wrap")
            alive = alive if mask is None else {cell for cell in alive if mask[cell]}
        runs: Runs = np.array([(y, x, 1) for y, x in alive], np.int64).reshape(-1, 3)
        return self.grid_of_sketch(Sketch.of(lambda: iter([runs])))
