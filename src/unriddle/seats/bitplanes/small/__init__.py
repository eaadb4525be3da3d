"""Peeling a small layout in one call.

While no occupant is crowded, the seats that are still *open* (empty, with nobody in view) all fill
in one round, and the crowded ones among them empty again in the next. So those two rounds are a
*peel*, which looks at the open seats alone:

1. An open seat with fewer open neighbours than the tolerance is taken for good.
2. Its open neighbours stay empty for good.

The open seats only dwindle, and rows without any are dropped from both ends. A peel that takes no
seat will repeat for ever.
"""

from functools import cache
from typing import Any

import numpy as np

from unriddle.automata.rules.adders import at_least
from unriddle.native import Array3D, Kernel, helper, kernel
from unriddle.native.bits import u64
from unriddle.native.hints import scratch
from unriddle.native.vectors import any_lane, load, splat, store
from unriddle.seats.bitplanes.small.neighbours import (
    count_adjacent,
    count_in_sight,
    count_rays,
    in_sight_of_fresh,
    merge_rays,
    next_to_fresh,
)
from unriddle.seats.bitplanes.small.workspace import (
    FRESH,
    OPEN,
    PAIR,
    TAKEN,
    WORKSPACE,
    Rows,
    copy_in,
    copy_out,
)
from unriddle.seats.layout import OCCUPANTS

SETTLED, BLINKING, NOT_EMPTY = range(3)
"""How peeling ends. The plane of occupants gets those, or the seats that blink, or nothing."""


@cache
def peeler(sight: bool, tolerance: int) -> Kernel[[Array3D[np.uint64]], tuple[int, int, int]]:
    """The kernel for one rule."""
    count = count_in_sight if sight else count_adjacent
    near = in_sight_of_fresh if sight else next_to_fresh

    @helper
    def take_seats(workspace: Any, rows: Rows) -> bool:
        """Step 1. Says whether any seat was taken."""
        if sight:
            count_rays(workspace, rows)
        taken = splat(PAIR, 0)
        for at in range(rows.start, rows.stop, 4):
            fresh = load(PAIR, workspace, OPEN + at) & ~at_least(count(workspace, at), tolerance)
            store(workspace, FRESH + at, fresh)
            taken |= fresh
        return any_lane(taken != 0)

    @helper
    def close_seats(workspace: Any, rows: Rows) -> bool:
        """Step 2. Says whether any seat emptied."""
        if sight:
            merge_rays(workspace, rows)
        emptied = splat(PAIR, 0)
        for at in range(rows.start, rows.stop, 4):
            fresh = load(PAIR, workspace, FRESH + at)
            crowded = load(PAIR, workspace, OPEN + at) ^ fresh
            store(workspace, OPEN + at, crowded & ~near(workspace, at))
            store(workspace, TAKEN + at, load(PAIR, workspace, TAKEN + at) | fresh)
            emptied |= crowded
        return any_lane(emptied != 0)

    @kernel
    def peel(planes: Array3D[np.uint64]) -> tuple[int, int, int]:
        """Seat an empty layout. Gives how that ended, the seats marked, and the rounds."""
        if _has_occupants(planes):
            return NOT_EMPTY, 0, 0
        workspace = scratch(WORKSPACE)
        rows = _open_rows(workspace, copy_in(planes, workspace))
        rounds = 0
        while rows.start < rows.stop and take_seats(workspace, rows):
            rounds += 1 + close_seats(workspace, rows)
            rows = _open_rows(workspace, rows)
        stuck = rows.start < rows.stop
        marked = copy_out(workspace, OPEN if stuck else TAKEN, planes)
        return BLINKING if stuck else SETTLED, marked, rounds

    return peel


@helper
def _open_rows(workspace: Any, rows: Rows) -> Rows:
    """Drop pairs of rows with no open seats from both ends, and leave nothing fresh in them."""
    start, stop = rows
    while start < stop and not any_lane(load(PAIR, workspace, OPEN + start) != 0):
        store(workspace, FRESH + start, splat(PAIR, 0))
        start += 4
    while start < stop and not any_lane(load(PAIR, workspace, OPEN + stop - 4) != 0):
        stop -= 4
        store(workspace, FRESH + stop, splat(PAIR, 0))
    return Rows(start, stop)


@helper
def _has_occupants(planes: Any) -> bool:
    anybody = u64(0)
    for word in planes[OCCUPANTS].flat:
        anybody |= word
    return anybody != 0
