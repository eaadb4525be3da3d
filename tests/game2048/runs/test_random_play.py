import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.game2048.support import DEAD, LARGEST, LATE, NEARLY_DEAD, as_lists
from unriddle import InputError, LimitExceeded, game2048


def test_results_depend_only_on_the_seed_and_the_index():
    many = as_lists(game2048.playouts(100_000, seed=5, threads=1))
    assert as_lists(game2048.playouts(100_000, seed=5, threads=3)) == many
    assert as_lists(game2048.playouts(7, seed=5)) == [column[:7] for column in many]
    assert as_lists(game2048.playouts(7, seed=6)) != [column[:7] for column in many]


def test_concurrent_callers_get_their_own_results():
    def total(seed):
        return game2048.playouts(40_000, seed=seed, threads=2).scores.sum()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(total, range(4))) == list(map(total, range(4)))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
def test_a_forked_child_gets_the_same_results(python):
    code = """if True:
        import os
        from unriddle import game2048
        total = lambda: game2048.playouts(80_000, seed=1, threads=2).scores.sum()
        before = total()
        if not os.fork():
            os._exit(7 if total() == before else 1)
        print(os.waitstatus_to_exitcode(os.wait()[1]))"""
    assert python("-c", code).out == "7\n"


def test_random_play_has_the_known_figures():
    """They come from a million games. Each bound is four standard errors of the difference."""
    games = game2048.playouts(1_000_000, seed=1)
    errors = 4 * np.sqrt(2 / 1_000_000)
    for sample, mean, deviation in ((games.scores, 1095.8, 535.3), (games.lengths, 118.45, 37.80)):
        assert sample.mean() == pytest.approx(mean, abs=errors * deviation)
        assert sample.std() == pytest.approx(deviation, abs=errors * deviation)
    for tile, share in {32: 0.0676, 64: 0.3740, 128: 0.4771, 256: 0.0784}.items():
        bound = errors * np.sqrt(share * (1 - share))
        assert (games.top_tiles == tile).mean() == pytest.approx(share, abs=bound)


def test_no_games_and_no_seed():
    assert as_lists(game2048.playouts(0)) == [[], [], []]
    fresh = game2048.playouts(20)
    assert as_lists(game2048.playouts(20, seed=fresh.seed)) == as_lists(fresh)
    assert game2048.playouts(20).seed != fresh.seed


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"games": -1}, InputError, "games must be"),
        ({"seed": -1}, InputError, "seed must be"),
        ({"size": 9}, InputError, "size must be from 3 to 8"),
        ({"depth": 0}, InputError, "depth must be"),
        ({"engine": "gpu"}, InputError, "engine must be one of"),
        ({"engine": "lanes", "size": 5}, InputError, "only 4x4"),
        ({"size": 8}, LimitExceeded, "give a depth"),
        ({"games": 10**12}, LimitExceeded, "needs 21.8 TiB"),
        ({"games": 1000, "memory": "1K"}, LimitExceeded, "is allowed"),
    ],
)
def test_bad_arguments_are_refused(options, error, cause):
    with pytest.raises(error, match=cause):
        game2048.playouts(**{"games": 1} | options)


@pytest.mark.parametrize("board", [LATE, DEAD, LARGEST, NEARLY_DEAD])
@pytest.mark.parametrize("depth", [None, 1, 12])
def test_every_engine_plays_out_a_given_board_alike(board, depth):
    found = [
        as_lists(game2048.playouts(40, seed=1, board=board, depth=depth, engine=engine))
        for engine in game2048.ENGINES
    ]
    assert all(each == found[0] for each in found)
    if depth == 1:  # No tile spawns before the first move.
        moves = [game2048.Board(board).move(direction) for direction in range(4)]
        assert set(found[0][0]) == ({move.gain for move in moves if move.moved} or {0})
