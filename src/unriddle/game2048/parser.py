"""Boards as people type, paste or save them: JSON if the text is JSON, and a table otherwise."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from math import isqrt
from typing import Any, NamedTuple

from unriddle._errors import InputError
from unriddle._text import Source, read_lines, suggesting_path
from unriddle.game2048.board import SIZES, Board, shape_fault, tile_fault

SIZE_LIMIT = 16 << 20
MOST_ROWS = 64  # Up to here, a table that is not square is told its shape.
LONGEST_LINE = 4096  # Of a table. A board of the largest size and tiles takes about 1000.

_BARS = str.maketrans("│┃║¦", "||||")
_COMMENT = re.compile(r"(?<![^ ])#(?!N/A|[A-Z/0]+[!?]).*")  # But not a spreadsheet's #REF!
_EMPTY = re.compile(r"0+|[-._·–—]|null|None")
_NUMBER = re.compile(r"([0-9]+)(\.0*)?")
_RULE = re.compile(r"(?=.*(--|==|[\u2500-\u257f]))[-=+|:\s\u2500-\u257f]+")
_ROW = re.compile(r"[^/;\[\]()]+")
_ROW_WITH_SEMICOLONS = re.compile(r"[^/\[\]()]+")
_WORD = re.compile(r"[^\s,|;/\[\]()\"']+")


class _Row(NamedTuple):
    tiles: list[int]
    line: int
    ends_blank: bool = False  # Its last cell was left blank, so it may be just a trailing comma.
    all_blank: bool = False  # It has only separators, so it may be just a spreadsheet's spacing.


def parse(source: Source) -> Board:
    """The one board in a text or a file. The manual lists the forms."""
    boards = parse_all(source)
    if len(boards) > 1:
        raise InputError(f"there are {len(boards)} boards, not one: read them with parse_all")
    return boards[0]


def parse_all(source: Source) -> list[Board]:
    """Every board in a text or a file. There is at least one."""
    with suggesting_path(source):
        lines = [
            _COMMENT.sub("", line) if "#" in line else line
            for line in read_lines(source, SIZE_LIMIT, keep_tabs=True)
        ]
        boards = _json_boards(lines)
        if boards is None:
            boards = _tabbed_boards(lines)
        if not boards:
            raise InputError('there is no board here: give rows of tiles, like "2 4 0/0 0 0/0 2 2"')
        return boards


def _json_boards(lines: list[str]) -> list[Board] | None:
    """The boards in the JSON values under any title, or None if the text is a table."""
    first = next((n for n, line in enumerate(lines) if line.strip() and not _is_title(line)), 0)
    text = "\n" * first + "\n".join(lines[first:])
    opening = text.lstrip()[:1]
    if opening not in ("[", "{"):
        return None
    try:
        values = list(_json_values(text))
    except json.JSONDecodeError as error:
        if opening == "[" and text.count("[") == text.count("]") and "{" not in text:
            return None  # As NumPy prints an array, or with dots for empty cells.
        raise InputError(
            f"this is not valid JSON: {error.msg}", error.lineno, error.colno
        ) from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or has too long a number") from None
    if all(_nesting(value) == 1 and len(value) <= SIZES[-1] for _, value in values):
        return None  # A row on each line.
    return [board for line, value in values for board in _boards_in(value, line)]


def _json_values(text: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value in the text, with the line on which it starts."""
    decode, following = json.JSONDecoder().raw_decode, re.compile(r"[^\s,]").search
    line, start, end = 1, 0, 0
    while found := following(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        value, end = decode(text, start)
        yield line, value


def _nesting(value: Any) -> int:
    depth = 0
    while isinstance(value, list) and value:
        depth, value = depth + 1, value[0]
    return depth


def _boards_in(value: Any, line: int) -> list[Board]:
    head = value[0] if _nesting(value) else None
    many = isinstance(head, dict) or _nesting(head) == 2 or _is_flat_board(head)
    try:
        return [Board(_json_rows(item)) for item in (value if many else [value])]
    except InputError as error:
        raise InputError(error.cause, line) from None


def _json_rows(value: Any) -> Any:
    if isinstance(value, dict):
        if "grid" in value or "gameState" in value:
            return _web_rows(value)
        if "board" not in value and "rows" not in value:
            raise InputError('this JSON object has no "board", "rows" or "grid"')
        value = value.get("board", value.get("rows"))
    return _folded(value) if _is_flat_board(value) else value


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


def _is_flat_board(cells: Any) -> bool:
    """Whether these are a whole board in one row. Nine are not: they may be a row of a 9x9."""
    return _nesting(cells) == 1 and len(cells) in [size * size for size in SIZES[1:]]


def _folded(cells: list[Any]) -> list[list[Any]]:
    size = isqrt(len(cells))
    return [cells[start : start + size] for start in range(0, len(cells), size)]


def _tabbed_boards(lines: list[str]) -> list[Board]:
    """A tab at the end of a line opens an empty cell, unless the boards are square only without."""
    try:
        return list(_table_boards(lines))
    except InputError:
        if any(line.endswith("\t") for line in lines):
            with suppress(InputError):
                return list(_table_boards([line.rstrip() for line in lines]))
        raise


def _table_boards(lines: list[str]) -> Iterator[Board]:
    """A board is on one line, or on several that end at a blank line or a title."""
    pending: list[_Row] = []
    for number, line in enumerate(lines, start=1):
        if not line and not pending:
            continue
        complete = not pending or len(pending) >= len(_tiles(pending)[0])
        is_gap = not line.strip() and not line.endswith("\t")
        if is_gap or (complete and _is_title(line)):
            if pending and complete:
                yield _board(pending)
                pending = []
            continue
        rows = _rows_on(line, number)
        if len(rows) > 2 and len(rows) >= len(rows[0].tiles) - rows[0].ends_blank and complete:
            yield from [_board(pending)] if pending else []
            yield _board(rows)
            pending = []
        else:
            pending += rows
        if len(pending) > MOST_ROWS:
            cause = f"the board has over {MOST_ROWS} rows; put a blank line between boards"
            raise InputError(cause, pending[0].line)
    if pending:
        yield _board(pending)


def _is_title(line: str) -> bool:
    """Whether the line has letters, is not JSON, and is no more than half tiles.

    Tiles among copies of one letter, as in `2 x x x`, are a row with the wrong mark for empty.
    """
    words = _WORD.findall(line[:LONGEST_LINE])
    others = [word for word in words if not (_EMPTY.fullmatch(word) or _NUMBER.fullmatch(word))]
    tiles = len(words) - len(others)
    if tiles and len(words) >= 3 and len(set(others)) == 1 and len(others[0]) == 1:
        return False
    has_letters = any(letter.isalpha() for word in words for letter in word)
    return has_letters and 2 * tiles <= len(words) and line.lstrip()[0] not in "[{"


def _rows_on(line: str, number: int) -> list[_Row]:
    if len(line) > LONGEST_LINE:
        raise InputError(f"the line is longer than {LONGEST_LINE} characters", number)
    line = line.translate(_BARS)
    if _RULE.fullmatch(line):
        return []
    # A spreadsheet's semicolons have one cell between them, and a typist's have a row.
    spreadsheet = all(len(_WORD.findall(part)) <= 1 for part in re.split("[;/]", line))
    rows = [
        _row(found.group(), number, found.start())
        for found in (_ROW_WITH_SEMICOLONS if spreadsheet else _ROW).finditer(line)
        if found.group().strip(" ,\t\"'") or found.group().count(",") >= 2 or found.group() == line
    ]
    if len(rows) == 1 and _is_flat_board(rows[0].tiles) and not rows[0].ends_blank:
        return [_Row(tiles, number) for tiles in _folded(rows[0].tiles)]
    return rows


def _row(text: str, line: int, column: int) -> _Row:
    """A row's tiles. Between two of its separators, other than spaces, nothing means empty."""
    separator = next((mark for mark in "|;,\t" if mark in text), "\n")
    fields = text.split(separator)
    if separator == "|" and not fields[-1].strip():  # The table's frame.
        fields.pop()
    if separator == "|" and not fields[0].strip():
        column += len(fields.pop(0)) + 1
    tiles: list[int] = []
    for field in fields:
        words = _WORD.finditer(field)
        tiles += [_tile(word.group(), line, column + word.start() + 1) for word in words] or [0]
        column += len(field) + 1
    return _Row(tiles, line, separator != "|" and not fields[-1].strip(), not _WORD.search(text))


def _tile(word: str, line: int, column: int) -> int:
    if _EMPTY.fullmatch(word):
        return 0
    number = _NUMBER.fullmatch(word)
    if not number:
        raise InputError(
            f"{word[:40]!r} is not a tile, nor 0 . - _ for an empty cell", line, column
        )
    tile = int(number[1])
    if fault := tile_fault(tile):
        raise InputError(fault, line, column)
    return tile


def _tiles(rows: list[_Row]) -> list[list[int]]:
    """The rows' tiles, without the blanks that trailing commas would add to a square."""
    if len(rows[0].tiles) == len(rows) + 1 and all(row.ends_blank for row in rows[:-1]):
        return [row.tiles[:-1] if row.ends_blank else row.tiles for row in rows]
    return [row.tiles for row in rows]


def _board(rows: list[_Row]) -> Board:
    written = [row for row in rows if not row.all_blank]
    if written and len(written) == len(written[0].tiles):
        rows = written
    tiles = _tiles(rows)
    if fault := shape_fault([len(row) for row in tiles]):
        odd = (row for row, cells in zip(rows, tiles, strict=True) if len(cells) != len(tiles[0]))
        raise InputError(fault, next(odd, rows[0]).line)
    return Board(tiles)
