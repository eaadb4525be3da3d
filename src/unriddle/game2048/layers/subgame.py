"""What the layered solver is asked, and the 64-bit *word* in which it keeps a board.

A word has four bits for the rank of each cell of a 4x4 grid, with the top left cell lowest. So
each row is 16 bits, and the row 2 4 . 8 is 0x3021. A smaller board takes the grid's top left.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from unriddle.native import Array, Array2D, helper
from unriddle.native.bits import shift_down

SIDE, CELL_BITS, LINE_BITS = 4, 4, 16
RANK_MASK, LINE_MASK = 0xF, 0xFFFF
EACH_CELL = 0x1111_1111_1111_1111
SPAWN_CHANCES = (0.0, 0.9, 0.1)  # By rank.

Words = Array[np.int64]
TileCounts = Array2D[np.int8]
"""For each rank, how many tiles of that rank each of many boards has."""


class Subgame(NamedTuple):
    """A game of 2048 in which leaving the given limits is a loss."""

    name: str
    size: int
    caps: dict[int, int]
    """The highest rank in each free cell. The other cells are walls, which must not move."""
    first_part: tuple[int, ...]
    """About half of the free cells. Each symmetry must map them to each other."""
    symmetries: tuple[tuple[int, ...], ...]
    """The permutations of the grid that change nothing, with the identity first."""
    allows: Callable[[TileCounts], Array[np.bool_]]
    """Which collections of tiles may be on the board."""
    layers: int
    """A board's layer is half the sum of its tiles, and must be less than this."""
    goal_rank: int = 0
    goal_cells: tuple[int, ...] = ()
    """A value is the chance of a move that leaves `goal_rank` in one of these cells.

    With none, it is the expected worth of the last board, less 4 for each 4 that is yet to spawn.
    That is the points to come, plus the worth of the board now: see `ranks.py`.
    """


_GRID = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)


def square_symmetries(size: int) -> tuple[tuple[int, ...], ...]:
    """The eight ways to turn or flip the grid's top left square, as the source of each cell."""
    grids = np.tile(_GRID, (8, 1, 1))
    for number, grid in enumerate(grids):
        square = _GRID[:size, :size]
        grid[:size, :size] = np.rot90(square.T if number >= 4 else square, number)
    return tuple(tuple(grid.ravel().tolist()) for grid in grids)


def word_of(cells: Iterable[int], ranks: Iterable[int]) -> int:
    """The word with these ranks in these cells, as a signed integer."""
    word = sum(rank << (CELL_BITS * cell) for cell, rank in zip(cells, ranks, strict=True))
    return word - ((word >> 63) << 64)


@helper
def rank_at(word: int, cell: int) -> int:
    return (word >> (CELL_BITS * cell)) & RANK_MASK


@helper
def line_at(word: int, row: int) -> int:
    return (word >> (LINE_BITS * row)) & LINE_MASK


@helper
def zero_cells(word: int) -> int:
    """The lowest bit of each cell that holds 0."""
    pairs = word | shift_down(word, 2)
    return ~(pairs | shift_down(pairs, 1)) & EACH_CELL


@helper
def swap_bits(word: int, mask: int, distance: int) -> int:
    """Exchange the bits of `mask` with those `distance` places higher."""
    changes = (word ^ (word >> distance)) & mask
    return word ^ changes ^ (changes << distance)


@helper
def transposed(word: int) -> int:
    """Rows for columns: within each 2x2 block, and then among the blocks."""
    return swap_bits(swap_bits(word, 0x0000_F0F0_0000_F0F0, 12), 0x0000_0000_FF00_FF00, 24)


def slid_left(lines: Array[np.int64], wall: int = -1) -> Array[np.int64]:
    """Each row of ranks after a move to the left. The rank `wall` slides, but never merges."""

    def packed(rows: Array[np.int64]) -> Array[np.int64]:
        return np.take_along_axis(rows, np.argsort(rows == 0, axis=1, kind="stable"), axis=1)

    lines = packed(lines)
    for left, right in zip(lines.T, lines.T[1:], strict=False):
        merging = (left == right) & (left != 0) & (left != wall)
        left += merging
        right[merging] = 0
    return packed(lines)
