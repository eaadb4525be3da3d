"""Boards as rows of numbers: typed, drawn with bars, or pasted from a spreadsheet."""

import re
from collections.abc import Iterator
from contextlib import suppress
from math import isqrt
from typing import Any, NamedTuple

from unriddle._errors import InputError
from unriddle.game2048.board import SIZES, Board, shape_fault, tile_fault
from unriddle.game2048.parser.exponents import hexadecimal_board, is_hexadecimal

MOST_ROWS = 64  # Up to here, a table that is not square is told its shape.
LONGEST_LINE = 4096  # Of a table. A board of the largest size and tiles takes about 1000.

_BARS = str.maketrans("│┃║¦", "||||")
_EMPTY = re.compile(r"0+|[-._·–—]|null|None")
_NUMBER = re.compile(r"(\d+)(?:\.(\d*))?(?:[eE]\+?(\d\d?))?")  # Or 1.024e+03, as NumPy saves.
_CELL = re.compile(f"{_EMPTY.pattern}|{_NUMBER.pattern}")
_RULE = re.compile(r"(?=.*(--|==|[\u2500-\u257f]))[-=+|:\s\u2500-\u257f]+")
_ROW = re.compile(r"[^/;\[\]()]+")
_ROW_WITH_SEMICOLONS = re.compile(r"[^/\[\]()]+")
_WORD = re.compile(r"[^\s,|;/\[\]()\"']+")


class _Row(NamedTuple):
    tiles: list[int]
    line: int
    ends_blank: bool = False  # Its last cell was left blank, so it may be just a trailing comma.
    all_blank: bool = False  # It has only separators, so it may be just a spreadsheet's spacing.


def is_flat_board(cells: Any) -> bool:
    """Whether these are a whole board in one row. Nine are not: they may be a row of a 9x9."""
    if not isinstance(cells, list) or len(cells) not in [size * size for size in SIZES[1:]]:
        return False
    return not (isinstance(cells[0], list) and cells[0])


def folded(cells: list[Any]) -> list[list[Any]]:
    size = isqrt(len(cells))
    return [cells[start : start + size] for start in range(0, len(cells), size)]


def boards_in_tables(lines: list[str]) -> list[Board]:
    """A tab at the end of a line opens an empty cell, unless the boards are square only without."""
    try:
        return list(_table_boards(lines))
    except InputError:
        if any(line.endswith("\t") for line in lines):
            with suppress(InputError):
                return list(_table_boards([line.rstrip() for line in lines]))
        raise


def _table_boards(lines: list[str]) -> Iterator[Board]:
    """A board is on one line, or on several that end at a blank line, a title or a new `[[`."""
    pending: list[_Row] = []
    for number, line in enumerate(lines, start=1):
        if not line and not pending:
            continue
        complete = not pending or len(pending) >= len(_tiles(pending)[0])
        is_gap = not line.strip() and not line.endswith("\t")
        packed = hexadecimal_board(line, number) if complete else None
        is_break = is_gap or (complete and is_title(line))
        if pending and complete and (is_break or packed or line.lstrip().startswith("[[")):
            yield _board(pending)
            pending = []
        if packed:
            yield packed
        if is_break or packed:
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


def is_title(line: str) -> bool:
    """Whether the line has letters, is not JSON or hexadecimal, and is no more than half tiles.

    Tiles among copies of one letter, as in `2 x x x`, are a row with the wrong mark for empty.
    """
    head = line[:LONGEST_LINE]
    if not any(map(str.isalpha, set(head))) or head.lstrip()[0] in "[{" or is_hexadecimal(head):
        return False
    words = _WORD.findall(head)
    others = {word for word in set(words) if not _CELL.fullmatch(word)}
    tiles = len(words) - sum(map(others.__contains__, words))
    if tiles and len(words) >= 3 and [len(word) for word in others] == [1]:
        return False
    return 2 * tiles <= len(words)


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
    if len(rows) == 1 and is_flat_board(rows[0].tiles) and not rows[0].ends_blank:
        return [_Row(tiles, number) for tiles in folded(rows[0].tiles)]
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
    tile = _whole_number(word)
    if tile is None:
        raise InputError(
            f"{word[:40]!r} is not a tile, nor 0 . - _ for an empty cell", line, column
        )
    if fault := tile_fault(tile):
        raise InputError(fault, line, column)
    return tile


def _whole_number(word: str) -> int | None:
    if not (number := _NUMBER.fullmatch(word)):
        return None
    whole, decimals, exponent = number.groups("")
    value, rest = divmod(int(whole + decimals) * 10 ** int(exponent or 0), 10 ** len(decimals))
    return None if rest else value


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
