"""Seeded random planes, the same on every machine."""

import numpy as np

from unriddle.automata.planes import Plane, row_blocks, word_count
from unriddle.native import U64, Array2D, kernel
from unriddle.native.bits import low_bits, trailing_zeros, u64
from unriddle.native.random import draw, split

_DIGITS = 16  # binary digits of the density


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
            word = u64(-(density >> _DIGITS))
            for digit in range(trailing_zeros(density), _DIGITS):
                state, bits = draw(state)
                word = word | bits if density >> digit & 1 else word & bits
            plane[y, x] = word & u64(low_bits(width - 64 * x))
