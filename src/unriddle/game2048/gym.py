"""2048 for Gymnasium. Importing this module registers `unriddle/2048-v0`.

An observation is the board's ranks, an action is 0 to 3 for up, right, down or left, and a reward
is the move's gain. An illegal action changes nothing; `info["action_mask"]` says which are legal.
"""

from copy import deepcopy
from typing import Any

import numpy as np

from unriddle._errors import InputError, one_of, whole_number
from unriddle.game2048.batch import Batch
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
_RENDERING = {"render_modes": ["ansi"], "render_fps": 4}


def _independent_copy(env: Any) -> Any:
    return deepcopy(env)


class Env(gymnasium.Env[_Array, np.int64]):
    """One game."""

    metadata = _RENDERING
    __copy__ = _independent_copy

    def __init__(self, size: int = 4, render_mode: str | None = None) -> None:
        self.size = checked_size(size)
        self.render_mode = one_of("render_mode", render_mode, (None, "ansi"))
        self.observation_space = _boards(self.size)
        self.action_space = gymnasium.spaces.Discrete(4)
        self._batch: Batch | None = None

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[_Array, _Info]:
        super().reset(seed=seed)
        self._batch = _new_batch(1, self.size, self.np_random)
        return self._batch.ranks[0], self._info()

    def step(self, action: np.int64 | int) -> tuple[_Array, float, bool, bool, _Info]:
        batch = _started(self._batch)
        gain = batch.step(np.ravel(action))[0]
        return batch.ranks[0], float(gain), bool(batch.over[0]), False, self._info()

    def render(self) -> Any:
        return _drawings(_started(self._batch))[0] if self.render_mode else None

    def _info(self) -> _Info:
        batch = _started(self._batch)
        return {"action_mask": batch.legal[0].view(np.int8), "score": int(batch.scores[0])}


class VectorEnv(gymnasium.vector.VectorEnv[_Array, _Array, _Array]):
    """Many games in one `Batch`. The step after a game's last ignores its action, and resets it."""

    metadata = _RENDERING | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    __copy__ = _independent_copy

    def __init__(
        self,
        num_envs: int = 1,
        size: int = 4,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.num_envs, self.size = whole_number("num_envs", num_envs, 1), checked_size(size)
        self.render_mode = one_of("render_mode", render_mode, (None, "ansi"))
        self.single_observation_space = _boards(self.size)
        self.single_action_space = gymnasium.spaces.Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._most_steps = np.iinfo(np.int64).max
        if max_episode_steps is not None:
            self._most_steps = whole_number("max_episode_steps", max_episode_steps, 1)
        self._batch: Batch | None = None
        self._steps = np.zeros(num_envs, np.int64)
        self._ended = np.zeros(num_envs, bool)

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[_Array, _Info]:
        """Reset every game, or only those in `options["reset_mask"]`."""
        super().reset(seed=seed)
        which = (options or {}).get("reset_mask")
        if which is None:
            self._batch, which = _new_batch(self.num_envs, self.size, self.np_random), slice(None)
        else:
            _started(self._batch).reset(which)
        self._steps[which], self._ended[which] = 0, False
        return _started(self._batch).ranks, self._info()

    def step(self, actions: _Array) -> tuple[_Array, _Array, _Array, _Array, _Info]:
        batch = _started(self._batch)
        rewards = batch.step(actions).astype(np.float64)
        batch.reset(self._ended)
        self._steps += 1
        rewards[self._ended] = self._steps[self._ended] = 0
        terminated, truncated = batch.over, self._steps >= self._most_steps
        self._ended = terminated | truncated
        return batch.ranks, rewards, terminated, truncated, self._info()

    def render(self) -> Any:
        return _drawings(_started(self._batch)) if self.render_mode else None

    def _info(self) -> _Info:
        batch = _started(self._batch)
        info = {"action_mask": batch.legal.view(np.int8), "score": batch.scores}
        return info | {f"_{key}": np.ones(self.num_envs, bool) for key in info}


def _boards(size: int) -> gymnasium.spaces.Box:
    """No game builds a rank above one more than its number of cells."""
    return gymnasium.spaces.Box(0, size * size + 1, (size, size), np.uint8)


def _new_batch(boards: int, size: int, generator: np.random.Generator) -> Batch:
    return Batch(boards, size=size, seed=int(generator.integers(2**63)))


def _started(batch: Batch | None) -> Batch:
    if batch is None:
        raise InputError("call reset() first")
    return batch


def _drawings(batch: Batch) -> tuple[str, ...]:
    return tuple(str(trusted_board(rows_of(ranks.ravel()))) for ranks in batch.ranks)


gymnasium.register(ENV_ID, f"{__name__}:Env", vector_entry_point=f"{__name__}:VectorEnv")
