"""Rows of one byte a cell, at a fixed distance, checked and packed 64 cells at a time."""

from pathlib import Path
from typing import Any

import numpy as np

from unriddle.automata.planes import row_blocks
from unriddle.compute.threads import choose_threads, run_all, stop_if_cancelled
from unriddle.native import Array3D, Text, helper, kernel
from unriddle.native.bits import low_bits, shift_down
from unriddle.native.vectors import VectorType, bitmask, load
from unriddle.seats.layout import EMPTY, FLOOR, OCCUPANTS, OCCUPIED, SEATS, SYMBOLS, PackedLayout

LETTERS, NUMBERS = SYMBOLS.encode(), bytes((FLOOR, EMPTY, OCCUPIED))
"""The two alphabets: the bytes that stand for floor, an empty seat and an occupied one."""

_CELLS = VectorType(np.uint8)
WORTH_THREADS = 1 << 22  # bytes


def pack_rows(
    layout: PackedLayout, text: Any, first: int, alphabet: bytes, ending: bytes, threads: int | None
) -> bool:
    """Fill the layout from the rows that start at `first`, and say if that worked.

    It does not if a cell is not in the alphabet, or if a row but the last lacks the ending.
    """
    (planes, width), symbols = layout, alphabet + ending
    if len(text) < WORTH_THREADS:
        text = text if len(text) >= 64 else bytes(text).ljust(64)
        return _pack.load()(text, first, symbols, width, planes, 0, planes.shape[1])

    def pack(rows: slice) -> bool:
        start = first + rows.start * (width + len(ending))
        return _pack(text, start, symbols, width, planes, rows.start, rows.stop)

    return all(run_all(pack, row_blocks(layout.height, width), choose_threads(threads)))


def pack_file(
    layout: PackedLayout, path: Path, first: int, ending: bytes, threads: int | None
) -> bool:
    """The same from a file, which is never held whole: each thread reads a block into its cache."""
    (planes, width), stride = layout, layout.width + len(ending)
    blocks = row_blocks(layout.height, stride)
    count = min(choose_threads(threads), len(blocks))

    def pack(share: int) -> bool:
        text = np.empty(blocks[0].stop * stride + 64, np.uint8)
        with path.open("rb") as file:
            for rows in blocks[len(blocks) * share // count : len(blocks) * (share + 1) // count]:
                stop_if_cancelled()
                file.seek(first + rows.start * stride)
                needed = (rows.stop - rows.start) * stride - len(ending) * (rows == blocks[-1])
                if file.readinto(text.data[:needed]) < needed:
                    return False
                if not _pack(text, 0, LETTERS + ending, width, planes, rows.start, rows.stop):
                    return False
        return True

    return all(run_all(pack, range(count), count))


@kernel
def _pack(
    text: Text,
    first: int,
    symbols: Text,
    width: int,
    planes: Array3D[np.uint64],
    top: int,
    bottom: int,
) -> bool:
    """Row `top` is at `first`, in 64 bytes or more. `symbols` is the alphabet, then the ending."""
    _, height, words = planes.shape
    floor, empty, occupied = symbols[FLOOR], symbols[EMPTY], symbols[OCCUPIED]
    ending = symbols[OCCUPIED + 1 :]
    for y in range(top, bottom):
        row, strays = first + (y - top) * (width + len(ending)), 0
        for x in range(words):
            at, wanted = row + 64 * x, low_bits(width - 64 * x)
            occupants = _places_of(occupied, text, at) & wanted
            seats = (_places_of(empty, text, at) & wanted) | occupants
            strays |= wanted & ~(seats | _places_of(floor, text, at))
            planes[SEATS, y, x], planes[OCCUPANTS, y, x] = seats, occupants
        if strays:
            return False
        for i in range(len(ending) if y < height - 1 else 0):
            if text[row + width + i] != ending[i]:
                return False
    return True


@helper
def _places_of(symbol: int, text: Text, at: int) -> int:
    """A bit for each of the 64 bytes from `at` on that is the symbol. The text may end sooner."""
    overhang, places = max(0, at + 64 - len(text)), 0
    for i in range(0, 64, _CELLS.lanes):
        places |= bitmask(load(_CELLS, text, at - overhang + i) == symbol) << i
    return shift_down(places, overhang)
