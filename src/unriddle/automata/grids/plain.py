"""The reference engine's grid: a dictionary of the cells that are not dead."""

import copy
from typing import Self

import numpy as np

from unriddle.automata.grids.listed import CellList, ListedGrid
from unriddle.automata.planes import Cells
from unriddle.automata.reference import Cell, next_generation
from unriddle.automata.rules import AnyRule
from unriddle.automata.rules.topology import Topology
from unriddle.automata.runs import Box
from unriddle.compute.memory import Memory, require

_BYTES_PER_CELL = 500


class PlainGrid(ListedGrid):
    """A grid of any topology, which starts with these cells."""

    def __init__(
        self, cells: CellList, rule: AnyRule, topology: Topology, mask: Cells | None, memory: Memory
    ) -> None:
        self._rule, self._topology, self._mask, self._memory = rule, topology, mask, memory
        self._require_memory(len(cells.rows))
        self._keep({(y, x): state for y, x, state in np.stack(cells, 1).tolist()})

    def _keep(self, states: dict[Cell, int]) -> None:
        mask = self._mask
        self._states = {cell: s for cell, s in states.items() if mask is None or mask[cell]}

    def _require_memory(self, cells: int) -> None:
        require(_BYTES_PER_CELL * cells, "this grid on the reference engine", self._memory)

    def leap(self, most: int) -> tuple[int, bool]:
        edges, height, width = self._topology
        shape = (height, width) if self._topology.bounded else None
        self._require_memory(height * width if shape else 9 * len(self._states))
        self._keep(next_generation(self._states, self._rule, shape, edges == "wrap"))
        return 1, False

    def cell_list(self) -> CellList:
        cells = [(*cell, state) for cell, state in self._states.items()]
        return CellList(*np.array(cells, np.int64).reshape(-1, 3).T)

    def population(self) -> int:
        return len(self._states)

    def copy(self) -> Self:
        return copy.copy(self)  # a leap replaces the dictionary, and never changes it

    def box(self) -> Box:
        return Box(0, 0, *self._topology[1:]) if self._topology.bounded else super().box()
