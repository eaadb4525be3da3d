"""The public functions: their arguments, their limits, and what they give."""

import copy
import pickle

import pytest

from unriddle import InputError, LimitExceeded, kings


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"n": 2, "board": (4, 4)},
        {"n": -1},
        {"n": 2.0},
        {"n": "3"},
        {"n": True},
        {"board": "44"},
        {"board": (4, 4, 4)},
        {"board": (4, -4)},
        {"n": 2, "kings": -1},
        {"n": 2, "kings": "all"},
        {"n": 2, "engine": "fast"},
        {"n": 0, "threads": 0},
        {"n": 0, "memory": "lots"},
        {"n": 2, "checkpoint": 5},
        {"n": 2, "engine": "naive", "checkpoint": "saved"},
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        kings.count(**arguments)


@pytest.mark.parametrize("engine", kings.ENGINES)
@pytest.mark.parametrize("number", ["most", "any", 30])
@pytest.mark.parametrize("n", [40, 500, 10**9, 10**5000], ids=["40", "500", "1e9", "1e5000"])
def test_huge_boards_are_refused(n, number, engine):
    with pytest.raises(LimitExceeded, match=r"needs .* of memory|naive"):
        kings.count(n, kings=number, engine=engine)


@pytest.mark.parametrize("board", [(2, 10**9), (4, 10**9 + 1), (10**400 + 1, 10**400)])
def test_endless_boards_are_refused(board):
    with pytest.raises(LimitExceeded, match="limit of 1,000,000"):
        kings.count(board=board)


def test_huge_boards_with_a_formula_are_answered():
    assert kings.count(board=(10**9 + 1, 10**9 + 1), distinct=True) == 1
    assert kings.count(board=(3, 10**9)) == (5 * 10**8 + 1) ** 2
    assert kings.count(10**9, kings=0) == 1


def test_no_engine_is_the_default_one(tmp_path):
    assert kings.count(3, engine=None, checkpoint=tmp_path) == 3600
    assert list(kings.table([2, 3], engine=None)) == [79, 3600]


def test_the_gpu_s_refusal_names_the_python_argument():
    with pytest.raises(InputError, match="use device='cpu'"):
        kings.count(2, distinct=True, device="cuda")


@pytest.mark.parametrize("number", ["most", "any"])
@pytest.mark.parametrize("engine", kings.ENGINES)
def test_every_engine_stops_when_its_time_is_up(engine, number):
    with pytest.raises(LimitExceeded, match="max_seconds=0"):
        kings.count(2, kings=number, engine=engine, max_seconds=0)


def test_a_table_and_a_draw_stop_when_their_time_is_up():
    with pytest.raises(LimitExceeded, match="max_seconds"):
        list(kings.table([2, 3], max_seconds=0))
    with pytest.raises(LimitExceeded, match="max_seconds"):
        next(kings.samples(26, seed=1, max_seconds=0.05))  # about 10^8 tries


def test_progress_ends_at_its_total():
    for solve in (kings.count, lambda n, **how: list(kings.table([n - 1, n], **how))):
        reports = []
        solve(12, progress=reports.append, max_seconds=600)
        assert 0 <= reports[0].done < reports[-1].done == pytest.approx(reports[-1].total)


def test_the_naive_engine_reports_the_placements_found():
    reports = []
    assert kings.count(3, engine="naive", progress=reports.append) == reports[-1].done == 3600


def test_render_takes_the_board_of_a_full_placement_by_default():
    for placement in kings.placements(2):
        assert kings.render(placement) == kings.draw(placement, (4, 4))
    assert kings.render(((0, 2),), (1, 3)) == ". . K"
    assert kings.render(()) == ""


@pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]
)
def test_public_objects_can_be_copied(copied):
    estimate, placement = kings.estimate(12), next(kings.samples(3, seed=1))
    assert copied(estimate) == estimate and copied(estimate).residues == 8
    assert kings.render(copied(placement)) == kings.render(placement)
    error = copied(kings.CheckFailed("no match"))
    assert (type(error), str(error)) == (kings.CheckFailed, "no match")
    assert copied(kings.count)(3) == 3600
