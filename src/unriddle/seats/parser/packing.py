"""Rows of one byte a cell, at a fixed distance, checked and packed 64 cells at a time."""

from typing import Any

import numpy as np

from unriddle.automata.planes import row_blocks
from unriddle.compute.threads import choose_threads, run_all
from unriddle.native import Array3D, Text, helper, kernel
from unriddle.native.bits import low_bits, shift_down
from unriddle.native.vectors import VectorType, bitmask, load
from unriddle.seats.layout import EMPTY, FLOOR, OCCUPANTS, OCCUPIED, SEATS, SYMBOLS, PackedLayout

LETTERS, NUMBERS = SYMBOLS.encode(), bytes((FLOOR, EMPTY, OCCUPIED))
"""The two alphabets: the bytes that stand for floor, an empty seat and an occupied one."""

_CELLS = VectorType(np.uint8)
_WORTH_THREADS = 1 << 22  # bytes


def pack_rows(
    layout: PackedLayout, text: Any, first: int, stride: int, alphabet: bytes, threads: int | None
) -> bool:
    """Fill the layout from the rows at `first`, `first + stride` and so on, and say if that worked.

    It does not if a cell is not in the alphabet, or if the rows do not all end like the first.
    """
    planes, width = layout
    if len(text) < _WORTH_THREADS:
        text = text if len(text) >= 64 else bytes(text).ljust(64)
        return _pack(text, first, stride, width, alphabet, planes, 0, planes.shape[1])

    def pack(rows: slice) -> bool:
        return _pack(text, first, stride, width, alphabet, planes, rows.start, rows.stop)

    return all(run_all(pack, row_blocks(layout.height, width), choose_threads(threads)))


@kernel
def _pack(
    text: Text,
    first: int,
    stride: int,
    width: int,
    alphabet: Text,
    planes: Array3D[np.uint64],
    top: int,
    bottom: int,
) -> bool:
    """The text has 64 bytes or more."""
    _, height, words = planes.shape
    floor, empty, occupied = alphabet[FLOOR], alphabet[EMPTY], alphabet[OCCUPIED]
    for y in range(top, bottom):
        row, strays = first + y * stride, 0
        for x in range(words):
            at, wanted = row + 64 * x, low_bits(width - 64 * x)
            occupants = _places_of(occupied, text, at) & wanted
            seats = (_places_of(empty, text, at) & wanted) | occupants
            strays |= wanted & ~(seats | _places_of(floor, text, at))
            planes[SEATS, y, x], planes[OCCUPANTS, y, x] = seats, occupants
        if strays:
            return False
        for i in range(width, stride if y < height - 1 else 0):
            if text[row + i] != text[first + i]:
                return False
    return True


@helper
def _places_of(symbol: int, text: Text, at: int) -> int:
    """A bit for each of the 64 bytes from `at` on that is the symbol. The text may end sooner."""
    overhang, places = max(0, at + 64 - len(text)), 0
    for i in range(0, 64, _CELLS.lanes):
        places |= bitmask(load(_CELLS, text, at - overhang + i) == symbol) << i
    return shift_down(places, overhang)
