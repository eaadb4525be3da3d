"""The GPU's kernels for the path count: the recurrence in `full.arcs`, a thread for each set.

A plane is simply indexed by the set of low blocks, so neighbouring threads touch neighbouring
entries. The time goes in moving planes through memory, so subset sums take many bits a pass,
in registers. The three lowest bits would make a warp's stores scatter, so they are left for
`sweep_plane`, where each thread reads the entries that it needs from its own memory sector.
"""

from typing import NamedTuple

import numpy as np

from unriddle.compute.gpu import gpu_kernel, gpu_kernel_with
from unriddle.kings.full.arcs import is_cliff, past_cliff
from unriddle.kings.full.halfway import Sweep
from unriddle.kings.modular.arithmetic import (
    add_mod,
    high_half,
    join_halves,
    low_half,
    subtract_mod,
)
from unriddle.native import Array, helper
from unriddle.native.bits import i64, low_bits, reverse_bits, u32, u64
from unriddle.native.vectors import VectorType

SECTOR_BITS = 3
PASS_BITS = 5  # with 6, the compiler no longer keeps the entries in registers

_SECTOR = 1 << SECTOR_BITS
_RADIX = 1 << PASS_BITS
_WARP_BITS, _TILE_BITS = 5, 4


class GpuLayer(NamedTuple):
    """Planes of 2^width residues, one after another."""

    entries: Array[np.uint32]
    width: int
    prime: int


@helper
def _at(layer: GpuLayer, plane: int, low: int) -> int:
    return u64((plane << layer.width) + low)  # unsigned, or each access checks for wrapping


@helper
def _read(layer: GpuLayer, plane: int, low: int) -> int:
    return layer.entries[_at(layer, plane, low)] if plane >= 0 else u32(0)


@helper
def _arriving(layer: GpuLayer, sweep: Sweep, low: int) -> int:
    """The ways into the set `low` from the splits behind."""
    ways = _read(layer, sweep.near, low)
    if sweep.far >= 0 and is_cliff(low, sweep.pusher, sweep.pushed):
        far, unpushed = _read(layer, sweep.far, low), _read(layer, sweep.far, low ^ sweep.pusher)
        return past_cliff(ways, far, unpushed, layer.prime)
    return ways


@helper
def _with_gap(number: int, at: int, bits: int) -> int:
    """`number` with so many zero bits inserted at bit `at`: 0b111 at 1 by 2 gives 0b11001."""
    return ((number >> at) << (at + bits)) + (number & ((1 << at) - 1))


@helper
def _with_zero_at(number: int, bit: int) -> int:
    """`_with_gap` for one bit, given as a mask. Adding the part from there up doubles it."""
    return number + (number & -bit)


@gpu_kernel
def fill_with_ones(thread: int, layer: GpuLayer) -> None:
    """A thread for each entry, from the first plane on."""
    layer.entries[thread] = 1


@gpu_kernel_with(VectorType(np.uint32, _RADIX))
def sum_bits(
    thread: int, registers: Array[np.uint32], layer: GpuLayer, plane: int, lowest: int, bits: int
) -> None:
    """Sum over up to PASS_BITS bits, from this plane on. A thread takes 2^bits entries."""
    first = _with_gap(thread, lowest, bits)
    for i in range(_RADIX):  # constant bounds unroll, which keeps the array in registers
        at = _at(layer, plane, first + (i << lowest))
        registers[i] = layer.entries[at] if i >> bits == 0 else 0
    for bit in range(PASS_BITS):
        _butterflies(registers, 1 << bit, layer.prime)
    for i in range(1, _RADIX):
        if i >> bits == 0:
            layer.entries[_at(layer, plane, first + (i << lowest))] = registers[i]


@helper
def _butterflies(registers: Array[np.uint32], bit: int, prime: int) -> None:
    for i in range(_RADIX):
        if i & bit:
            registers[i] = add_mod(registers[i], registers[i ^ bit], prime)


@gpu_kernel
def sweep_plane(low: int, layer: GpuLayer, sweep: Sweep, unsummed: int) -> None:
    """Make a sweep's move, summing its own plane over the low bits `unsummed` on the way."""
    ways, base = _arriving(layer, sweep, low), low & ~unsummed
    for subset in range(_SECTOR):
        if subset & ~(low & unsummed) == 0:
            ways = add_mod(ways, _read(layer, sweep.own, base + subset), layer.prime)
    layer.entries[_at(layer, sweep.target, low)] = ways


@gpu_kernel
def sweep_back(thread: int, layer: GpuLayer, lefts: Sweep, rights: Sweep) -> None:
    """From `left`, in lefts.own, make the next row's ways and `right`, in the two targets.

    `right` replaces the far plane. So that none reads what another writes, a thread takes
    two sets, without and with the pushing block, and the latter goes first.
    """
    without = _with_zero_at(thread, rights.pusher)
    for low in (without + rights.pusher, without):
        left = _read(layer, lefts.own, low)
        ways = add_mod(left, _arriving(layer, rights, low), layer.prime)
        right = subtract_mod(ways, _arriving(layer, lefts, low), layer.prime)
        layer.entries[_at(layer, lefts.target, low)] = ways
        layer.entries[_at(layer, rights.target, low)] = right


@helper
def _in_tile_order(thread: int, width: int) -> int:
    """A set such that nearby threads have nearby sets, and nearby mirror images too."""
    if width < _WARP_BITS + _TILE_BITS:
        return thread
    in_warp, warp = thread & low_bits(_WARP_BITS), thread >> _WARP_BITS
    top = (warp & low_bits(_TILE_BITS)) << (width - _TILE_BITS)
    return top | ((warp >> _TILE_BITS) << _WARP_BITS) | in_warp


@gpu_kernel
def mirror_plane(thread: int, layer: GpuLayer, target: int, source: int) -> None:
    """Make one plane the mirror image of another."""
    low = _in_tile_order(thread, layer.width)
    image = i64(reverse_bits(low) >> u64(64 - layer.width))
    layer.entries[_at(layer, target, low)] = _read(layer, source, image)


@gpu_kernel
def pair_planes(
    thread: int, layer: GpuLayer, split: int, sweep: Sweep, sums: Array[np.int64]
) -> None:
    """Make a sweep's move and pair it, as `halfway.Planes.pair`. A thread fills one sum."""
    sets, lows, highs, low = 1 << layer.width, 0, 0, thread
    while low < sets:
        moved = _arriving(layer, sweep, low)
        ways = add_mod(_read(layer, sweep.own, low), moved, layer.prime)
        if sweep.target != split:  # which other threads are reading
            layer.entries[_at(layer, sweep.target, low)] = ways
        finishes = _read(layer, split, sets - 1 - low)
        product = i64(add_mod(ways, moved, layer.prime)) * i64(finishes)
        lows, highs, low = lows + low_half(product), highs + high_half(product), low + len(sums)
    sums[thread] = join_halves(lows, highs, layer.prime)


@gpu_kernel
def fold_sums(thread: int, sums: Array[np.int64], fewer: Array[np.int64]) -> None:
    """Add many sums into a few, which are quick to fetch."""
    total = 0
    for i in range(thread, len(sums), len(fewer)):
        total += sums[i]
    fewer[thread] = total
