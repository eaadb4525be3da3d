"""Fixed-width integers and named bit tricks, for scalars and vectors alike.

Numba widens every scalar result to 64 bits, and mixing signed with unsigned gives signed: with `u`
unsigned, `u + 1` is an int64, which a later `>>` sign-extends. So say the width where it matters:
`u64(u + 1) >> 7`. The casts wrap in plain Python too, so a helper that uses them gives the same
answers compiled or not. On a vector, a cast converts each lane and keeps their number.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from unriddle.native.marks import helper, primitive

Bits = TypeVar("Bits", int, np.ndarray[Any, Any])
"""An integer, or a vector of them."""

GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)
"""2**64 over the golden ratio, as a signed word: the multiplier of Fibonacci hashing."""


def _wrapped(x: Any, width: int, signed: bool) -> Any:
    if isinstance(x, np.ndarray):
        return x.astype(f"{'i' if signed else 'u'}{width // 8}")
    bias = signed << (width - 1)
    return (int(x) + bias) % (1 << width) - bias


def _cast(name: str) -> Callable[[Any], Any]:
    width, signed = int(name[1:]), name[0] == "i"

    def cast(x: Any) -> Any:
        return _wrapped(x, width, signed)

    cast.__name__ = cast.__qualname__ = name
    return primitive(cast)


u8, u16, u32, u64 = _cast("u8"), _cast("u16"), _cast("u32"), _cast("u64")
i8, i16, i32, i64 = _cast("i8"), _cast("i16"), _cast("i32"), _cast("i64")


def _each(x: Any, operation: Callable[[int, int], int]) -> Any:
    """`operation(unsigned value, width)` on a scalar, taken as 64 bits wide, or on each lane."""
    if not isinstance(x, np.ndarray):
        return operation(u64(x), 64)
    lanes = x.view(f"u{x.itemsize}")
    return np.array([operation(int(v), 8 * x.itemsize) for v in lanes], lanes.dtype).view(x.dtype)


@primitive
def popcount(x: Bits) -> Bits:
    """The number of ones."""
    return _each(x, lambda value, _: value.bit_count())


@primitive
def trailing_zeros(x: Bits) -> Bits:
    """The index of the lowest one. Zero gives the width, which for a scalar is 64."""
    return _each(x, lambda value, width: (value & -value).bit_length() - 1 if value else width)


@primitive
def bit_length(x: Bits) -> Bits:
    """One more than the index of the highest one, or 0 for zero."""
    return _each(x, lambda value, _: value.bit_length())


@primitive
def reverse_bits(x: Bits) -> Bits:
    """The bits in the opposite order. A scalar comes back as an unsigned 64-bit word."""
    return _each(x, lambda value, width: int(f"{value:0{width}b}"[::-1], 2))


@primitive
def mul_high(x: Bits, y: Bits | int) -> Bits:
    """The upper half of the unsigned product, which is twice as wide as a lane or 128 bits."""
    if not isinstance(x, np.ndarray):
        return (u64(x) * u64(y)) >> 64
    unsigned = f"u{x.itemsize}"
    wide = x.astype(unsigned).astype(object) * np.asarray(y).astype(unsigned).astype(object)
    return (wide >> (8 * x.itemsize)).astype(unsigned).view(x.dtype)


@helper
def lowest_bit(x: Bits) -> Bits:
    """Only the lowest one: 0b10100 gives 0b00100."""
    return x & -x


@helper
def without_lowest_bit(x: Bits) -> Bits:
    """All but the lowest one: 0b10100 gives 0b10000."""
    return x ^ lowest_bit(x)


@helper
def has_bit(x: int, index: int) -> bool:
    """Whether bit `index` is a one."""
    return (x >> index) & 1 != 0


@helper
def low_bits(count: int) -> int:
    """An int whose lowest `count` bits are ones, for counts from 0 to 64."""
    return -1 if count >= 64 else (1 << count) - 1


@helper
def shift_down(x: int, by: int) -> int:
    """`x >> by` with zeros shifted in, whatever the sign, for shifts from 0 to 63."""
    return i64(u64(x) >> by)


@helper
def ceil_div(x: int, divisor: int) -> int:
    """`x / divisor`, rounded up."""
    return -(-x // divisor)


@helper
def round_up(x: int, multiple: int) -> int:
    """The least multiple of `multiple` that is at least `x`."""
    return ceil_div(x, multiple) * multiple
