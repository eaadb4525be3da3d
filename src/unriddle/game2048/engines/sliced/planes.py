"""Bit slicing: a *plane* is a vector that holds one bit of every game.

An instruction on planes is then one logic gate for 256 games on AVX2. Game 8n + g has bit g of byte
n. To be multiplied or read, eight planes are transposed into eight vectors of bytes, the *groups*:
that game then has all of byte n in group g.
"""

import numpy as np

from unriddle.native import Array, helper
from unriddle.native.vectors import Vector, VectorType, load, splat, store

PLANE = VectorType(np.uint32)
WIDTH = 4 * PLANE.lanes  # A plane's bytes, and a group's games.
GAMES = 8 * WIDTH

Plane = Vector
Planes = Array[np.uint8]  # One after another.
Four = tuple[Vector, Vector, Vector, Vector]
Number = Four  # From 0 to 15, the lowest bit first.


@helper
def load_four(planes: Planes, first: int, step: int) -> Four:
    return (
        load(PLANE, planes, first * WIDTH),
        load(PLANE, planes, (first + step) * WIDTH),
        load(PLANE, planes, (first + 2 * step) * WIDTH),
        load(PLANE, planes, (first + 3 * step) * WIDTH),
    )


@helper
def store_four(planes: Planes, first: int, step: int, four: Four) -> None:
    store(planes, first * WIDTH, four[0])
    store(planes, (first + step) * WIDTH, four[1])
    store(planes, (first + 2 * step) * WIDTH, four[2])
    store(planes, (first + 3 * step) * WIDTH, four[3])


@helper
def zero() -> Number:
    none = splat(PLANE, 0)
    return none, none, none, none


@helper
def union(x: Four, y: Four) -> Four:
    return x[0] | y[0], x[1] | y[1], x[2] | y[2], x[3] | y[3]


@helper
def only(where: Plane, x: Four) -> Four:
    return x[0] & where, x[1] & where, x[2] & where, x[3] & where


@helper
def add(x: Number, y: Number) -> tuple[Number, Plane]:
    """The sum, and where it overflows."""
    twos, fours, eights = x[1] ^ y[1], x[2] ^ y[2], x[3] ^ y[3]
    two = x[0] & y[0]  # The carries.
    four = (x[1] & y[1]) | (twos & two)
    eight = (x[2] & y[2]) | (fours & four)
    return (x[0] ^ y[0], twos ^ two, fours ^ four, eights ^ eight), (x[3] & y[3]) | (eights & eight)


@helper
def delta_swap(a: Vector, b: Vector, shift: int, mask: int) -> tuple[Vector, Vector]:
    """Exchange the bits of `b` under the mask with those of `a` that lie `shift` places higher."""
    change = ((a >> shift) ^ b) & mask
    return a ^ (change << shift), b ^ change


@helper
def transposed_nibbles(four: Four) -> Four:
    """Transpose each square of 4x4 bits that the same nibble of the four vectors makes."""
    a, c = delta_swap(four[0], four[2], 2, 0x33333333)
    b, d = delta_swap(four[1], four[3], 2, 0x33333333)
    return delta_swap(a, b, 1, 0x55555555) + delta_swap(c, d, 1, 0x55555555)


@helper
def swapped_nibbles(low: Four, high: Four) -> tuple[Four, Four]:
    """The rest of transposing bytes: the high nibbles of `low` for the low nibbles of `high`."""
    a, e = delta_swap(low[0], high[0], 4, 0x0F0F0F0F)
    b, f = delta_swap(low[1], high[1], 4, 0x0F0F0F0F)
    c, g = delta_swap(low[2], high[2], 4, 0x0F0F0F0F)
    d, h = delta_swap(low[3], high[3], 4, 0x0F0F0F0F)
    return (a, b, c, d), (e, f, g, h)


@helper
def store_groups(groups: Planes, first: int, low: Number, high: Number) -> None:
    """Store two numbers as the halves of a byte for each game."""
    low, high = swapped_nibbles(transposed_nibbles(low), transposed_nibbles(high))
    store_four(groups, first, 1, low)
    store_four(groups, first + 4, 1, high)


@helper
def high_halves(groups: Planes) -> Number:
    """The top four bits of each game's byte."""
    return transposed_nibbles(swapped_nibbles(load_four(groups, 0, 1), load_four(groups, 4, 1))[1])
