"""The inner loop of every Life-like engine: one vector of cells, walked down the rows.

Each row's sums serve three rows of the result, so they are worked out once and slide through
registers. A row of 256 cells then costs four loads, one store and, for Life, 26 operations.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from unriddle.automata.rules.adders import from_east, from_west
from unriddle.automata.rules.logic import Gates, OwnRow, Pair, row_logic
from unriddle.native import helper
from unriddle.native.vectors import VectorType, load, store


class Walk(NamedTuple):
    """Where a strip of rows starts in an array of words, and the distance from row to row."""

    start: int
    stride: int


@cache
def strip_stepper(gates: Gates, lanes: int) -> Callable[..., None]:
    """A helper that advances a strip, `lanes` words wide, by one generation."""
    words = VectorType(np.uint64, lanes)
    read, fate = row_logic(gates, np.uint64, lanes)

    @helper
    def read_row(cells: Any, at: int) -> tuple[OwnRow, Pair]:
        row, previous = load(words, cells, at), load(words, cells, at - 1)
        return read(from_west(row, previous), row, from_east(row, load(words, cells, at + 1)))

    @helper
    def step_strip(
        cells: Any, old: Walk, new: int, mask: Any, allowed: Walk, rows: int, table: Any
    ) -> None:
        """Write `rows` rows from `cells[new]` on. The words all around the old strip must exist."""
        above = read_row(cells, old.start - old.stride)[1]
        row, across = read_row(cells, old.start)
        for y in range(rows):
            next_row, below = read_row(cells, old.start + (y + 1) * old.stride)
            alive = fate(above, row, below, table)
            alive &= load(words, mask, allowed.start + y * allowed.stride)
            store(cells, new + y * old.stride, alive)
            above, row, across = across, next_row, below

    return step_strip
