"""The rules of 4x4 2048 on four 32-bit words, for a GPU thread that keeps its board in registers.

This is `lanes/rules.py` with a word for a vector: a word is a column, and its bytes are the four
rows, so that one pass of "if a is empty, shift the row left" serves them all.

    column a = 0x00_00_03_01      an 8 in row 1, and a 2 in row 0

A *flag* word has 1 or 0 in each byte, and a *mask* has 0xFF or 0. Ranks stay below 128.
"""

from unriddle.game2048.chance import cell_and_four, mirrors, transposes
from unriddle.game2048.ranks import Cells
from unriddle.native import helper
from unriddle.native.bits import i64, u32
from unriddle.native.vectors import maximum, select

Columns = tuple[int, int, int, int]

ONES, TOP_BITS = 0x01010101, 0x80808080


@helper
def zero_bytes(word: int) -> int:
    """Flags for the bytes that are 0. Taking any other from 0x80 clears the top bit."""
    return u32((u32(TOP_BITS - i64(word)) >> 7) & ONES)


@helper
def mask_of(flags: int) -> int:
    return u32(flags * 0xFF)


@helper
def either(mask: int, yes: int, no: int) -> int:
    return u32((yes & mask) | (no & ~mask))


@helper
def column_of(cells: Cells, x: int) -> int:
    word = 0
    for y in range(4):
        word |= i64(cells[4 * y + x]) << (8 * y)
    return u32(word)


@helper
def columns_of(cells: Cells) -> Columns:
    return column_of(cells, 0), column_of(cells, 1), column_of(cells, 2), column_of(cells, 3)


@helper
def swap_corners(low: int, high: int, bits: int, mask: int) -> tuple[int, int]:
    """Two words as a 2x2 grid of fields, transposed. `mask` covers each word's lower field."""
    return either(mask, low, high << bits), either(mask, low >> bits, high)


@helper
def transposed(board: Columns) -> Columns:
    a, b = swap_corners(board[0], board[1], 8, 0x00FF00FF)
    c, d = swap_corners(board[2], board[3], 8, 0x00FF00FF)
    a, c = swap_corners(a, c, 16, 0x0000FFFF)
    b, d = swap_corners(b, d, 16, 0x0000FFFF)
    return a, b, c, d


@helper
def choose(condition: bool, yes: Columns, no: Columns) -> Columns:
    return (
        select(condition, yes[0], no[0]),
        select(condition, yes[1], no[1]),
        select(condition, yes[2], no[2]),
        select(condition, yes[3], no[3]),
    )


@helper
def turn(board: Columns, draw: int) -> Columns:
    a, b, c, d = choose(transposes(draw), transposed(board), board)
    return choose(mirrors(draw), (d, c, b, a), (a, b, c, d))


@helper
def pack(board: Columns) -> Columns:
    a, b, c, d = board
    gap = mask_of(zero_bytes(c))
    c, d = either(gap, d, c), either(gap, 0, d)
    gap = mask_of(zero_bytes(b))
    b, c, d = either(gap, c, b), either(gap, d, c), either(gap, 0, d)
    gap = mask_of(zero_bytes(a))
    return either(gap, b, a), either(gap, c, b), either(gap, d, c), either(gap, 0, d)


@helper
def pairs(left: int, right: int) -> int:
    """Flags for the rows in which two columns have equal tiles."""
    return u32(zero_bytes(left ^ right) & ~zero_bytes(left))


@helper
def merge(packed: Columns) -> Columns:
    a, b, c, d = packed
    pair = mask_of(pairs(a, b))
    a, b, c, d = u32(a + pairs(a, b)), either(pair, c, b), either(pair, d, c), either(pair, 0, d)
    pair = mask_of(pairs(b, c))
    b, c, d = u32(b + pairs(b, c)), either(pair, d, c), either(pair, 0, d)
    return a, b, u32(c + pairs(c, d)), either(mask_of(pairs(c, d)), 0, d)


@helper
def differs(before: Columns, after: Columns) -> bool:
    """Whether a slide moved a tile. It keeps each row's sum, so d never changes alone."""
    return u32((before[0] ^ after[0]) | (before[1] ^ after[1]) | (before[2] ^ after[2])) != 0


@helper
def place(column: int, counts: int, wanted: int, rank: int) -> int:
    """The column with a tile in the empty cell, if any, at which a running count is `wanted`."""
    return u32(column + (zero_bytes(counts ^ wanted) & zero_bytes(column)) * rank)


@helper
def spawn(board: Columns, draw: int, wanted: bool) -> tuple[Columns, int]:
    """The board with a tile spawned if one is wanted, and 1 if that is a 4."""
    a, b, c, d = board
    in_rows = u32(zero_bytes(a) + zero_bytes(b) + zero_bytes(c) + zero_bytes(d))
    through_d = u32(in_rows * ONES)  # The empty cells up to each row's end, in reading order.
    through_c = u32(through_d - zero_bytes(d))
    through_b = u32(through_c - zero_bytes(c))
    through_a = u32(through_b - zero_bytes(b))
    skip, four = cell_and_four(draw, i64(through_d >> 24))
    target, rank = u32((skip + 1) * ONES), (1 + four) * wanted
    return (
        place(a, through_a, target, rank),
        place(b, through_b, target, rank),
        place(c, through_c, target, rank),
        place(d, through_d, target, rank),
    ), i64(four and wanted)


@helper
def movable_rows(board: Columns) -> int:
    """Flags for the rows that have a gap or a pair."""
    a, b, c, d = board
    gaps = zero_bytes(a) | zero_bytes(b) | zero_bytes(c) | zero_bytes(d)
    return gaps | zero_bytes(a ^ b) | zero_bytes(b ^ c) | zero_bytes(c ^ d)


@helper
def is_over(board: Columns) -> bool:
    return (movable_rows(board) | movable_rows(transposed(board))) == 0


@helper
def column_worth_and_top(column: int) -> tuple[int, int]:
    worth, top = 0, 0
    for y in range(4):
        rank = (i64(column) >> (8 * y)) & 0xFF
        worth, top = worth + (maximum(rank - 1, 0) << rank), maximum(top, rank)
    return worth, top


@helper
def worth_and_top(board: Columns) -> tuple[int, int]:
    """The board's worth, and its top rank."""
    a, b = column_worth_and_top(board[0]), column_worth_and_top(board[1])
    c, d = column_worth_and_top(board[2]), column_worth_and_top(board[3])
    return a[0] + b[0] + c[0] + d[0], maximum(maximum(a[1], b[1]), maximum(c[1], d[1]))
