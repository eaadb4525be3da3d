"""Lines of sight on bit planes of any size.

Every occupant sends out eight rays, which cross floor and stop at the first seat. A seat's count is
the number of rays that reach it, so the length of a gap costs nothing.

Three kinds of ray go down the rows. A row of them, as it leaves row y, is

    leaving = (arriving & floor[y]) | occupants[y]

and it arrives at the next row as it is, or moved one cell sideways. Three more go up. Along a row,
a ray is the carry of an addition, which runs through ones and stops at the first zero:

    cells, from bit 0    # . . . L . L
    occupants << 1       0 1 0 0 0 0 0
    floor              + 0 1 1 1 0 1 0
                       = 0 0 0 0 1 1 0     only the bits of seats mean anything

For the rays that go west, the row is mirrored first.
"""

from typing import Any

import numpy as np

from unriddle.automata.rules.adders import from_east, from_west
from unriddle.native import Array, Array2D, Const, helper, kernel
from unriddle.native.bits import reverse_bits
from unriddle.native.vectors import (
    Vector,
    VectorType,
    any_lane,
    bitmask,
    lane_numbers,
    load,
    shuffle,
    splat,
    store,
)

WORDS = VectorType(np.uint64)

_BACKWARDS = tuple(reversed(range(WORDS.lanes)))


def set_length(stride: int) -> int:
    """The words in a *set* of rays: three rows that leave even rows, and three for the odd ones.

    A blank vector lies on both sides of each, for the diagonal rays to be moved in from.
    """
    return 6 * (stride + WORDS.lanes) + WORDS.lanes


@helper
def pass_row(rays: Any, stride: int, y: int, x: int, occupants: Vector, floor: Vector) -> Any:
    """The three kinds of ray that arrive at word x of row y. Those that leave are stored."""
    pitch = stride + WORDS.lanes
    old = WORDS.lanes + x + 3 * pitch * (~y & 1)
    new = WORDS.lanes + x + 3 * pitch * (y & 1)
    eastward = from_west(load(WORDS, rays, old), load(WORDS, rays, old - 1))
    straight = load(WORDS, rays, old + pitch)
    westward = from_east(load(WORDS, rays, old + 2 * pitch), load(WORDS, rays, old + 2 * pitch + 1))
    store(rays, new, (eastward & floor) | occupants)
    store(rays, new + pitch, (straight & floor) | occupants)
    store(rays, new + 2 * pitch, (westward & floor) | occupants)
    return eastward, straight, westward


@helper
def along_row(occupants: Vector, floor: Vector, entering: int) -> tuple[Vector, int]:
    """The seats that an eastward ray reaches, and whether one leaves the last lane.

    The same addition, on one bit a lane, takes rays across words that are all floor.
    """
    within = (occupants << 1) + floor
    sending = bitmask(occupants | (floor & ~within))  # the lanes that a ray of their own leaves
    all_floor = bitmask(~floor == 0)
    reached = (((sending << 1) | entering) + all_floor) ^ all_floor
    return within + _bit_by_lane(reached), reached >> WORDS.lanes


@helper
def _bit_by_lane(bits: int) -> Vector:
    """Bit i of the number, in lane i."""
    return (splat(WORDS, bits) >> lane_numbers(WORDS)) & 1


@helper
def mirrored(words: Vector) -> Vector:
    return reverse_bits(shuffle(words, _BACKWARDS))


@kernel
def farthest_seen(
    seats: Const[Array2D[np.uint64]],
    columns: Const[Array[np.uint64]],
    rays: Array[np.uint64],
    y: int,
    step: int,
) -> int:
    """The last row that a line of sight through row y reaches. `columns` are those with seats."""
    height, stride = seats.shape
    nothing, alive = splat(WORDS, 0), splat(WORDS, -1)
    for x in range(0, stride, WORDS.lanes):
        pass_row(rays, stride, y, x, ~nothing, nothing)
    while 0 <= y + step < height and any_lane(alive != 0):
        y, alive = y + step, nothing
        for x in range(0, stride, WORDS.lanes):
            a, straight, c = pass_row(rays, stride, y, x, nothing, ~load(WORDS, seats[y], x))
            alive |= a | (straight & load(WORDS, columns, x)) | c
    return y
