"""The rules of 4x4 2048 for a vector of games at once: each cell is a vector, each game a lane.

With the cells apart, nothing is ever shuffled. A rule such as "if a is empty, shift the row left"
becomes a `select` for each cell that it touches, and serves 32 games on AVX2 and 64 on AVX-512.
Lanes cannot go different ways, so every game slides left, and a game that wants another direction
is first turned to face it.

A cell's top bit says that it holds a tile:

    1rrrrrrr    a tile of rank r
    0xxxxxxx    empty, whatever x is

`select` reads only that bit, so a cell is its own mask and packing compares nothing. Merging need
not skip empty cells either: two equal ones just make another. Like a tile, x takes twice the merges
for each step up, so it never reaches the top bit.

A *tally* counts the gaps and the rows of a board so far, in one byte: `4 * gaps + rows`.

A *spot* says where a spawn goes. Spots are numbered as `locate` finds them, and `NOWHERE` is none:

    12  8  4  0
    13  9  5  1
    14 10  6  2
    15 11  7  3
"""

import numpy as np

from unriddle.game2048.ranks import Cells
from unriddle.native import helper
from unriddle.native.bits import i8, u8
from unriddle.native.vectors import (
    Vector,
    VectorType,
    load,
    lookup,
    maximum,
    minimum,
    select,
    splat,
    store,
)

BYTES = VectorType(np.int8)
TABLE = VectorType(np.int8, 16)
LANES = BYTES.lanes
TILE = 0x80
NOWHERE = -1
EVERYWHERE = -1  # A mask's lane that holds.
GAP = 4  # What a gap adds to a tally.
FULL = 4  # The tally of a board with no gap: each row adds 1.
COLUMN_BITS = 0b1100  # Of a spot. Flipping them mirrors it.

Boards = Cells  # Cell c of lane l is at `c * LANES + l`.
Mask = Vector
Row = tuple[Vector, Vector, Vector, Vector]

SPOTS = np.array([4 * (3 - x) + y for y in range(4) for x in range(4)], np.int8)  # By cell.
TRANSPOSED_SPOTS = SPOTS.reshape(4, 4).T.ravel()[SPOTS.argsort()]  # By spot.


@helper
def cell_of(rank: int) -> int:
    return TILE + rank if rank else 0


@helper
def plus_one_where(mask: Mask, numbers: Vector) -> Vector:
    """A comparison's mask is -1 where it holds, so subtracting it adds 1 there."""
    return numbers - mask


@helper
def cancelled_where(mask: Mask, spots: Vector) -> Vector:
    """A comparison's mask is all ones where it holds, and so is `NOWHERE`."""
    return spots | mask


@helper
def new_tiles(is_two: Mask) -> Vector:
    """A 2 where the mask holds, and a 4 elsewhere."""
    return TILE + 2 + is_two


@helper
def load_line(boards: Boards, first: int, step: int) -> Row:
    return (
        load(BYTES, boards, first * LANES),
        load(BYTES, boards, (first + step) * LANES),
        load(BYTES, boards, (first + 2 * step) * LANES),
        load(BYTES, boards, (first + 3 * step) * LANES),
    )


@helper
def store_row(boards: Boards, y: int, row: Row) -> None:
    for x in range(4):
        store(boards, (4 * y + x) * LANES, row[x])


@helper
def either(mask: Mask, yes: Row, no: Row) -> Row:
    return (
        select(mask, yes[0], no[0]),
        select(mask, yes[1], no[1]),
        select(mask, yes[2], no[2]),
        select(mask, yes[3], no[3]),
    )


@helper
def turned_row(boards: Boards, y: int, transposing: Mask, mirroring: Mask) -> Row:
    """A row of the boards, once they are transposed in some lanes and then mirrored in some."""
    a, b, c, d = either(transposing, load_line(boards, y, 4), load_line(boards, 4 * y, 1))
    return either(mirroring, (d, c, b, a), (a, b, c, d))


@helper
def turned_spots(spots: Vector, transposing: Mask, mirroring: Mask) -> Vector:
    turned = select(transposing, lookup(load(TABLE, TRANSPOSED_SPOTS, 0), spots), spots)
    return cancelled_where(spots < 0, select(mirroring, turned ^ COLUMN_BITS, turned))


@helper
def place(row: Row, spots: Vector, tiles: Vector) -> Row:
    """The top row with a tile in each spot that is in it. For row y, take y from the spots."""
    return (
        select(spots == 12, tiles, row[0]),
        select(spots == 8, tiles, row[1]),
        select(spots == 4, tiles, row[2]),
        select(spots == 0, tiles, row[3]),
    )


@helper
def pack(row: Row) -> Row:
    """The row with its gaps closed, the rightmost first."""
    a, b, c, d = row
    c, d = select(c, c, d), select(c, d, c)
    b, c, d = select(b, b, c), select(b, c, d), select(b, d, b)
    return select(a, a, b), select(a, b, c), select(a, c, d), select(a, d, a)


@helper
def merge(packed: Row, playing: Mask) -> Row:
    """The row with its pairs merged, where `playing` holds."""
    a, b, c, d = packed
    ab, bc, cd = (a == b) & playing, (b == c) & playing, (c == d) & playing
    third, fourth = plus_one_where(cd, c), d & ~cd  # Unless c is taken by b.
    first, second = plus_one_where(ab, a), select(ab, third, plus_one_where(bc, b))
    return first, second, select(ab, fourth, select(bc, d, third)), fourth & ~(ab | bc)


@helper
def vacated(before: Row, after: Row) -> Mask:
    """Where a slide moved a tile, which always leaves some cell newly empty."""
    return (before[1] & ~after[1]) | (before[2] & ~after[2]) | (before[3] & ~after[3])


@helper
def tally(packed: Row) -> Vector:
    """`GAP` for each of the row's gaps, and 1 for the row."""
    a, b, c, d = packed
    three_or_four = select(a, 3 * GAP + 1, splat(BYTES, 4 * GAP + 1))
    return select(d, 1, select(c, GAP + 1, select(b, 2 * GAP + 1, three_or_four)))


@helper
def locate(running_tallies: Row, gaps_passed: Vector) -> Vector:
    """In packed boards, the spot of the gap that follows `gaps_passed / GAP` others.

    Subtract that gap and those before it from the running tally of its row. What is left is
    `GAP * gaps to its right + y`, which is its spot. For later rows the difference is larger, and
    for earlier ones it wraps around, so the spot is the unsigned minimum.
    """
    a, b, c, d = running_tallies
    taken = gaps_passed + GAP + 1
    return i8(minimum(minimum(u8(a - taken), u8(b - taken)), minimum(u8(c - taken), u8(d - taken))))


@helper
def can_merge_down(boards: Boards) -> Mask:
    """Where full boards have a pair in some column."""
    pairs = splat(BYTES, 0)
    for cell in range(12):
        pairs |= load(BYTES, boards, cell * LANES) == load(BYTES, boards, (cell + 4) * LANES)
    return pairs


@helper
def top_tiles(boards: Boards, spots: Vector, tiles: Vector) -> Vector:
    """Each board's highest cell, counting the spawn that it has yet to place."""
    top = u8(tiles & (spots >= 0))
    for cell in range(16):
        top = maximum(top, u8(load(BYTES, boards, cell * LANES)))
    return top
