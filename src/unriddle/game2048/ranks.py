"""What the compiled engines share: boards as ranks, and a batch of playouts as arrays.

A cell is a byte that holds its tile's *rank*: 0 for empty, 1 for a 2, 11 for 2048. A board is its
cells in reading order.

No compiled engine adds up a score as it merges. Building a tile of rank r out of 2s scores
(r - 1) * 2**r, its *worth*, in whatever order it is done. So any run of moves scores the rise in
the board's worth, less 4 for each 4 that was spawned instead of built.
"""

from math import isqrt
from typing import NamedTuple

import numpy as np

from unriddle.game2048.reference import Rows
from unriddle.native import Array, Array2D, Const, helper

Cells = Array[np.uint8]

WORTH = np.array([(rank - 1) << rank if rank else 0 for rank in range(56)])


class Job(NamedTuple):
    """Playouts `first` to `first + each - 1` of each start."""

    size: int
    starts: Const[Array2D[np.uint8]]  # Each has room for the tiles that are dealt on it.
    streams: Const[Array[np.uint64]]  # One for each start, to be split by the playout's number.
    first: int
    each: int  # At least 1.
    dealt: int  # Tiles that spawn before the first move: 1 or 2.
    depth: int


class Outcomes(NamedTuple):
    """How a job's playouts ended, those of its first start first."""

    scores: Array[np.int64]
    lengths: Array[np.int64]
    top_tiles: Array[np.int64]


OUTCOME_BYTES = 8 * len(Outcomes._fields)


def new_outcomes(playouts: int) -> Outcomes:
    return Outcomes(*np.empty((len(Outcomes._fields), playouts), np.int64))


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


@helper
def record(outcomes: Outcomes, index: int, score: int, length: int, top_rank: int) -> None:
    outcomes.scores[index] = score
    outcomes.lengths[index] = length
    outcomes.top_tiles[index] = 1 << top_rank
