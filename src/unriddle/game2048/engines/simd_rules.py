"""The rules of 4x4 2048 on one board in one vector of 16 ranks.

A slide to the left packs each row, merges by comparing the board with itself shifted by one cell,
and packs again:

    packed     2 2 2 2     4 2 2 2
    shifted    2 2 2 .     2 2 2 .
    equal      x x x .     . x x .
    leaders    x . x .     . x . .     a tile that merges leftwards cannot lead a pair too
    merged     4 . 4 .     4 4 . 2
    packed     4 4 . .     4 4 2 .

Other directions turn the board first. Turning, packing and spawning each come twice: with branches,
as one would first write them, and without.
"""

import numpy as np

from unriddle.game2048.chance import MIRROR_BIT, cell_and_four, mirrors, transposes
from unriddle.game2048.ranks import Cells
from unriddle.game2048.reference import DOWN, LEFT, RIGHT, UP
from unriddle.native import helper
from unriddle.native.bits import i64, popcount, trailing_zeros, u32, without_lowest_bit
from unriddle.native.vectors import (
    Vector,
    VectorType,
    bitmask,
    lane_numbers,
    load,
    lookup,
    reinterpret,
    select,
    shuffle,
    store,
    sum_lanes,
)

BOARD = VectorType(np.uint8, 16)
ROWS = VectorType(np.uint32, 4)  # The same bytes, with a row's first cell lowest.
ALL_CELLS, UPPER_ROWS, LEFT_COLUMNS = 0xFFFF, 0x0FFF, 0x7777  # Bitmasks: a hex digit is a row.
EACH_BYTE = 0x01010101  # Times this, each byte of a word is the sum of the bytes up to it.

_GRID = np.arange(16, dtype=np.uint8).reshape(4, 4)
TRANSPOSE = tuple(_GRID.T.ravel().tolist())
MIRROR = tuple(_GRID[:, ::-1].ravel().tolist())
EVERY_OTHER = tuple(range(0, 16, 2))
ROW_BELOW = tuple(np.roll(_GRID, -1, axis=0).ravel().tolist())
ROW_ABOVE = tuple(np.roll(_GRID, 1, axis=0).ravel().tolist())

# Shuffles by a draw's top two bits, and by direction: to make that side the left, and to undo that.
TURNS = np.stack([_GRID, _GRID[:, ::-1], _GRID.T, _GRID.T[:, ::-1]]).reshape(4, 16)
FACE = TURNS[[2, 1, 3, 0]]
FACE_BACK = FACE.argsort().astype(np.uint8)


@helper
def shifted_left(board: Vector) -> Vector:
    """Each cell's right neighbour, and 0 in the last column."""
    return reinterpret(BOARD, reinterpret(ROWS, board) >> 8)


@helper
def shifted_right(board: Vector) -> Vector:
    return reinterpret(BOARD, reinterpret(ROWS, board) << 8)


@helper
def leaders(packed: Vector) -> Vector:
    """The mask of the left cell of each pair that merges."""
    equal = (packed == shifted_left(packed)) & (packed != 0)
    return equal & ~shifted_right(equal & ~shifted_right(equal))


@helper
def merge(packed: Vector) -> Vector:
    """The board with each pair merged into its left cell, and a gap in its right."""
    merging = leaders(packed)
    return (packed - merging) & ~shifted_right(merging)  # A mask is -1 where it holds.


@helper
def gain(packed: Vector) -> int:
    """The sum of the tiles that `merge` makes, if it is below 2**32."""
    merging = leaders(packed) & packed
    ranks = u32(shuffle(merging | shifted_left(merging), EVERY_OTHER))  # Leaders never touch.
    return i64(u32(sum_lanes((ranks != 0) & (2 << ranks))))


@helper
def differs(board: Vector, other: Vector) -> bool:
    return bitmask(board == other) != ALL_CELLS


@helper
def above(cells: int, others: int) -> int:
    """Those cells of one bitmask that are just above a cell of another."""
    return cells & (others >> 4)


@helper
def left_of(cells: int, others: int) -> int:
    return cells & (others >> 1) & LEFT_COLUMNS


@helper
def legal_moves(board: Vector) -> int:
    """A bit for each direction in which a tile would move."""
    empty = bitmask(board == 0)
    tiles = empty ^ ALL_CELLS
    pairs_across = bitmask(board == shifted_left(board)) & tiles
    pairs_down = bitmask(board == shuffle(board, ROW_BELOW)) & tiles & UPPER_ROWS
    up = (pairs_down | above(empty, tiles)) != 0
    right = (pairs_across | left_of(tiles, empty)) != 0
    down = (pairs_down | above(tiles, empty)) != 0
    left = (pairs_across | left_of(empty, tiles)) != 0
    return (up << UP) | (right << RIGHT) | (down << DOWN) | (left << LEFT)


@helper
def is_over(board: Vector) -> bool:
    below = shuffle(board, ROW_BELOW)
    across = bitmask((board == 0) | (board == shifted_left(board)))
    return (across | (bitmask(board == below) & UPPER_ROWS)) == 0


@helper
def reordered(board: Vector, shuffles: Vector, which: int) -> Vector:
    return lookup(board, load(BOARD, shuffles[which], 0))


# With branches


@helper
def turn_by_branches(board: Vector, draw: int) -> Vector:
    if transposes(draw):
        board = shuffle(board, TRANSPOSE)
    if mirrors(draw):
        board = shuffle(board, MIRROR)
    return board


@helper
def pack_by_loops(board: Vector, buffer: Cells, size: int) -> Vector:
    """The board with each row's gaps closed, one cell at a time, in a buffer."""
    if bitmask((board == 0) & (shifted_left(board) != 0)) == 0:
        return board
    store(buffer, 0, board)
    for y in range(size):
        filled = y * size
        for cell in range(y * size, (y + 1) * size):
            rank = buffer[cell]
            buffer[cell] = 0
            buffer[filled] = rank
            filled += rank != 0
    return load(BOARD, buffer, 0)


@helper
def spawn_by_loop(board: Vector, draw: int) -> tuple[Vector, int]:
    """The board with a tile spawned, and 1 if that is a 4."""
    empties = bitmask(board == 0)
    skip, four = cell_and_four(draw, popcount(empties))
    for _ in range(skip):
        empties = without_lowest_bit(empties)
    return select(lane_numbers(BOARD) == trailing_zeros(empties), 1 + four, board), int(four)


# Without


@helper
def turn(board: Vector, draw: int) -> Vector:
    return reordered(board, TURNS, draw >> MIRROR_BIT)


@helper
def pack(board: Vector) -> Vector:
    """The board with each row's gaps closed. Each pass closes a row's first gap."""
    for _ in range(3):
        gaps = reinterpret(ROWS, board == 0)
        from_first_gap = gaps | -gaps
        board = select(reinterpret(BOARD, from_first_gap), shifted_left(board), board)
    return board


@helper
def slide_left(board: Vector) -> Vector:
    return pack(merge(pack(board)))


@helper
def running_count(mask: Vector) -> Vector:
    """For each cell, the number of cells up to and including it in which the mask holds."""
    in_row = reinterpret(ROWS, mask & 1) * EACH_BYTE
    row_total = reinterpret(BOARD, (in_row >> 24) * EACH_BYTE)
    count = reinterpret(BOARD, in_row)
    for _ in range(3):
        row_total = shuffle(row_total, ROW_ABOVE) & (lane_numbers(BOARD) >= 4)
        count = count + row_total
    return count


@helper
def spawn(board: Vector, draw: int, wanted: bool) -> tuple[Vector, int]:
    """The board with a tile spawned if one is wanted, and 1 if that is a 4."""
    empty = board == 0
    skip, four = cell_and_four(draw, popcount(bitmask(empty)))
    chosen = empty & (running_count(empty) == skip + 1)
    return board | (chosen & ((1 + four) * wanted)), four * wanted
