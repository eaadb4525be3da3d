"""The engines: a call's settings, checked, and the kind of grid that they choose."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from unriddle._errors import InputError, LimitExceeded, one_of
from unriddle.automata.formats.pattern import Pattern
from unriddle.automata.grids import Grid, bounded
from unriddle.automata.planes import Cells, Plane, pack, unpack
from unriddle.automata.rules import AnyRule, Rule
from unriddle.automata.rules.spellings import parse_rule
from unriddle.automata.rules.topology import Topology
from unriddle.automata.runs import RUN_BYTES, Box, RunBlocks
from unriddle.compute.gpu import wants_gpu
from unriddle.compute.memory import Memory, require
from unriddle.compute.progress import note
from unriddle.compute.threads import choose_threads

if TYPE_CHECKING:
    from unriddle.automata.grids.listed import CellList
    from unriddle.automata.hashlife.quadtree import Quadtree

ENGINES = ("bitplanes", "reference", "hashlife")

_WIDEST_UNHASHED = 1 << 34


class EngineSettings(NamedTuple):
    """How generations are computed. None of this affects the result."""

    engine: str | None = None
    device: str = "cpu"
    threads: int | None = None
    memory: Memory = None


class GridMaker:
    """Makes grids for one rule, topology and mask, once it has checked that they go together.

    Each kind of grid is imported only when it is needed.
    """

    def __init__(
        self,
        rule: str | AnyRule,
        topology: Topology,
        settings: EngineSettings,
        mask: Plane | None = None,
    ) -> None:
        self.rule, self.topology, self._mask = parse_rule(rule), topology, mask
        engine, device, self._threads, self.memory = settings
        self._engine = engine if engine is None else one_of("engine", engine, ENGINES)
        self._on_gpu = wants_gpu(device)
        choose_threads(self._threads, worthwhile=False)  # only to check it
        self._check_engine()
        self._check_topology()

    def _check_engine(self) -> None:
        if self._on_gpu and (self._engine not in (None, "bitplanes") or not self.topology.bounded):
            raise InputError("the GPU runs only bounded grids, on the engine bitplanes")
        if self._on_gpu and not isinstance(self.rule, Rule):
            raise InputError(f"the GPU runs only B/S rules such as B3/S23, and not {self.rule}")
        if self._engine == "hashlife" and self.rule.states > 2:
            raise InputError(f"HashLife runs only two-state rules, and not {self.rule}")
        if self._engine == "hashlife" and self.topology.bounded:
            note("a bounded grid runs on the bit planes, which skip its whole periods")
            self._engine = None

    def _check_topology(self) -> None:
        _, height, width = self.topology
        if self.topology.bounded:
            if not height or not width:
                raise InputError("a bounded grid needs at least one row and one column")
            needed = bounded.bytes_needed(height, width)
            if self.rule.states > 2:
                from unriddle.automata.grids import generations

                needed = generations.bytes_needed(height, width)
            require(needed, f"a {height}×{width} grid", self.memory)
        elif self._mask is not None:
            raise InputError("a mask needs edges that are 'dead' or 'wrap'")
        elif self.rule.fills_the_void:
            raise InputError(
                f"rule {self.rule} has B0, which would fill an unbounded grid at once; "
                "it needs dead or wrapping edges (in a file, :P or :T after the rule)"
            )

    @property
    def skips_periods(self) -> bool:
        return self._engine is None

    @property
    def may_race(self) -> bool:
        """Whether both the bit planes and HashLife could run these grids, and may."""
        return self._engine is None and not self.topology.bounded and self.rule.states == 2

    @property
    def _lists_cells(self) -> bool:
        return self._engine == "reference" or self.rule.states > 2

    def of_cells(self, cells: Cells) -> Grid:
        """A grid with these cells from (0, 0) on. If it is bounded, they are all of it."""
        if not self._lists_cells:
            return self.of_plane(pack(cells))
        if self.topology.bounded and self._engine != "reference":
            return self._generations_rectangle(cells)
        from unriddle.automata.grids.listed import CellList

        require(RUN_BYTES * int((cells != 0).sum()), "listing this pattern", self.memory)
        return self._of_list(CellList.of_array(cells))

    def of_plane(self, plane: Plane) -> Grid:
        """Like `of_cells`, for a two-state rule and any engine but the reference."""
        if self._engine == "hashlife":
            from unriddle.automata.hashlife.quadtree import Quadtree

            return self._hashlife(Quadtree.of_plane(plane))
        if not self.topology.bounded:
            return self._tiles(plane)
        width, wrap = self.topology.width, self.topology.edges == "wrap"
        if self._on_gpu and isinstance(self.rule, Rule):
            from unriddle.automata.grids.cuda import CudaGrid

            return CudaGrid(plane, width, self.rule, wrap, self._mask)
        return bounded.on_cpu(plane, width, self.rule, wrap, self._mask, self._threads, self.memory)

    def of_pattern(self, pattern: Pattern, corner: tuple[int, int]) -> Grid:
        """A grid with the pattern's cells, whose (0, 0) lies at `corner` if it is bounded."""
        runs = pattern.cells
        if self._engine == "hashlife" or (pattern.tree and self.may_race):
            return self._hashlife(pattern.quadtree(self.memory))
        if max(runs.box[2:]) > _WIDEST_UNHASHED:
            raise LimitExceeded(
                f"only HashLife runs a pattern over {_WIDEST_UNHASHED:,} cells wide"
            )
        if self._lists_cells:
            from unriddle.automata.grids.listed import CellList

            listed = runs.listed(self.memory) + np.array([*corner, 0])
            require(RUN_BYTES * int(listed[:, 2].sum()), "listing this pattern", self.memory)
            return self._of_list(CellList.of_runs(listed, pattern.states))
        if self.topology.bounded:
            return self.of_plane(runs.plane(*self.topology[1:], corner))
        return self._tiles(runs)

    def rival_of(self, grid: Grid) -> tuple[Grid, tuple[int, int]]:
        """The same cells on the other engine, and the place of its (0, 0) on this grid."""
        if not grid.hashes:
            rival = self._hashlife(grid.quadtree())
            rival.memory_in_other_use = grid.size_in_bytes()
            return rival, (0, 0)
        pattern = grid.pattern()
        return self.of_pattern(pattern._replace(tree=None), (0, 0)), pattern.position or (0, 0)

    def _tiles(self, cells: Plane | RunBlocks) -> Grid:
        from unriddle.automata.grids.unbounded import UnboundedGrid

        return UnboundedGrid(cells, self.rule, self._threads, self.memory)

    def _hashlife(self, tree: "Quadtree") -> Grid:
        from unriddle.automata.hashlife.grid import HashLifeGrid

        return HashLifeGrid(tree, self.rule, self.memory)

    def _of_list(self, cells: "CellList") -> Grid:
        if self._engine == "reference":
            from unriddle.automata.grids.plain import PlainGrid

            return PlainGrid(cells, self.rule, self.topology, self._unpacked_mask(), self.memory)
        if self.topology.bounded:
            return self._generations_rectangle(cells.window(Box(0, 0, *self.topology[1:])))
        from unriddle.automata.grids.generations import GenerationsPlane

        return GenerationsPlane(cells, self.rule, self._threads, self.memory)

    def _generations_rectangle(self, cells: Cells) -> Grid:
        from unriddle.automata.grids.generations import GenerationsRectangle

        wrap, mask = self.topology.edges == "wrap", self._unpacked_mask()
        return GenerationsRectangle(cells, self.rule, wrap, mask, self._threads, self.memory)

    def _unpacked_mask(self) -> Cells | None:
        return None if self._mask is None else unpack(self._mask, self.topology.width)
