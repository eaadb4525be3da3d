"""The arc rule as a recurrence, on scalars or vectors alike.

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

from unriddle.kings.modular.arithmetic import add_mod, subtract_mod
from unriddle.native import helper
from unriddle.native.bits import Bits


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
