"""The planes of a small layout, on the stack, with a whole row in one register.

A row of up to 128 cells is two words, with the even columns in one and the odd ones in the other.
Moving a row sideways is then a swap and one shift, with no carry from word to word:

    columns     0 1 2 3 4 5        even 0 2 4        moved east:  even . 1 3
                                   odd  1 3 5                     odd  0 2 4

Vectors hold a pair of rows.
"""

from typing import Any, NamedTuple

import numpy as np

from unriddle.native import helper
from unriddle.native.bits import popcount, reverse_bits, u64
from unriddle.native.vectors import (
    Vector,
    VectorType,
    lane_numbers,
    load,
    reinterpret,
    shuffle,
    splat,
    store,
    sum_lanes,
    with_lane,
)
from unriddle.seats.layout import OCCUPANTS, SEATS

MOST_COLUMNS, MOST_ROWS = 128, 512

ROW, PAIR = VectorType(np.uint64, 2), VectorType(np.uint64, 4)
_HALVES = VectorType(np.uint32, 4)
_ZIP_MASKS = tuple(  # the second quarter of each group of 4, 8, … 64 bits
    sum(1 << bit for bit in range(64) if (bit >> level) & 3 == 1) for level in range(5)
)
_FIRST = 2  # a blank row comes before the first, and two after the last
_PLANE_WORDS = 2 * MOST_ROWS + 8
WORKSPACE = VectorType(np.uint64, 8 * _PLANE_WORDS)

# Where each plane starts in the workspace. The last four hold what the rays bring to each row.
FLOOR, OPEN, FRESH, TAKEN, ABOVE, BELOW, ABOVE_TWOS, BELOW_TWOS = (
    plane * _PLANE_WORDS for plane in range(8)
)


class Rows(NamedTuple):
    """The rows that still have open seats, as word offsets within a plane."""

    start: int
    stop: int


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
def _exchange_halves(row: Vector) -> Vector:
    """The first word's upper half swapped with the second word's lower half."""
    return reinterpret(ROW, shuffle(reinterpret(_HALVES, row), (0, 2, 1, 3)))


@helper
def _unzipped(row: Vector) -> Vector:
    for level in range(5):
        row = _delta_swap(row, _ZIP_MASKS[level], 1 << level)
    return _exchange_halves(row)


@helper
def _zipped(row: Vector) -> Vector:
    row = _exchange_halves(row)
    for level in range(4, -1, -1):
        row = _delta_swap(row, _ZIP_MASKS[level], 1 << level)
    return row


@helper
def copy_in(planes: Any, workspace: Any) -> Rows:
    """Lay out an empty layout, in which every seat is open."""
    _, height, words = planes.shape
    for plane in (FLOOR, OPEN, FRESH, TAKEN):
        for at in range(0, 2 * height + 6, 2):
            store(workspace, plane + at, splat(ROW, 0))
    for y in range(height):
        second = planes[SEATS, y, 1] if words == 2 else u64(0)
        seats = _unzipped(with_lane(splat(ROW, planes[SEATS, y, 0]), 1, second))
        store(workspace, OPEN + _FIRST + 2 * y, seats)
        store(workspace, FLOOR + _FIRST + 2 * y, ~seats)
    return Rows(_FIRST, _FIRST + 2 * (height + height % 2))


@helper
def copy_out(workspace: Any, plane: int, planes: Any) -> int:
    """Write one of the workspace's planes as the layout's occupants, and give their number."""
    _, height, words = planes.shape
    occupied = 0
    for y in range(height):
        row = _zipped(load(ROW, workspace, plane + _FIRST + 2 * y))
        occupied += sum_lanes(popcount(row))
        planes[OCCUPANTS, y, words - 1] = row[1]
        planes[OCCUPANTS, y, 0] = row[0]
    return occupied
