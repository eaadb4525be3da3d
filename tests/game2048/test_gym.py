import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from unriddle import InputError
from unriddle.game2048.gym import ENV_ID

pytestmark = pytest.mark.filterwarnings("error")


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
