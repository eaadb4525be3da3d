"""How good a board looks to the search, with its corner at the top left.

The value is a sum of table entries for four rows and four columns. A tile has a *weight* that
grows a little faster than its number, and every term is a multiple of some tile's weight.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from unriddle.game2048.layers.subgame import (
    CELL_BITS,
    LINE_BITS,
    RANK_MASK,
    SIDE,
    line_at,
    slid_left,
)
from unriddle.native import Array, Const, helper

WEIGHTS = np.array([0.0] + [4 * 2.2**rank for rank in range(1, RANK_MASK + 1)])
CELL_FACTORS = np.array(
    [[6, 5, 4, 3], [5, 4.7, 3.8, 3], [3.6, 3.6, 3.8, 3], [3, 3, 3, 2]]
)  # The four largest tiles belong in a square, and the next two beside it.
USUAL_FACTOR = 4

_RANKS = np.arange(RANK_MASK + 1)
MERGE_REWARDS = np.where(_RANKS >= 7, 8, 2) * WEIGHTS
PAIR_REWARDS = np.where(_RANKS >= 7, 5, 3.5) * WEIGHTS
RISE_FACTORS = np.select(
    [_RANKS >= 9, _RANKS == 8], [50, 25], 10
)  # For a larger tile behind a smaller one.
DISORDER_FACTOR = 3.5
GAP_PENALTY = 15  # A sparse board has few full lines, so a move is apt to shift the corner.


class Lines(NamedTuple):
    """Tables by a line's 16 bits."""

    moves: Const[Array[np.uint16]]  # The line after a move to its start, and to its end.
    scores: Const[Array[np.float64]]  # For each row, and then for any column.


@cache
def line_tables() -> Lines:
    shifts = CELL_BITS * np.arange(SIDE)
    ranks = (np.arange(1 << LINE_BITS)[:, None] >> shifts) & RANK_MASK
    slid = np.stack([slid_left(ranks), slid_left(ranks[:, ::-1])[:, ::-1]], axis=1)
    moves = np.minimum(slid, RANK_MASK) @ (1 << shifts)
    order = _order_scores(ranks)
    rows = [
        order + _tile_scores()[ranks].sum(axis=1) + (WEIGHTS[ranks] * factors).sum(axis=1)
        for factors in CELL_FACTORS - USUAL_FACTOR
    ]
    return Lines(moves.astype(np.uint16).ravel(), np.concatenate([*rows, order]))


def _tile_scores() -> Array[np.float64]:
    """By rank: what the two halves scored, and the reward for merging them."""
    scores = [0.0, USUAL_FACTOR * WEIGHTS[1]]
    for reward in MERGE_REWARDS[1:RANK_MASK]:
        scores.append(2 * scores[-1] + reward)
    return np.array(scores)


def _order_scores(ranks: Array[np.int64]) -> Array[np.float64]:
    near, far = ranks[:, :-1], ranks[:, 1:]
    rise = RISE_FACTORS[far] * (WEIGHTS[far] - WEIGHTS[near])
    disorder = rise + DISORDER_FACTOR * (WEIGHTS[near] + WEIGHTS[far])
    neighbours = np.select([near < far, near == far], [-disorder, PAIR_REWARDS[near]])
    return neighbours.sum(axis=1) - GAP_PENALTY * (ranks == 0).sum(axis=1)


@helper
def evaluate(lines: Lines, rows: int, columns: int) -> float:
    """The value of a board, given as its word and the transposed word."""
    total = 0.0
    for line in range(SIDE):
        total += lines.scores[(line << LINE_BITS) + line_at(rows, line)]
        total += lines.scores[(SIDE << LINE_BITS) + line_at(columns, line)]
    return total
