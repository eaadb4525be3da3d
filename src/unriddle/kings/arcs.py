"""The arc rule as a recurrence, and arithmetic modulo a prime, on scalars or vectors alike.

`reference` pushes each row along its arcs, at a cost of width + 1 for every row. Here a
row (split, low) pulls instead, at a constant cost. Let

    own[s](low)  = the ways into the previous row, with split s and any subset of `low`
    left[s](low) = the ways into (s, low) from the previous rows whose split is s or less

Moving the split from s - 1 to s adds own[s], and one condition on the splits up to s - 2:
if their block s - 1 is low, it pushes block s down. That rules something out only at a
*cliff*, where `low` has block s - 1 but lacks block s. So

    left[s](low) = own[s](low) + left[s-1](low)
                   - (left[s-2](low) - left[s-2](low without s - 1)), at a cliff only

The mirror image of this gives right[s], and the new row has left + right - own ways.
"""

from unriddle.native import helper
from unriddle.native.bits import Bits, i64, u32
from unriddle.native.vectors import minimum


@helper
def add_mod(x: Bits, y: Bits, prime: int) -> Bits:
    """x + y, for residues of a prime below 2^31. The wrong candidate is always the larger."""
    total = u32(x + y)
    return minimum(total, u32(total - prime))


@helper
def subtract_mod(x: Bits, y: Bits, prime: int) -> Bits:
    """x - y, for residues of a prime below 2^31."""
    difference = u32(x - y)
    return minimum(difference, u32(difference + prime))


@helper
def multiply_halves(x: int, y: int) -> tuple[int, int]:
    """The low and high 32 bits of x * y, which can be added up apart without reducing."""
    product = i64(x) * i64(y)
    return product & 0xFFFF_FFFF, product >> 32


@helper
def join_halves(lows: int, highs: int, prime: int) -> int:
    """The residue of a sum of products, from the sums of their low and high 32 bits."""
    return (lows + (highs % prime << 32) % prime) % prime


@helper
def block_bit(block: int) -> int:
    """The set of just this block. Blocks count from 1, and block 0 gives the empty set."""
    return (1 << block) >> 1


@helper
def cliff_from_left(split: int) -> tuple[int, int]:
    """The pushing block and the pushed one, as sets, on moving right to `split`."""
    return block_bit(split) >> 1, block_bit(split)


@helper
def cliff_from_right(split: int) -> tuple[int, int]:
    """The pushing block and the pushed one, as sets, on moving left to `split`."""
    return block_bit(split + 2), block_bit(split + 1)


@helper
def is_cliff(low: int, pusher: int, pushed: int) -> bool:
    """Whether `low` has the pushing block but lacks the pushed one."""
    return low & (pusher | pushed) == pusher


@helper
def past_cliff(near: Bits, far: Bits, far_without_pusher: Bits, prime: int) -> Bits:
    """The ways that get past a cliff, from the sums one split back and two splits back."""
    return add_mod(subtract_mod(near, far, prime), far_without_pusher, prime)
