"""Peeling a small layout in one call, with a whole row in one register.

While no occupant is crowded, the seats that are still *open* (empty, with nobody in view) all fill
in one round, and the crowded ones among them empty again in the next. So those two rounds are a
*peel*, which looks at the open seats alone:

1. An open seat with fewer open neighbours than the tolerance is taken for good.
2. Its open neighbours stay empty for good.

The open seats only dwindle, and rows without any are dropped from both ends. A peel that takes no
seat will repeat for ever.

A row of up to 128 cells is two words, with the even columns in one and the odd ones in the other.
Moving a row sideways is then a swap and one shift, with no carry from word to word:

    columns     0 1 2 3 4 5        even 0 2 4        moved east:  even . 1 3
                                   odd  1 3 5                     odd  0 2 4

Vectors hold two rows. Sight comes from rays, which leave every open seat and cross floor only. Six
kinds are carried up and down the rows; along a row, the carry of an addition does the travelling.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from unriddle.automata.counting import Count, add2, add3, at_least, total
from unriddle.native import Array3D, Kernel, helper, kernel
from unriddle.native.bits import popcount, reverse_bits, u64
from unriddle.native.hints import scratch
from unriddle.native.vectors import (
    Vector,
    VectorType,
    any_lane,
    concatenate,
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
SETTLED, BLINKING, NOT_EMPTY = range(3)
"""How peeling ends. The plane of occupants gets those, or the seats that blink, or nothing."""

_ROW, _PAIR = VectorType(np.uint64, 2), VectorType(np.uint64, 4)
_HALVES = VectorType(np.uint32, 4)
_ZIP_MASKS = tuple(  # the second quarter of each group of 4, 8, … 64 bits
    sum(1 << bit for bit in range(64) if bit >> level & 3 == 1) for level in range(5)
)
_FIRST = 2  # a blank row comes before the first, and two after the last
_PLANE_WORDS = 2 * MOST_ROWS + 8
_ROOM = VectorType(np.uint64, 8 * _PLANE_WORDS)

# Where each plane starts in the room. The last four hold what the rays bring to each row.
_FLOOR, _OPEN, _FRESH, _TAKEN, _ABOVE, _BELOW, _ABOVE_TWOS, _BELOW_TWOS = (
    plane * _PLANE_WORDS for plane in range(8)
)


class _Rows(NamedTuple):
    """The rows that still have open seats, as word offsets within a plane."""

    start: int
    stop: int


@cache
def peeler(sight: bool, tolerance: int) -> Kernel[[Array3D[np.uint64]], tuple[int, int, int]]:
    """The kernel for one rule."""
    count = _count_in_sight if sight else _count_adjacent
    near = _in_sight if sight else _adjacent

    @helper
    def take_seats(room: Any, rows: _Rows) -> bool:
        """Step 1. Says whether any seat was taken."""
        if sight:
            _count_rays(room, rows)
        taken = splat(_PAIR, 0)
        for at in range(rows.start, rows.stop, 4):
            fresh = load(_PAIR, room, _OPEN + at) & ~at_least(count(room, at), tolerance)
            store(room, _FRESH + at, fresh)
            taken |= fresh
        return any_lane(taken != 0)

    @helper
    def close_seats(room: Any, rows: _Rows) -> bool:
        """Step 2. Says whether any seat emptied."""
        if sight:
            _merge_rays(room, rows)
        emptied = splat(_PAIR, 0)
        for at in range(rows.start, rows.stop, 4):
            fresh = load(_PAIR, room, _FRESH + at)
            crowded = load(_PAIR, room, _OPEN + at) ^ fresh
            store(room, _OPEN + at, crowded & ~near(room, at))
            store(room, _TAKEN + at, load(_PAIR, room, _TAKEN + at) | fresh)
            emptied |= crowded
        return any_lane(emptied != 0)

    @kernel
    def peel(planes: Array3D[np.uint64]) -> tuple[int, int, int]:
        """Seat an empty layout. Gives how that ended, the seats marked, and the rounds."""
        if _has_occupants(planes):
            return NOT_EMPTY, 0, 0
        room = scratch(_ROOM)
        rows = _open_rows(room, _unpack(planes, room))
        rounds = 0
        while rows.start < rows.stop and take_seats(room, rows):
            rounds += 1 + close_seats(room, rows)
            rows = _open_rows(room, rows)
        stuck = rows.start < rows.stop
        marked = _pack(room, _OPEN if stuck else _TAKEN, planes)
        return BLINKING if stuck else SETTLED, marked, rounds

    return peel


@helper
def _open_rows(room: Any, rows: _Rows) -> _Rows:
    """Drop pairs of rows with no open seats from both ends, and leave nothing fresh in them."""
    start, stop = rows
    while start < stop and not any_lane(load(_PAIR, room, _OPEN + start) != 0):
        store(room, _FRESH + start, splat(_PAIR, 0))
        start += 4
    while start < stop and not any_lane(load(_PAIR, room, _OPEN + stop - 4) != 0):
        stop -= 4
        store(room, _FRESH + stop, splat(_PAIR, 0))
    return _Rows(start, stop)


# Neighbours


@helper
def _swapped(rows: Vector) -> Vector:
    return shuffle(rows, (1, 0, 3, 2))


@helper
def _moved_east(rows: Vector) -> Vector:
    return _swapped(rows) << (~lane_numbers(_PAIR) & 1)


@helper
def _moved_west(rows: Vector) -> Vector:
    return _swapped(rows) >> (lane_numbers(_PAIR) & 1)


@helper
def _with_rows_around(room: Any, at: int) -> tuple[Vector, Vector, Vector]:
    return load(_PAIR, room, at - 2), load(_PAIR, room, at), load(_PAIR, room, at + 2)


@helper
def _count_adjacent(room: Any, at: int) -> Count:
    above, rows, below = _with_rows_around(room, _OPEN + at)
    ones, twos = add3(above, below, rows)
    west, east = (_moved_east(ones), _moved_east(twos)), (_moved_west(ones), _moved_west(twos))
    return total(west, add2(above, below), east)


@helper
def _adjacent(room: Any, at: int) -> Vector:
    above, rows, below = _with_rows_around(room, _FRESH + at)
    column = above | rows | below
    return _moved_east(column) | column | _moved_west(column)


# Sight


@helper
def _rays_east(sources: Vector, floor: Vector) -> Vector:
    """The seats that see a source to their west. The bits of floor cells mean nothing.

    Within a word, the next bit is two columns on. So rays set out from both of the two columns
    after a source, and a carry takes them over each pair of floor cells.
    """
    first = _moved_east(sources)
    return (first | _moved_east(first & floor)) + (floor & _moved_west(floor))


@helper
def _mirrored(rows: Vector) -> Vector:
    return reverse_bits(_swapped(rows))


@helper
def _rays_along(room: Any, plane: int, at: int) -> tuple[Vector, Vector]:
    sources, floor = load(_PAIR, room, plane + at), load(_PAIR, room, _FLOOR + at)
    westward = _mirrored(_rays_east(_mirrored(sources), _mirrored(floor)))
    return _rays_east(sources, floor), westward


@helper
def _load_ends(room: Any, plane: int, down: int, up: int) -> Vector:
    """Two distant rows in one vector, so that rays go down in one half and up in the other."""
    return concatenate(load(_ROW, room, plane + down), load(_ROW, room, plane + up))


@helper
def _store_ends(room: Any, down: int, up: int, rows: Vector) -> None:
    store(room, down, shuffle(rows, (0, 1)))
    store(room, up, shuffle(rows, (2, 3)))


@helper
def _rays_onward(
    rays: tuple[Vector, Vector, Vector], sources: Vector, floor: Vector
) -> tuple[Vector, Vector, Vector]:
    """The rays that reach the next row: those that cross this row's floor, and its own."""
    west, straight, east = rays
    return (
        _moved_west(west & floor | sources),
        straight & floor | sources,
        _moved_east(east & floor | sources),
    )


@helper
def _count_rays(room: Any, rows: _Rows) -> None:
    rays = (splat(_PAIR, 0), splat(_PAIR, 0), splat(_PAIR, 0))
    for down in range(rows.start, rows.stop, 2):
        up = rows.start + rows.stop - 2 - down
        ones, twos = add3(rays[0], rays[1], rays[2])
        _store_ends(room, _ABOVE + down, _BELOW + up, ones)
        _store_ends(room, _ABOVE_TWOS + down, _BELOW_TWOS + up, twos)
        floor = _load_ends(room, _FLOOR, down, up)
        rays = _rays_onward(rays, _load_ends(room, _OPEN, down, up), floor)


@helper
def _merge_rays(room: Any, rows: _Rows) -> None:
    rays = (splat(_PAIR, 0), splat(_PAIR, 0), splat(_PAIR, 0))
    for down in range(rows.start, rows.stop, 2):
        up = rows.start + rows.stop - 2 - down
        _store_ends(room, _ABOVE + down, _BELOW + up, rays[0] | rays[1] | rays[2])
        floor = _load_ends(room, _FLOOR, down, up)
        rays = _rays_onward(rays, _load_ends(room, _FRESH, down, up), floor)


@helper
def _count_in_sight(room: Any, at: int) -> Count:
    above = load(_PAIR, room, _ABOVE + at), load(_PAIR, room, _ABOVE_TWOS + at)
    below = load(_PAIR, room, _BELOW + at), load(_PAIR, room, _BELOW_TWOS + at)
    eastward, westward = _rays_along(room, _OPEN, at)
    return total(above, add2(eastward, westward), below)


@helper
def _in_sight(room: Any, at: int) -> Vector:
    eastward, westward = _rays_along(room, _FRESH, at)
    return eastward | westward | load(_PAIR, room, _ABOVE + at) | load(_PAIR, room, _BELOW + at)


# To and from plain rows


@helper
def _exchange(words: Vector, mask: int, distance: int) -> Vector:
    """The bits under `mask` swapped with those `distance` above them."""
    unequal = (words ^ (words >> distance)) & mask
    return words ^ unequal ^ (unequal << distance)


@helper
def _exchange_halves(row: Vector) -> Vector:
    """The first word's upper half swapped with the second word's lower half."""
    return reinterpret(_ROW, shuffle(reinterpret(_HALVES, row), (0, 2, 1, 3)))


@helper
def _unzipped(row: Vector) -> Vector:
    for level in range(5):
        row = _exchange(row, _ZIP_MASKS[level], 1 << level)
    return _exchange_halves(row)


@helper
def _zipped(row: Vector) -> Vector:
    row = _exchange_halves(row)
    for level in range(4, -1, -1):
        row = _exchange(row, _ZIP_MASKS[level], 1 << level)
    return row


@helper
def _has_occupants(planes: Any) -> bool:
    anybody = u64(0)
    for word in planes[OCCUPANTS].flat:
        anybody |= word
    return anybody != 0


@helper
def _unpack(planes: Any, room: Any) -> _Rows:
    _, height, words = planes.shape
    for plane in (_FLOOR, _OPEN, _FRESH, _TAKEN):
        for at in range(0, 2 * height + 6, 2):
            store(room, plane + at, splat(_ROW, 0))
    for y in range(height):
        second = planes[SEATS, y, 1] if words == 2 else u64(0)
        seats = _unzipped(with_lane(splat(_ROW, planes[SEATS, y, 0]), 1, second))
        store(room, _OPEN + _FIRST + 2 * y, seats)
        store(room, _FLOOR + _FIRST + 2 * y, ~seats)
    return _Rows(_FIRST, _FIRST + 2 * (height + height % 2))


@helper
def _pack(room: Any, plane: int, planes: Any) -> int:
    _, height, words = planes.shape
    occupied = 0
    for y in range(height):
        row = _zipped(load(_ROW, room, plane + _FIRST + 2 * y))
        occupied += sum_lanes(popcount(row))
        planes[OCCUPANTS, y, words - 1] = row[1]
        planes[OCCUPANTS, y, 0] = row[0]
    return occupied
