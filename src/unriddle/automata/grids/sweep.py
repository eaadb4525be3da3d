"""The inner loop of every Life-like engine: one vector of cells, walked down the rows.

Each row's sums serve three rows of the result, so they are worked out once and slide through
registers. A row of 256 cells then costs four loads, one store and, for Life, 26 operations.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from unriddle.automata.rules import Rule
from unriddle.automata.rules.adders import Sum, Word, next_state, row_sums, total
from unriddle.native import helper
from unriddle.native.vectors import VectorType, load, store


class Walk(NamedTuple):
    """Where a strip of rows starts in an array of words, and the distance from row to row."""

    start: int
    stride: int


@cache
def strip_stepper(rule: Rule, lanes: int) -> Callable[[Any, Walk, int, Any, Walk, int], None]:
    """A helper that advances a strip, `lanes` words wide, by one generation."""
    words = VectorType(np.uint64, lanes)
    sums, fate = row_sums(rule.neighbours), next_state(rule)

    @helper
    def read_row(cells: Any, at: int) -> tuple[Word, Sum, Sum]:
        row = load(words, cells, at)
        beside, across = sums(load(words, cells, at - 1), row, load(words, cells, at + 1))
        return row, beside, across

    @helper
    def step_strip(cells: Any, old: Walk, new: int, mask: Any, allowed: Walk, rows: int) -> None:
        """Write `rows` rows from `cells[new]` on. The words all around the old strip must exist."""
        above = read_row(cells, old.start - old.stride)[2]
        row, beside, across = read_row(cells, old.start)
        for y in range(rows):
            next_row, next_beside, below = read_row(cells, old.start + (y + 1) * old.stride)
            alive = fate(row, total(above, beside, below))
            alive &= load(words, mask, allowed.start + y * allowed.stride)
            store(cells, new + y * old.stride, alive)
            above, row, beside, across = across, next_row, next_beside, below

    return step_strip
