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
GAP = 4  # What a gap adds to a tally.
FULL = 4  # The tally of a board with no gap: each row adds 1.

Boards = Cells  # Cell c of lane l is at `c * LANES + l`.
Mask = Vector
Row = tuple[Vector, Vector, Vector, Vector]

SPOTS = np.array([4 * (3 - x) + y for y in range(4) for x in range(4)], np.int8)  # By cell.
TRANSPOSED_SPOTS = SPOTS.reshape(4, 4).T.ravel()[SPOTS.argsort()]  # By spot.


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
    return select(mirroring, turned ^ 12, turned) | (spots < 0)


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
    """The row with its pairs merged, where `playing` holds. Subtracting a mask adds 1."""
    a, b, c, d = packed
    ab, bc, cd = (a == b) & playing, (b == c) & playing, (c == d) & playing
    third, fourth = c - cd, d & ~cd  # Unless c is taken by b.
    second = select(ab, third, b - bc)
    return a - ab, second, select(ab, fourth, select(bc, d, third)), fourth & ~(ab | bc)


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
    """The spot of the gap that comes after so many others, given as `GAP` each, in packed boards.

    Take that gap and those before it from the tally up to its row, and what is left is its spot:
    the gaps to its right, and the rows. Later rows leave more, and earlier ones wrap around.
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
def top_tiles(boards: Boards, beside: Vector) -> Vector:
    """The highest of the boards' cells and of one more."""
    top = u8(beside)
    for cell in range(16):
        top = maximum(top, u8(load(BYTES, boards, cell * LANES)))
    return top
