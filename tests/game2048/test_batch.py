import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from unriddle import InputError, LimitExceeded
from unriddle.game2048 import DIRECTIONS, Batch, Game
from unriddle.game2048.gym import ENV_ID

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("size", [3, 4, 5])
def test_a_batch_plays_the_same_games_as_the_reference(size):
    rng, boards = np.random.default_rng(size), 5
    batch = Batch(boards, size=size, seed=7)
    games = [Game(size=size, seed=7, index=index) for index in range(boards)]
    for _ in range(300):
        directions, scores = rng.integers(4, size=boards), batch.scores
        gains = batch.step(directions)
        for game, direction in zip(games, directions, strict=True):
            game.move(direction)
        assert batch.tiles.tolist() == [list(map(list, game.board.rows)) for game in games]
        assert batch.scores.tolist() == (scores + gains).tolist() == [game.score for game in games]
        assert batch.lengths.tolist() == [game.position.moves for game in games]
        legal = [game.board.legal_moves for game in games]
        assert batch.legal.tolist() == [[d in moves for d in DIRECTIONS] for moves in legal]
        assert batch.over.tolist() == [not moves for moves in legal]
        batch.reset(batch.over)
        games = [Game(size=size, seed=7, index=g.index + boards) if g.over else g for g in games]
    assert size == 5 or min(game.index for game in games) >= boards


@pytest.mark.parametrize("directions", [[0, 4], [-1, 0], [0], [0.0, 1.0], [[0, 1]], [2**63, 2**63]])
def test_bad_directions_change_nothing(directions):
    batch = Batch(2, seed=1)
    with pytest.raises(InputError, match="directions"):
        batch.step(directions)
    assert (batch.ranks == Batch(2, seed=1).ranks).all()


def test_arrays_are_copies_and_memory_is_checked():
    batch = Batch(2, seed=1)
    batch.ranks[:] = 99
    assert batch.ranks.max() <= 2
    with pytest.raises(InputError, match="2 booleans"):
        batch.reset([0, 1])
    with pytest.raises(LimitExceeded):
        Batch(10_000, memory="1K")


@pytest.mark.parametrize("size", [4, 6])
def test_gymnasiums_checker_passes(size):
    check_env(gymnasium.make(ENV_ID, size=size, render_mode="ansi").unwrapped)


def test_an_episode_adds_up_to_its_score():
    env = gymnasium.make(ENV_ID)
    _, info = env.reset(seed=1)
    env.action_space.seed(1)
    total, terminated = 0, False
    while not terminated:
        _, reward, terminated, _, info = env.step(env.action_space.sample(info["action_mask"]))
        total += reward
    assert total == info["score"] > 0
    assert not info["action_mask"].any()


@pytest.mark.parametrize("limit", [None, 25])
def test_the_vector_environment_resets_on_the_next_step(limit):
    envs = gymnasium.make_vec(ENV_ID, 6, max_episode_steps=limit)
    assert type(envs).__module__ == "unriddle.game2048.gym"
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    envs.reset(seed=1)
    envs.action_space.seed(1)
    ended, episodes = np.zeros(6, bool), 0
    for _ in range(400):
        boards, rewards, terminated, truncated, info = envs.step(envs.action_space.sample())
        assert boards in envs.observation_space
        assert (np.count_nonzero(boards[ended], axis=(1, 2)) == 2).all()
        assert not (rewards[ended].any() or terminated[ended].any() or truncated[ended].any())
        assert boards[terminated].all()
        ended = terminated | truncated
        if ended.any():
            episodes += ended.sum()
            assert (info["episode"]["r"][ended] == info["score"][ended]).all()
            assert (info["episode"]["l"][truncated] == limit).all()
    assert episodes >= 6


def test_the_vector_environment_has_the_shapes_of_gymnasiums_own():
    def shapes(mode):
        envs = gymnasium.make_vec(ENV_ID, 3, vectorization_mode=mode, render_mode="ansi")
        envs.reset(seed=1)
        *arrays, info = envs.step(np.zeros(3, int))
        kinds = [(array.dtype, array.shape) for array in [*arrays, *map(info.get, sorted(info))]]
        return kinds, envs.observation_space, envs.metadata["autoreset_mode"], len(envs.render())

    assert shapes("vector_entry_point") == shapes("sync")


def test_the_vector_environment_repeats_and_resets_by_mask():
    envs = gymnasium.make_vec(ENV_ID, 2)
    with pytest.raises(InputError, match="reset"):
        envs.step([0, 0])
    first, _ = envs.reset(seed=5)
    moved = [envs.step([direction] * 2)[0] for direction in [0, 1, 2, 3] * 3][-1]
    boards, _ = envs.reset(options={"reset_mask": np.array([False, True])})
    assert (boards[0] == moved[0]).all()
    assert np.count_nonzero(boards[1]) == 2
    assert (envs.reset(seed=5)[0] == first).all()
