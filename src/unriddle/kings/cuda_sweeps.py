"""The GPU's kernels for the path count: the recurrence in `arcs`, a thread for each set.

A plane is simply indexed by the set of low blocks, so neighbouring threads touch neighbouring
entries. The time goes in moving planes through memory, so subset sums take many bits a pass,
in registers. The three lowest bits would make a warp's stores scatter, so they are left for
`sweep_plane`, where each thread reads the entries that it needs from its own memory sector.
"""

from typing import NamedTuple

import numpy as np

from unriddle.compute.gpu import gpu_kernel, gpu_kernel_with
from unriddle.kings.arcs import (
    add_mod,
    is_cliff,
    join_halves,
    multiply_halves,
    past_cliff,
    subtract_mod,
)
from unriddle.kings.halfway import Sweep
from unriddle.native import Array, helper
from unriddle.native.bits import i64, reverse_bits, u32, u64
from unriddle.native.vectors import VectorType

SECTOR_BITS = 3
PASS_BITS = 5  # with 6, the compiler no longer keeps the entries in registers

_SECTOR = 1 << SECTOR_BITS
_RADIX = 1 << PASS_BITS
_WARP_BITS, _TILE_BITS = 5, 4


class GpuTable(NamedTuple):
    """Planes of 2^width residues, one after another."""

    entries: Array[np.uint32]
    width: int
    prime: int


@helper
def _at(table: GpuTable, plane: int, low: int) -> int:
    return u64((plane << table.width) + low)  # unsigned, or each access checks for wrapping


@helper
def _read(table: GpuTable, plane: int, low: int) -> int:
    return table.entries[_at(table, plane, low)] if plane >= 0 else u32(0)


@helper
def _arriving(table: GpuTable, sweep: Sweep, low: int) -> int:
    """The ways into the set `low` from the splits behind."""
    ways = _read(table, sweep.near, low)
    if sweep.far >= 0 and is_cliff(low, sweep.pusher, sweep.pushed):
        far, unpushed = _read(table, sweep.far, low), _read(table, sweep.far, low ^ sweep.pusher)
        return past_cliff(ways, far, unpushed, table.prime)
    return ways


@gpu_kernel
def fill_with_ones(thread: int, table: GpuTable) -> None:
    """A thread for each entry, from the first plane on."""
    table.entries[thread] = 1


@gpu_kernel_with(VectorType(np.uint32, _RADIX))
def sum_bits(
    thread: int, room: Array[np.uint32], table: GpuTable, plane: int, lowest: int, bits: int
) -> None:
    """Sum over up to PASS_BITS bits, from this plane on. A thread takes 2^bits entries."""
    first = (thread >> lowest << lowest + bits) + (thread & (1 << lowest) - 1)
    for i in range(_RADIX):  # constant bounds unroll, which keeps the room in registers
        room[i] = table.entries[_at(table, plane, first + (i << lowest))] if i >> bits == 0 else 0
    for bit in range(PASS_BITS):
        _butterflies(room, 1 << bit, table.prime)
    for i in range(1, _RADIX):
        if i >> bits == 0:
            table.entries[_at(table, plane, first + (i << lowest))] = room[i]


@helper
def _butterflies(room: Array[np.uint32], bit: int, prime: int) -> None:
    for i in range(_RADIX):
        if i & bit:
            room[i] = add_mod(room[i], room[i ^ bit], prime)


@gpu_kernel
def sweep_plane(low: int, table: GpuTable, sweep: Sweep, unsummed: int) -> None:
    """Make a sweep's move, summing its own plane over the low bits `unsummed` on the way."""
    ways, base = _arriving(table, sweep, low), low & ~unsummed
    for subset in range(_SECTOR):
        if subset & ~(low & unsummed) == 0:
            ways = add_mod(ways, _read(table, sweep.own, base + subset), table.prime)
    table.entries[_at(table, sweep.target, low)] = ways


@gpu_kernel
def sweep_back(thread: int, table: GpuTable, lefts: Sweep, rights: Sweep) -> None:
    """From `left`, in lefts.own, make the next row's ways and `right`, in the two targets.

    `right` replaces the far plane. So that none reads what another writes, a thread takes
    two sets, without and with the pushing block, and the latter goes first.
    """
    without = thread + (thread & -rights.pusher)
    for low in (without + rights.pusher, without):
        left = _read(table, lefts.own, low)
        ways = add_mod(left, _arriving(table, rights, low), table.prime)
        right = subtract_mod(ways, _arriving(table, lefts, low), table.prime)
        table.entries[_at(table, lefts.target, low)] = ways
        table.entries[_at(table, rights.target, low)] = right


@helper
def _in_tile_order(thread: int, width: int) -> int:
    """A set such that nearby threads have nearby sets, and nearby mirror images too."""
    if width < _WARP_BITS + _TILE_BITS:
        return thread
    in_warp, warp = thread & (1 << _WARP_BITS) - 1, thread >> _WARP_BITS
    top = (warp & (1 << _TILE_BITS) - 1) << width - _TILE_BITS
    return top | (warp >> _TILE_BITS << _WARP_BITS) | in_warp


@gpu_kernel
def mirror_plane(thread: int, table: GpuTable, target: int, source: int) -> None:
    """Make one plane the mirror image of another."""
    low = _in_tile_order(thread, table.width)
    image = i64(reverse_bits(low) >> u64(64 - table.width))
    table.entries[_at(table, target, low)] = _read(table, source, image)


@gpu_kernel
def pair_planes(
    thread: int, table: GpuTable, split: int, sweep: Sweep, sums: Array[np.int64]
) -> None:
    """Make a sweep's move and pair it, as `halfway.Planes.pair`. A thread fills one sum."""
    sets, lows, highs, low = 1 << table.width, 0, 0, thread
    while low < sets:
        moved = _arriving(table, sweep, low)
        ways = add_mod(_read(table, sweep.own, low), moved, table.prime)
        if sweep.target != split:  # which other threads are reading
            table.entries[_at(table, sweep.target, low)] = ways
        finishes = _read(table, split, sets - 1 - low)
        low_half, high_half = multiply_halves(add_mod(ways, moved, table.prime), finishes)
        lows, highs, low = lows + low_half, highs + high_half, low + len(sums)
    sums[thread] = join_halves(lows, highs, table.prime)


@gpu_kernel
def fold_sums(thread: int, sums: Array[np.int64], fewer: Array[np.int64]) -> None:
    """Add many sums into a few, which are quick to fetch."""
    total = 0
    for i in range(thread, len(sums), len(fewer)):
        total += sums[i]
    fewer[thread] = total
