"""From text or an array to a `PackedLayout`.

Nearly every file is rows of one length at a fixed distance, and goes straight to `packing`.
Whatever that turns down goes through the shared decoder and a line-by-line reading, which either
explains the fault or gives `packing` clean rows.
"""

import codecs
import os
import re
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from unriddle._errors import InputError, warn
from unriddle._text import MOST_LINES, Source, decode, read_bytes, read_lines, suggesting_path
from unriddle.automata.planes import row_blocks
from unriddle.compute.memory import Memory, require
from unriddle.seats.layout import EMPTY, FLOOR, OCCUPIED, SYMBOLS, Grid, PackedLayout
from unriddle.seats.parser.packing import LETTERS, NUMBERS, WORTH_THREADS, pack_file, pack_rows

GridSource: TypeAlias = Source | np.ndarray[Any, Any] | list[Any]

_LARGEST_STREAM = 512 << 20
_TAIL = 64  # bytes, in which blank lines may follow clean rows
_RETURN = ord("\r")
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
    limit = _LARGEST_STREAM  # for a stream or a gzip file, which may not end
    if not isinstance(source, str):
        if isinstance(source, (np.ndarray, list)):
            return _from_array(source, memory, threads)
        size = _size_of(source)
        if isinstance(source, os.PathLike) and size >= WORTH_THREADS and encoding is None:
            with suppress(OSError):  # reading it whole will say why
                if layout := _from_clean_file(Path(source), size, memory, threads):
                    return layout
        require(size, "reading this layout", memory)
        limit = max(size, limit)
    data = read_bytes(source, limit)
    if encoding is None and (shape := _clean_shape(data, data[-_TAIL:], len(data))):
        height, width, first, ending = shape
        layout = PackedLayout.blank(height, width, memory)
        if pack_rows(layout, data, first, LETTERS, ending, threads):
            return layout
        del layout
    line_ends = min(max(data.count(b"\n"), data.count(b"\r")), MOST_LINES)
    require(2 * len(data) + _LINE_BYTES * line_ends, "reading this layout", memory)
    with suggesting_path(source):
        text = source if isinstance(source, str) else decode(data, encoding)
        del data
        lines = read_lines(text)
        del text
        return _from_rows(_rows(lines), memory)


def _size_of(source: Source) -> int:
    try:
        return Path(source).stat().st_size if isinstance(source, os.PathLike) else 0
    except (OSError, ValueError):  # reading it will say why
        return 0


def _clean_shape(head: bytes, tail: bytes, size: int) -> tuple[int, int, int, bytes] | None:
    """The height, the width, where the first row starts and how it ends, if all rows are alike."""
    first = 3 if head[:3] == codecs.BOM_UTF8 else 0
    stride = head.find(b"\n") + 1 - first
    if stride < 2:
        return None
    ending = b"\r\n" if head[first + stride - 2] == _RETURN else b"\n"
    body = size - first - len(tail) + len(tail.rstrip()) + len(ending)
    if body % stride or body < stride or stride == len(ending):
        return None
    return body // stride, stride - len(ending), first, ending


def _from_clean_file(
    path: Path, size: int, memory: Memory, threads: int | None
) -> PackedLayout | None:
    with path.open("rb") as file:
        head = file.readline(WORTH_THREADS)
        file.seek(size - _TAIL)
        shape = _clean_shape(head, file.read(), size)
    if not shape:
        return None
    height, width, first, ending = shape
    layout = PackedLayout.blank(height, width, memory)
    return layout if pack_file(layout, path, first, ending, threads) else None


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
        if not pack_rows(part, text, 0, LETTERS, b"", 1):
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
        if pack_rows(layout, cells, 0, NUMBERS, b"", threads):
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
