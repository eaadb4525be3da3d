"""Arithmetic on vectors of residues, in lanes of 8, 16 or 32 bits.

A modulus leaves its lane's top bit free, or else it fills a byte, and a sum takes one operation
more. A step multiplies only by a few constants, and each is first made into a *factor*: in wide
lanes, by Shoup's method, the constant and its quotient by the modulus; in bytes, a table of
products for each nibble.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from unriddle.native import helper
from unriddle.native.bits import ceil_div, mul_high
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
    kind: VectorType


def entry_bytes(modulus_bits: int) -> int:
    return ceil_div(modulus_bits, 8)


@cache
def arithmetic_for(lane_bytes: int, lanes: int, top_bit_free: bool) -> Arithmetic:
    """The arithmetic for such vectors, and for moduli that do or don't leave the top bit free."""
    kind, bits = VectorType(np.dtype(f"u{lane_bytes}").type, lanes), 8 * lane_bytes
    add, subtract = (_add, _subtract) if top_bit_free else (_add_any, _subtract_any)

    @helper
    def read(array: Any, index: int) -> Vector:
        return load(kind, array, index * lanes)

    @helper
    def write(array: Any, index: int, x: Vector) -> None:
        store(array, index * lanes, x)

    @helper
    def with_quotient(constant: int, m: int) -> tuple[int, int]:
        return constant, (constant << bits) // m

    @helper
    def by_nibbles(x: Vector, tables: tuple[Vector, Vector], m: int) -> Vector:
        return add(lookup(tables[0], x & 15), lookup(tables[1], x >> 4), m)

    if lane_bytes == 1:
        return Arithmetic(read, write, add, subtract, by_nibbles, _nibble_tables, kind)
    return Arithmetic(read, write, add, subtract, _by_quotient, with_quotient, kind)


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
def _by_quotient(x: Vector, factor: tuple[int, int], m: int) -> Vector:
    constant, quotient = factor
    return _reduced(x * constant - mul_high(x, quotient) * m, m)


@helper
def _add_any(x: Vector, y: Vector, m: int) -> Vector:
    """A sum that overflows stops at 255, and so is still the larger candidate."""
    return minimum(add_saturated(x, y), x + y - m)


@helper
def _subtract_any(x: Vector, y: Vector, m: int) -> Vector:
    return minimum(x - y, add_saturated(x, m - y))


@helper
def _nibble_tables(constant: int, m: int) -> tuple[Vector, Vector]:
    low = high = splat(_NIBBLES, 0)
    for nibble in range(16):
        low = with_lane(low, nibble, nibble * constant % m)
        high = with_lane(high, nibble, 16 * nibble * constant % m)
    return low, high
