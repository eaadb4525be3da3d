"""The look-up engines: a cell's fate from its 3×3 chunk, or four cells' from their 4×4 chunk.

A chunk's number is its cells in base 3, in reading order. An entry holds two bits for each middle
cell, the first in the lowest bits. Beside the three states, they can say *unknown*: under the sight
rule, a line of sight may leave the chunk across floor, and what it meets there may matter. Only
those cells then look around the grid itself.

The 43,046,721 entries of the large table are not worked out one by one. No line of sight from a
middle cell runs through both the upper and the lower two rows. So a cell's fate is a function of a
summary of each half, and a row of the table is four ready-made rows ORed together.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from unriddle.compute.memory import allocate
from unriddle.compute.threads import choose_threads, run_all
from unriddle.native import Array, Array2D, Const, helper, kernel, subroutine
from unriddle.native.bits import i64
from unriddle.native.hints import unlikely
from unriddle.seats.layout import FLOOR, OCCUPIED, Grid, Rule
from unriddle.seats.reference import DIRECTIONS, next_state

Entries: TypeAlias = np.ndarray[Any, np.dtype[np.uint8]]

UNKNOWN = 3
HALVES = 3**8
"""The number of half chunks. A chunk's number is its upper half's times this, plus its lower's."""

_MIDDLE = ((1, 1), (1, 2), (2, 1), (2, 2))
_CELLS_PER_TASK = 1 << 20
_WORTH_THREADS = 1 << 17

# What one cell knows is packed in a number, so that the summaries of two halves simply add.
_SURE, _MAYBE, _STATE = 1, 9, 81  # occupants seen, lines of sight that leave, the cell itself


def chunks(cells: int) -> Grid:
    """Every sequence of that many cells, in order."""
    return np.indices((3,) * cells, np.uint8).reshape(cells, -1).T


def _fates(tolerance: int) -> Entries:
    """The next state for each summary: known if no answer from outside could change it."""
    fates = np.empty(3 * _STATE, np.uint8)
    for state, maybe, sure in np.ndindex(3, 9, 9):
        least, most = (next_state(state, seen, tolerance) for seen in (sure, sure + maybe))
        fates[state * _STATE + maybe * _MAYBE + sure * _SURE] = least if least == most else UNKNOWN
    return fates


def _summaries(part: Grid, top: int, y: int, x: int, sight: bool) -> Entries:
    """What cell (y, x) learns from each of these parts of a chunk, which start at row `top`."""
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
def table3(rule: Rule) -> Entries:
    """The 19,683 entries for 3×3 chunks."""
    return _fates(rule.tolerance)[_summaries(chunks(9).reshape(-1, 3, 3), 0, 1, 1, rule.sight)]


def table4(rule: Rule, threads: int | None) -> Entries:
    """The 43,046,721 entries for 4×4 chunks."""
    halves, fates = chunks(8).reshape(-1, 2, 4), _fates(rule.tolerance)
    parts = []
    for place, (y, x) in enumerate(_MIDDLE):
        upper, lower = (_summaries(halves, top, y, x, rule.sight) for top in (0, 2))
        ready_made = {summary: fates[summary + lower] << 2 * place for summary in set(upper)}
        parts.append((upper, np.stack([ready_made.get(s, lower) for s in range(upper.max() + 1)])))
    entries = allocate((HALVES, HALVES), np.uint8)

    def fill(first: int) -> None:
        for upper, rows in parts:
            entries[first : first + 27] |= rows[upper[first : first + 27]]

    run_all(fill, range(0, HALVES, 27), choose_threads(threads))
    return entries.ravel()


class _Round(NamedTuple):
    """Two grids with floor around them: one cell at the top and left, and two elsewhere."""

    old: Const[Array2D[np.uint8]]
    new: Array2D[np.uint8]
    table: Const[Array[np.uint8]]
    sight: bool
    tolerance: int


def rounds(grid: Grid, table: Entries, rule: Rule, threads: int | None) -> Iterator[Grid]:
    """The grid after each round, without end, by a table of either size."""
    height, width = grid.shape
    step = _step4 if len(table) == HALVES**2 else _step3
    threads = choose_threads(threads, grid.size >= _WORTH_THREADS)
    rows = 2 * max(1, min(_CELLS_PER_TASK // width, -(-height // threads)) // 2)
    bands = [(top, min(top + rows, height + 1)) for top in range(1, height + 1, rows)]
    padded = np.pad(grid, (1, 2), constant_values=FLOOR)
    while True:
        now = _Round(padded, np.zeros_like(padded), table, *rule)
        run_all(lambda band, now=now: step(now, *band), bands, threads)  # type: ignore[misc]
        padded = now.new
        padded[-2], padded[:, -2] = FLOOR, FLOOR  # a user's table may grow seats on the padding
        yield padded[1:-2, 1:-2]


_next_state = helper(next_state)


@subroutine
def _look_around(now: _Round, y: int, x: int) -> int:
    """A cell's next state, from the grid itself."""
    height, width = now.old.shape
    seen = 0
    for dy, dx in DIRECTIONS:
        v, u = y + dy, x + dx
        while now.sight and now.old[v, u] == FLOOR and 0 < v < height - 1 and 0 < u < width - 1:
            v, u = v + dy, u + dx
        seen += now.old[v, u] == OCCUPIED
    return _next_state(i64(now.old[y, x]), seen, now.tolerance)


@helper
def _write(now: _Round, y: int, x: int, state: int) -> None:
    now.new[y, x] = _look_around(now, y, x) if unlikely(state == UNKNOWN) else state


@helper
def _chunk_number(grid: Any, top: int, left: int, side: int) -> int:
    number = 0
    for y in range(side):
        for x in range(side):
            number = 3 * number + i64(grid[top + y, left + x])
    return number


@kernel
def _step3(now: _Round, top: int, bottom: int) -> None:
    for y in range(top, bottom):
        for x in range(1, now.old.shape[1] - 2):
            _write(now, y, x, i64(now.table[_chunk_number(now.old, y - 1, x - 1, 3)]))


@kernel
def _step4(now: _Round, top: int, bottom: int) -> None:
    for y in range(top, bottom, 2):
        for x in range(1, now.old.shape[1] - 2, 2):
            entry = i64(now.table[_chunk_number(now.old, y - 1, x - 1, 4)])
            for place in range(4):
                _write(now, y + (place >> 1), x + (place & 1), entry >> 2 * place & 3)
