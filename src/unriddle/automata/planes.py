"""Bit planes: cell x of a row is bit x % 64 of word x // 64."""

from collections.abc import Callable
from os import PathLike
from typing import Any, TypeAlias, TypeVar

import numpy as np

from unriddle._errors import InputError
from unriddle.compute.threads import choose_threads, run_all
from unriddle.native import Array2D, Const, kernel
from unriddle.native.bits import ceil_div, low_bits, popcount, shift_down, u64
from unriddle.native.hints import scratch
from unriddle.native.vectors import VectorType

Plane: TypeAlias = np.ndarray[Any, np.dtype[np.uint64]]
"""A row of words for each row of cells. The bits past the last column are zero."""
Cells: TypeAlias = np.ndarray[Any, Any]
"""A row of numbers for each row of cells."""

_T = TypeVar("_T")

_BLOCK_CELLS = 1 << 20
_BANDS_A_THREAD = 4
_NARROW, _TALL = 64, 4096
_SQUARE = VectorType(np.int64, 64)


def word_count(width: int) -> int:
    """The words that hold a row of `width` cells."""
    return (width + 63) // 64  # no call to `ceil_div`: a small seats solve takes microseconds


def row_blocks(height: int, width: int) -> list[slice]:
    """A grid's rows in blocks, small enough for temporary arrays to stay in the cache."""
    rows = max(1, _BLOCK_CELLS // max(1, width))
    return [slice(top, min(top + rows, height)) for top in range(0, height, rows)]


def band_count(most: int, threads: int) -> int:
    """How many bands to cut the rows into: a few for each thread, to balance the load."""
    if threads == 1 or most < threads:
        return min(most, threads)
    return threads * min(_BANDS_A_THREAD, most // threads)


def checked_cells(name: str, cells: Any, states: int = 2) -> Cells:
    """The argument `name` as an array, if it has two dimensions and holds only these states."""
    try:
        array = np.asarray(cells)
    except ValueError:
        raise InputError(f"the rows of {name} must all have one length") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        is_source = isinstance(cells, str | bytes | PathLike)
        hint = "; for a pattern's text or file, use automata.parse" if is_source else ""
        raise InputError(f"{name} must be rows and columns of 0 and 1{hint}")
    for rows in row_blocks(*array.shape) if array.size and array.dtype != bool else ():
        block = array[rows]
        if block.dtype.kind == "f" or block.max() >= states or block.min() < 0:
            for y, x in np.argwhere(~np.isin(block, range(states)))[:1]:
                wanted = "0 or 1" if states == 2 else f"a state from 0 to {states - 1}"
                raise InputError(f"{name}[{rows.start + y}, {x}] is {block[y, x]}, not {wanted}")
    return array


def pack(cells: Cells) -> Plane:
    """The plane of the cells that are not zero."""
    height, width = cells.shape
    plane = np.zeros((height, word_count(width)), np.uint64)
    for rows in row_blocks(height, width):
        block = cells[rows] if cells.dtype.kind in "biu" else cells[rows] != 0
        plane.view(np.uint8)[rows, : ceil_div(width, 8)] = np.packbits(block, 1, bitorder="little")
    return plane


def full_row(width: int) -> Plane:
    """A plane of one row, in which every cell is alive."""
    return pack(np.broadcast_to(True, (1, width)))


def unpack(plane: Plane, width: int) -> Cells:
    """A byte, 0 or 1, for each cell."""
    return np.unpackbits(plane.view(np.uint8), 1, width, bitorder="little")


def is_narrow(height: int, width: int) -> bool:
    """Whether a grid is better laid on its side: in the engines, a row takes 64 bytes or more."""
    return width <= _NARROW and height >= _TALL


def transposed(plane: Plane, width: int) -> Plane:
    """The plane whose rows are this one's columns."""
    result = np.empty((width, word_count(len(plane))), np.uint64)
    _transpose(np.ascontiguousarray(plane), result)
    return result


@kernel
def _transpose(plane: Const[Array2D[np.uint64]], result: Array2D[np.uint64]) -> None:
    """Each square of 64 × 64 cells swaps two of its quarters, then two of each of those, and on."""
    square = scratch(_SQUARE)
    for down in range(result.shape[1]):
        for across in range(plane.shape[1]):
            for y in range(64):
                square[y] = plane[64 * down + y, across] if 64 * down + y < len(plane) else u64(0)
            side, left_halves = 32, low_bits(32)
            while side:
                for pair in range(32):
                    y = pair + (pair & -side)
                    swapped = (shift_down(square[y], side) ^ square[y + side]) & left_halves
                    square[y] ^= swapped << side
                    square[y + side] ^= swapped
                side //= 2
                left_halves ^= left_halves << side
            for x in range(min(64, len(result) - 64 * across)):
                result[64 * across + x, down] = square[x]


def in_blocks(task: Callable[[slice], _T], plane: Plane, threads: int | None) -> list[_T]:
    """`task(rows)` for each megabyte or so of a plane. Threads share a large one."""
    blocks = row_blocks(len(plane), 8 * plane.shape[1])
    return run_all(task, blocks, choose_threads(threads, len(blocks) > 1))


def population(plane: np.ndarray[Any, Any], threads: int | None = 1) -> int:
    """The number of ones."""
    return sum(
        in_blocks(
            lambda rows: int(np.bitwise_count(plane[rows]).sum(dtype=np.int64)), plane, threads
        )
    )


def turnover(before: Plane, after: Plane, threads: int | None = 1) -> tuple[int, int]:
    """The cells that were born and that died between two contiguous planes."""
    counts = in_blocks(lambda rows: _turnover(before[rows], after[rows]), before, threads)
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
