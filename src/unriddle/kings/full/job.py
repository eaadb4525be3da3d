"""The path count as a job: the order of its passes. Sizes are in blocks, and width <= length."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np

from unriddle.compute.memory import allocate
from unriddle.kings.full.halfway import Pairing, first_row, whole_count
from unriddle.kings.full.lanes import arithmetic_for, entry_bytes
from unriddle.kings.full.pairing import pairing_kernel
from unriddle.kings.full.storage import layout_for, most_lanes, vectors_needed
from unriddle.kings.full.sweeps import ModularBoard, sweeps, vectors_kept
from unriddle.kings.modular.jobs import Needs, Workspace
from unriddle.kings.modular.primes import PRIME_BITS
from unriddle.kings.problem import Problem, halves, upper_bound
from unriddle.native import VECTOR_BYTES, Array
from unriddle.native.bits import ceil_div

# Each pass's seconds for a vector of the plane, on a desktop core, for estimates and the bar.
_JOINT, _MIRROR, _FILL, _TO_SPLIT, _PAIR = 3.4e-9, 6e-9, 1.1e-9, 3e-9, 4.6e-9

_SCALAR_WIDTH = 5  # up to here, a vector would have too few lanes to gain
_SCALAR_WORK = 5000  # rows times sets; so little is not worth compiling other kernels for
_SMALL_WIDTH = 15  # up to here, a call to a kernel costs about as much as its pass


class FullBoards(NamedTuple):
    """The job of counting all full placements."""

    width: int
    length: int
    modulus_bits: int = PRIME_BITS

    def name(self) -> str:
        return f"full placements on {2 * self.width}x{2 * self.length}"

    def bound(self) -> int:
        return upper_bound(Problem(2 * self.width, 2 * self.length, self.width * self.length))

    def needs(self) -> Needs:
        splits = self.width // 2 + 1
        if self.length % 2:
            return half_needs(*self, splits_read=splits, planes_paired=splits / 2)
        return half_needs(*self, splits_read=0, planes_paired=(halves(self.width) + 2) / 4)

    def residue(self, modulus: int, workspace: Workspace) -> int:
        passes = CpuPasses(self.width, self.length, modulus, workspace)
        return whole_count(passes, self.length) % modulus


def half_needs(
    width: int, length: int, modulus_bits: int, splits_read: int, planes_paired: float
) -> Needs:
    """What `CpuPasses` takes, with so many calls of `to_split` and so much pairing."""
    lanes = _lanes(width, length, modulus_bits)
    layout = layout_for(width, lanes)
    vectors, steps = vectors_needed(layout), length // 2 * (layout.joints * _JOINT + _MIRROR)
    on_the_plane = steps + splits_read * _TO_SPLIT + planes_paired * _PAIR
    memory = (vectors + vectors_kept(layout)) * lanes * entry_bytes(modulus_bits)
    return Needs(memory, vectors * _FILL + layout.plane * on_the_plane, modulus_bits=modulus_bits)


def _lanes(width: int, length: int, modulus_bits: int) -> int:
    if width <= _SCALAR_WIDTH or length << width <= _SCALAR_WORK:
        return 1
    return min(VECTOR_BYTES // entry_bytes(modulus_bits), most_lanes(width))


@cache
def _set_sizes(plane: int, lanes: int) -> Array[np.int64]:
    """The low blocks in each lane, for each number of them among those that pick a vector."""
    sizes = range(plane.bit_length())
    return np.array([size + lane.bit_count() for size in sizes for lane in range(lanes)])


class CpuPasses:
    """`halfway.LayerPasses` on a workspace's threads. Making one takes its steps."""

    def __init__(self, width: int, length: int, modulus: int, workspace: Workspace) -> None:
        bits = modulus.bit_length()
        self.lanes, size = _lanes(width, length, bits), entry_bytes(bits)
        self.layout = layout = layout_for(width, self.lanes)
        self._board, self._workspace = ModularBoard(layout, length, modulus), workspace
        arithmetic = arithmetic_for(size, self.lanes, bits < 8 * size)
        self._kernels, self._pair = sweeps(arithmetic), pairing_kernel(arithmetic)
        self._slices = layout.plane // layout.slice
        words = ceil_div(vectors_needed(layout) * self.lanes * size, 4)
        self.entries = workspace.buffer(words).view(arithmetic.kind.dtype)
        self._fill()
        self._take_steps(length // 2)

    def to_split(self, split: int) -> None:
        work = partial(self._kernels.to_split, self.entries, self._board, split)
        self._workspace.run(work, self._slices, self.layout.plane * _TO_SPLIT)

    def pair(self, pairing: Pairing) -> int:
        work = partial(self._pair, self.entries, pairing, self._board.modulus)
        return sum(self._workspace.run(work, pairing.size, pairing.size * _PAIR))

    def _fill(self) -> None:
        layout, length, modulus = self._board
        ways = np.array(first_row(layout.width, length, modulus), self.entries.dtype)
        by_size = ways[_set_sizes(layout.plane, self.lanes)]
        work = partial(self._kernels.fill, self.entries, layout.plane, by_size)
        self._workspace.run(work, vectors_needed(layout), vectors_needed(layout) * _FILL)

    def _take_steps(self, steps: int) -> None:
        entries, board, kernels, run = self.entries, self._board, self._kernels, self._workspace.run
        plane, lanes = self.layout.plane, self.lanes
        turning, mirroring = plane * self.layout.joints * _JOINT, plane * _MIRROR
        new_kept = partial(allocate, vectors_kept(self.layout) * lanes, entries.dtype, zeroed=False)
        if self.layout.width <= _SMALL_WIDTH:
            work = partial(kernels.whole_steps, entries, new_kept(), board)
            run(work, steps, steps * (turning + mirroring), parallel=False)
            return
        idle = [new_kept() for _ in range(self._workspace.threads)]

        def turn(row: int, first: int, stop: int) -> None:
            kept = idle.pop()
            kernels.turn(entries, kept, board, row, first, stop)
            idle.append(kept)

        for row in range(1, steps + 1):
            run(partial(turn, row), self._slices, turning)
            run(partial(kernels.mirror, entries, board), plane // lanes, mirroring)
