import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

from tests.game2048.support import LARGEST, LATE, ROWS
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


def tiles(ranks):
    return np.where(ranks, 2 ** ranks.astype(int), 0).tolist()


def test_an_episode_starts_from_tiles_or_from_an_observation():
    env = gymnasium.make(ENV_ID)
    ranks, info = env.reset(seed=1, options={"board": LATE})
    assert (tiles(ranks), info["score"]) == (LATE, 0)
    masks = env.get_wrapper_attr("action_masks")()
    assert (masks.dtype, masks.tolist()) == (bool, [False, True, True, False])
    after = env.step(1)[0]
    assert tiles(env.reset(seed=1, options={"board": ranks})[0]) == LATE
    assert np.array_equal(env.step(1)[0], after)
    assert np.count_nonzero(env.reset()[0]) == 2


def test_the_vector_environment_starts_from_boards():
    envs, mask = gymnasium.make_vec(ENV_ID, 3), np.array([True, False, True])
    assert tiles(envs.reset(options={"board": LATE})[0]) == [LATE] * 3
    ranks, info = envs.reset(seed=[1, 2, None], options={"board": [ROWS, LATE, ROWS]})
    assert tiles(ranks) == [ROWS, LATE, ROWS]
    assert np.array_equal(envs.action_masks(), info["action_mask"])
    ranks, _ = envs.reset(options={"board": [LATE, ROWS], "reset_mask": mask})
    assert tiles(ranks) == [LATE, LATE, ROWS]


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bord": LATE}, "no option 'bord': it takes board"),
        ({"board": LARGEST}, "observation space"),
        ({"board": [[2, 0, 0]] * 3}, "3x3"),
        (LATE, "must be a dict"),
    ],
)
def test_bad_options_are_refused(make, options, cause):
    with pytest.raises(InputError, match=cause):
        make(ENV_ID).unwrapped.reset(options=options)


@pytest.mark.parametrize("seed", [7, list(range(20))])
def test_a_seed_beside_a_mask_seeds_just_those_games(seed):
    envs, fresh, untouched = (gymnasium.make_vec(ENV_ID, 20) for _ in range(3))
    mask = np.arange(20) % 2 == 0
    envs.reset(seed=list(range(100, 120)))
    untouched.reset(seed=list(range(100, 120)))
    envs.reset(seed=seed, options={"reset_mask": mask})
    fresh.reset(seed=seed)
    for turn in range(300):
        ours, new, old = (each.step(np.full(20, turn % 4))[0] for each in (envs, fresh, untouched))
        assert np.array_equal(ours, np.where(mask[:, None, None], new, old))


@pytest.mark.parametrize("mode", AutoresetMode)
def test_with_a_list_of_seeds_it_is_gymnasiums_own_vector_of_single_games(mode):
    options = {"size": 3, "max_episode_steps": 50}
    ours = gymnasium.make_vec(ENV_ID, 4, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(ENV_ID, 4, "sync", {"autoreset_mode": mode}, **options)
    assert ours.metadata["autoreset_mode"] is mode
    assert data_equivalence(ours.reset(seed=[5, 1, 5, 9]), theirs.reset(seed=[5, 1, 5, 9]))
    endings = np.zeros(2, int)
    for actions in np.random.default_rng(1).integers(4, size=(300, 4)):
        found, expected = ours.step(actions), theirs.step(actions)
        final, info = found[4].pop("final_info", {}), expected[4].pop("final_info", {})
        assert data_equivalence(found, expected) and final.keys() == info.keys()
        ended = found[2] | found[3]
        assert all(np.array_equal(final[key][ended], info[key][ended]) for key in info)
        endings += found[2].sum(), found[3].sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            boards = [each.reset(options={"reset_mask": ended})[0] for each in (ours, theirs)]
            assert np.array_equal(*boards)
    assert endings.all()
    assert data_equivalence(ours.reset(), theirs.reset())


def test_bad_seeds_and_modes_are_refused():
    with pytest.raises(InputError, match="each of the 3 games, not 2"):
        gymnasium.make_vec(ENV_ID, 3).reset(seed=[1, 2])
    with pytest.raises(InputError, match="NextStep, SameStep, Disabled"):
        gymnasium.make_vec(ENV_ID, 3, autoreset_mode="same")


def test_a_picture_has_each_tile_in_its_place():
    env = gymnasium.make(ENV_ID, render_mode="rgb_array")  # Which Stable-Baselines3 asks for.
    env.reset(options={"board": LATE})
    cells = env.render().reshape(4, 96, 4, 96, 3).swapaxes(1, 2).reshape(16, -1)
    alike = (cells[:, None] == cells).all(axis=2)
    assert np.array_equal(alike, np.equal.outer(np.ravel(LATE), np.ravel(LATE)))
