"""A board as users see it: immutable rows of tile values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from operator import index
from os import PathLike
from typing import Any, NamedTuple, Protocol

from unriddle._errors import InputError, argument, warn, whole_number
from unriddle._text import Source
from unriddle.game2048 import reference
from unriddle.game2048.chance import Stream, draw_at
from unriddle.game2048.engines import choose_engine, load_engine
from unriddle.game2048.reference import DIRECTIONS, OPENING_TILES, Direction, Rows

SIZES, USUAL_SIZE = range(3, 9), 4
LARGEST_TILE = 2**32  # In a board that a user gives. It keeps every sum of scores inside 64 bits.


class Move(NamedTuple):
    """A move's result: the board before any spawn, the points gained, and whether a tile moved."""

    board: Board
    gain: int
    moved: bool


class Board:
    """A square board, from 3x3 to 8x8, given as rows of tile values with 0 for an empty cell."""

    __slots__ = ("_rows",)

    def __init__(self, rows: Iterable[Iterable[int]]) -> None:
        self._rows = _checked_rows(rows)

    @property
    def rows(self) -> Rows:
        return self._rows

    @property
    def size(self) -> int:
        return len(self._rows)

    @property
    def top_tile(self) -> int:
        return max(map(max, self._rows))

    @property
    def legal_moves(self) -> tuple[Direction, ...]:
        """The directions in which a tile would move. With none, the game is over."""
        return tuple(direction for direction in DIRECTIONS if self.move(direction).moved)

    def move(self, direction: Direction | int, *, engine: str | None = None) -> Move:
        """Slide and merge towards a side, given by name or by its index in `DIRECTIONS`.

        Nothing spawns. All engines agree, and the default is the one that needs no compiling.
        """
        number = direction_number(direction)
        engine = choose_engine("functional" if engine is None else engine, self.size)
        rows, gain = load_engine(engine).slide(self._rows, number)
        return Move(trusted_board(rows), gain, rows != self._rows)

    def __eq__(self, other: object) -> bool:
        return self._rows == other._rows if isinstance(other, Board) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return trusted_board, (self._rows,)

    def __repr__(self) -> str:
        return f"Board({[list(row) for row in self._rows]})"

    def __str__(self) -> str:
        width = len(str(self.top_tile))
        return "\n".join(" ".join(f"{tile or '.':>{width}}" for tile in row) for row in self._rows)


class HasBoard(Protocol):
    """A game, a position or a move."""

    @property
    def board(self) -> Board: ...


BoardLike = Board | HasBoard | Source | Iterable[Iterable[int]]


class Position(NamedTuple):
    """A board, with the score and the number of moves that led to it."""

    board: Board
    score: int
    moves: int


def empty_board(size: int) -> Board:
    return trusted_board(reference.empty(checked_size(size)))


def opening(start: Board, stream: Stream) -> Position:
    """A game's first position: the given board, or two tiles dealt on an empty one.

    A stream's first two draws are for that deal, and each move takes the next.
    """
    if start.top_tile:
        return Position(start, 0, 0)
    return Position(trusted_board(reference.deal(start.rows, stream, OPENING_TILES)), 0, 0)


def next_position(position: Position, direction: int, stream: Stream) -> Position:
    """The position after a move and its spawn, or the same one if nothing moves."""
    rows, gain = reference.slide(position.board.rows, direction)
    if rows == position.board.rows:
        return position
    rows = reference.spawn(rows, draw_at(stream, OPENING_TILES + position.moves))
    return Position(trusted_board(rows), position.score + gain, position.moves + 1)


def as_board(board: BoardLike, encoding: str | None = None) -> Board:
    """A board from rows of tiles, or from a text, a file or a game that holds one."""
    if isinstance(held := getattr(board, "board", board), Board):
        return held
    if isinstance(board, str | bytes | PathLike) or hasattr(board, "read"):
        from unriddle.game2048.parser import parse

        return parse(board, encoding=encoding)  # type: ignore[arg-type]
    if getattr(board, "dtype", None) == "uint8":
        warn("one board is read as tile values, even from uint8; for ranks, use hints or Batch")
    return Board(board)  # type: ignore[arg-type]


def starting_board(board: BoardLike | None, size: int | None) -> Board:
    """The user's board, which must agree with any size that is given, or else an empty one."""
    if board is None:
        return empty_board(USUAL_SIZE if size is None else size)
    start = as_board(board)
    if size is not None and checked_size(size) != start.size:
        raise InputError(
            f"the board is {start.size}x{start.size}, but {argument('size')} is {size}"
        )
    return start


def trusted_board(rows: Rows) -> Board:
    """A board from rows that the rules produced, which need no checks."""
    board = Board.__new__(Board)
    board._rows = rows
    return board


def checked_size(size: int) -> int:
    return whole_number("size", size, SIZES[0], SIZES[-1])


def direction_number(direction: Direction | int) -> int:
    name = direction.lower() if isinstance(direction, str) else direction
    for number, known in enumerate(DIRECTIONS):
        if name in (number, known):
            return number
    raise InputError(f"{direction!r} is not a direction: use up, right, down or left, or 0 to 3")


def tile_fault(tile: int) -> str | None:
    """What is wrong with this number as a tile, or None."""
    if abs(tile) > LARGEST_TILE:
        return f"a tile can be at most {LARGEST_TILE}"
    if tile == 1:
        return (
            "1 is not a tile: give values such as 2 and 4, or exponents as 16 hex digits in a word"
        )
    if tile < 0 or tile & (tile - 1):
        return f"{tile} is not a tile: it is not a power of two"
    return None


def shape_fault(widths: list[int]) -> str | None:
    """What is wrong with rows of these lengths as a board, or None."""
    for number, width in enumerate(widths, start=1):
        if width != widths[0]:
            return f"the board is not square: row {number} has {width} cells, row 1 has {widths[0]}"
    height, width = len(widths), max(widths, default=0)
    if height != width:
        rows = "1 row" if height == 1 else f"{height} rows"
        return f"the board is not square: it has {rows} of {width} cell{'s' * (width != 1)}"
    if height not in SIZES:
        return f"the board is {height}x{height}, but sizes go from {SIZES[0]} to {SIZES[-1]}"
    return None


def _checked_rows(rows: Any) -> Rows:
    if isinstance(rows, str | bytes):
        raise InputError("a Board takes rows of numbers: read text with game2048.parse")
    if getattr(rows, "ndim", 2) == 3:
        raise InputError("this array has many boards, not one; game2048.hints and Batch take many")
    cells = [_listed(row) for row in _listed(rows)]
    if fault := shape_fault([len(row) for row in cells]):
        raise InputError(fault)
    return tuple(
        tuple(_checked_tile(cell, y, x) for x, cell in enumerate(row, start=1))
        for y, row in enumerate(cells, start=1)
    )


def _listed(items: Any) -> list[Any]:
    if isinstance(items, str | Mapping) or not isinstance(items, Iterable):
        raise InputError(f"a board is a list of rows of numbers, but here is {items!r:.40}")
    return list(items)


def _checked_tile(cell: Any, y: int, x: int) -> int:
    whole = isinstance(cell, float) and cell.is_integer()
    try:
        tile = 0 if cell is None else int(cell) if whole else index(cell)
    except TypeError:
        kind = "text, " if isinstance(cell, str) else ""
        cause = f"{cell!r:.40} is {kind}not a whole number"
        raise InputError(f"row {y}, column {x}: {cause}") from None
    if fault := tile_fault(tile):
        raise InputError(f"row {y}, column {x}: {fault}")
    return tile
