"""Many games stepped together as NumPy arrays, for reinforcement learning."""

from copy import deepcopy
from typing import Any

import numpy as np

from unriddle._errors import InputError, whole_number
from unriddle.compute.memory import Memory, out_of_memory_is_a_limit, require
from unriddle.game2048.batch.stepping import State, restart, step_4x4, step_any
from unriddle.game2048.board import checked_size
from unriddle.game2048.chance import choose_seed
from unriddle.native import Array, Array2D, Array3D

MOST_BOARDS = 2**22  # One step is one call of a kernel, which Ctrl-C must wait for.
BYTES_A_BOARD = 64  # Besides its cells: its counters, and the copies that are handed out.


class Batch:
    """`boards` games that each make one move a step. Every array that it gives is a fresh copy.

    Board i starts as `Game(seed=seed, index=i)`, and each reset adds `boards` to its index.
    """

    @out_of_memory_is_a_limit
    def __init__(
        self, boards: int, *, size: int = 4, seed: int | None = None, memory: Memory = None
    ) -> None:
        boards, size = whole_number("boards", boards, 1, MOST_BOARDS), checked_size(size)
        require(boards * (2 * size * size + BYTES_A_BOARD), f"a batch of {boards:,}", memory)
        self._state = State(
            size=size,
            seed=choose_seed(seed),
            cells=np.zeros((boards, size * size), np.uint8),
            legal=np.zeros(boards, np.uint32),
            scores=np.zeros(boards, np.int64),
            lengths=np.zeros(boards, np.int64),
            streams=np.zeros(boards, np.uint64),
            next_games=np.arange(boards, dtype=np.int64),
        )
        self.reset()

    def __copy__(self) -> "Batch":
        return deepcopy(self)

    def __len__(self) -> int:
        return len(self._state.cells)

    @property
    def seed(self) -> int:
        return self._state.seed

    @property
    def ranks(self) -> Array3D[np.uint8]:
        """The boards, of shape (boards, size, size): 0 for empty, 1 for a 2, 11 for 2048."""
        return self._state.cells.reshape(-1, self._state.size, self._state.size).copy()

    @property
    def tiles(self) -> Array3D[np.int64]:
        """The boards as tile values."""
        return (1 << self.ranks.astype(np.int64)) & ~1

    @property
    def legal(self) -> Array2D[np.bool_]:
        """Whether up, right, down and left would move a tile, of shape (boards, 4)."""
        return self._state.legal.view(np.bool_).reshape(-1, 4).copy()

    @property
    def over(self) -> Array[np.bool_]:
        return self._state.legal == 0

    @property
    def scores(self) -> Array[np.int64]:
        return self._state.scores.copy()

    @property
    def lengths(self) -> Array[np.int64]:
        """The legal moves made in each game."""
        return self._state.lengths.copy()

    def step(self, directions: Any) -> Array[np.int64]:
        """Move each board, 0 to 3 for up, right, down or left, and spawn. Gives the gains.

        An illegal move, and so any move in a finished game, changes nothing and gains 0.
        """
        chosen = self._one_each(directions, "directions", "iu", "integers")
        gains = np.empty(len(self), np.int64)
        step = step_4x4 if self._state.size == 4 else step_any
        if not step(self._state, np.ascontiguousarray(chosen, np.int64), gains):
            wrong = int(np.flatnonzero((chosen < 0) | (chosen > 3))[0])
            raise InputError(f"directions go from 0 to 3, but board {wrong} has {chosen[wrong]}")
        return gains

    def reset(self, which: Any = None) -> None:
        """Start the next game on every board, or where a mask such as `over` is true."""
        mask = np.ones(len(self), bool) if which is None else which
        chosen = self._one_each(mask, "which", "b", "booleans")
        restart(self._state, np.ascontiguousarray(chosen).view(np.uint8))

    def _one_each(self, values: Any, name: str, kinds: str, elements: str) -> Array[Any]:
        array = np.asarray(values)
        if array.shape != (len(self),) or array.dtype.kind not in kinds:
            found = f"{array.dtype} of shape {array.shape}"
            raise InputError(f"{name} must be {len(self)} {elements}, one a board, not {found}")
        return array
