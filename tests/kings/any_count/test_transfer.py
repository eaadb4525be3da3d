"""The transfer and the interpolation against the reference and against formulas."""

from math import comb

import pytest

from unriddle import kings
from unriddle.kings.any_count.interpolation import smaller_problems
from unriddle.kings.any_count.job import Transfer
from unriddle.kings.modular.jobs import Workspace
from unriddle.kings.problem import Problem, capacity

PRIME = 2**31 - 1


@pytest.mark.shipped(vectors=False)
@pytest.mark.parametrize("board", [(9, 9), (10, 13), (3, 120)])
def test_transfer_matches_the_reference(board):
    for number in ("any", 2, 11, capacity(*board) - 1):
        expected = kings.count(board=board, kings=number, engine="reference")
        assert kings.count(board=board, kings=number) == expected


def test_every_number_of_kings_adds_up_to_any():
    by_number = [kings.count(board=(12, 14), kings=number) for number in range(44)]
    assert sum(by_number) == kings.count(board=(12, 14), kings="any")
    assert by_number[43] == 0


def test_transfer_agrees_with_paths_on_a_full_board():
    assert Transfer(16, 16, 64).residue(PRIME, Workspace()) == kings.count(8) % PRIME


@pytest.mark.shipped(vectors=False)
@pytest.mark.parametrize("number", [None, 3])
def test_threads_sharing_a_wide_transfer_match_the_narrow_one(number):
    width = 30 if number is None else 27
    assert Transfer(width, 3, number).needs().shareable
    expected = kings.count(board=(3, width), kings=number or "any", engine="reference")
    assert Transfer(width, 3, number).residue(PRIME, Workspace(threads=2)) == expected % PRIME


@pytest.mark.parametrize(
    ("board", "number"), [((25, 26), 1), ((25, 27), 3), ((7, 90), 5), ((1, 50), 4), ((70, 2), 5)]
)
def test_few_kings_by_interpolation_match_the_transfer(board, number):
    assert smaller_problems(Problem(*board, number))
    expected = Transfer(*sorted(board), number).residue(PRIME, Workspace())
    assert kings.count(board=board, kings=number) % PRIME == expected


def test_two_kings_on_a_huge_board():
    side = 10**9
    touching = 2 * side * (side - 1) + 2 * (side - 1) ** 2
    assert kings.count(board=(side, side), kings=2) == comb(side * side, 2) - touching


def test_a_line_holds_a_binomial_number():
    assert kings.count(board=(1, 300), kings=40) == comb(261, 40)
