"""The planes of a small layout, on the stack, with a whole row in one register.

A row of up to 128 cells is two words, with the even columns in one and the odd ones in the other.
Moving a row sideways is then a swap and one shift, with no carry from word to word:

    columns     0 1 2 3 4 5        even 0 2 4        moved east:  even . 1 3
                                   odd  1 3 5                     odd  0 2 4

The layout is folded in half, so that a vector holds a *pair* of rows: the first with the last, the
second with the last but one, and so on to the *fold*. An odd height gets a blank last row.
"""

from typing import Any, NamedTuple

import numpy as np

from unriddle.native import helper
from unriddle.native.bits import i64, low_bits, popcount, reverse_bits, u64
from unriddle.native.hints import opaque
from unriddle.native.vectors import (
    Vector,
    VectorType,
    lane_numbers,
    load,
    reinterpret,
    select,
    shuffle,
    splat,
    store,
)
from unriddle.seats.layout import OCCUPANTS, SEATS

MOST_COLUMNS, MOST_ROWS = 128, 512

PAIR = VectorType(np.uint64, 4)
STEP = PAIR.lanes  # from one pair to the next
_HALVES = VectorType(np.uint32, 8)
_ZIP_MASKS = tuple(  # the second quarter of each group of 4, 8, … 64 bits
    sum(1 << bit for bit in range(64) if (bit >> level) & 3 == 1) for level in range(5)
)
_FIRST = STEP  # a blank pair comes before the first
PLANE = STEP * (MOST_ROWS // 2 + 6)
WORKSPACE = VectorType(np.uint64, 16 * PLANE)

# Where each plane starts in the workspace. The rule of sight has several for each later name.
OPEN, FRESH, TAKEN, FLOOR, EASTWARD, WESTWARD, SIDEWAYS, INWARD, OUTWARD = (
    plane * PLANE for plane in (0, 1, 2, 3, 4, 6, 8, 10, 13)
)


class Rows(NamedTuple):
    """Pairs of rows, as word offsets within a plane."""

    start: int  # those before it have no open seats
    stop: int  # those from it on were left alone by the last step
    fold: int


@helper
def across_the_fold(rows: Vector) -> Vector:
    return shuffle(rows, (2, 3, 0, 1))


@helper
def _swapped(rows: Vector) -> Vector:
    return shuffle(rows, (1, 0, 3, 2))


@helper
def moved_east(rows: Vector) -> Vector:
    return _swapped(rows) << (~lane_numbers(PAIR) & 1)


@helper
def moved_west(rows: Vector) -> Vector:
    return _swapped(rows) >> (lane_numbers(PAIR) & 1)


@helper
def mirrored(rows: Vector) -> Vector:
    return reverse_bits(_swapped(rows))


# To and from plain rows


@helper
def _delta_swap(words: Vector, mask: int, distance: int) -> Vector:
    """The bits under `mask` swapped with those `distance` above them."""
    unequal = (words ^ (words >> distance)) & mask
    return words ^ unequal ^ (unequal << distance)


@helper
def _exchange_halves(rows: Vector) -> Vector:
    """In each row, the first word's upper half swapped with the second word's lower half."""
    return reinterpret(PAIR, shuffle(reinterpret(_HALVES, rows), (0, 2, 1, 3, 4, 6, 5, 7)))


@helper
def _unzipped(rows: Vector) -> Vector:
    for level in range(5):
        rows = _delta_swap(rows, _ZIP_MASKS[level], 1 << level)
    return _exchange_halves(rows)


@helper
def _zipped(rows: Vector) -> Vector:
    rows = _exchange_halves(rows)
    for level in range(4, -1, -1):
        rows = _delta_swap(rows, _ZIP_MASKS[level], 1 << level)
    return rows


@helper
def _place(y: int, height: int) -> int:
    """Where row y is in a plane."""
    opposite = height + (height & 1) - 1 - y
    return opaque(_FIRST + STEP * min(y, opposite) + 2 * (y > opposite))  # or loops are unrolled


@helper
def copy_in(planes: Any, width: int, workspace: Any) -> Rows:
    """Lay out an empty layout, in which every seat is open."""
    _, height, words = planes.shape
    none = splat(PAIR, 0)
    for blank in (OPEN, OPEN + _FIRST, FRESH):
        store(workspace, blank, none)
    for y in range(height):
        at = OPEN + _place(y, height)
        workspace[at] = planes[SEATS, y, 0]
        workspace[at + 1] = planes[SEATS, y, words - 1] if words == 2 else u64(0)
    odd = lane_numbers(PAIR) & 1  # Rays must end at the edge, so what is beyond it is not floor.
    inside = select(odd == 0, splat(PAIR, low_bits((width + 1) // 2)), low_bits(width // 2))
    fold = _FIRST + STEP * ((height + 1) // 2)
    for at in range(_FIRST, fold, STEP):
        seats = _unzipped(load(PAIR, workspace, OPEN + at))
        store(workspace, OPEN + at, seats)
        store(workspace, FLOOR + at, inside ^ seats)
        store(workspace, TAKEN + at, none)
    return Rows(_FIRST, fold, fold)


@helper
def copy_out(workspace: Any, plane: int, fold: int, planes: Any) -> int:
    """Write one of the workspace's planes as the layout's occupants, and give their number."""
    _, height, words = planes.shape
    for at in range(plane + _FIRST, plane + fold, STEP):
        store(workspace, at, _zipped(load(PAIR, workspace, at)))
    occupied = 0
    for y in range(height):
        at = plane + _place(y, height)
        planes[OCCUPANTS, y, words - 1] = workspace[at + 1]
        planes[OCCUPANTS, y, 0] = workspace[at]
        occupied += i64(popcount(workspace[at]) + popcount(workspace[at + 1]))
    return occupied
