"""Expectimax in plain Python. The compiled search gives exactly these values.

Values are whole numbers, and so are probabilities: a spawn has a *surprise*, which is -log2 of its
chance, in half bits. A line of play is cut off once its surprises add up to more than an
*allowance*. So an afterstate's value is a function of its board, plies and allowance alone, which
is what lets threads and successive moves share one table without changing any answer.
"""

from collections.abc import Callable
from math import floor, log2
from typing import NamedTuple

from unriddle.game2048.reference import Rows, slide

ODDS = {2: 9, 4: 1}  # In ten spawns.
NO_CUTOFF = 255


class Evaluator(NamedTuple):
    """The values of an afterstate where the search stops, and of a board with no move."""

    evaluate: Callable[[Rows], int]
    evaluate_lost: Callable[[Rows], int]


def surprise(tile: int, empties: int) -> int:
    return round(-2 * log2(ODDS[tile] / 10 / empties))


def allowance_for(cutoff: float) -> int:
    return min(floor(-2 * log2(cutoff)), NO_CUTOFF) if cutoff else NO_CUTOFF


def move_values(rows: Rows, plies: int, allowance: int, evaluator: Evaluator) -> list[int | None]:
    """Each direction's value, looking `plies` moves ahead, or None where nothing moves."""
    afterstates = [slide(rows, direction)[0] for direction in range(4)]
    return [
        None if after == rows else expected(after, plies - 1, allowance, evaluator)
        for after in afterstates
    ]


def expected(after: Rows, plies: int, allowance: int, evaluator: Evaluator) -> int:
    """The mean, over the spawns, of the best move's value."""
    if plies == 0 or allowance < 0:
        return evaluator.evaluate(after)
    empties = [(y, x) for y in range(4) for x in range(4) if not after[y][x]]
    total = 0
    for tile, odds in ODDS.items():
        left = allowance - surprise(tile, len(empties))
        for y, x in empties:
            rows = (*after[:y], (*after[y][:x], tile, *after[y][x + 1 :]), *after[y + 1 :])
            values = [v for v in move_values(rows, plies, left, evaluator) if v is not None]
            total += odds * (max(values) if values else evaluator.evaluate_lost(rows))
    return total // (10 * len(empties))
