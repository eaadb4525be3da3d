"""Sums over subsets (the zeta transform), modulo a prime, a vector at a time.

Each entry is to become the sum of the entries whose index is a subset of its own. That is
one *butterfly* for each bit of the index, in any order: add the entry without the bit to
the entry with it. A pass takes three bits at once, so that eight loads and seven stores
serve twelve additions. The bits that pick a lane are summed inside the register.
"""

import numpy as np

from unriddle.kings.modular.arithmetic import add_mod
from unriddle.native import Array, helper, subroutine
from unriddle.native.vectors import Vector, VectorType, concatenate, load, shuffle, splat, store

RESIDUES = VectorType(np.uint32)
LANES = RESIDUES.lanes
LANE_BITS = LANES.bit_length() - 1

_FIRST_CACHE_ENTRIES = 4096  # 16 KB: half of a small first-level cache


def _lanes_without(bit: int) -> tuple[int, ...]:
    """A shuffle that gives each lane with `bit` its partner, and the rest a second vector."""
    return tuple(lane - bit if lane & bit else LANES for lane in range(LANES))


_WITHOUT_1, _WITHOUT_2, _WITHOUT_4, _WITHOUT_8 = map(_lanes_without, (1, 2, 4, 8))


@helper
def _sum_lane_bits(x: Vector, prime: int) -> Vector:
    zero = splat(RESIDUES, 0)
    x = add_mod(x, shuffle(concatenate(x, zero), _WITHOUT_1), prime)
    x = add_mod(x, shuffle(concatenate(x, zero), _WITHOUT_2), prime)
    if LANES > 4:
        x = add_mod(x, shuffle(concatenate(x, zero), _WITHOUT_4), prime)
    if LANES > 8:
        x = add_mod(x, shuffle(concatenate(x, zero), _WITHOUT_8), prime)
    return x


@helper
def _sum_two_bits(
    entries: Array[np.uint32], at: int, stride: int, prime: int
) -> tuple[Vector, Vector, Vector, Vector]:
    """The subset sums of four vectors that lie `stride` apart."""
    a, c = load(RESIDUES, entries, at), load(RESIDUES, entries, at + 2 * stride)
    b = add_mod(a, load(RESIDUES, entries, at + stride), prime)
    d = add_mod(c, load(RESIDUES, entries, at + 3 * stride), prime)
    return a, b, add_mod(a, c, prime), add_mod(b, d, prime)


@helper
def _butterfly_of_8(entries: Array[np.uint32], at: int, stride: int, prime: int) -> None:
    a, b, c, d = _sum_two_bits(entries, at, stride, prime)
    e, f, g, h = _sum_two_bits(entries, at + 4 * stride, stride, prime)
    store(entries, at + stride, b)
    store(entries, at + 2 * stride, c)
    store(entries, at + 3 * stride, d)
    store(entries, at + 4 * stride, add_mod(a, e, prime))
    store(entries, at + 5 * stride, add_mod(b, f, prime))
    store(entries, at + 6 * stride, add_mod(c, g, prime))
    store(entries, at + 7 * stride, add_mod(d, h, prime))


@helper
def _butterfly_of_4(entries: Array[np.uint32], at: int, stride: int, prime: int) -> None:
    _, b, c, d = _sum_two_bits(entries, at, stride, prime)
    store(entries, at + stride, b)
    store(entries, at + 2 * stride, c)
    store(entries, at + 3 * stride, d)


@helper
def _butterfly_of_2(entries: Array[np.uint32], at: int, stride: int, prime: int) -> None:
    a, b = load(RESIDUES, entries, at), load(RESIDUES, entries, at + stride)
    store(entries, at + stride, add_mod(a, b, prime))


@helper
def _butterflies(
    entries: Array[np.uint32], start: int, run: int, radix: int, stride: int, prime: int
) -> None:
    """Sum over `radix` runs of entries, which begin `stride` apart."""
    if radix == 8:
        for vector in range(run >> LANE_BITS):
            _butterfly_of_8(entries, start + vector * LANES, stride, prime)
    elif radix == 4:
        for vector in range(run >> LANE_BITS):
            _butterfly_of_4(entries, start + vector * LANES, stride, prime)
    else:
        for vector in range(run >> LANE_BITS):
            _butterfly_of_2(entries, start + vector * LANES, stride, prime)


@subroutine
def _sum_from_bit(entries: Array[np.uint32], start: int, size: int, bit: int, prime: int) -> None:
    """Sum `size` consecutive entries over the bits of their index from `bit` up."""
    while bit < size:
        radix = min(size // bit, 8)
        for group in range(size // (radix * bit)):
            _butterflies(entries, start + group * radix * bit, bit, radix, bit, prime)
        bit *= radix


@subroutine
def sum_subsets(entries: Array[np.uint32], target: int, source: int, size: int, prime: int) -> None:
    """Write at `target` the subset sums of the `size` entries at `source`, or in their place."""
    piece = min(size, _FIRST_CACHE_ENTRIES)
    for offset in range(0, size, piece):
        for vector in range(piece >> LANE_BITS):
            at = offset + vector * LANES
            store(entries, target + at, _sum_lane_bits(load(RESIDUES, entries, source + at), prime))
        _sum_from_bit(entries, target + offset, piece, LANES, prime)
    _sum_from_bit(entries, target, size, piece, prime)


@subroutine
def sum_rows(
    entries: Array[np.uint32], start: int, run: int, rows: int, pitch: int, prime: int
) -> None:
    """Sum over the bits of the row number, for rows of `run` entries that lie `pitch` apart."""
    bit = 1
    while bit < rows:
        radix = min(rows // bit, 8)
        for group in range(0, rows, radix * bit):
            for row in range(group, group + bit):
                _butterflies(entries, start + row * pitch, run, radix, bit * pitch, prime)
        bit *= radix
