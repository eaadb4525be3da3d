"""The halves and the interpolation against the sweep, the reference and formulas."""

from math import comb

import pytest

from unriddle import kings
from unriddle.kings.any_count.halves import Halves
from unriddle.kings.any_count.interpolation import smaller_problems
from unriddle.kings.modular.jobs import Workspace
from unriddle.kings.modular.series import Reading
from unriddle.kings.questions import problem

PRIME = 2**31 - 1


@pytest.mark.shipped
@pytest.mark.parametrize("width", [3, 4, 11, 12])
def test_halves_match_the_reference(width):
    readings = tuple(map(Reading, range(3, 9)))
    boards = [(length, width) for length, _ in readings]
    expected = [count % PRIME for count in kings.table(boards, kings="any", engine="reference")]
    workspace = Workspace()
    assert Halves(width, readings).residue((PRIME,), workspace).tolist() == [expected]
    assert [Halves(width, (r,)).residue((PRIME,), workspace).item() for r in readings] == expected


def test_halves_match_the_sweep(monkeypatch):
    boards = [(22, 22), (23, 22), (26, 22)]
    found = [kings.count(board=board, kings="any") for board in boards]
    assert list(kings.table(boards, kings="any")) == found
    monkeypatch.setattr("unriddle.kings.plans._WIDE", 100)
    assert list(kings.table(boards, kings="any")) == found


def test_threads_sharing_wide_halves_match_the_narrow_board():
    expected = kings.count(board=(5, 30), kings="any", engine="reference")
    assert Halves(30, (Reading(5),)).residue((PRIME,), Workspace(threads=2)) == expected % PRIME


@pytest.mark.parametrize("edges", kings.EDGES)
@pytest.mark.parametrize(
    ("board", "number"), [((17, 18), 1), ((17, 17), 3), ((7, 62), 5), ((1, 50), 4), ((70, 2), 5)]
)
def test_few_kings_by_interpolation_match_the_sweep(monkeypatch, board, number, edges):
    assert smaller_problems(problem(None, board, number, edges, False))
    found = kings.count(board=board, kings=number, edges=edges)
    monkeypatch.setattr("unriddle.kings.plans.smaller_problems", lambda problem: {})
    assert found == kings.count(board=board, kings=number, edges=edges)


def test_two_kings_on_a_huge_board():
    side = 10**9
    touching = 2 * side * (side - 1) + 2 * (side - 1) ** 2
    assert kings.count(board=(side, side), kings=2) == comb(side * side, 2) - touching
    assert kings.count(board=(side, side), kings=2, edges="torus") == side**2 * (side**2 - 9) // 2


def test_a_line_holds_a_binomial_number():
    assert kings.count(board=(1, 300), kings=40) == comb(261, 40)
