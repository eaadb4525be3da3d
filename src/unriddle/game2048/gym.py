"""2048 for Gymnasium. Importing this module registers `unriddle/2048-v0`.

An observation is the board's ranks, an action is 0 to 3 for up, right, down or left, and a reward
is the move's gain. An illegal action changes nothing; `info["action_mask"]` says which are legal.
`reset(options={"board": …})` starts an episode from a board, given as `Batch.reset` takes one.
"""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from unriddle._errors import InputError, one_of, whole_number
from unriddle.game2048.batch import Batch, is_list_of_seeds
from unriddle.game2048.batch.arrays import ranks_of, tiles_of
from unriddle.game2048.board import checked_size, trusted_board
from unriddle.game2048.ranks import rows_of

try:
    import gymnasium
except ModuleNotFoundError as error:
    error.add_note("unriddle.game2048.gym needs Gymnasium: install unriddle with its extra, `gym`")
    raise
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

__all__ = ["ENV_ID", "Env", "VectorEnv"]

ENV_ID = "unriddle/2048-v0"

_Array = np.ndarray[Any, Any]
_Info = dict[str, Any]
_RENDER_MODES = ["ansi", "rgb_array"]
_RENDERING = {"render_modes": _RENDER_MODES, "render_fps": 4}


def _independent_copy(env: Any) -> Any:
    return deepcopy(env)


class Env(gymnasium.Env[_Array, np.int64]):
    """One game."""

    metadata = _RENDERING
    __copy__ = _independent_copy

    def __init__(self, size: int = 4, render_mode: str | None = None) -> None:
        self.size = checked_size(size)
        self.render_mode = one_of("render_mode", render_mode, (None, *_RENDER_MODES))
        self.observation_space = _boards(self.size)
        self.action_space = gymnasium.spaces.Discrete(4)
        self._batch: Batch | None = None

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[_Array, _Info]:
        start = _starts(_known_options(options, "board").get("board"), self.size)
        super().reset(seed=seed)
        self._batch = _new_batch(1, self.size, _next_seed(self.np_random), start)
        return self._batch.ranks[0], self._info()

    def step(self, action: np.int64 | int) -> tuple[_Array, float, bool, bool, _Info]:
        batch = _started(self._batch)
        gain = batch.step(np.ravel(action))[0]
        return batch.ranks[0], float(gain), bool(batch.over[0]), False, self._info()

    def action_masks(self) -> _Array:
        """Whether each action is legal, under the name that MaskablePPO looks for."""
        return _started(self._batch).legal[0]

    def render(self) -> Any:
        return _drawings(_started(self._batch), self.render_mode)[0] if self.render_mode else None

    def _info(self) -> _Info:
        batch = _started(self._batch)
        return {"action_mask": batch.legal[0].view(np.int8), "score": int(batch.scores[0])}


class VectorEnv(gymnasium.vector.VectorEnv[_Array, _Array, _Array]):
    """Many games in one `Batch`.

    By default, the step after a game's last ignores its action, and resets it.
    """

    metadata = _RENDERING | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    __copy__ = _independent_copy

    def __init__(
        self,
        num_envs: int = 1,
        size: int = 4,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        mode = getattr(autoreset_mode, "value", autoreset_mode)
        modes = [known.value for known in AutoresetMode]
        self.autoreset_mode = AutoresetMode(one_of("autoreset_mode", mode, modes))
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.num_envs, self.size = whole_number("num_envs", num_envs, 1), checked_size(size)
        self.render_mode = one_of("render_mode", render_mode, (None, *_RENDER_MODES))
        self.single_observation_space = _boards(self.size)
        self.single_action_space = gymnasium.spaces.Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._most_steps = np.iinfo(np.int64).max
        if max_episode_steps is not None:
            self._most_steps = whole_number("max_episode_steps", max_episode_steps, 1)
        self._batch: Batch | None = None
        self._steps = np.zeros(num_envs, np.int64)
        self._ended, self._all = np.zeros(num_envs, bool), np.ones(num_envs, bool)
        self._generators: dict[int, np.random.Generator] = {}  # Of games with seeds of their own.

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: _Info | None = None
    ) -> tuple[_Array, _Info]:
        """Reset every game, or those in `options["reset_mask"]`, maybe to `options["board"]`.

        One seed seeds the whole batch. With a list, each game plays as an `Env` with its seed.
        """
        options = _known_options(options, "board", "reset_mask")
        starts, mask = _starts(options.get("board"), self.size), options.get("reset_mask")
        own = _generators(seed, self.num_envs) if is_list_of_seeds(seed) else {}
        shared: Any = None if is_list_of_seeds(seed) else seed
        super().reset(seed=shared)
        if mask is None:
            mask = self._all
            self._batch = _new_batch(self.num_envs, self.size, _next_seed(self.np_random), starts)
        else:
            batch_seed = None if shared is None else _next_seed(self.np_random)
            _started(self._batch)._one_each(mask, "reset_mask", "b", "booleans")
            _started(self._batch).reset(mask, starts, seed=batch_seed)
        for game in own.keys() | self._generators.keys():
            if mask[game] and game in own:
                self._generators[game] = own[game]
            elif mask[game] and shared is not None:
                self._generators.pop(game, None)
        self._begin(np.asarray(mask), starts)
        self._ended[mask] = False
        return _started(self._batch).ranks, self._info()

    def step(self, actions: _Array) -> tuple[_Array, _Array, _Array, _Array, _Info]:
        batch, late = _started(self._batch), self._ended
        rewards = batch.step(actions).astype(np.float64)
        self._steps += 1
        if self.autoreset_mode is AutoresetMode.NEXT_STEP:
            rewards[late] = 0
            batch.reset(late)
            self._begin(late)
        terminated, truncated = batch.over, self._steps >= self._most_steps
        self._ended = ended = terminated | truncated
        final = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and ended.any():
            final = self._final_info(ended)
            batch.reset(ended)
            self._begin(ended)
        return batch.ranks, rewards, terminated, truncated, self._info() | final

    def action_masks(self) -> _Array:
        """Whether each action is legal, of shape (num_envs, 4)."""
        return _started(self._batch).legal

    def render(self) -> Any:
        return _drawings(_started(self._batch), self.render_mode) if self.render_mode else None

    def _begin(self, which: _Array, starts: _Array | None = None) -> None:
        """Begin episodes on boards that were just reset. Those with own seeds are dealt anew."""
        if self._generators:
            games = [game for game in np.flatnonzero(which).tolist() if game in self._generators]
            own = np.zeros(self.num_envs, bool)
            own[games] = True
            batch, seeds = _started(self._batch), [_next_seed(self._generators[g]) for g in games]
            if starts is not None and len(starts) > 1:
                starts = starts if len(starts) == len(own) else starts[own[which]]
            batch.reset(own, starts, seed=seeds)
        self._steps[which] = 0

    def _info(self, which: _Array | None = None) -> _Info:
        batch = _started(self._batch)
        info = {"action_mask": batch.legal.view(np.int8), "score": batch.scores}
        return _with_masks(info, self._all if which is None else which)

    def _final_info(self, ended: _Array) -> _Info:
        """The last observations and info of episodes that end, as Gymnasium lays them out."""
        ranks, boards = _started(self._batch).ranks, np.full(self.num_envs, None, object)
        for game in np.flatnonzero(ended).tolist():
            boards[game] = ranks[game].copy()
        return _with_masks({"final_obs": boards, "final_info": self._info(ended)}, ended)


def _with_masks(info: _Info, which: _Array) -> _Info:
    return info | {f"_{key}": which.copy() for key in info}


def _known_options(options: _Info | None, *known: str) -> _Info:
    if options is not None and not isinstance(options, Mapping):
        raise InputError(f"options must be a dict, not {options!r:.40}")
    for name in options or {}:
        if name not in known:
            raise InputError(f"reset has no option {name!r}: it takes {' and '.join(known)}")
    return options or {}


def _starts(boards: Any, size: int) -> _Array | None:
    """The user's boards as ranks, if no game from them can leave the observation space."""
    if boards is None:
        return None
    ranks, too_much = ranks_of(boards), 2.0 ** (size * size + 2)
    if ranks.shape[1] == size and (tiles_of(ranks).sum(axis=(1, 2)) >= too_much).any():
        raise InputError(
            f"a board's tiles must add up to less than {too_much:.0f}, as in every {size}x{size} "
            "game, or they could merge beyond the observation space"
        )
    return ranks


def _generators(seeds: Any, games: int) -> dict[int, np.random.Generator]:
    if len(seeds) != games:
        raise InputError(f"give a seed for each of the {games} games, not {len(seeds)}")
    return {
        game: gymnasium.utils.seeding.np_random(whole_number("seed", seed))[0]
        for game, seed in enumerate(seeds)
        if seed is not None
    }


def _boards(size: int) -> gymnasium.spaces.Box:
    """No game builds a rank above one more than its number of cells."""
    return gymnasium.spaces.Box(0, size * size + 1, (size, size), np.uint8)


def _next_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(2**63))


def _new_batch(boards: int, size: int, seed: int, starts: _Array | None) -> Batch:
    batch = Batch(boards, size=size, seed=seed)
    if starts is not None:
        batch.reset(boards=starts, seed=seed)
    return batch


def _started(batch: Batch | None) -> Batch:
    if batch is None:
        raise InputError("call reset() first")
    return batch


def _drawings(batch: Batch, mode: str) -> tuple[Any, ...]:
    boards = (trusted_board(rows_of(ranks.ravel())) for ranks in batch.ranks)
    if mode == "ansi":
        return tuple(map(str, boards))
    from unriddle.game2048.console.picture import picture

    return tuple(map(picture, boards))


gymnasium.register(ENV_ID, f"{__name__}:Env", vector_entry_point=f"{__name__}:VectorEnv")
