"""Peeling a small layout in one call.

While no occupant is crowded, the seats that are still *open* (empty, with nobody in view) all fill
in one round, and the crowded ones among them empty again in the next. So those two rounds are a
*peel*, which looks at the open seats alone:

1. An open seat with fewer open neighbours than the tolerance is taken for good.
2. Its open neighbours stay empty for good.

`adjacent.py` and `sight.py` have these steps as `take_seats`, which marks the *fresh* seats, and
`close_seats`, which also says whether it saw a seat empty. The open seats only dwindle, and outer
rows without any are dropped. A peel that takes no seat will repeat for ever.
"""

from functools import cache
from typing import Any

import numpy as np

from unriddle.native import Array3D, Kernel, helper, kernel
from unriddle.native.bits import u64
from unriddle.native.hints import opaque, scratch
from unriddle.native.vectors import any_lane, load, splat, store
from unriddle.seats.bitplanes.small import adjacent, sight
from unriddle.seats.bitplanes.small.workspace import (
    FRESH,
    OPEN,
    PAIR,
    STEP,
    TAKEN,
    WORKSPACE,
    Rows,
    copy_in,
    copy_out,
)
from unriddle.seats.layout import OCCUPANTS

SETTLED, BLINKING, NOT_EMPTY = range(3)
"""How peeling ends. The plane of occupants gets those, or the seats that blink, or nothing."""

Peeled = tuple[int, int, int]
"""How it ended, the number of seats marked, and the rounds."""


@cache
def peeler(in_sight: bool, tolerance: int) -> Kernel[[Array3D[np.uint64], int], Peeled]:
    """The kernel for one rule."""
    steps = sight if in_sight else adjacent
    prepare, take_seats, close_seats = sight.prepare, steps.take_seats, steps.close_seats

    @kernel
    def peel(planes: Array3D[np.uint64], width: int) -> Peeled:
        """Seat an empty layout."""
        if _has_occupants(planes):
            return NOT_EMPTY, 0, 0
        workspace = scratch(WORKSPACE)
        rows = copy_in(planes, width, workspace)
        if in_sight:
            prepare(workspace, rows)
        rows, rounds = _open_rows(workspace, rows), 0
        while rows.start < rows.fold:
            rows = _fresh_rows(workspace, take_seats(workspace, rows, tolerance))
            if rows.start == rows.stop:
                break
            rows, emptied = close_seats(workspace, rows)
            rows = _open_rows(workspace, rows)
            rounds += 2 if emptied or rows.start < rows.fold else 1
        stuck = rows.start < rows.fold
        marked = copy_out(workspace, OPEN if stuck else TAKEN, rows.fold, planes)
        return BLINKING if stuck else SETTLED, marked, rounds

    return peel


@helper
def _is_blank(workspace: Any, at: int) -> bool:
    return not any_lane(load(PAIR, workspace, at) != 0)


@helper
def _open_rows(workspace: Any, rows: Rows) -> Rows:
    """Drop the outer pairs that have no open seats, and leave nothing fresh in them."""
    start, stop, fold = rows
    while start < fold and _is_blank(workspace, OPEN + start):
        store(workspace, FRESH + start, splat(PAIR, 0))
        start += STEP
    return Rows(start, stop, fold)


@helper
def _fresh_rows(workspace: Any, rows: Rows) -> Rows:
    """Stop after the innermost pair that has a fresh seat."""
    start, stop, fold = rows
    while stop > start and _is_blank(workspace, FRESH + stop - STEP):
        stop -= STEP
    return Rows(start, stop, fold)


@helper
def _has_occupants(planes: Any) -> bool:
    anybody = u64(0)
    for y in range(planes.shape[1]):
        anybody |= planes[OCCUPANTS, opaque(y), 0] | planes[OCCUPANTS, y, planes.shape[2] - 1]
    return anybody != 0
