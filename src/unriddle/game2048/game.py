"""A game in progress. Its seed decides every spawn, so its moves are all that there is to store."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import islice
from typing import Any, BinaryIO

from unriddle._errors import InputError, whole_number
from unriddle._files import read_record, write_record
from unriddle.game2048 import reference
from unriddle.game2048.board import (
    Board,
    BoardLike,
    Position,
    checked_size,
    direction_number,
    next_position,
    opening,
    starting_board,
)
from unriddle.game2048.chance import choose_seed
from unriddle.game2048.reference import DIRECTIONS, Direction
from unriddle.native.random import split

FilePath = str | os.PathLike[str]

WINNING_TILE = 2048
KIND = "2048-game"
FROM_EMPTY, FROM_BOARD = 1, 2  # The formats, which include the draws in `chance.py`.
LETTERS = "".join(direction[0] for direction in DIRECTIONS)
MOST_VALUES = 200  # In a file. JSON with millions would take gigabytes to read.
SNAPSHOT_MOVES = 128  # Undoing replays from the last snapshot, so few boards are kept.


class Game:
    """Game number `index` of a seed: the same moves always meet the same spawns.

    It starts from `board` with a score of 0, or from two tiles on an empty board, by default 4x4.
    """

    def __init__(
        self,
        *,
        size: int | None = None,
        seed: int | None = None,
        index: int = 0,
        board: BoardLike | None = None,
    ) -> None:
        self._start = starting_board(board, size)
        self._seed, self._index = choose_seed(seed), whole_number("index", index, 0, 2**63 - 1)
        self._stream = split(self._seed, self._index)
        self._position = opening(self._start, self._stream)
        self._snapshots = [self._position]
        self._directions = bytearray()

    def __copy__(self) -> "Game":
        return deepcopy(self)

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def index(self) -> int:
        return self._index

    @property
    def start(self) -> Board:
        """The board that the game was given, or else an empty one."""
        return self._start

    @property
    def position(self) -> Position:
        return self._position

    @property
    def board(self) -> Board:
        return self._position.board

    @property
    def score(self) -> int:
        return self._position.score

    @property
    def moves(self) -> list[Direction]:
        return [DIRECTIONS[number] for number in self._directions]

    @property
    def won(self) -> bool:
        return self.board.top_tile >= WINNING_TILE

    @property
    def over(self) -> bool:
        return reference.is_over(self.board.rows)

    def move(self, direction: Direction | int) -> bool:
        """Make a move and spawn a tile. Gives False, and changes nothing, if no tile can move."""
        number, before = direction_number(direction), self._position
        self._position = next_position(before, number, self._stream)
        if self._position is before:
            return False
        self._directions.append(number)
        if self._position.moves % SNAPSHOT_MOVES == 0:
            self._snapshots.append(self._position)
        return True

    def undo(self) -> bool:
        """Take back the last move. Gives False at the start of the game."""
        if not self._directions:
            return False
        self._directions.pop()
        del self._snapshots[len(self._directions) // SNAPSHOT_MOVES + 1 :]
        self._position = self._position_after(len(self._directions))
        return True

    def replay(self) -> Iterator[Position]:
        """Every position so far, from the opening on."""
        return self._replay_from(self._snapshots[0])

    def save(self, path: FilePath) -> None:
        """Record the game in a file, which is replaced only once the new one is whole."""
        write_game(path, self, {})

    @staticmethod
    def load(source: FilePath | BinaryIO) -> "Game":
        """The game that `save`, `--record` or the console game wrote, from a path or open file."""
        return read_game(source)[0]

    def _position_after(self, moves: int) -> Position:
        snapshot, since = divmod(moves, SNAPSHOT_MOVES)
        return next(islice(self._replay_from(self._snapshots[snapshot]), since, None))

    def _replay_from(self, position: Position) -> Iterator[Position]:
        yield position
        for direction in self._directions[position.moves :]:
            position = next_position(position, direction, self._stream)
            yield position


def write_game(path: FilePath, game: Game, extras: dict[str, Any]) -> None:
    write_moves(path, game.start, game.position, game.seed, game.index, game._directions, extras)


def write_moves(
    path: FilePath,
    start: Board,
    last: Position,
    seed: int,
    index: int,
    directions: bytearray,
    extras: dict[str, Any],
) -> None:
    """Store a game as its seed and its moves. The score lets a reader check its own replay."""
    given = {"board": start.rows} if start.top_tile else {}
    fields = {"size": last.board.size, "seed": seed, "index": index, "score": last.score}
    letters = directions.translate(bytes.maketrans(bytes(range(4)), LETTERS.encode())).decode()
    text = json.dumps(fields | given | extras | {"moves": letters})
    write_record(path, KIND, FROM_BOARD if given else FROM_EMPTY, text.encode() + b"\n")


def read_game(source: FilePath | BinaryIO) -> tuple[Game, dict[str, Any]]:
    """A stored game, and all the fields of its file."""
    if not (isinstance(source, str | os.PathLike) or hasattr(source, "readline")):
        raise InputError(f"a saved game is a path or an open file, not {type(source).__name__}")
    version, payload = read_record(source, KIND, FROM_BOARD, is_line=True)
    with suppress(KeyError, TypeError, ValueError, RecursionError):
        fields = json.loads(payload) if payload.count(b",") < MOST_VALUES else {}
        if isinstance(fields["seed"], int) and isinstance(fields["moves"], str):
            size = checked_size(fields["size"])
            start = Board(fields["board"]) if version == FROM_BOARD else None
            game = Game(size=size, seed=fields["seed"], index=fields["index"], board=start)
            legal = all(game.move(LETTERS.index(letter)) for letter in fields["moves"])
            if legal and game.score == fields["score"]:
                return game, fields
    name = source if isinstance(source, str | os.PathLike) else "the input"
    raise InputError(f"{name} is damaged: its moves do not replay to its score")
