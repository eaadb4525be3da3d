"""Arithmetic modulo a prime below 2^31, on scalars or vectors alike."""

from unriddle.native import helper
from unriddle.native.bits import Bits, u32
from unriddle.native.vectors import minimum


@helper
def add_mod(x: Bits, y: Bits, prime: Bits | int) -> Bits:
    """x + y. Of the sum and the sum less the prime, the one out of range is the larger."""
    total = u32(x + y)
    return minimum(total, u32(total - prime))


@helper
def subtract_mod(x: Bits, y: Bits, prime: int) -> Bits:
    """x - y. A negative difference wraps around, and so is the larger candidate."""
    difference = u32(x - y)
    return minimum(difference, u32(difference + prime))


@helper
def low_half(x: Bits) -> Bits:
    """The low 32 bits of a 64-bit word. Products are summed in halves, which needs no reducing."""
    return x & 0xFFFF_FFFF


@helper
def high_half(x: Bits) -> Bits:
    return x >> 32


@helper
def join_halves(lows: int, highs: int, prime: int) -> int:
    """The residue of a sum of products, from the sums of their low and high 32 bits."""
    return (lows + ((highs % prime) << 32) % prime) % prime
