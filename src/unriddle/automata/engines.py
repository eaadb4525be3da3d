"""The engines: a call's settings, checked, and the kind of grid that they choose."""

from typing import NamedTuple

from unriddle._errors import InputError, one_of
from unriddle.automata.grids import Grid, bounded
from unriddle.automata.planes import Plane, unpack
from unriddle.automata.rules import AnyRule, Rule
from unriddle.automata.rules.spellings import parse_rule
from unriddle.automata.rules.topology import Topology
from unriddle.automata.runs import RunBlocks, Runs, runs_in
from unriddle.compute.gpu import wants_gpu
from unriddle.compute.memory import Memory, require
from unriddle.compute.threads import choose_threads

ENGINES = ("bitplanes", "reference")


class EngineSettings(NamedTuple):
    """How generations are computed. None of this affects the result."""

    engine: str | None = None
    device: str = "cpu"
    threads: int | None = None
    memory: Memory = None


class GridMaker:
    """Makes grids for one rule, topology and mask, once it has checked that they go together."""

    def __init__(
        self,
        rule: str | AnyRule,
        topology: Topology,
        settings: EngineSettings,
        mask: Plane | None = None,
    ) -> None:
        self.rule, self.topology, self._mask = parse_rule(rule), topology, mask
        engine, device, self._threads, self.memory = settings
        self._plain = engine is not None and one_of("engine", engine, ENGINES) == "reference"
        self._on_gpu = wants_gpu(device)
        choose_threads(self._threads, worthwhile=False)  # only to check it
        if self._on_gpu and (self._plain or not topology.bounded):
            raise InputError("the GPU runs only bounded grids, on the engine bitplanes")
        if self._on_gpu and not isinstance(self.rule, Rule):
            raise InputError(f"the GPU runs only B/S rules such as B3/S23, and not {self.rule}")
        if self.rule.states > 2:
            raise InputError(f"rule {self.rule} is a Generations rule")
        _, height, width = topology
        if topology.bounded:
            if not height or not width:
                raise InputError("a bounded grid needs at least one row and one column")
            require(bounded.bytes_needed(height, width), f"a {height}×{width} grid", self.memory)
        elif mask is not None:
            raise InputError("a mask needs edges that are 'dead' or 'wrap'")
        elif self.rule.table[0]:
            raise InputError(
                f"rule {self.rule} has B0, which would fill an unbounded grid at once; "
                "it needs dead or wrapping edges (in a file, :P or :T after the rule)"
            )

    def of_plane(self, plane: Plane) -> Grid:
        """A grid with these cells from (0, 0) on. If it is bounded, they are all of it."""
        if self._plain:
            return self._plain_grid(runs_in(plane, self.memory))
        if not self.topology.bounded:
            return self._unbounded_grid(plane)
        width, wrap = self.topology.width, self.topology.edges == "wrap"
        if self._on_gpu and isinstance(self.rule, Rule):
            from unriddle.automata.grids.cuda import CudaGrid, life_like

            return CudaGrid(plane, width, life_like(self.rule), wrap, self._mask)
        return bounded.BoundedGrid(
            plane, width, self.rule, wrap, self._mask, self._threads, self.memory
        )

    def of_runs(self, runs: RunBlocks, corner: tuple[int, int] = (0, 0)) -> Grid:
        """A grid with these cells. On a bounded one, their (0, 0) lies at `corner`."""
        if self.topology.bounded:
            return self.of_plane(runs.plane(*self.topology[1:], corner))
        if self._plain:
            return self._plain_grid(runs.listed(self.memory))
        return self._unbounded_grid(runs)

    def _unbounded_grid(self, cells: Plane | RunBlocks) -> Grid:
        from unriddle.automata.grids.unbounded import UnboundedGrid

        return UnboundedGrid(cells, self.rule, self._threads, self.memory)

    def _plain_grid(self, runs: Runs) -> Grid:
        from unriddle.automata.grids.plain import PlainGrid

        mask = None if self._mask is None else unpack(self._mask, self.topology.width)
        return PlainGrid(runs, self.rule, self.topology, mask, self.memory)
