"""The kernels for unbounded grids, which are square tiles kept only where something lives.

A tile is 192 cells, or three words, on a side. To advance it, it is copied with a margin from its
eight neighbours into rows of four words, which is one vector:

    | 32 from the west | the tile's own 192 cells | 32 from the east |

What lies beyond the margin is unknown, and its effect creeps in by one cell a generation. So the
copy can take a *leap* of up to 30 generations alone, in the nearest cache, and its middle is still
right. Only the rows between the first and the last live one are stepped.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from unriddle.automata.grids.sweep import Walk, strip_stepper
from unriddle.automata.rules.logic import Gates
from unriddle.automata.runs import KEY_ROW
from unriddle.native import Array, Array2D, Const, Kernel, helper, kernel
from unriddle.native.bits import bit_length, popcount, trailing_zeros, u64
from unriddle.native.hints import scratch
from unriddle.native.vectors import (
    Vector,
    VectorType,
    any_lane,
    lane_numbers,
    load,
    reinterpret,
    select,
    shuffle,
    splat,
    store,
)

SIDE, SIDE_WORDS = 192, 3
TILE_WORDS = SIDE * SIDE_WORDS
LEAP = 30  # a multiple of the commonest periods, so that a leap leaves most oscillators as is
AROUND = np.array([y * KEY_ROW + x for y in (-1, 0, 1) for x in (-1, 0, 1)])
EMPTY = 0
"""The slot of a tile that stays dead, and stands for all those that are not kept."""
TOP, LEFT, BOTTOM, RIGHT, POPULATION = range(5)
"""A tile's summary: the box around its live cells, and their number."""

_ROW, _HALVES = VectorType(np.uint64, 4), VectorType(np.uint32, 8)
_TILE_ROW = LEAP + 3  # where the tile's first row lies in the copy
_COPY_WORDS = 4 * (SIDE + 2 * _TILE_ROW) + 4  # the extra row keeps the two copies out of step
_COPIES = VectorType(np.uint64, 2 * _COPY_WORDS)


class TilePool(NamedTuple):
    """The tiles, each in a slot. The first and last slots stay empty, so loads may overhang."""

    words: Array[np.uint64]
    summaries: Array2D[np.int32]


class TileIndex(NamedTuple):
    """The live tiles' keys in order, and their slots."""

    keys: Const[Array[np.int64]]
    slots: Const[Array[np.int64]]


@kernel
def find_neighbours(
    pool: TilePool,
    index: TileIndex,
    keys: Array[np.int64],
    around: Array2D[np.int64],
    generations: int,
) -> int:
    """Move the keys that life can reach to the front, and list the nine slots about each."""
    kept = 0
    for key in keys:
        reached = False
        for y in range(3):
            at = _bisect_left(index.keys, key + AROUND[3 * y])
            for x in range(3):
                found = at < len(index.keys) and index.keys[at] == key + AROUND[3 * y + x]
                around[kept, 3 * y + x] = slot = index.slots[at] if found else EMPTY
                reached |= found and _reaches(pool.summaries[slot], y - 1, x - 1, generations)
                at += found
        keys[kept] = key
        kept += reached
    return kept


@helper
def _bisect_left(keys: Any, key: int) -> int:
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
    return low


@helper
def _reaches(summary: Any, y: int, x: int, distance: int) -> bool:
    """Whether the tile that lies `y` down and `x` across has life within `distance` of this one."""
    rows = -distance < y * SIDE + summary[BOTTOM] and y * SIDE + summary[TOP] < SIDE + distance
    columns = -distance < x * SIDE + summary[RIGHT] and x * SIDE + summary[LEFT] < SIDE + distance
    return bool(rows and columns)


class TileBatch(NamedTuple):
    """Tiles to advance: the nine slots about each, and a free slot for its result."""

    around: Const[Array2D[np.int64]]
    targets: Const[Array[np.int64]]
    changed: Array[np.bool_]
    generations: int
    table: Const[Array[np.uint8]]


@cache
def leap_kernel(gates: Gates) -> Kernel[[TilePool, TileBatch, int, int], None]:
    """The kernel for one rule, which must not give birth from nothing."""
    step_strip = strip_stepper(gates, _ROW.lanes)

    @kernel
    def leap(pool: TilePool, batch: TileBatch, first: int, stop: int) -> None:
        """Advance tiles `first` to `stop` of the batch."""
        copies, no_mask = scratch(_COPIES), scratch(_ROW)
        store(no_mask, 0, splat(_ROW, -1))
        for i in range(first, stop):
            old, new = 4 * _TILE_ROW, 4 * _TILE_ROW + _COPY_WORDS
            top, bottom = _copy_in(pool, batch.around[i], batch.generations, copies, old)
            for margin in range(batch.generations - 1, -1, -1):
                top, bottom = _live_rows(copies, old, top, bottom)
                if top >= bottom:
                    break
                top, bottom = max(top - 1, -margin), min(bottom + 1, SIDE + margin)
                strip = Walk(old + 4 * top, 4)
                step_strip(
                    copies, strip, new + 4 * top, no_mask, Walk(0, 0), bottom - top, batch.table
                )
                old, new = new, old
            _copy_out(copies, old, top, bottom, pool.words, batch.targets[i])
            _summarise(pool, batch.targets[i])
            batch.changed[i] = _tiles_differ(pool.words, batch.targets[i], batch.around[i, 4])

    return leap


@helper
def _copy_in(pool: TilePool, around: Any, margin: int, copy: Any, origin: int) -> tuple[int, int]:
    """Copy the rows that may hold life, and give their range."""
    top, bottom = SIDE + margin, -margin
    for i in range(9):
        summary = pool.summaries[around[i]]
        if around[i] != EMPTY and _reaches(summary, i // 3 - 1, i % 3 - 1, margin):
            top = min(top, (i // 3 - 1) * SIDE + summary[TOP])
            bottom = max(bottom, (i // 3 - 1) * SIDE + summary[BOTTOM])
    top, bottom = max(top, -margin), min(bottom, SIDE + margin)
    for band in range(3):
        slots = around[3 * band], around[3 * band + 1], around[3 * band + 2]
        first = (band - 1) * SIDE
        for y in range(max(top, first), min(bottom, first + SIDE)):
            store(copy, origin + 4 * y, _with_margins(pool.words, slots, y - first))
    return top, bottom


@helper
def _with_margins(words: Any, slots: tuple[int, int, int], y: int) -> Vector:
    """Row y of the middle tile, between the nearer half words of the tiles beside it."""
    row = y * SIDE_WORDS
    west = splat(_HALVES, words[slots[0] * TILE_WORDS + row + 2] >> 32)
    east = splat(_HALVES, words[slots[2] * TILE_WORDS + row])
    own = shuffle(load(_HALVES, words, slots[1] * TILE_WORDS + row), (0, 0, 1, 2, 3, 4, 5, 5))
    lane = lane_numbers(_HALVES)
    return reinterpret(_ROW, select(lane == 0, west, select(lane == 7, east, own)))


@helper
def _live_rows(copy: Any, origin: int, top: int, bottom: int) -> tuple[int, int]:
    """Trim dead rows from both ends, and clear the rows beyond them that a step reads."""
    while top < bottom and not any_lane(load(_ROW, copy, origin + 4 * top) != 0):
        top += 1
    while top < bottom and not any_lane(load(_ROW, copy, origin + 4 * bottom - 4) != 0):
        bottom -= 1
    for y in (top - 2, top - 1, bottom, bottom + 1):
        store(copy, origin + 4 * y, splat(_ROW, 0))
    return top, bottom


@helper
def _copy_out(copy: Any, origin: int, top: int, bottom: int, words: Any, slot: int) -> None:
    for y in range(SIDE):
        row = load(_HALVES, copy, origin + 4 * y) if top <= y < bottom else splat(_HALVES, 0)
        store(words, slot * TILE_WORDS + y * SIDE_WORDS, shuffle(row, (1, 2, 3, 4)))
        store(words, slot * TILE_WORDS + y * SIDE_WORDS + 2, shuffle(row, (5, 6)))


@helper
def _tiles_differ(words: Any, one: int, other: int) -> bool:
    for i in range(0, TILE_WORDS, 4):
        if any_lane(
            load(_ROW, words, one * TILE_WORDS + i) != load(_ROW, words, other * TILE_WORDS + i)
        ):
            return True
    return False


@helper
def _summarise(pool: TilePool, slot: int) -> None:
    top, left, bottom, right, population = SIDE, SIDE, 0, 0, 0
    for x in range(SIDE_WORDS):
        column = u64(0)
        for y in range(SIDE):
            word = pool.words[u64(slot * TILE_WORDS + y * SIDE_WORDS + x)]
            column |= word
            population += popcount(word)
            top, bottom = min(top, y if word else SIDE), max(bottom, y + 1 if word else 0)
        if column:
            left, right = min(left, 64 * x + trailing_zeros(column)), 64 * x + bit_length(column)
    for field, value in enumerate((top, left, bottom, right, population)):
        pool.summaries[slot, field] = value


@kernel
def summarise(pool: TilePool, first: int, stop: int) -> None:
    """Fill in the summaries of these slots."""
    for slot in range(first, stop):
        _summarise(pool, slot)
