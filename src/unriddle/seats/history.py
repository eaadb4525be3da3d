"""Following an engine round by round, until the grid settles or repeats."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from unriddle.automata.planes import pack
from unriddle.compute.progress import Meter
from unriddle.compute.threads import stop_if_cancelled
from unriddle.seats.layout import OCCUPIED, Grid, NeverSettles, PackedLayout, Seating


def changes(start: Grid, rounds: Iterator[Grid]) -> Iterator[Grid]:
    """The rounds that change something. One that repeats an earlier grid raises `NeverSettles`.

    The seating rules repeat with period 2, if at all, and that is seen at once. A user's table may
    have any period, so each grid is also compared with that of the last power of two (Brent).
    """
    before = last = anchor = start
    anchored = 0
    for number, grid in enumerate(rounds, 1):
        stop_if_cancelled()
        if np.array_equal(grid, last):
            return
        yield grid
        if np.array_equal(grid, before):
            raise NeverSettles(2, pack(grid != last), grid.shape[1])
        if np.array_equal(grid, anchor):
            changing = np.zeros(grid.shape, bool)
            for later in islice(rounds, number - anchored):
                changing |= later != grid
            raise NeverSettles(number - anchored, pack(changing), grid.shape[1])
        if number >= 2 * anchored:
            anchor, anchored = grid, number
        before, last = last, grid


def first_changes(start: Grid, rounds: Iterator[Grid], steps: int) -> Iterator[Grid]:
    """The rounds that change something, up to `steps` of them, whether they repeat or not."""
    last = start
    for _, grid in zip(range(steps), rounds, strict=False):
        if np.array_equal(grid, last):
            return
        yield (last := grid)


def metered(grids: Iterator[Grid]) -> Iterator[Grid]:
    """The same grids, each counted as a round of progress."""
    with Meter("seating") as meter:
        for grid in grids:
            meter.advance()
            yield grid


def outcome(start: Grid, rounds: Iterator[Grid], steps: int | None) -> Seating:
    """The settled layout, or the layout after `steps` rounds if that comes first."""
    grid, count, history = start, 0, changes(start, rounds)
    try:
        with Meter("seating") as meter:
            while count != steps and (following := next(history, None)) is not None:
                grid, count = following, count + 1
                meter.advance()
    except NeverSettles as cycle:
        if steps is None:
            raise
        for _ in range((steps - count) % cycle.period):
            stop_if_cancelled()
            grid = next(rounds)
        count = steps
    return Seating(
        PackedLayout.of(grid), int(np.count_nonzero(grid == OCCUPIED)), count, count != steps
    )
