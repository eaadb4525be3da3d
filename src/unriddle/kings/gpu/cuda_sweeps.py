"""The GPU's kernels for the path count: the moves in `full.clashes`, a thread for each quad.

The layer is that of `full.storage` with one lane, so neighbouring threads touch neighbouring
entries. An entry has 8, 16 or 32 bits in memory, and 32 in a register.
"""

from typing import Any, NamedTuple

import numpy as np

from unriddle.compute.gpu import GpuKernel, gpu_kernel
from unriddle.kings.full.clashes import Move, moves
from unriddle.kings.full.halfway import Pairing
from unriddle.kings.full.lanes import Arithmetic
from unriddle.kings.full.mirror import mirrored
from unriddle.kings.full.storage import LayerLayout, leftward, rightward
from unriddle.kings.modular.arithmetic import (
    add_mod,
    high_half,
    join_halves,
    low_half,
    subtract_mod,
)
from unriddle.native import Array, helper
from unriddle.native.bits import i64, popcount, u32, u64
from unriddle.native.vectors import VectorType, minimum

_WARP_BITS = 5
_WARP = 1 << _WARP_BITS


class Factor(NamedTuple):
    """A constant, ready for Shoup's multiplication."""

    constant: int
    quotient: int


def factor(constant: int, m: int) -> Factor:
    return Factor(constant % m, (constant % m << 32) // m)


@helper
def _read(array: Any, index: int) -> int:
    return u32(array[u64(index)])  # unsigned, or each access checks for wrapping


@helper
def _write(array: Any, index: int, x: int) -> None:
    array[u64(index)] = x


@helper
def _times(x: int, by: Factor, m: int) -> int:
    below_twice = u32(x * by.constant - high_half(x * by.quotient) * m)
    return minimum(below_twice, u32(below_twice - m))


_MOVES = moves(
    Arithmetic(_read, _write, add_mod, subtract_mod, _times, factor, VectorType(np.uint32, 1))
)


@helper
def _in_tile_order(thread: int, count: int) -> int:
    """An index such that nearby threads have nearby indices, and nearby mirror images too."""
    if count < _WARP * _WARP:
        return thread
    warp, in_warp = thread >> _WARP_BITS, thread & (_WARP - 1)
    top = (warp & (_WARP - 1)) * (count >> _WARP_BITS)
    return top + (warp & -_WARP) + in_warp


class CardKernels(NamedTuple):
    """The kernels for one type of entry. Each takes a `step` first."""

    step: Any  # the class that stands for `full.clashes.Step`
    fill: GpuKernel
    mirror: GpuKernel
    pair: GpuKernel
    outward: GpuKernel
    inward: GpuKernel
    arrive: GpuKernel
    leave: GpuKernel


def _kernels(entry: Any) -> CardKernels:
    Entries: Any = Array[entry]

    class CardStep(NamedTuple):
        entries: Entries
        kept: Entries
        layout: LayerLayout
        modulus: int
        less: Factor
        frame: Factor
        more: Factor
        half: Factor

    def on_each_quad(move: Move) -> GpuKernel:
        def at_joint(thread: int, step: CardStep, joint: int, quad: int, slot: int) -> None:
            move(step, joint, quad + thread, slot + thread)  # type: ignore[arg-type]

        return gpu_kernel(at_joint)

    @gpu_kernel
    def fill(at: int, step: CardStep, by_size: Entries) -> None:
        """Set the first row: no clashes, and a plane that depends on a set's size."""
        _write(step.entries, at, _read(by_size, popcount(at)) if at < step.layout.plane else 0)

    @gpu_kernel
    def mirror(thread: int, step: CardStep) -> None:
        """What `full.mirror` does, with a thread for each entry of the plane."""
        entries, layout = step.entries, step.layout
        here = _in_tile_order(thread, layout.plane)
        there = mirrored(here, layout.plane)
        if here <= there:
            total = add_mod(_read(entries, here), _read(entries, there), step.modulus)
            _write(entries, here, total)
            _write(entries, there, total)
        if thread < layout.quarter:
            here = _in_tile_order(thread, layout.quarter)
            image = rightward(layout, layout.joints) + mirrored(here, layout.quarter)
            target = leftward(layout, layout.width - layout.joints) + here
            _write(entries, target, _read(entries, image))

    @gpu_kernel
    def pair(thread: int, step: CardStep, pairing: Pairing, sums: Array[np.int64]) -> None:
        """Each thread sums its share of the products."""
        last = pairing.lower + pairing.size - 1 - pairing.high
        lows, highs, i = 0, 0, thread
        while i < pairing.size:
            if i & pairing.high == 0:
                finishes = i64(_read(step.entries, last - i))
                product = i64(_read(step.entries, pairing.upper + i)) * finishes
                lows, highs = lows + low_half(product), highs + high_half(product)
            i += len(sums)
        sums[thread] = join_halves(lows, highs, step.modulus)

    return CardKernels(CardStep, fill, mirror, pair, *map(on_each_quad, _MOVES))


BYTES, HALF_WORDS, WORDS = map(_kernels, (np.uint8, np.uint16, np.uint32))


@gpu_kernel
def fold_sums(thread: int, sums: Array[np.int64], fewer: Array[np.int64]) -> None:
    """Add many sums into a few, which are quick to fetch."""
    total = 0
    for i in range(thread, len(sums), len(fewer)):
        total += sums[i]
    fewer[thread] = total
