"""The reference engine's grid: a set of live cells."""

import copy
from typing import Self

import numpy as np

from unriddle.automata.grids import Grid
from unriddle.automata.planes import Cells
from unriddle.automata.reference import next_generation
from unriddle.automata.rules import AnyRule
from unriddle.automata.rules.topology import Topology
from unriddle.automata.runs import Box, Runs, joined
from unriddle.compute.memory import Memory, require

_BYTES_PER_CELL = 500


class PlainGrid(Grid):
    """A grid of any topology, which starts with the cells of `runs`."""

    def __init__(
        self, runs: Runs, rule: AnyRule, topology: Topology, mask: Cells | None, memory: Memory
    ) -> None:
        self._rule, self._topology, self._mask, self._memory = rule, topology, mask, memory
        self._require_memory(int(runs[:, 2].sum()))
        self._keep({(y, x + i) for y, x, length in runs.tolist() for i in range(length)})

    def _keep(self, alive: set[tuple[int, int]]) -> None:
        self._alive = alive if self._mask is None else {cell for cell in alive if self._mask[cell]}

    def _require_memory(self, cells: int) -> None:
        require(_BYTES_PER_CELL * cells, "this grid on the reference engine", self._memory)

    def leap(self, most: int) -> tuple[int, bool]:
        edges, height, width = self._topology
        shape = (height, width) if self._topology.bounded else None
        self._require_memory(height * width if shape else 9 * len(self._alive))
        self._keep(next_generation(self._alive, self._rule, shape, edges == "wrap"))
        return 1, False

    def runs(self) -> Runs:
        cells = [(y, x, 1) for y, x in sorted(self._alive)]
        return joined(np.array(cells, np.int64).reshape(-1, 3))

    def population(self) -> int:
        return len(self._alive)

    def copy(self) -> Self:
        return copy.copy(self)  # a leap replaces the set, and never changes it

    def box(self) -> Box:
        return Box(0, 0, *self._topology[1:]) if self._topology.bounded else super().box()
