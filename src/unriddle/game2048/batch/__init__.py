"""Many games stepped together as NumPy arrays, for reinforcement learning."""

from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from unriddle._errors import InputError, whole_number
from unriddle.compute.memory import Memory, out_of_memory_is_a_limit, require
from unriddle.game2048.batch import stepping
from unriddle.game2048.batch.arrays import ranks_of, tiles_of
from unriddle.game2048.batch.stepping import State
from unriddle.game2048.board import checked_size
from unriddle.game2048.chance import choose_seed
from unriddle.native import Array, Array2D, Array3D

MOST_BOARDS = 2**22  # One step is one call of a kernel, which Ctrl-C must wait for.
BYTES_A_BOARD = 72  # Besides its cells: its counters, and the copies that are handed out.
LARGEST_VECTOR_RANK = 26  # The vector rules add gains in 32 bits.


class Afterstates(NamedTuple):
    """Each board after up, right, down and left, before any spawn, and what each move gains."""

    ranks: np.ndarray[Any, np.dtype[np.uint8]]  # Of shape (boards, 4, size, size).
    gains: Array2D[np.int64]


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
        self._seed, self._in_vectors = choose_seed(seed), size == 4
        self._empty = np.zeros((1, size * size), np.uint8)
        self._state = State(
            size=size,
            seeds=np.full(boards, self._seed, np.uint64),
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
        """The seed that the batch was made with, or the last one that a reset gave all boards."""
        return self._seed

    @property
    def ranks(self) -> Array3D[np.uint8]:
        """The boards, of shape (boards, size, size): 0 for empty, 1 for a 2, 11 for 2048."""
        return self._state.cells.reshape(-1, self._state.size, self._state.size).copy()

    @property
    def tiles(self) -> Array3D[np.int64]:
        """The boards as tile values."""
        return tiles_of(self.ranks)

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
        step = stepping.step_4x4 if self._in_vectors else stepping.step_any
        if not step(self._state, np.ascontiguousarray(chosen, np.int64), gains):
            wrong = int(np.flatnonzero((chosen < 0) | (chosen > 3))[0])
            raise InputError(f"directions go from 0 to 3, but board {wrong} has {chosen[wrong]}")
        return gains

    @out_of_memory_is_a_limit
    def afterstates(self) -> Afterstates:
        """The four moves of every board. An illegal one leaves the board as it is, and gains 0."""
        boards, size = len(self), self._state.size
        ranks, gains = np.empty(boards * 4 * size * size, np.uint8), np.empty((boards, 4), np.int64)
        fill = stepping.afterstates_4x4 if self._in_vectors else stepping.afterstates_any
        fill(self._state, ranks, gains)
        return Afterstates(ranks.reshape(boards, 4, size, size), gains)

    def reset(self, which: Any = None, boards: Any = None, *, seed: Any = None) -> None:
        """Start the next game on every board, or where a mask such as `over` is true.

        Those games start from `boards`: one for them all, one for each, or one for each board of
        the batch. An array of uint8 holds ranks, and anything else holds tile values.

        With a `seed`, they are the games that a new batch of that seed has in those places. With a
        list of seeds, each is game 0 of its own.
        """
        mask = np.ones(len(self), bool) if which is None else which
        chosen = self._one_each(mask, "which", "b", "booleans")
        starts = self._empty if boards is None else self._starts(chosen, boards)
        if seed is not None:
            self._reseed(chosen, seed)
        stepping.restart(self._state, np.ascontiguousarray(chosen).view(np.uint8), starts)

    def _starts(self, chosen: Array[np.bool_], boards: Any) -> Array2D[np.uint8]:
        ranks, size = ranks_of(boards), self._state.size
        if (side := ranks.shape[1]) != size:
            raise InputError(f"the board is {side}x{side}, but these games are {size}x{size}")
        starts = ranks if len(ranks) == 1 else _for_chosen(chosen, ranks, "boards")
        self._in_vectors &= bool(starts.max(initial=0) <= LARGEST_VECTOR_RANK)
        return starts.reshape(-1, size * size)

    def _reseed(self, chosen: Array[np.bool_], seed: Any) -> None:
        seeds, next_games = self._state.seeds, self._state.next_games
        if is_list_of_seeds(seed):
            listed = np.array([choose_seed(each) for each in seed], np.uint64)
            seeds[chosen], next_games[chosen] = _for_chosen(chosen, listed, "seeds"), 0
        else:
            seeds[chosen], next_games[chosen] = choose_seed(seed), np.flatnonzero(chosen)
            self._seed = int(seeds[0]) if chosen.all() else self._seed

    def _skip_to(self, first_game: int) -> None:
        """Make the next reset start the games from this index on."""
        self._state.next_games[:] = first_game + np.arange(len(self))

    def _keep(self, which: Array[np.bool_]) -> None:
        """Drop all other boards."""
        size, *columns = self._state
        self._state = State(size, *(column[which] for column in columns))  # type: ignore[index]

    def _one_each(self, values: Any, name: str, kinds: str, elements: str) -> Array[Any]:
        array = np.asarray(values)
        if array.shape != (len(self),) or array.dtype.kind not in kinds:
            found = f"{array.dtype} of shape {array.shape}"
            raise InputError(f"{name} must be {len(self)} {elements}, one a board, not {found}")
        return array


def is_list_of_seeds(seed: Any) -> bool:
    return isinstance(seed, list | tuple | range) or getattr(seed, "ndim", 0) > 0


def _for_chosen(chosen: Array[np.bool_], items: Array[Any], name: str) -> Array[Any]:
    """An item for each chosen board, out of just those or of one for every board."""
    if len(items) == len(chosen):
        return items[chosen]
    if len(items) != (wanted := np.count_nonzero(chosen)):
        either = f" for the {wanted} that are reset, or" * int(wanted != len(chosen))
        raise InputError(f"give {name}{either} for all {len(chosen)} games, not {len(items)}")
    return items
