"""From a diagram or a short form to a burrow. What is wrong gets its line and column.

The first three lines give the width, and the third the doors. Lines that are neither part of
a diagram nor a short form are titles.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, NoReturn

from unriddle._errors import InputError, LimitExceeded
from unriddle._text import Source, read_lines
from unriddle.amphipod.burrow import EMPTY, KINDS, WALL, Burrow

MOST_DEPTH = 8
MOST_LENGTH = 100
SIZE_LIMIT = 4 << 20
SEPARATORS = " \t,;/|-"

_USUAL_HALLWAY, _USUAL_DOORS = EMPTY * 11, (2, 4, 6, 8)
_FOLDED_AWAY = ("DD", "CB", "BA", "AC")  # the rows DCBA and DBAC, room by room

_AS_PUBLISHED = re.compile(
    r"#{13}\n#\.{11}#\n###(.)#(.)#(.)#(.)###\n  #(.)#(.)#(.)#(.)#\n  #{9}\n*"
).fullmatch
_TWO_OF_EACH = sorted(2 * KINDS[:4])


class _Line(NamedTuple):
    number: int
    text: str


class _Spot(NamedTuple):
    """A cell that is no wall, and where the file has it."""

    content: str
    line: int
    column: int


def parse(source: Source, unfold: bool) -> list[Burrow]:
    """Every burrow in the source, and at least one."""
    lines = read_lines(source, SIZE_LIMIT)
    found = _as_published(lines) or list(_burrows(lines))
    if not found:
        raise InputError("found no burrow: expected a diagram, or a short form such as BCBDADCA")
    return [_unfolded(burrow, line) if unfold else burrow for burrow, line in found]


def drawn(burrow: Burrow) -> str:
    """The diagram of a burrow that may have been put together wrongly, for `parse` to check."""
    hallway, rooms, doors = burrow
    bounds = (-2, *doors, len(hallway) + 1)
    if len(rooms) != len(doors) or any(right - left < 2 for left, right in pairwise(bounds)):
        raise InputError("a Burrow needs a door for each room, in order and with walls between")
    if len(set(map(len, rooms))) != 1 or not burrow.depth:
        raise InputError("a Burrow needs rooms, all of the same depth")
    return str(burrow)


def _as_published(lines: list[str]) -> list[tuple[Burrow, int]]:
    """A short cut for the usual input, which takes less time to solve than to read cell by cell."""
    match = _AS_PUBLISHED("\n".join(lines))
    if not match or sorted(match.groups()) != _TWO_OF_EACH:
        return []
    a, b, c, d, e, f, g, h = match.groups()
    return [(Burrow(_USUAL_HALLWAY, (a + e, b + f, c + g, d + h), _USUAL_DOORS), 1)]


def _burrows(texts: list[str]) -> Iterator[tuple[Burrow, int]]:
    """Each burrow, and the line on which it starts."""
    lines = (_Line(number, text) for number, text in enumerate(texts, 1) if text)
    has_diagram = any(map(_is_drawn, texts))
    for line in lines:
        if _is_drawn(line.text):
            yield _diagram(line, lines), line.number
        elif _is_short_form(line.text) and not (has_diagram and _names_rooms(line.text)):
            yield _short_form(line), line.number


def _is_drawn(text: str) -> bool:
    """Whether a line has walls, and is not a heading such as `## Day 23`."""
    is_heading = len(text.split(maxsplit=1)) > 1 and re.search(r"\d|\w\w|^\s*#+ +\w", text)
    return text.count(WALL) >= 2 and not is_heading


def _names_rooms(text: str) -> bool:
    """Whether a line is a label such as `A B C D`."""
    words = text.upper().split()
    return words == list(KINDS[: len(words)])


def _is_short_form(text: str) -> bool:
    """Whether a line is mostly the letters A to D, and is not a comment."""
    letters = sum(map(text.upper().count, KINDS[:4]))
    others = len(text) - letters - sum(map(text.count, SEPARATORS))
    return letters >= 4 and letters > 2 * others and not text.lstrip().startswith(WALL)


def _short_form(line: _Line) -> Burrow:
    spots = []
    for x, character in enumerate(line.text):
        if character not in SEPARATORS and not character.isspace():
            spots.append(_spot(line, x, "a letter from A to D"))
            _check_depth(len(spots) // 4, line)
    if len(spots) % 4:
        cause = f"a short form has four letters a row, but this has {len(spots)} in all"
        raise InputError(cause, line.number, len(line.text) + 1)
    rows = [spots[first : first + 4] for first in range(0, len(spots), 4)]
    return _checked([_Spot(EMPTY, line.number, 1)] * len(_USUAL_HALLWAY), rows, _USUAL_DOORS)


def _diagram(roof: _Line, lines: Iterator[_Line]) -> Burrow:
    """The diagram that starts with `roof` and goes on in `lines`."""
    middle = _next_line(lines, roof, "hallway")
    line = _next_line(lines, middle, "rooms")
    left, right = _end_walls(roof, middle, line)
    _check_roof(roof, left, right)
    hallway, columns = _hallway(middle, left, right), _room_columns(line, left, right)
    rows: list[list[_Spot]] = []
    while True:
        shift = _lost_indent(line, columns)
        under_doors = [x - shift for x in columns]
        if _is_bottom_wall(line, under_doors):
            _expect_walls(line, range(under_doors[0] - 1, under_doors[-1] + 2), "the bottom wall")
            _expect_outside(line, under_doors)
            return _checked(hallway, rows, tuple(x - left - 1 for x in columns))
        rows.append(_room_row(line, under_doors))
        _check_depth(len(rows), line)
        line = _next_line(lines, line, "bottom wall")


def _next_line(lines: Iterator[_Line], last: _Line, part: str) -> _Line:
    line = next(lines, None)
    if line is None:
        raise InputError(f"the diagram ends without its {part}", last.number + 1, 1)
    return line


def _end_walls(*lines: _Line) -> tuple[int, int]:
    """The indices of the hallway's end walls. Of three lines, the one that differs is broken."""
    return sorted(map(_indent, lines))[1], sorted(len(line.text) for line in lines)[1] - 1


def _check_roof(line: _Line, left: int, right: int) -> None:
    if len(line.text.lstrip()) == right - left + 1:  # pasting often drops the first line's indent
        left, right = _indent(line), len(line.text) - 1
    _expect_walls(line, range(left, right + 1), "the top wall")
    _expect_within(line, left, right)


def _hallway(line: _Line, left: int, right: int) -> list[_Spot]:
    if right - left - 1 > MOST_LENGTH:
        raise LimitExceeded(f"line {line.number}: a hallway may have at most {MOST_LENGTH} cells")
    _expect_walls(line, [left], "the hallway's left end")
    spots = [_spot(line, x, "'.' or a letter in the hallway") for x in range(left + 1, right)]
    _expect_walls(line, [right], "the hallway's right end")
    _expect_within(line, left, right)
    return spots


def _room_columns(line: _Line, left: int, right: int) -> list[int]:
    """The indices at which the line under the hallway has rooms."""
    columns: list[int] = []
    for x in range(left, right + 1):
        character, following = line.text[x : x + 1], line.text[x + 1 : x + 2]
        is_beside_room = x - 1 in columns or (character == EMPTY and following.isalpha())
        if x in (left, right) or is_beside_room or not _is_content(character):
            _expect_walls(line, [x], "the wall under the hallway")
        else:
            columns.append(x)
    if not columns:
        _refuse(line, left + 1, "at least one room under the hallway")
    if len(columns) > len(KINDS):
        raise LimitExceeded(f"line {line.number}: a burrow may have at most {len(KINDS)} rooms")
    return columns


def _lost_indent(line: _Line, columns: list[int]) -> int:
    """How far left a lower row has slid, if its leading spaces were trimmed or made into tabs."""
    indent, span = _indent(line), columns[-1] - columns[0] + 3
    was_trimmed = indent == 0 or "\t" in line.text[:indent]
    return columns[0] - 1 - indent if was_trimmed and len(line.text) - indent == span else 0


def _is_bottom_wall(line: _Line, columns: list[int]) -> bool:
    """Whether the line is more like the bottom wall than like a row of rooms."""
    cells = [line.text[x : x + 1] for x in columns]
    walls, letters = cells.count(WALL), sum(map(str.isalpha, cells))
    return walls > letters and walls >= cells.count(EMPTY)


def _room_row(line: _Line, columns: list[int]) -> list[_Spot]:
    spots = []
    for x in columns:
        room = f"the room that opens at column {x + 1}"
        _expect_walls(line, [x - 1], f"the left wall of {room}")
        spots.append(_spot(line, x, f"'.' or a letter in {room}"))
        _expect_walls(line, [x + 1], f"the right wall of {room}")
    _expect_outside(line, columns)
    return spots


def _expect_outside(line: _Line, columns: list[int]) -> None:
    for match in re.finditer(r"[^#\s]", line.text):
        if match.start() not in columns:
            _refuse(line, match.start(), "a wall or a space, since no room has its door here")


def _expect_walls(line: _Line, indices: range | list[int], part: str) -> None:
    for x in indices:
        if line.text[x : x + 1] != WALL:
            _refuse(line, x, f"'{WALL}' for {part}")


def _expect_within(line: _Line, left: int, right: int) -> None:
    if _indent(line) < left:
        _refuse(line, _indent(line), "a space")
    if len(line.text) > right + 1:
        _refuse(line, right + 1, "the end of the line")


def _spot(line: _Line, x: int, expected: str) -> _Spot:
    character = line.text[x : x + 1]
    if not _is_content(character):
        _refuse(line, x, expected)
    return _Spot(character.upper(), line.number, x + 1)


def _is_content(character: str) -> bool:
    return character == EMPTY or (character.isascii() and character.isalpha())


def _indent(line: _Line) -> int:
    return len(line.text) - len(line.text.lstrip())


def _refuse(line: _Line, x: int, expected: str) -> NoReturn:
    found = repr(line.text[x]) if x < len(line.text) else "the end of the line"
    raise InputError(f"expected {expected}, but found {found}", line.number, x + 1)


def _check_depth(depth: int, line: _Line) -> None:
    if depth > MOST_DEPTH:
        raise LimitExceeded(f"line {line.number}: a room may be at most {MOST_DEPTH} deep")


def _checked(hallway: list[_Spot], rows: list[list[_Spot]], doors: tuple[int, ...]) -> Burrow:
    """The burrow, if its amphipods are of the right kinds and numbers, and where they may be."""
    in_rooms = [spot for row in rows for spot in row]
    _check_counts(hallway, in_rooms, KINDS[: len(doors)], depth=len(rows))
    for content, line, column in (hallway[door] for door in doors):
        if content != EMPTY:
            raise InputError(f"{content} is in a doorway, where none may stop", line, column)
    for upper, lower in zip(in_rooms, in_rooms[len(doors) :], strict=False):
        if lower.content == EMPTY != upper.content:
            cause = f"{upper.content} has an empty cell below it, but rooms fill from the bottom"
            raise InputError(cause, upper.line, upper.column)
    rooms = tuple("".join(spot.content for spot in room) for room in zip(*rows, strict=True))
    return Burrow("".join(spot.content for spot in hallway), rooms, doors)


def _check_counts(hallway: list[_Spot], in_rooms: list[_Spot], kinds: str, depth: int) -> None:
    found: dict[str, list[_Spot]] = {kind: [] for kind in EMPTY + kinds}
    for spot in hallway + in_rooms:
        if spot.content not in found:
            cause = f"{spot.content} has no room: the rooms are for {', '.join(kinds)}"
            raise InputError(cause, spot.line, spot.column)
        found[spot.content].append(spot)
    if wrong := [kind for kind in kinds if len(found[kind]) != depth]:
        surplus = [found[kind][depth] for kind in wrong if len(found[kind]) > depth]
        gaps = [spot for spot in in_rooms if spot.content == EMPTY]
        counts = " and ".join(f"{len(found[kind])} of {kind}" for kind in wrong)
        _, line, column = (surplus + gaps)[0]
        cause = f"rooms {depth} deep need {depth} of each kind, but this has {counts}"
        raise InputError(cause, line, column)


def _unfolded(burrow: Burrow, line: int) -> Burrow:
    if len(burrow.rooms) != 4 or burrow.depth != 2:
        size = f"{len(burrow.rooms)} rooms {burrow.depth} deep"
        raise InputError(f"only four rooms two deep can be unfolded, but this has {size}", line)
    if EMPTY * 2 in burrow.rooms:
        raise InputError("a burrow with an empty room cannot be unfolded", line)
    rooms = [
        room[0] + rows + room[1] for room, rows in zip(burrow.rooms, _FOLDED_AWAY, strict=True)
    ]
    return Burrow(burrow.hallway, tuple(rooms), burrow.doors)
