"""From text or an array to a `PackedLayout`.

Nearly every file is rows of one length at a fixed distance, and goes straight to `packing`.
Whatever that turns down goes through the shared decoder and a line-by-line reading, which either
explains the fault or gives `packing` clean rows.
"""

import codecs
import os
import re
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from unriddle._errors import InputError, warn
from unriddle._text import MOST_LINES, Source, decode, read_bytes, read_lines, suggesting_path
from unriddle.automata.planes import row_blocks
from unriddle.compute.memory import Memory, require
from unriddle.seats.layout import EMPTY, FLOOR, OCCUPIED, SYMBOLS, Grid, PackedLayout
from unriddle.seats.parser.packing import LETTERS, NUMBERS, pack_rows

GridSource: TypeAlias = Source | np.ndarray[Any, Any] | list[Any]

_LARGEST_STREAM = 512 << 20
_MOST_TITLE_LINES = 10_000
_TITLE_LENGTH = 1000  # a title has a word within this
_LINE_BYTES = 200  # what Python spends on a numbered line


def read_layout(
    source: GridSource,
    memory: Memory = None,
    threads: int | None = None,
    encoding: str | None = None,
) -> PackedLayout:
    """The layout in a text, a file or an array."""
    if isinstance(source, (np.ndarray, list)):
        return _from_array(source, memory, threads)
    limit = _LARGEST_STREAM if isinstance(source, str) else _size_limit(source, memory)
    data = read_bytes(source, limit)
    if encoding is None and (layout := _from_clean_text(data, memory, threads)):
        return layout
    line_ends = min(max(data.count(b"\n"), data.count(b"\r")), MOST_LINES)
    require(2 * len(data) + _LINE_BYTES * line_ends, "reading this layout", memory)
    with suggesting_path(source):
        text = source if isinstance(source, str) else decode(data, encoding)
        del data
        lines = read_lines(text)
        del text
        return _from_rows(_rows(lines), memory)


def _size_limit(source: Source, memory: Memory) -> int:
    """A file may be as large as memory allows. A stream or a gzip file, which may not end, less."""
    if not isinstance(source, os.PathLike):
        return _LARGEST_STREAM
    try:
        size = Path(source).stat().st_size
    except (OSError, ValueError):  # reading it will say why
        size = 0
    require(size, "reading this layout", memory)
    return max(size, _LARGEST_STREAM)


def _from_clean_text(data: bytes, memory: Memory, threads: int | None) -> PackedLayout | None:
    first = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
    stride = data.find(b"\n") + 1 - first
    width = stride - 1 - (data[first + stride - 2 : first + stride] == b"\r\n")
    if width < 1:
        return None
    tail = data[-64:]
    end = len(data) - len(tail) + len(tail.rstrip())
    height, rest = divmod(end - first + stride - width, stride)
    if rest or height < 1:
        return None
    layout = PackedLayout.blank(height, width, memory)
    return layout if pack_rows(layout, data, first, stride, LETTERS, threads) else None


def _from_rows(rows: list[tuple[int, str]], memory: Memory) -> PackedLayout:
    """The layout of these numbered lines, the first of which sets the indent and the width."""
    top = rows[0][1]
    indent = top[: len(top) - len(top.lstrip())]
    width = len(top) - len(indent)
    for number, row in rows:
        if len(row) != len(top) or not row.startswith(indent):
            raise _first_fault([r for r in rows if r[0] <= number], indent, width)
    layout = PackedLayout.blank(len(rows), width, memory)
    for block in row_blocks(len(rows), width):
        text = "".join(row[len(indent) :] for _, row in rows[block]).encode("ascii", "replace")
        part = PackedLayout.blank(block.stop - block.start, width)
        if not pack_rows(part, text, 0, width, LETTERS, 1):
            raise _first_fault(rows[block], indent, width)
        layout.planes[:, block] = part.planes
    return layout


def _first_fault(rows: list[tuple[int, str]], indent: str, width: int) -> InputError:
    """The error for the first stray character in these rows, or else for the last one's shape."""
    find_stray = re.compile(r"[^.L#]").search
    for number, row in rows:
        start = len(indent) if row.startswith(indent) else len(row) - len(row.lstrip())
        if stray := find_stray(row, start):
            cause = f"{stray[0]!r} is not a cell: floor is '.', an empty seat 'L', a taken one '#'"
            return InputError(cause, number, stray.start() + 1)
    if start != len(indent) or not row.startswith(indent):
        return InputError("this row is not indented like the first", number, start + 1)
    length = len(row) - start
    cause = f"this row has {length} cell{'s' * (length != 1)}, but the first has {width}"
    return InputError(cause, number, start + min(length, width) + 1)


def _rows(lines: list[str]) -> list[tuple[int, str]]:
    """The lines of the grid with their numbers, less blank lines and a title."""
    rows = [(number, line) for number, line in enumerate(lines, 1) if line]
    if not rows:
        raise InputError("there is no layout here: the input is empty")
    top = enumerate(rows[: _MOST_TITLE_LINES + 1])
    first = next((i for i, (_, row) in top if not row.strip().strip(SYMBOLS)), 0)
    width = len(rows[first][1].strip())
    rows = rows[next(i for i in range(first + 1) if i == first or _is_row(rows[i][1], width)) :]
    gaps = [below for (above, _), (below, _) in pairwise(rows) if below > above + 1]
    if 0 < len(gaps) < len(rows) - 1:  # not simply double-spaced
        remark = f"line {gaps[0] - 1} is blank; the rows around it are read as one layout"
        warn(remark)
    return rows


def _is_row(line: str, width: int) -> bool:
    """Whether a line above the first flawless row is a row with a typo, rather than a title."""
    line = line.strip()
    cells = sum(map(line.count, SYMBOLS + "l"))
    mostly_cells = 2 * cells >= len(line)
    has_word = re.search(r"# +\w\w|[a-km-z]{3}", line[:_TITLE_LENGTH])
    if len(line) == width and " " not in line and (cells or width <= 2):
        return mostly_cells or not has_word
    return mostly_cells and not has_word


def _from_array(
    source: np.ndarray[Any, Any] | list[Any], memory: Memory, threads: int | None
) -> PackedLayout:
    if isinstance(source, list) and all(isinstance(row, str) for row in source):
        return read_layout("\n".join(row.rstrip("\r\n") for row in source), memory, threads)
    try:
        array = np.asarray(source)
    except ValueError:
        raise InputError("the rows of a layout must all have one length") from None
    if array.ndim != 2 or not array.size:
        raise InputError(f"a layout has rows and columns, not the shape {array.shape}")
    layout = PackedLayout.blank(len(array), array.shape[1], memory)
    if array.dtype.kind in "biu" and array.itemsize == 1 and array.flags.c_contiguous:
        cells = array.view(np.uint8).ravel()
        if pack_rows(layout, cells, 0, layout.width, NUMBERS, threads):
            return layout
    for rows in row_blocks(*array.shape):
        layout.planes[:, rows] = PackedLayout.of(_checked_grid(array[rows], rows.start)).planes
    return layout


def _checked_grid(array: np.ndarray[Any, Any], top: int) -> Grid:
    """A `Grid` of an array of cells, as numbers or as characters. Its first row is number `top`."""
    names = {"U": tuple(SYMBOLS), "S": (b".", b"L", b"#")}.get(array.dtype.kind, (0, 1, 2))
    floor, empty, occupied = (array == name for name in names)
    if not (known := floor | empty | occupied).all():
        y, x = np.argwhere(~known)[0]
        raise InputError(
            f"grid[{top + y}, {x}] is {array[y : y + 1, x].tolist()[0]!r}, but a cell is "
            f"{names[FLOOR]!r} for floor, {names[EMPTY]!r} if empty or {names[OCCUPIED]!r} if taken"
        )
    return (~floor).view(np.uint8) + occupied
