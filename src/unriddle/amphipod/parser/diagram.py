"""Reading one diagram, wall by wall. What is wrong gets its line and column.

The first three lines give the width, and the third the doors.
"""

import re
from collections.abc import Iterator

from unriddle._errors import InputError, LimitExceeded
from unriddle.amphipod.burrow import EMPTY, KINDS, WALL, Burrow
from unriddle.amphipod.parser.tokens import (
    Line,
    Token,
    check_depth,
    checked_burrow,
    is_content,
    refuse,
    token_at,
)

MOST_LENGTH = 100


def read_diagram(roof: Line, lines: Iterator[Line]) -> Burrow:
    """The diagram that starts with `roof` and goes on in `lines`."""
    middle = _next_line(lines, roof, "hallway")
    line = _next_line(lines, middle, "rooms")
    left, right = _end_walls(roof, middle, line)
    _check_roof(roof, left, right)
    hallway, columns = _hallway(middle, left, right), _room_columns(line, left, right)
    rows: list[list[Token]] = []
    while True:
        shift = _lost_indent(line, columns)
        under_doors = [x - shift for x in columns]
        if _is_bottom_wall(line, under_doors):
            _expect_walls(line, range(under_doors[0] - 1, under_doors[-1] + 2), "the bottom wall")
            _expect_outside(line, under_doors)
            return checked_burrow(hallway, rows, tuple(x - left - 1 for x in columns))
        rows.append(_room_row(line, under_doors))
        check_depth(len(rows), line)
        line = _next_line(lines, line, "bottom wall")


def _next_line(lines: Iterator[Line], last: Line, part: str) -> Line:
    line = next(lines, None)
    if line is None:
        raise InputError(f"the diagram ends without its {part}", last.number + 1, 1)
    return line


def _end_walls(*lines: Line) -> tuple[int, int]:
    """The indices of the hallway's end walls. Of three lines, the one that differs is broken."""
    return sorted(map(_indent, lines))[1], sorted(len(line.text) for line in lines)[1] - 1


def _check_roof(line: Line, left: int, right: int) -> None:
    if len(line.text.lstrip()) == right - left + 1:  # pasting often drops the first line's indent
        left, right = _indent(line), len(line.text) - 1
    _expect_walls(line, range(left, right + 1), "the top wall")
    _expect_within(line, left, right)


def _hallway(line: Line, left: int, right: int) -> list[Token]:
    if right - left - 1 > MOST_LENGTH:
        raise LimitExceeded(f"line {line.number}: a hallway may have at most {MOST_LENGTH} cells")
    _expect_walls(line, [left], "the hallway's left end")
    tokens = [token_at(line, x, "'.' or a letter in the hallway") for x in range(left + 1, right)]
    _expect_walls(line, [right], "the hallway's right end")
    _expect_within(line, left, right)
    return tokens


def _room_columns(line: Line, left: int, right: int) -> list[int]:
    """The indices at which the line under the hallway has rooms."""
    columns: list[int] = []
    for x in range(left, right + 1):
        character, following = line.text[x : x + 1], line.text[x + 1 : x + 2]
        is_beside_room = x - 1 in columns or (character == EMPTY and following.isalpha())
        if x in (left, right) or is_beside_room or not is_content(character):
            _expect_walls(line, [x], "the wall under the hallway")
        else:
            columns.append(x)
    if not columns:
        refuse(line, left + 1, "at least one room under the hallway")
    if len(columns) > len(KINDS):
        raise LimitExceeded(f"line {line.number}: a burrow may have at most {len(KINDS)} rooms")
    return columns


def _lost_indent(line: Line, columns: list[int]) -> int:
    """How far left a lower row has slid, if its leading spaces were trimmed or made into tabs."""
    indent, span = _indent(line), columns[-1] - columns[0] + 3
    was_trimmed = indent == 0 or "\t" in line.text[:indent]
    return columns[0] - 1 - indent if was_trimmed and len(line.text) - indent == span else 0


def _is_bottom_wall(line: Line, columns: list[int]) -> bool:
    """Whether the line is more like the bottom wall than like a row of rooms."""
    cells = [line.text[x : x + 1] for x in columns]
    walls, letters = cells.count(WALL), sum(map(str.isalpha, cells))
    return walls > letters and walls >= cells.count(EMPTY)


def _room_row(line: Line, columns: list[int]) -> list[Token]:
    tokens = []
    for x in columns:
        room = f"the room that opens at column {x + 1}"
        _expect_walls(line, [x - 1], f"the left wall of {room}")
        tokens.append(token_at(line, x, f"'.' or a letter in {room}"))
        _expect_walls(line, [x + 1], f"the right wall of {room}")
    _expect_outside(line, columns)
    return tokens


def _expect_outside(line: Line, columns: list[int]) -> None:
    for match in re.finditer(r"[^#\s]", line.text):
        if match.start() not in columns:
            refuse(line, match.start(), "a wall or a space, since no room has its door here")


def _expect_walls(line: Line, indices: range | list[int], part: str) -> None:
    for x in indices:
        if line.text[x : x + 1] != WALL:
            refuse(line, x, f"'{WALL}' for {part}")


def _expect_within(line: Line, left: int, right: int) -> None:
    if _indent(line) < left:
        refuse(line, _indent(line), "a space")
    if len(line.text) > right + 1:
        refuse(line, right + 1, "the end of the line")


def _indent(line: Line) -> int:
    return len(line.text) - len(line.text.lstrip())
