"""`grid[row][column]`, for a rectangular table of small ints or of characters, as a byte a cell.

Boxed, a cell takes a word and each row has a header. A search of a large grid would then spend
most of its time waiting for memory.
"""

from __future__ import annotations

import ctypes
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from unriddle.translate.emitter.writer import Address
from unriddle.translate.library.containers import sequences
from unriddle.translate.types import BYTE, CHARACTER, Type
from unriddle.translate.values import Known, Value

if TYPE_CHECKING:
    from unriddle.translate.language.translator import Translator

_SMALLEST = 2000  # cells; fewer stay in the cache as they are


class Grid(NamedTuple):
    cells: Address
    height: int
    width: int
    item: Type


def grid_of(t: Translator, table: Value) -> Grid | None:
    if not isinstance(table, Known) or table.type.cls not in (list, tuple):
        return None
    if id(table.value) not in t.facts.grids:
        t.facts.grids[id(table.value)] = table.value, _compacted(table.value)
    return t.facts.grids[id(table.value)][1]


def _compacted(rows: Any) -> Grid | None:
    if not set(map(type, rows)) <= {list, tuple, str} or len(widths := set(map(len, rows))) != 1:
        return None
    (width,) = widths
    if len(rows) * width < _SMALLEST:
        return None
    are_texts = set(map(type, rows)) == {str}
    classes = {str} if are_texts else set(map(type, chain.from_iterable(rows)))
    with suppress(ValueError):  # a cell does not fit a byte
        if classes == {int}:
            return Grid(_address(b"".join(map(bytes, rows))), len(rows), width, BYTE)
        if are_texts or (classes == {str} and set(map(len, chain.from_iterable(rows))) == {1}):
            text = "".join(rows if are_texts else chain.from_iterable(rows))
            return Grid(_address(text.encode("latin-1")), len(rows), width, CHARACTER)
    return None


def _address(cells: bytes) -> Address:
    return Address(ctypes.cast(cells, ctypes.c_void_p).value or 0, cells)  # type: ignore[arg-type]


def subscript(t: Translator, grid: Grid, row: Value, column: Value) -> Value:
    height, width = (t.word(t.known(size, varies=True)) for size in (grid.height, grid.width))
    above = t.emit(f"mul i64 {sequences.place_of(t, row, height)}, {width}")
    place = t.emit(f"add i64 {above}, {sequences.place_of(t, column, width)}")
    byte = t.code.load(t.constant(grid.cells), place, "i8")
    return Value(grid.item, t.emit(f"zext i8 {byte} to i64"))
