"""The rules of 4x4 2048 for a vector of games at once: each cell is a vector, each game a lane.

With the cells apart, nothing is ever shuffled and no table is read. A rule such as "if a is empty,
shift the row left" becomes a `select` for each cell that it touches, and serves 32 games on AVX2
and 64 on AVX-512. Lanes cannot go different ways, so every game slides left, and a game that wants
another direction is first turned to face it.

A cell's top bit says that it holds a tile:

    1rrrrrrr    a tile of rank r
    0xxxxxxx    empty, whatever x is

`select` reads only that bit, so a cell is its own mask and packing compares nothing. Merging need
not skip empty cells either: two equal ones just make another. Like a tile, x takes twice the merges
for each step up, so it never reaches the top bit.
"""

import numpy as np

from unriddle.native import helper
from unriddle.native.bits import u8
from unriddle.native.vectors import Vector, VectorType, load, maximum, select, splat, store

BYTES = VectorType(np.int8)
LANES = BYTES.lanes
TILE = 0x80

Mask = Vector
Row = tuple[Vector, Vector, Vector, Vector]
Boards = tuple[Row, Row, Row, Row]
Gaps = tuple[Vector, Vector, Vector, Vector]  # The empty cells in the first 1, 2, 3 and 4 rows.


@helper
def load_row(cells: Vector, y: int) -> Row:
    at = 4 * y * LANES
    return (
        load(BYTES, cells, at),
        load(BYTES, cells, at + LANES),
        load(BYTES, cells, at + 2 * LANES),
        load(BYTES, cells, at + 3 * LANES),
    )


@helper
def load_boards(cells: Vector) -> Boards:
    """The boards in an array that has cell c of lane l at `c * LANES + l`."""
    return load_row(cells, 0), load_row(cells, 1), load_row(cells, 2), load_row(cells, 3)


@helper
def store_row(cells: Vector, y: int, row: Row) -> None:
    for x in range(4):
        store(cells, (4 * y + x) * LANES, row[x])


@helper
def store_boards(cells: Vector, boards: Boards) -> None:
    store_row(cells, 0, boards[0])
    store_row(cells, 1, boards[1])
    store_row(cells, 2, boards[2])
    store_row(cells, 3, boards[3])


@helper
def transposed(boards: Boards) -> Boards:
    (a, b, c, d), (e, f, g, h), (i, j, k, m), (n, o, p, q) = boards
    return (a, e, i, n), (b, f, j, o), (c, g, k, p), (d, h, m, q)


@helper
def either(mask: Mask, yes: Row, no: Row) -> Row:
    return (
        select(mask, yes[0], no[0]),
        select(mask, yes[1], no[1]),
        select(mask, yes[2], no[2]),
        select(mask, yes[3], no[3]),
    )


@helper
def turn_row(row: Row, column: Row, transposing: Mask, mirroring: Mask) -> Row:
    a, b, c, d = either(transposing, column, row)
    return either(mirroring, (d, c, b, a), (a, b, c, d))


@helper
def turn(rows: Boards, transposing: Mask, mirroring: Mask) -> Boards:
    """The boards transposed in some lanes, and then mirrored in some."""
    columns = transposed(rows)
    return (
        turn_row(rows[0], columns[0], transposing, mirroring),
        turn_row(rows[1], columns[1], transposing, mirroring),
        turn_row(rows[2], columns[2], transposing, mirroring),
        turn_row(rows[3], columns[3], transposing, mirroring),
    )


@helper
def pack(row: Row) -> Row:
    """The row with its gaps closed, the rightmost first."""
    a, b, c, d = row
    c, d = select(c, c, d), select(c, d, c)
    b, c, d = select(b, b, c), select(b, c, d), select(b, d, b)
    return select(a, a, b), select(a, b, c), select(a, c, d), select(a, d, a)


@helper
def merge(row: Row, playing: Mask) -> Row:
    """A packed row with its pairs merged, the leftmost first. Subtracting a mask adds 1."""
    a, b, c, d = row
    pair = (a == b) & playing
    a, b, c, d = a - pair, select(pair, c, b), select(pair, d, c), d & ~pair
    pair = (b == c) & playing
    b, c, d = b - pair, select(pair, d, c), d & ~pair
    pair = (c == d) & playing
    return a, b, c - pair, d & ~pair


@helper
def slide_left(boards: Boards, playing: Mask) -> Boards:
    """The boards slid. Where `playing` does not hold nothing merges, so the score stands still."""
    return (
        merge(pack(boards[0]), playing),
        merge(pack(boards[1]), playing),
        merge(pack(boards[2]), playing),
        merge(pack(boards[3]), playing),
    )


@helper
def vacated(before: Row, after: Row) -> Vector:
    return (before[1] & ~after[1]) | (before[2] & ~after[2]) | (before[3] & ~after[3])


@helper
def changed(before: Boards, after: Boards) -> Mask:
    """The lanes in which a slide moved a tile, which always leaves some cell newly empty."""
    upper = vacated(before[0], after[0]) | vacated(before[1], after[1])
    return (upper | vacated(before[2], after[2]) | vacated(before[3], after[3])) < 0


@helper
def gaps_in(packed: Row) -> Vector:
    a, b, c, d = packed
    return select(d, 0, select(c, 1, select(b, 2, select(a, 3, splat(BYTES, 4)))))


@helper
def count_gaps(packed: Boards) -> Gaps:
    one = gaps_in(packed[0])
    two = one + gaps_in(packed[1])
    three = two + gaps_in(packed[2])
    return one, two, three, three + gaps_in(packed[3])


@helper
def locate(gaps: Gaps, number: Vector) -> Vector:
    """The cell that is a packed board's empty cell `number`: count back from the end of its row."""
    one, two, three, four = gaps
    lower = select(number < three, 12 - three, 16 - four)
    return number + select(number < one, 4 - one, select(number < two, 8 - two, lower))


@helper
def place_in_row(row: Row, y: int, cell: Vector, tile: Vector) -> Row:
    return (
        select(cell == 4 * y, tile, row[0]),
        select(cell == 4 * y + 1, tile, row[1]),
        select(cell == 4 * y + 2, tile, row[2]),
        select(cell == 4 * y + 3, tile, row[3]),
    )


@helper
def place(boards: Boards, cell: Vector, tile: Vector) -> Boards:
    """The boards with a tile put in a cell, except where that is -1."""
    return (
        place_in_row(boards[0], 0, cell, tile),
        place_in_row(boards[1], 1, cell, tile),
        place_in_row(boards[2], 2, cell, tile),
        place_in_row(boards[3], 3, cell, tile),
    )


@helper
def stuck(row: Row) -> Vector:
    """The top bit says that the row is full, and has no pair."""
    a, b, c, d = row
    return a & b & c & d & ~((a == b) | (b == c) | (c == d))


@helper
def all_stuck(rows: Boards) -> Vector:
    return stuck(rows[0]) & stuck(rows[1]) & stuck(rows[2]) & stuck(rows[3])


@helper
def is_over(boards: Boards) -> Mask:
    return all_stuck(boards) & all_stuck(transposed(boards))


@helper
def top_of(row: Row) -> Vector:
    return maximum(maximum(u8(row[0]), u8(row[1])), maximum(u8(row[2]), u8(row[3])))


@helper
def top_rank(rows: Boards) -> Vector:
    return top_of((top_of(rows[0]), top_of(rows[1]), top_of(rows[2]), top_of(rows[3]))) - TILE
