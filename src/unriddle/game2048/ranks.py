"""A board as all compiled code has it.

A cell is a byte that holds its tile's *rank*: 0 for empty, 1 for a 2, 11 for 2048. A board is its
cells in reading order.

No kernel adds up a score as it merges. Building a tile of rank r out of 2s scores
(r - 1) * 2**r, its *worth*, in whatever order it is done. So any run of moves scores the rise in
the board's worth, less 4 for each 4 that was spawned instead of built.
"""

from math import isqrt

import numpy as np

from unriddle.game2048.reference import Rows
from unriddle.native import Array, helper

Cells = Array[np.uint8]

WORTH = np.array([(rank - 1) << rank if rank else 0 for rank in range(56)])


def cells_of(rows: Rows) -> Cells:
    return np.array([(tile >> 1).bit_length() for row in rows for tile in row], np.uint8)


def rows_of(cells: Cells) -> Rows:
    tiles = [1 << rank if rank else 0 for rank in cells.tolist()]
    size = isqrt(len(tiles))
    return tuple(tuple(tiles[start : start + size]) for start in range(0, len(tiles), size))


@helper
def worth(cells: Cells) -> int:
    total = 0
    for cell in range(len(cells)):
        total += WORTH[cells[cell]]
    return total


@helper
def copy(target: Cells, source: Cells) -> None:
    for cell in range(len(source)):
        target[cell] = source[cell]


def impossible_rank(ranks: list[int]) -> int:
    """A rank that no game on so many cells has room to build beside the larger ones, or else 0."""
    tiles = enumerate(sorted(ranks, reverse=True))
    return next((rank for larger, rank in tiles if rank > len(ranks) + 1 - larger), 0)
