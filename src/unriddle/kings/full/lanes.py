"""Arithmetic on vectors of residues, in lanes of 8, 16 or 32 bits.

A modulus may fill a byte, but leaves the top bit of a wider lane free. A step multiplies only by
a few constants, and each is first made into a *factor*: in wide lanes, by Shoup's method, the
constant and its quotient by the modulus; in bytes, a table of products for each nibble.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from unriddle.native import helper
from unriddle.native.bits import mul_high
from unriddle.native.vectors import (
    Vector,
    VectorType,
    add_saturated,
    load,
    lookup,
    minimum,
    splat,
    store,
    with_lane,
)

_NIBBLES = VectorType(np.uint8, 16)


class Arithmetic(NamedTuple):
    """Helpers for kernels. An index counts whole vectors, and `m` is the modulus."""

    read: Callable[..., Any]  # (array, index)
    write: Callable[..., None]  # (array, index, x)
    add: Callable[..., Any]  # (x, y, m)
    subtract: Callable[..., Any]  # (x, y, m)
    times: Callable[..., Any]  # (x, factor, m)
    factor: Callable[..., Any]  # (a residue, m)


@cache
def residue_vectors(lane_bytes: int, lanes: int) -> VectorType:
    """The one object for this kind of vector, under which its kernels are cached."""
    return VectorType(np.dtype(f"u{lane_bytes}").type, lanes)


@cache
def arithmetic(kind: VectorType) -> Arithmetic:
    """The arithmetic for this kind of vector."""
    lanes, bits = kind.lanes, 8 * kind.dtype.itemsize

    @helper
    def read(array: Any, index: int) -> Vector:
        return load(kind, array, index * lanes)

    @helper
    def write(array: Any, index: int, x: Vector) -> None:
        store(array, index * lanes, x)

    @helper
    def factor(constant: int, m: int) -> tuple[int, int]:
        return constant, (constant << bits) // m

    if bits == 8:
        return Arithmetic(read, write, _add_bytes, _subtract_bytes, _times_bytes, _nibble_tables)
    return Arithmetic(read, write, _add, _subtract, _times, factor)


@helper
def _reduced(x: Vector, m: int) -> Vector:
    """The residue of x < 2m. Of x and x - m, the one out of range is the larger."""
    return minimum(x, x - m)


@helper
def _add(x: Vector, y: Vector, m: int) -> Vector:
    return _reduced(x + y, m)


@helper
def _subtract(x: Vector, y: Vector, m: int) -> Vector:
    return minimum(x - y, x - y + m)


@helper
def _times(x: Vector, factor: tuple[int, int], m: int) -> Vector:
    constant, quotient = factor
    return _reduced(x * constant - mul_high(x, quotient) * m, m)


@helper
def _add_bytes(x: Vector, y: Vector, m: int) -> Vector:
    """A sum that overflows stops at 255, and so is still the larger candidate."""
    return minimum(add_saturated(x, y), x + y - m)


@helper
def _subtract_bytes(x: Vector, y: Vector, m: int) -> Vector:
    return minimum(x - y, add_saturated(x, m - y))


@helper
def _times_bytes(x: Vector, tables: tuple[Vector, Vector], m: int) -> Vector:
    return _add_bytes(lookup(tables[0], x & 15), lookup(tables[1], x >> 4), m)


@helper
def _nibble_tables(constant: int, m: int) -> tuple[Vector, Vector]:
    low = high = splat(_NIBBLES, 0)
    for nibble in range(16):
        low = with_lane(low, nibble, nibble * constant % m)
        high = with_lane(high, nibble, 16 * nibble * constant % m)
    return low, high
