"""Planes of one bit a cell (see `counting`), to and from arrays and runs."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from unriddle._errors import InputError
from unriddle.compute.memory import Memory, require
from unriddle.native import Array2D, Const, kernel
from unriddle.native.bits import low_bits, popcount, trailing_zeros, u64
from unriddle.native.hints import unlikely

Plane: TypeAlias = np.ndarray[Any, np.dtype[np.uint64]]
"""A row of words for each row of cells. The bits past the last column are zero."""
Cells: TypeAlias = np.ndarray[Any, Any]
"""A row of numbers for each row of cells."""
Runs: TypeAlias = np.ndarray[Any, np.dtype[np.int64]]
"""A line for each run of live cells: its row, its first column and its length."""

RUN_BYTES = 100
"""A run, with the temporary arrays that sort or cut it."""

_BLOCK_CELLS = 1 << 20
_BANDS_A_THREAD = 4


class Box(NamedTuple):
    """A rectangle of cells."""

    top: int
    left: int
    height: int
    width: int


def word_count(width: int, multiple: int = 1) -> int:
    """The words that hold a row of `width` cells, rounded up to a multiple."""
    return -(-width // (64 * multiple)) * multiple


def row_blocks(height: int, width: int) -> list[slice]:
    """A grid's rows in blocks, small enough for temporary arrays to stay in the cache."""
    rows = max(1, _BLOCK_CELLS // max(1, width))
    return [slice(top, min(top + rows, height)) for top in range(0, height, rows)]


def band_count(most: int, threads: int) -> int:
    """The bands of rows to cut: a few for each thread, so that a quick one can help a slow one."""
    if threads == 1 or most < threads:
        return min(most, threads)
    return threads * min(_BANDS_A_THREAD, most // threads)


def checked_cells(name: str, cells: Any) -> Cells:
    """An array of two dimensions that holds only 0 and 1."""
    try:
        array = np.asarray(cells)
    except ValueError:
        raise InputError(f"the rows of {name} must all have one length") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        hint = "; for a pattern's text or file, use Stepper.read" if not array.ndim else ""
        raise InputError(f"{name} must be rows and columns of 0 and 1{hint}")
    for rows in row_blocks(*array.shape) if array.size and array.dtype != bool else ():
        block = array[rows]
        if block.dtype.kind == "f" or block.max() > 1 or block.min() < 0:
            for y, x in np.argwhere((block != 0) & (block != 1))[:1]:
                raise InputError(f"{name}[{rows.start + y}, {x}] is {block[y, x]}, not 0 or 1")
    return array


def pack(cells: Cells) -> Plane:
    """The plane of the cells that are not zero."""
    height, width = cells.shape
    plane = np.zeros((height, word_count(width)), np.uint64)
    for rows in row_blocks(height, width):
        block = cells[rows] if cells.dtype.kind in "biu" else cells[rows] != 0
        plane.view(np.uint8)[rows, : (width + 7) // 8] = np.packbits(block, 1, bitorder="little")
    return plane


def unpack(plane: Plane, width: int) -> Cells:
    """A byte, 0 or 1, for each cell."""
    return np.unpackbits(plane.view(np.uint8), 1, width, bitorder="little")


def population(plane: np.ndarray[Any, Any]) -> int:
    """The number of ones."""
    blocks = row_blocks(len(plane), plane.shape[1])
    return sum(int(np.bitwise_count(plane[rows]).sum(dtype=np.int64)) for rows in blocks)


def turnover(before: Plane, after: Plane) -> tuple[int, int]:
    """The cells that were born and that died between two contiguous planes."""
    counts = [_turnover(before[rows], after[rows]) for rows in row_blocks(*before.shape)]
    return sum(born for born, _ in counts), sum(died for _, died in counts)


@kernel
def _turnover(
    before: Const[Array2D[np.uint64]], after: Const[Array2D[np.uint64]]
) -> tuple[int, int]:
    born = died = 0
    for y in range(before.shape[0]):
        for x in range(before.shape[1]):
            born += popcount(after[y, x] & ~before[y, x])
            died += popcount(before[y, x] & ~after[y, x])
    return born, died


def box_around(runs: Runs) -> Box:
    """The smallest box that holds these runs."""
    return Box(*_box_around(runs)) if len(runs) else Box(0, 0, 0, 0)


def enclosing(boxes: Iterable[Box]) -> Box:
    """The smallest box that holds all of these that are not empty."""
    kept = [box for box in boxes if box.height] or [Box(0, 0, 0, 0)]
    top, left = min(box.top for box in kept), min(box.left for box in kept)
    bottom, right = max(b.top + b.height for b in kept), max(b.left + b.width for b in kept)
    return Box(top, left, bottom - top, right - left)


def runs_in(plane: Plane, memory: Memory) -> Runs:
    """The plane's runs in reading order, cut wherever a word ends."""
    blocks = row_blocks(len(plane), plane.shape[1])
    count = sum(population(plane[rows] & ~(plane[rows] << 1)) for rows in blocks)
    require(RUN_BYTES * count, "listing this pattern", memory)
    runs = np.empty((count, 3), np.int64)
    found = 0
    for rows in blocks:
        found += _list_runs(np.ascontiguousarray(plane[rows]), rows.start, runs[found:])
    return runs


def joined(runs: Runs) -> Runs:
    """Runs in reading order, with those that touch made one."""
    if not len(runs):
        return runs
    rows, columns, lengths = runs.T
    touches = (rows[1:] == rows[:-1]) & (columns[1:] == columns[:-1] + lengths[:-1])
    firsts = np.flatnonzero(np.concatenate([[True], ~touches]))
    whole = runs[firsts]
    whole[:, 2] = np.add.reduceat(lengths, firsts)
    return whole


def overview(runs: Runs, box: Box, scale: int) -> Cells:
    """A byte for each square of the box with that side: 1 if a run touches it."""
    rows, starts = runs[:, 0] - box.top, runs[:, 1] - box.left
    starts, stops = np.maximum(starts, 0), np.minimum(starts + runs[:, 2], box.width)
    first, last = starts // scale, (stops - 1) // scale
    inside = (rows >= 0) & (rows < box.height) & (starts < stops)
    height, width = -(-box.height // scale), -(-box.width // scale)
    plane = np.zeros((height, word_count(width)), np.uint64)
    paint(plane, np.stack([rows // scale, first, last + 1 - first], 1)[inside], 0, 0)
    return unpack(plane, width)


@kernel
def _box_around(runs: Const[Array2D[np.int64]]) -> tuple[int, int, int, int]:
    top, left, bottom, right = runs[0, 0], runs[0, 1], runs[0, 0], runs[0, 1]
    for i in range(len(runs)):
        top, bottom = min(top, runs[i, 0]), max(bottom, runs[i, 0])
        left, right = min(left, runs[i, 1]), max(right, runs[i, 1] + runs[i, 2])
    return top, left, bottom + 1 - top, right - left


@kernel
def _list_runs(plane: Const[Array2D[np.uint64]], top: int, runs: Array2D[np.int64]) -> int:
    found = 0
    for y in range(plane.shape[0]):
        for x in range(plane.shape[1]):
            word = plane[y, x]
            while word:
                first = trailing_zeros(word)
                length = trailing_zeros(~(word >> first))
                runs[found, 0], runs[found, 1], runs[found, 2] = top + y, 64 * x + first, length
                word &= ~u64(low_bits(first + length))
                found += 1
    return found


@kernel
def paint(plane: Array2D[np.uint64], runs: Const[Array2D[np.int64]], down: int, right: int) -> None:
    """Set the cells of these runs, moved so far down and right, which then lie within the plane."""
    for i in range(len(runs)):
        row, first = plane[runs[i, 0] + down], runs[i, 1] + right
        last = first + runs[i, 2] - 1
        x, cells = first >> 6, -1 << (first & 63)
        while unlikely(x < last >> 6):
            row[x] |= u64(cells)
            x, cells = x + 1, -1
        row[x] |= u64(cells & ~(-2 << (last & 63)))
