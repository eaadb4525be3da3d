"""Random placements are valid, repeatable and uniform."""

from collections import Counter
from itertools import combinations, islice
from math import sqrt
from random import Random

import pytest

from unriddle import LimitExceeded, NoSolution, kings
from unriddle.kings import sampling


def assert_uniform(drawn, everything):
    """Pearson's statistic is within four standard deviations of its mean."""
    expected, freedom = 15, len(everything) - 1
    seen = Counter(islice(drawn, expected * len(everything)))
    assert set(seen) == set(everything)
    statistic = sum((times - expected) ** 2 / expected for times in seen.values())
    assert statistic < freedom + 4 * sqrt(2 * freedom)


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize(
    ("board", "number"),
    [
        ((4, 4), "most"),
        ((4, 6), "most"),
        ((5, 4), "most"),
        ((3, 6), "most"),
        ((3, 4), "any"),
        ((4, 4), 3),
    ],
)
def test_draws_are_uniform(board, number, distinct):
    what = {"board": board, "kings": number, "distinct": distinct}
    assert_uniform(kings.samples(seed=1, **what), list(kings.placements(**what)))


def test_rejection_is_uniform():
    drawn = (tuple(sorted(squares)) for squares in sampling._by_rejection(3, 2, Random(1)))
    assert_uniform(drawn, list(kings.placements(board=(4, 6))))


@pytest.mark.parametrize(
    ("board", "number", "placed"),
    [
        ((30, 32), "most", 240),
        ((6, 200), "most", 300),
        ((41, 40), "most", 420),
        ((12, 15), 30, 30),
        ((0, 4), "any", 0),
        ((3, 3), 0, 0),
    ],
)
def test_large_draws_are_valid_and_repeat(board, number, placed):
    first, again = (next(kings.samples(board=board, kings=number, seed=7)) for _ in range(2))
    assert first == again
    assert len(first) == placed
    assert all(0 <= row < board[0] and 0 <= column < board[1] for row, column in first)
    assert all(max(abs(a - c), abs(b - d)) > 1 for (a, b), (c, d) in combinations(first, 2))


def test_seeds_differ():
    assert next(kings.samples(6, seed=1)) != next(kings.samples(6, seed=2))


def test_nothing_to_draw():
    with pytest.raises(NoSolution, match="at most 4 kings"):
        kings.samples(2, kings=5)


@pytest.mark.parametrize(("n", "number"), [(40, "most"), (500, "most"), (500, "any"), (10**9, 3)])
def test_too_large_to_sample(n, number):
    with pytest.raises(LimitExceeded):
        next(kings.samples(n, kings=number))


def test_a_few_kings_on_a_wide_board():
    board = {"board": (11, 11), "kings": 1}
    assert_uniform(kings.samples(**board, seed=1), list(kings.placements(**board)))
    for drawn in islice(kings.samples(board=(100, 100), kings=60, seed=1), 20):
        assert len(drawn) == 60 and list(drawn) == sorted(drawn)
        assert all(max(abs(r - s), abs(c - d)) > 1 for (r, c), (s, d) in combinations(drawn, 2))


def test_listing_just_below_a_full_odd_board():
    board = {"board": (13, 13), "kings": 48}
    assert len(set(kings.placements(**board))) == kings.count(**board)
