"""Grids whose cells may be dying, and that answer every question from a list of their cells."""

from abc import abstractmethod
from typing import NamedTuple, Self

import numpy as np

from unriddle.automata.formats.pattern import Pattern
from unriddle.automata.grids import Grid
from unriddle.automata.planes import Cells
from unriddle.automata.runs import Box, Numbers, RunBlocks, Runs


class CellList(NamedTuple):
    """The cells that are not dead."""

    rows: Numbers
    columns: Numbers
    states: Numbers

    @classmethod
    def of_array(cls, cells: Cells) -> "CellList":
        rows, columns = cells.nonzero()
        return cls(rows, columns, cells[rows, columns].astype(np.uint8))

    @classmethod
    def of_runs(cls, runs: Runs, states: Cells | None) -> "CellList":
        """The cells of these runs, each with its run's state, or else alive."""
        rows, columns, lengths = runs.T
        each = np.repeat(np.arange(len(runs)), lengths)
        along = np.arange(len(each)) - (lengths.cumsum() - lengths)[each]
        states = np.ones(len(each), np.uint8) if states is None else states[each]
        return cls(rows[each], columns[each] + along, states)

    def runs(self) -> tuple[Runs, Cells]:
        """The longest runs of one state, in reading order, and their states."""
        order = np.lexsort((self.columns, self.rows))
        rows, columns, states = (values[order] for values in self)
        starts = np.ones(len(order), bool)
        starts[1:] = (np.diff(rows) != 0) | (np.diff(columns) != 1) | (np.diff(states) != 0)
        lengths = np.diff(starts.nonzero()[0], append=len(order))
        return np.stack([rows[starts], columns[starts], lengths], 1), states[starts]

    def window(self, box: Box) -> Cells:
        rows, columns = self.rows - box.top, self.columns - box.left
        inside = (rows >= 0) & (rows < box.height) & (columns >= 0) & (columns < box.width)
        cells = np.zeros(box[2:], np.uint8)
        cells[rows[inside], columns[inside]] = self.states[inside]
        return cells


class ListedGrid(Grid):
    """A grid that can list its cells."""

    @abstractmethod
    def cell_list(self) -> CellList:
        """The cells that are not dead, in any order."""

    def runs(self) -> Runs:
        return self.cell_list().runs()[0]

    def pattern(self) -> Pattern:
        runs, states = self.cell_list().runs()
        return Pattern(RunBlocks.of_array(runs), position=(0, 0), states=states)

    def window(self, box: Box) -> Cells:
        return self.cell_list().window(box)

    def looks_like(self, other: Self) -> bool:
        return super().looks_like(other) and np.array_equal(
            self.cell_list().runs()[1], other.cell_list().runs()[1]
        )
