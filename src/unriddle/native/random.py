"""Seeded random numbers that are the same in plain Python, in a kernel and in a vector's lanes.

The generator is SplitMix64 (Steele, Lea and Flood), with Stafford's mixing constants. Its state is
one word, so work can be cut up freely: `split` names a stream by its place in the job, such as
`split(split(seed, game), move)`, and no result depends on who runs it, or when.

    state = split(seed, index)
    state, word = draw(state)
    state, die = draw_below(state, 6)
"""

from unriddle.native.bits import GOLDEN, Bits, i64, mul_high, u64
from unriddle.native.marks import helper


@helper
def mix(x: Bits) -> Bits:
    """A one-to-one scramble of 64 bits, in which each depends on all. Also a good hash."""
    word = u64(x)
    word = u64((word ^ (word >> 30)) * u64(0xBF58476D1CE4E5B9))
    word = u64((word ^ (word >> 27)) * u64(0x94D049BB133111EB))
    return word ^ (word >> 31)


@helper
def split(seed: Bits | int, index: Bits) -> Bits:
    """The first state of stream number `index` under `seed`."""
    return mix(mix(u64(seed) + u64(GOLDEN)) + u64(index) * u64(GOLDEN))


@helper
def draw(state: Bits) -> tuple[Bits, Bits]:
    """The next state, and 64 random bits."""
    following = u64(u64(state) + u64(GOLDEN))
    return following, mix(following)


@helper
def draw_below(state: int, bound: int) -> tuple[int, int]:
    """The next state, and an exactly uniform int in `range(bound)`, by Lemire's method."""
    size = u64(bound)
    following, word = draw(state)
    if u64(word * size) < size:
        surplus = u64(u64(0) - size) % size
        while u64(word * size) < surplus:
            following, word = draw(following)
    return following, i64(mul_high(word, size))
