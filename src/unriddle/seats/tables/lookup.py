"""The look-up engines: rounds by a table of either size (see `building`)."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from unriddle.compute.threads import choose_threads, run_all
from unriddle.native import Array, Array2D, Const, helper, kernel, subroutine
from unriddle.native.bits import ceil_div, i64
from unriddle.native.hints import unlikely
from unriddle.seats.layout import FLOOR, OCCUPIED, Grid, SeatingRule
from unriddle.seats.reference import DIRECTIONS, next_state
from unriddle.seats.tables.building import HALVES, UNKNOWN, Entries

_CELLS_PER_TASK = 1 << 20
_WORTH_THREADS = 1 << 17


class _Round(NamedTuple):
    """Two grids with floor around them: one cell at the top and left, and two elsewhere."""

    old: Const[Array2D[np.uint8]]
    new: Array2D[np.uint8]
    table: Const[Array[np.uint8]]
    sight: bool
    tolerance: int


def rounds(grid: Grid, table: Entries, rule: SeatingRule, threads: int | None) -> Iterator[Grid]:
    """The grid after each round, without end, by a table of either size."""
    height, width = grid.shape
    step = _step4 if len(table) == HALVES**2 else _step3
    threads = choose_threads(threads, grid.size >= _WORTH_THREADS)
    rows = 2 * max(1, min(_CELLS_PER_TASK // width, ceil_div(height, threads)) // 2)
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
                _write(now, y + (place >> 1), x + (place & 1), (entry >> (2 * place)) & 3)
