"""The CPU's kernel for `halfway`: the sum of the products of complementary sets' entries.

The complement of a set lies as far from the end of its plane or quarter as the set from the start.
"""

from functools import cache

from unriddle.kings.full.halfway import Pairing
from unriddle.kings.full.lanes import Arithmetic
from unriddle.native import Array, Kernel, kernel
from unriddle.native.bits import u16, u32, u64
from unriddle.native.vectors import shuffle, splat, sum_lanes

_RUN = 256  # so many halves of products can be added without overflow, even of bytes


@cache
def pairing_kernel(arithmetic: Arithmetic) -> Kernel[..., int]:
    """The kernel for this kind of vector."""
    read, kind, bits = arithmetic.read, arithmetic.kind, 8 * arithmetic.kind.dtype.itemsize
    widened, half_mask = {8: u16, 16: u32, 32: u64}[bits], (1 << bits) - 1
    backwards, entry = tuple(reversed(range(kind.lanes))), kind.dtype.type

    @kernel
    def pair(entries: Array[entry], pairing: Pairing, m: int, first: int, stop: int) -> int:  # type: ignore[valid-type]
        """The residue of the pairing's terms from `first` up to `stop`."""
        total, last = 0, pairing.lower + pairing.size - 1 - pairing.high
        for run in range(first, stop, _RUN):
            lows = highs = widened(splat(kind, 0))
            for i in range(run, min(run + _RUN, stop)):
                if i & pairing.high == 0:
                    finishes = shuffle(read(entries, last - i), backwards)
                    products = widened(read(entries, pairing.upper + i)) * widened(finishes)
                    lows, highs = lows + (products & half_mask), highs + (products >> bits)
            total = (total + sum_lanes(lows) + ((sum_lanes(highs) % m) << bits) % m) % m
        return total

    return pair
