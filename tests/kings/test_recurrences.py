"""Recurrences: published ones, and whether each gives the reference's terms."""

import copy
import pickle
from operator import mul

import pytest

from unriddle import InputError, LimitExceeded, kings
from unriddle.kings.recurrences import shortest


def expansion(found, terms):
    """The generating function's first coefficients."""
    series = []
    for known in (*found.numerator, *[0] * terms)[:terms]:
        series.append(known + sum(map(mul, found.coefficients, reversed(series))))
    return series


@pytest.mark.parametrize(
    "what",
    [{}, {"distinct": True}, {"edges": "cylinder"}, {"edges": "torus"}],
    ids=["plane", "distinct", "cylinder", "torus"],
)
@pytest.mark.parametrize("number", ["most", "any", 3])
@pytest.mark.parametrize("width", [1, 2, 4])
def test_the_generating_function_gives_the_counts(width, number, what):
    boards = [(width, length) for length in range(14)]
    found = kings.recurrence((width, "n"), kings=number, **what)
    assert expansion(found, 14) == list(
        kings.table(boards, kings=number, engine="reference", **what)
    )
    far = expansion(found, 201)[-1]
    assert far == kings.count(board=(width, 200), kings=number, **what)


def test_published_recurrences():
    assert kings.recurrence("4x2n").coefficients == (9, -28, 33, -9)  # A061593
    assert len(kings.recurrence(("2n", 8)).coefficients) == 17  # A173782


def test_a_long_run_of_zeros_is_not_taken_for_the_end():
    found = kings.recurrence("1xn", kings=40)
    assert (len(found.coefficients), found.numerator, found.start) == (41, (0,) * 79 + (1,), 80)


def test_terms_are_zero_while_a_side_is_negative():
    assert kings.recurrence("2x2n-3")[:3] == ((2,), (0, 0, 2), 3)


def test_large_coefficients_and_a_prime_that_hides_a_root():
    root = (2**31 - 1) * 10**20
    found = shortest(lambda terms: [(2**31 - 1) * root**n + (-1) ** n for n in range(terms)], 0)
    assert found.coefficients == (root - 1, root)


def test_a_sequence_with_no_recurrence_is_given_up(monkeypatch):
    monkeypatch.setattr("unriddle.kings.recurrences.MOST_TERMS", 100)
    with pytest.raises(LimitExceeded, match="more than 100 terms"):
        shortest(lambda terms: [n**n for n in range(terms)], 0)


@pytest.mark.parametrize("board", ["4x4", "nxn", "4", "4xm", "4xn^2", (4, 2.0), 4, (-1, "n")])
def test_bad_boards(board):
    with pytest.raises(InputError):
        kings.recurrence(board)


def test_a_recurrence_can_be_copied():
    found = kings.recurrence("2xn", kings="any")
    for copied in (copy.copy(found), copy.deepcopy(found), pickle.loads(pickle.dumps(found))):
        assert copied == found and copied.denominator == (1, -1, -2)
