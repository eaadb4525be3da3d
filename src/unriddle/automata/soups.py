"""Seeded random cells, the same on every machine."""

from numbers import Real

import numpy as np

from unriddle._errors import InputError, whole_number
from unriddle.automata.planes import Cells, Plane, row_blocks, unpack, word_count
from unriddle.compute.memory import Memory, out_of_memory_is_a_limit, require
from unriddle.native import U64, Array2D, kernel
from unriddle.native.bits import has_bit, low_bits, trailing_zeros, u64
from unriddle.native.random import draw, split

_DIGITS = 16  # binary digits of the density


@out_of_memory_is_a_limit
def soup(
    rows: int,
    columns: int | None = None,
    *,
    density: float = 0.5,
    seed: int = 0,
    memory: Memory = None,
) -> Cells:
    """A random array, square by default, in which each cell is 1 with this probability."""
    rows = whole_number("rows", rows, 1)
    columns = rows if columns is None else whole_number("columns", columns, 1)
    if not isinstance(density, Real) or not 0 <= density <= 1:
        raise InputError(f"density must be a number from 0 to 1, not {density!r}")
    seed = whole_number("seed", seed, 0, 2**64 - 1)
    require(rows * (columns + 8 * word_count(columns)), f"a {rows}×{columns} soup", memory)
    return unpack(random_plane(rows, columns, float(density), seed), columns)


def random_plane(height: int, width: int, density: float, seed: int) -> Plane:
    """A plane in which each cell lives with this probability."""
    plane = np.empty((height, word_count(width)), np.uint64)
    for rows in row_blocks(height, plane.shape[1]):
        _fill(plane[rows], rows.start, width, round(density * 2**_DIGITS), u64(seed))
    return plane


@kernel
def _fill(plane: Array2D[np.uint64], top: int, width: int, density: int, seed: U64) -> None:
    """ORing in a random word takes a chance p to (1 + p) / 2, and ANDing takes it to p / 2."""
    for y in range(len(plane)):
        state = split(seed, top + y)
        for x in range(plane.shape[1]):
            word = u64(-(density >> _DIGITS))  # all ones for a density of 1, and else none
            for digit in range(trailing_zeros(density), _DIGITS):
                state, bits = draw(state)
                word = word | bits if has_bit(density, digit) else word & bits
            plane[y, x] = word & u64(low_bits(width - 64 * x))
