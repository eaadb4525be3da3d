"""The arguments that every solver shares."""

from functools import partial

import pytest

from tests.game2048.support import ROWS, as_lists
from unriddle import InputError, LimitExceeded, game2048
from unriddle.game2048 import ENGINES, Board, auto, hint, playouts

LONG_WORK = {
    **{engine: partial(auto, 10**6, engine=engine, branches=10**4) for engine in ENGINES},
    "playouts": partial(playouts, 10**6, engine="functional"),
    "a hint": partial(hint, ROWS, branches=10**5, engine="dict"),
    "compiled games": partial(auto, size=8),
    "a deep search": partial(hint, ROWS, player="expectimax", plies=16, cutoff=0),
    "a timed search": partial(hint, ROWS, player="expectimax", milliseconds=3_600_000, cutoff=0),
    "searching games": partial(auto, 10**6, player="expectimax", plies=3),
}


@pytest.mark.parametrize("work", LONG_WORK)
def test_max_seconds_stops_the_work(work):
    with pytest.raises(LimitExceeded, match=r"max_seconds=0\.05"):
        LONG_WORK[work](max_seconds=0.05, threads=2)


@pytest.mark.parametrize(("solve", "name"), [(playouts, "playouts"), (auto, "games")])
def test_progress_counts_the_games_and_changes_no_result(solve, name):
    reports = []
    watched = solve(5, seed=1, depth=3, progress=reports.append, max_seconds=3600)
    assert reports[-1] == (name, 5, 5)
    assert as_lists(watched) == as_lists(solve(5, seed=1, depth=3))


@pytest.mark.parametrize(
    ("options", "last"),
    [
        ({"branches": 7}, ("playouts", 7, 7)),
        ({"player": "expectimax", "plies": 2}, ("searching", 0, None)),
        ({"player": "expectimax", "milliseconds": 1}, ("searching", 0, None)),
    ],
)
def test_a_hint_reports_progress(options, last):
    reports = []
    hint(ROWS, progress=reports.append, **options)
    assert reports[-1] == last


def test_no_engine_is_the_default_engine():
    assert Board(ROWS).move("up", engine=None) == Board(ROWS).move("up", engine="dict")
    assert hint(ROWS, engine=None) == hint(ROWS, engine="lanes")


@pytest.mark.parametrize("weights", [None, "missing"])
def test_errors_name_python_arguments(weights):
    with pytest.raises(InputError, match=r"game2048\.train\('") as caught:
        game2048.hint(ROWS, player="ntuple", weights=weights)
    assert "--" not in str(caught.value)
