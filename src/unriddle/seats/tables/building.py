"""Building the tables: a cell's next state by its 3×3 chunk, or four cells' by their 4×4 chunk.

A chunk's number is its cells in base 3, in reading order. An entry holds two bits for each middle
cell, the first in the lowest bits. Beside the three states, they can say *unknown*: under the sight
rule, a line of sight may leave the chunk across floor, and what it meets there may matter. Only
those cells then look around the grid itself.

The 43,046,721 entries of the large table are not worked out one by one. No line of sight from a
middle cell runs through both the upper and the lower two rows. So a cell's fate is a function of a
summary of each half, and a row of the table is four ready-made rows ORed together.
"""

from functools import cache
from typing import Any, TypeAlias

import numpy as np

from unriddle.compute.memory import allocate
from unriddle.compute.threads import choose_threads, run_all
from unriddle.seats.layout import FLOOR, OCCUPIED, Grid, SeatingRule
from unriddle.seats.reference import DIRECTIONS, next_state

Entries: TypeAlias = np.ndarray[Any, np.dtype[np.uint8]]

UNKNOWN = 3
HALVES = 3**8
"""The number of half chunks. A chunk's number is its upper half's times this, plus its lower's."""

_MIDDLE = ((1, 1), (1, 2), (2, 1), (2, 2))
_ROWS_PER_TASK = 27

# A cell's summary is three digits in one number, so that those of two halves simply add.
_SURE, _MAYBE, _STATE = 1, 9, 81  # occupants seen, lines of sight that leave, the cell itself


def chunks(cells: int) -> Grid:
    """Every sequence of that many cells, in order."""
    return np.indices((3,) * cells, np.uint8).reshape(cells, -1).T


def _fates(tolerance: int) -> Entries:
    """The next state for each summary: UNKNOWN if what lies outside could change it."""
    fates = np.empty(3 * _STATE, np.uint8)
    for state, maybe, sure in np.ndindex(3, 9, 9):
        least, most = (next_state(state, seen, tolerance) for seen in (sure, sure + maybe))
        fates[state * _STATE + maybe * _MAYBE + sure * _SURE] = least if least == most else UNKNOWN
    return fates


def _summaries(part: Grid, top: int, y: int, x: int, sight: bool) -> Entries:
    """The summary for cell (y, x) of each of these parts of a chunk, which start at row `top`."""
    count, height, width = part.shape
    summaries = np.zeros(count, np.uint8)
    if 0 <= y - top < height:
        summaries += part[:, y - top, x] * np.uint8(_STATE)
    for dy, dx in DIRECTIONS:
        v, u = y - top + dy, x + dx
        looking = np.full(count, 0 <= v < height)
        while 0 <= v < height and 0 <= u < width:
            summaries += looking & (part[:, v, u] == OCCUPIED)
            looking &= sight & (part[:, v, u] == FLOOR)
            v, u = v + dy, u + dx
        summaries += looking * np.uint8(_MAYBE)
    return summaries


@cache
def table3(rule: SeatingRule) -> Entries:
    """The 19,683 entries for 3×3 chunks."""
    return _fates(rule.tolerance)[_summaries(chunks(9).reshape(-1, 3, 3), 0, 1, 1, rule.sight)]


def table4(rule: SeatingRule, threads: int | None) -> Entries:
    """The 43,046,721 entries for 4×4 chunks."""
    halves, fates = chunks(8).reshape(-1, 2, 4), _fates(rule.tolerance)
    parts = []
    for place, (y, x) in enumerate(_MIDDLE):
        upper, lower = (_summaries(halves, top, y, x, rule.sight) for top in (0, 2))
        ready_made = {summary: fates[summary + lower] << (2 * place) for summary in set(upper)}
        parts.append((upper, np.stack([ready_made.get(s, lower) for s in range(upper.max() + 1)])))
    entries = allocate((HALVES, HALVES), np.uint8)

    def fill(first: int) -> None:
        for upper, rows in parts:
            entries[first : first + _ROWS_PER_TASK] |= rows[upper[first : first + _ROWS_PER_TASK]]

    run_all(fill, range(0, HALVES, _ROWS_PER_TASK), choose_threads(threads))
    return entries.ravel()
