import numpy as np
import pytest

from tests.game2048.support import as_lists
from unriddle import game2048
from unriddle.game2048.engines import MANY_GAMES, array
from unriddle.game2048.engines.jobs import TO_THE_END, Job, new_outcomes
from unriddle.game2048.engines.sliced import kernels
from unriddle.game2048.engines.sliced.planes import GAMES


@pytest.mark.shipped
@pytest.mark.parametrize(
    ("first", "games"), [(0, 1), (5, GAMES - 1), (0, GAMES), (2**40, GAMES + 1), (0, 30_000)]
)
def test_games_match_the_array_engine(first, games):
    streams = np.array([2**64 - 3], np.uint64)
    job = Job(4, np.zeros((1, 16), np.uint8), streams, first, games, 2, TO_THE_END)
    found, expected = new_outcomes(games), new_outcomes(games)
    kernels.playouts(job, found)
    array.playouts(job, expected)
    assert np.array_equal(found, expected)
    assert games < 30_000 or found.top_tiles.max() >= 512  # Every bit of a rank has carried.


@pytest.mark.parametrize(
    ("options", "sliced"),
    [({}, True), ({"depth": 50}, False), ({"board": "1000000000000000"}, False)],
)
def test_only_many_whole_games_are_sliced(monkeypatch, options, sliced):
    jobs, playouts = [], kernels.playouts
    monkeypatch.setattr(kernels, "playouts", lambda *args: jobs.append(playouts(*args)))
    options = {"games": MANY_GAMES, "seed": 1, **options}
    found = game2048.playouts(**options)
    assert bool(jobs) == sliced
    assert as_lists(found) == as_lists(game2048.playouts(engine="array", **options))
