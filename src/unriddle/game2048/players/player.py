"""What a player is: something that values each legal move, and so can hint or play on."""

from abc import ABC, abstractmethod
from math import inf
from typing import NamedTuple

import numpy as np

from unriddle._errors import InputError, NoSolution
from unriddle.game2048.board import Board, Position, next_position, trusted_board
from unriddle.game2048.chance import Stream, choose_seed
from unriddle.game2048.ranks import rows_of
from unriddle.game2048.reference import DIRECTIONS, Direction
from unriddle.native import Array, Array2D
from unriddle.native.random import split


class Hint(NamedTuple):
    """The best move, and the value of each legal one: expected points, or a heuristic's score."""

    move: Direction
    values: dict[Direction, float]


class Hints(NamedTuple):
    """The hints for many boards, as arrays."""

    moves: Array[np.int64]  # Each best direction's number, which is 0 where the game is over.
    values: Array2D[np.float64]  # Of up, right, down and left: -inf for an illegal move.


class Player(ABC):
    """A player's answers depend only on its settings, so threads and clusters can share it."""

    unit = "points"  # What its values count. A review gives the cost of a move in this.

    @classmethod
    def is_at_hand(cls) -> bool:
        """Whether it can play now, or within seconds. A review takes the best player that can."""
        return True

    @abstractmethod
    def values(
        self, position: Position, stream: Stream, threads: int | None
    ) -> dict[Direction, float]:
        """Each legal move's value, in the order of `DIRECTIONS`. The position has such a move.

        `stream` is the game's, from which a player that needs chance takes it.
        """

    def hint(self, position: Position, stream: Stream, threads: int | None) -> Hint:
        """The move of the highest value. Of equals, the first wins."""
        if not position.board.top_tile:
            raise InputError("the board has no tiles")
        if not position.board.legal_moves:
            raise NoSolution("the game is over: no move is legal")
        values = self.values(position, stream, threads)
        return Hint(max(values, key=values.__getitem__), values)

    def hint_for(self, board: Board, seed: int | None, threads: int | None) -> Hint:
        """The hint for a board that belongs to no game."""
        return self.hint(Position(board, 0, 0), split(choose_seed(seed), 0), threads)

    def boards_a_slice(self) -> int:
        """How many boards `values_of` should get at once, for Ctrl-C not to wait long."""
        return 1

    def values_of(
        self, boards: Array2D[np.uint8], stream: Stream, threads: int
    ) -> Array2D[np.float64]:
        """`values` for rows of ranks that each have a move, with -inf for an illegal direction.

        A player overrides this where it can value many boards without returning to Python.
        """
        positions = (Position(trusted_board(rows_of(cells)), 0, 0) for cells in boards)
        found = (self.values(position, stream, threads) for position in positions)
        return np.array([[values.get(d, -inf) for d in DIRECTIONS] for values in found])

    def play_on(
        self, position: Position, stream: Stream, most: int, threads: int | None
    ) -> tuple[Position, bytes]:
        """Make from 1 to `most` moves in a game that is not over: the result, and the directions.

        A player overrides this where it can follow its own hints without returning to Python.
        """
        direction = DIRECTIONS.index(self.hint(position, stream, threads).move)
        return next_position(position, direction, stream), bytes([direction])
