"""One sweep against the reference, which counts each board and each number of kings afresh."""

import pytest

from unriddle import InputError, kings
from unriddle.kings.modular.series import SeriesResidues
from unriddle.kings.problem import capacity
from unriddle.kings.strips.sweep import Sweep


@pytest.fixture
def sweeps(monkeypatch):
    """The sweeps that have been finished."""
    finished, count = [], SeriesResidues.count
    monkeypatch.setattr(SeriesResidues, "count", lambda s: finished.append(s.job) or count(s))
    return finished


@pytest.mark.shipped
@pytest.mark.parametrize("board", [(9, 9), (10, 13), (3, 120)])
def test_one_board_matches_the_reference(board):
    for number in ("any", 2, 11, capacity(*board) - 1):
        expected = kings.count(board=board, kings=number, engine="reference")
        assert kings.count(board=board, kings=number) == expected


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize("number", ["most", "any", 6])
@pytest.mark.parametrize("width", [1, 2, 5, 6])
def test_a_table_matches_the_reference(width, number, distinct):
    boards = [(width, length) for length in range(40 if number == "most" else 15)]
    what = {"kings": number, "distinct": distinct}
    assert list(kings.table(boards, **what)) == list(
        kings.table(boards, engine="reference", **what)
    )


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize("width", [4, 8, 10])
def test_a_table_of_full_boards_matches_each_board_alone(width, distinct):
    boards = [(length, width) for length in range(2, 50, 2)]
    alone = [kings.count(board=board, distinct=distinct) for board in boards]
    assert list(kings.table(boards, distinct=distinct)) == alone


@pytest.mark.parametrize("number", ["most", "any", range(3, 299)])
def test_a_table_at_one_width_is_one_sweep(sweeps, number):
    boards = [(4, length) for length in range(4, 300)]
    last = list(kings.table(boards, kings=number))[-1]
    assert len(sweeps) == 1
    assert last == kings.count(board=(4, 299), kings=number if isinstance(number, str) else 298)


def test_a_table_keeps_its_order_and_its_repeats():
    boards, numbers = [(3, 9), (5, 3), (3, 9), (3, 9), (3, 7)], [9, 2, 1, 9, 8]
    pairs = zip(boards, numbers, strict=True)
    expected = [kings.count(board=board, kings=k, engine="reference") for board, k in pairs]
    assert list(kings.table(boards, kings=numbers)) == expected
    with pytest.raises(InputError, match="each of the 5 boards"):
        kings.table(boards, kings=[1, 2])


@pytest.mark.parametrize("distinct", [False, True])
def test_every_number_of_kings_matches_the_reference(distinct):
    boards = [(0, 2), (1, 1), (2, 2), (1, 6), (5, 2), (3, 3), (4, 4), (7, 4), (6, 6), (7, 7)]
    what = {"kings": "all", "distinct": distinct}
    rows = list(kings.table(boards, **what))
    assert rows == list(kings.table(boards, engine="reference", **what))
    assert rows == [kings.counts(board=board, distinct=distinct) for board in boards]


def test_every_number_of_kings_is_one_sweep(sweeps):
    by_number = kings.counts(board=(13, 14))
    assert len(sweeps) == 1 and len(by_number) == 50
    assert sum(by_number) == kings.count(board=(13, 14), kings="any")


def test_a_sweep_resumes_from_its_checkpoints(tmp_path, monkeypatch):
    boards = [(4, length) for length in range(4, 60)]
    first = list(kings.table(boards, kings="any", checkpoint=tmp_path))
    min(tmp_path.iterdir()).unlink()
    redone, residue = [], Sweep.residue
    monkeypatch.setattr(Sweep, "residue", lambda *a: redone.extend(a[1]) or residue(*a))
    assert list(kings.table(boards, kings="any", checkpoint=tmp_path)) == first
    assert len(redone) == 1


def test_a_wrong_residue_fails_the_check(monkeypatch):
    residue = Sweep.residue

    def spoiled(*arguments):
        residues = residue(*arguments)
        residues[0, 3] ^= 1
        return residues

    monkeypatch.setattr(Sweep, "residue", spoiled)
    with pytest.raises(kings.CheckFailed):
        kings.counts(board=(9, 9))


@pytest.mark.parametrize("what", [{"kings": "any"}, {"kings": "all"}, {"edges": "torus"}])
def test_progress_ends_at_its_total(what):
    reports = []
    list(kings.table([(7, 8), (7, 9), (9, 9)], progress=reports.append, **what))
    assert 0 <= reports[0].done < reports[-1].done == pytest.approx(reports[-1].total)
