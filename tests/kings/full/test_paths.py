"""The compiled path count against the reference."""

import pytest

from unriddle import kings
from unriddle.kings import reference
from unriddle.kings.full.job import FullBoards
from unriddle.kings.modular.jobs import Workspace

PRIME = 2**31 - 1


@pytest.mark.shipped
@pytest.mark.parametrize("width", range(1, 9))
def test_paths_match_the_reference_at_odd_and_even_lengths(width):
    for length in (1, 2, 3, 4, 9, 10):
        expected = reference.count_paths(width, length) % PRIME
        assert FullBoards(width, length).residue(PRIME, Workspace()) == expected


@pytest.mark.shipped
@pytest.mark.parametrize("modulus", [32749, 243, 125])
@pytest.mark.parametrize("width", [14, 15, 18, 19])
def test_paths_across_the_long_side_match_those_along_it(width, modulus):
    for length in (5, 6):
        expected = reference.count_paths(length, width) % modulus
        assert FullBoards(width, length).residue(modulus, Workspace(threads=3)) == expected


@pytest.mark.shipped
@pytest.mark.parametrize("board", [(2, 400), (4, 202), (6, 100), (90, 10), (14, 82), (18, 22)])
def test_long_boards_match_the_reference(board):
    assert kings.count(board=board) == kings.count(board=board, engine="reference")


def test_a_very_long_board_matches_its_formula():
    assert kings.count(board=(2, 6000)) == 3001 << 3000
