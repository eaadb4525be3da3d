"""A few kings on a large board, from the counts on small boards.

By inclusion and exclusion, the count for K kings is a signed sum over clusters of kings that
attack each other. A cluster h rows high fits in rows - h + 1 places, and h is at most K. So
from K - 1 rows on, the count is a polynomial of degree K in the rows, and likewise in the
columns. If the rows are joined, it is one from K + 1 rows on, where no cluster reaches all the way
round. Lagrange's formula extends it from K + 1 sizes to any other, with whole weights.
"""

from collections import Counter
from math import comb

from unriddle.kings.problem import Problem

_QUICK_WIDTH = 16  # up to here, one sweep is about as quick as many smaller ones
_MOST_KINGS_WHEN_WIDE = 20  # the small boards are about 2K wide
_MOST_KINGS_WHEN_LONG = 200
_WIDEST_SWEEP = 64  # far more than any memory holds
_MOST_WEIGHT_BITS = 100_000


def smaller_problems(problem: Problem) -> dict[Problem, int]:
    """Problems whose counts, times these weights, sum to this one's; none if that is no gain."""
    long, short, kings, joins_long, joins_short = problem.upright()
    if not kings or kings * long.bit_length() > _MOST_WEIGHT_BITS:
        return {}
    widths, lengths = _sides(kings, joins_short), _sides(kings, joins_long)
    is_wide = kings <= _MOST_KINGS_WHEN_WIDE and short > max(widths.stop, _QUICK_WIDTH)
    is_long = kings <= _MOST_KINGS_WHEN_LONG and long > max(2 * kings * (kings + 1), _QUICK_WIDTH)
    if not is_wide and (not is_long or short > _WIDEST_SWEEP):
        return {}
    of_widths = _weights(short, widths) if is_wide else {short: 1}
    weights: Counter[Problem] = Counter()
    for rows, for_rows in (_weights(long, lengths) if long >= lengths.stop else {long: 1}).items():
        for columns, for_columns in of_widths.items():
            smaller = Problem(rows, columns, kings, joins_long, joins_short)
            weights[smaller.upright()] += for_rows * for_columns
    return weights


def _sides(kings: int, is_joined: bool) -> range:
    """The first K + 1 sides at which the count is the polynomial."""
    first = max(kings + 1, 3) if is_joined else kings - 1
    return range(first, first + kings + 1)


def _weights(side: int, known: range) -> dict[int, int]:
    """Lagrange's weights for the known sides, at a side beyond them."""
    beyond, degree = side - known.start, len(known) - 1
    return {
        known[i]: (-1) ** (degree - i) * comb(beyond, i) * comb(beyond - i - 1, degree - i)
        for i in range(degree + 1)
    }
