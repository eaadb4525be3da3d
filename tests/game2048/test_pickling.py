"""Every public object can be pickled and copied, and the copy goes on by itself."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

from tests.game2048.support import ROWS, SMALL, as_lists, played
from unriddle import game2048
from unriddle.game2048.gym import ENV_ID, Env, VectorEnv

COPIERS = {
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "oldest pickle": lambda thing: pickle.loads(pickle.dumps(thing, 0)),
    "newest pickle": lambda thing: pickle.loads(pickle.dumps(thing, pickle.HIGHEST_PROTOCOL)),
}


@pytest.fixture(params=COPIERS)
def copied(request):
    return COPIERS[request.param]


def test_values(copied, tmp_path):
    board, results = game2048.Board(ROWS), game2048.playouts(3, seed=1)
    training = game2048.train(tmp_path / "weights", games=2, **SMALL)
    for value in (board, board.move("up"), game2048.hint(board), played(3).position, training):
        assert copied(value) == value
    review = game2048.review(played(20, seed=1), branches=2)
    assert game2048.render(copied(review)) == game2048.render(review)
    for arrays in (game2048.hints([board]), game2048.Batch(2).afterstates()):
        assert all(map(np.array_equal, copied(arrays), arrays))
    assert copied(board).legal_moves == board.legal_moves
    assert (as_lists(copied(results)), copied(results).mean) == (as_lists(results), results.mean)


def test_a_game(copied):
    game = played(130, seed=1, size=5)
    twin, before = copied(game), (game.moves, game.position)
    assert all(twin.undo() for _ in range(5))
    assert (game.moves, game.position) == before
    assert all(twin.move(direction) for direction in before[0][-5:])
    assert list(twin.replay()) == list(game.replay())


@pytest.mark.parametrize("size", [3, 4])
def test_a_batch(copied, size):
    def play(batch):
        for turn in range(200):
            batch.step(np.full(3, turn % 4))
            batch.reset(batch.over)
        return batch.ranks.tolist(), batch.scores.tolist(), batch.lengths.tolist()

    batch = game2048.Batch(3, size=size, seed=1)
    before = play(batch)
    assert play(copied(batch)) == play(batch) != before


@pytest.mark.parametrize("make", [Env, lambda: VectorEnv(3, max_episode_steps=7)])
def test_an_environment(copied, make):
    def play(env):
        steps = [env.step(np.full(env.action_space.shape, turn % 4))[0] for turn in range(20)]
        return np.array([*steps, env.reset()[0]]).tolist()

    env = make()
    assert np.array_equal(copied(env).reset(seed=1)[0], env.reset(seed=1)[0])
    before = play(env)
    assert play(copied(env)) == play(env) != before


def test_an_environment_with_a_list_of_seeds(copied):
    envs = VectorEnv(3, autoreset_mode="SameStep")
    envs.reset(seed=[1, 2, 3])
    twin = copied(envs)
    assert np.array_equal(twin.reset()[0], envs.reset()[0])
    assert twin.metadata == envs.metadata != VectorEnv.metadata


def test_an_environment_in_gymnasiums_wrappers():
    env = gymnasium.make(ENV_ID, max_episode_steps=5)
    env.reset(seed=1)
    twin = pickle.loads(pickle.dumps(env))
    assert np.array_equal(twin.step(3)[0], env.step(3)[0])
