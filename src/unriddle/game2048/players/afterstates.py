"""All four moves of one 4x4 board at once, for the players that evaluate the board after a move.

An *afterstate* is the board after a move and before its spawn. Four moves slide sixteen lines, so
the board is shuffled into four vectors, each with one place of every line, counted from its wall:

    lanes      0..3 (up)     4..7 (right)   8..11 (down)   12..15 (left)
    place 0    0 1 2 3       3 7 11 15      12 13 14 15    0 4 8 12
    place 1    4 5 6 7       2 6 10 14      8 9 10 11      1 5 9 13        and so on

One slide by the rules of `lanes/rules.py` then makes every move. A rank has a whole byte, so tiles
merge rightly past 32768. A vector has room for two boards, *twins*, which move for the cost of one.
"""

from typing import Any

import numpy as np

from unriddle.game2048.chance import Stream, draw_at
from unriddle.game2048.engines import simd_rules
from unriddle.game2048.engines.lanes.rules import EVERYWHERE, TILE, Row, merge, pack, vacated
from unriddle.game2048.engines.simd_rules import BOARD, FACE
from unriddle.game2048.ranks import Cells
from unriddle.game2048.reference import DOWN, LEFT, OPENING_TILES, RIGHT, UP
from unriddle.native import helper
from unriddle.native.bits import i32, i64
from unriddle.native.vectors import (
    Vector,
    VectorType,
    concatenate,
    load,
    maximum,
    reinterpret,
    shuffle,
    splat,
    store,
    subtract_saturated,
    sum_lanes,
)

CELLS = 16
CHILDREN = 128  # Room for the afterstates of every spawn on a board: 15 gaps, 2 tiles, 4 moves.
TOP_RANK = 17  # No game on 4x4 passes 131072.

TWINS = VectorType(np.uint8, 2 * CELLS)
TWIN_ROWS = VectorType(np.uint32, 8)
TWIN_HALVES = VectorType(np.uint64, 4)
Shuffle = tuple[int, ...]
Twins = Vector  # Two boards in one vector. Every shuffle treats them alike, and keeps them apart.


def for_twins(pattern: Any) -> Shuffle:
    """A shuffle of one board, made to serve two."""
    cells = np.ravel(pattern).tolist()
    return (*cells, *(CELLS + cell for cell in cells))


_LINES = FACE.reshape(4, 4, 4)  # By direction, line and place.
PLACES = tuple(for_twins(_LINES[:, :, place]) for place in range(4))
UNFOLD = tuple(for_twins(lines.T.ravel().argsort()) for lines in _LINES)
FIRST, SECOND = tuple(range(CELLS)), tuple(range(CELLS, 2 * CELLS))


@helper
def board_at(boards: Cells, index: int) -> Vector:
    return load(BOARD, boards, index * CELLS)


@helper
def zip_rows(x: Twins, y: Twins) -> tuple[Vector, Vector]:
    """x0 y0 x1 y1, and x2 y2 x3 y3, of each twin's four rows."""
    both = concatenate(reinterpret(TWIN_ROWS, x), reinterpret(TWIN_ROWS, y))
    return shuffle(both, (0, 8, 1, 9, 4, 12, 5, 13)), shuffle(both, (2, 10, 3, 11, 6, 14, 7, 15))


@helper
def zip_halves(x: Twins, y: Twins) -> tuple[Vector, Vector]:
    both = concatenate(reinterpret(TWIN_HALVES, x), reinterpret(TWIN_HALVES, y))
    return shuffle(both, (0, 4, 2, 6)), shuffle(both, (1, 5, 3, 7))


@helper
def by_direction(places: Row) -> Row:
    """From a vector for each place to one for each direction: a transposition of the rows."""
    near, far = zip_rows(places[0], places[1]), zip_rows(places[2], places[3])
    return zip_halves(near[0], far[0]) + zip_halves(near[1], far[1])


@helper
def store_unfolded(boards: Cells, first: int, second: int, folded: Vector, unfold: Shuffle) -> None:
    twins = subtract_saturated(shuffle(reinterpret(TWINS, folded), unfold), TILE)
    store(boards, first * CELLS, shuffle(twins, FIRST))
    store(boards, second * CELLS, shuffle(twins, SECOND))


@helper
def store_twin_afterstates(boards: Cells, first: int, second: int, twins: Twins) -> Vector:
    """Write each twin's four afterstates from its index on. Gives a mask of the 8 legal moves."""
    marked = twins | ((twins != 0) & TILE)
    lines = (
        shuffle(marked, PLACES[0]),
        shuffle(marked, PLACES[1]),
        shuffle(marked, PLACES[2]),
        shuffle(marked, PLACES[3]),
    )
    slid = merge(pack(lines), splat(TWINS, EVERYWHERE))
    up, right, down, left = by_direction(slid)
    store_unfolded(boards, first + UP, second + UP, up, UNFOLD[UP])
    store_unfolded(boards, first + RIGHT, second + RIGHT, right, UNFOLD[RIGHT])
    store_unfolded(boards, first + DOWN, second + DOWN, down, UNFOLD[DOWN])
    store_unfolded(boards, first + LEFT, second + LEFT, left, UNFOLD[LEFT])
    return reinterpret(TWIN_ROWS, vacated(lines, slid) & TILE) != 0


@helper
def store_afterstates(boards: Cells, index: int, board: Vector) -> Vector:
    """The same for one board."""
    legal = store_twin_afterstates(boards, index, index, concatenate(board, board))
    return shuffle(legal, (0, 1, 2, 3))


@helper
def worth(board: Vector) -> int:
    """The score of building the board's tiles out of 2s, as in `ranks.py`."""
    ranks = i32(board)
    return i64(i32(sum_lanes(maximum(ranks - 1, 0) << ranks)))


@helper
def top_rank(board: Vector) -> int:
    top = 0
    for cell in range(CELLS):
        top = max(top, i64(board[cell]))
    return top


@helper
def spawned(board: Vector, stream: Stream, turn: int) -> tuple[Vector, int]:
    """The board with the tile of this turn of a game, and 1 if that is a 4."""
    return simd_rules.spawn(board, draw_at(stream, turn), True)


@helper
def opening(stream: Stream) -> tuple[Vector, int]:
    """A game's first board, and the number of 4s on it."""
    board, fours = splat(BOARD, 0), 0
    for turn in range(OPENING_TILES):
        board, four = spawned(board, stream, turn)
        fours += four
    return board, fours
