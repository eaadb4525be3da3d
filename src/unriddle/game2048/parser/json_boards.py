"""Boards as JSON: nested lists, objects that hold them, and the web game's saved state."""

import json
from collections.abc import Iterator
from typing import Any

from unriddle._errors import InputError
from unriddle._json import json_values
from unriddle.game2048.board import SIZES, Board
from unriddle.game2048.parser.exponents import hexadecimal_board, is_hexadecimal
from unriddle.game2048.parser.tables import folded, is_flat_board, is_title

MOST_BRACKETS = 1_000_000


def boards_in_json(lines: list[str]) -> list[Board] | None:
    """The boards in the JSON values under any title, or None if the text is a table."""
    first = next((n for n, line in enumerate(lines) if line.strip() and not is_title(line)), 0)
    text = "\n" * first + "\n".join(lines[first:])
    opening = text.lstrip()[:1]
    if opening not in ("[", "{"):
        return None
    try:
        values = list(_containers(text))
    except InputError as error:
        brackets_only = "{" not in text and text.count("[") == text.count("]")
        if brackets_only and error.line:
            return None  # As NumPy prints an array, or with dots for empty cells.
        raise
    if "{" not in text and not all(_is_whole_board(value) for _, value in values):
        return None  # A list for each row, or a title that starts with a digit.
    return [board for line, value in values for board in _boards_in(value, line)]


def _containers(text: str) -> Iterator[tuple[int, Any]]:
    """The values with their lines, up to the first bare number or string, which is no board."""
    for line, value in json_values(text, MOST_BRACKETS):
        yield line, value
        if not isinstance(value, list | dict):
            return


def _is_whole_board(value: Any) -> bool:
    """Whether the value is at least a board, and not just one of its rows or cells."""
    if _nesting(value) == 1:
        return len(value) > SIZES[-1] or is_hexadecimal(value[0])
    return isinstance(value, list)


def _nesting(value: Any) -> int:
    depth = 0
    while isinstance(value, list) and value:
        depth, value = depth + 1, value[0]
    return depth


def _boards_in(value: Any, line: int) -> list[Board]:
    head = value[0] if _nesting(value) else None
    many = (
        isinstance(head, dict) or _nesting(head) == 2 or is_flat_board(head) or is_hexadecimal(head)
    )
    try:
        return [Board(_json_rows(item, line)) for item in (value if many else [value])]
    except InputError as error:
        raise InputError(error.cause, line) from None


def _json_rows(value: Any, line: int) -> Any:
    if isinstance(value, dict):
        if "grid" in value or "gameState" in value:
            return _web_rows(value)
        if "board" not in value and "rows" not in value:
            raise InputError('this JSON object has no "board", "rows" or "grid"')
        value = value.get("board", value.get("rows"))
    if isinstance(value, str) and (board := hexadecimal_board(value, line)):
        return board.rows
    return folded(value) if is_flat_board(value) else value


def _web_rows(saved: dict[str, Any]) -> Any:
    """The rows in the web game's state, or its whole local storage. It lists columns, not rows."""
    try:
        state = saved.get("gameState", saved)
        grid = (json.loads(state) if isinstance(state, str) else state)["grid"]
        if isinstance(grid, list):
            return grid
        columns = [[cell and cell["value"] for cell in column] for column in grid["cells"]]
        return list(zip(*columns, strict=True))
    except (KeyError, TypeError, ValueError, RecursionError):
        raise InputError("the web game's state needs a square of tiles in grid.cells") from None
