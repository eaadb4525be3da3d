"""The eight ways to turn or flip a board, so that any corner can be taken for the top left."""

from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from unriddle.game2048.layers.subgame import CELL_BITS, SIDE, square_symmetries, transposed
from unriddle.game2048.players.strongest.heuristic import Lines, evaluate
from unriddle.native import Text, float_kernel
from unriddle.native.bits import i64

SOURCES = np.array(square_symmetries(SIDE))  # By view and cell: the cell that is seen there.
VIEWS = [itemgetter(*sources) for sources in SOURCES.tolist()]

_STEPS, _INNER_CELL = [-SIDE, 1, SIDE, -1], SIDE + 1  # Up, right, down and left.
_SEEN_AS = [
    [_STEPS.index(places[_INNER_CELL + step] - places[_INNER_CELL]) for step in _STEPS]
    for places in SOURCES.argsort().tolist()
]


def turned_back(view: int, values: Sequence[float]) -> list[float]:
    """Values by the board's own directions, from those by a view's."""
    return [values[direction] for direction in _SEEN_AS[view]]


@float_kernel
def best_view(lines: Lines, ranks: Text) -> tuple[int, int, float]:
    """The view that the heuristic likes best, with the board's word and its value in that view."""
    best = (0, 0, -np.inf)
    for view in range(len(SOURCES)):
        word = 0
        for cell in range(SIDE * SIDE):
            word |= i64(ranks[SOURCES[view, cell]]) << (CELL_BITS * cell)
        value = evaluate(lines, word, transposed(word))
        if value > best[2]:
            best = view, word, value
    return best
