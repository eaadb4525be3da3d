"""A few kings on a large board, from the counts on small boards.

By inclusion and exclusion, the count for K kings is a signed sum over clusters of kings that
attack each other. A cluster h rows high fits in rows - h + 1 places, and h is at most K. So
from K - 1 rows on, the count is a polynomial of degree K in the rows, and likewise in the
columns. Lagrange's formula extends it from K + 1 sizes to any other, with whole weights.
"""

from collections import Counter
from math import comb

from unriddle.kings.problem import Problem

_QUICK_WIDTH = 24  # up to here, one transfer is about as quick as many smaller ones
_MOST_KINGS_WHEN_WIDE = 20  # the small boards are up to 2K - 1 wide
_MOST_KINGS_WHEN_LONG = 200
_WIDEST_TRANSFER = 64  # far more than any memory holds
_MOST_WEIGHT_BITS = 100_000


def smaller_problems(problem: Problem) -> dict[Problem, int]:
    """Problems whose counts, times these weights, sum to this one's; none if that is no gain."""
    short, long, kings = problem.short_side, problem.long_side, problem.kings
    if not kings or kings * long.bit_length() > _MOST_WEIGHT_BITS:
        return {}
    is_wide = kings <= _MOST_KINGS_WHEN_WIDE and short > max(2 * kings, _QUICK_WIDTH)
    is_long = kings <= _MOST_KINGS_WHEN_LONG and long > max(2 * kings * (kings + 1), _QUICK_WIDTH)
    if not is_wide and (not is_long or short > _WIDEST_TRANSFER):
        return {}
    widths = _weights(short, kings) if is_wide else {short: 1}
    weights: Counter[Problem] = Counter()
    for rows, for_rows in _weights(long, kings).items():
        for columns, for_columns in widths.items():
            weights[Problem(rows, columns, kings).upright()] += for_rows * for_columns
    return weights


def _weights(side: int, kings: int) -> dict[int, int]:
    """Lagrange's weights for the sides from K - 1 to 2K - 1, at a side beyond them."""
    beyond = side - (kings - 1)
    return {
        kings - 1 + i: (-1) ** (kings - i) * comb(beyond, i) * comb(beyond - i - 1, kings - i)
        for i in range(kings + 1)
    }
