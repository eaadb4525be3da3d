"""Knuth's path count on a GPU, as a job: the order of the launches in `cuda_sweeps`.

A step is the one in `full.sweeps`, a whole plane at a time. A thread must not write what another
reads, so the sweep to the right puts each split's `left` one plane down, where the split
before it was (split 0 uses the last spare plane). The sweep back restores the order.
"""

import numpy as np

from unriddle.compute.gpu import Gpu, open_gpu
from unriddle.kings.full.arcs import cliff_from_left, cliff_from_right
from unriddle.kings.full.halfway import SPARE_PLANES, ZEROS, Sweep, whole_count
from unriddle.kings.full.job import FullBoards
from unriddle.kings.gpu import cuda_sweeps as kernels
from unriddle.kings.gpu.cuda_sweeps import PASS_BITS, SECTOR_BITS, GpuLayer
from unriddle.kings.modular.jobs import Needs, Workspace
from unriddle.kings.problem import halves

_MANY_SUMS, _FEW_SUMS = 1 << 19, 1 << 10
_SECTOR_BLOCKS = (1 << SECTOR_BITS) - 1

_ENTRY_SECONDS = 30e-12  # a step moves an entry some 20 times, at about 3 TB/s
_PLANE_SECONDS = 3e-4  # the launches of one step


class GpuFullBoards(FullBoards):
    """The job of `FullBoards`, under the same name, so that they share checkpoints."""

    def needs(self) -> Needs:
        on_card = 4 * ((self.width // 2 + 1 + SPARE_PLANES) << self.width) + 9 * _MANY_SUMS
        seconds = halves(self.length) * self._step_seconds()
        return Needs(8 * _FEW_SUMS, seconds, shareable=False, gpu_memory=on_card)

    def residue(self, prime: int, workspace: Workspace) -> int:
        gpu = open_gpu()
        gpu.require(self.needs().gpu_memory, f"counting the {self.name()}")
        planes = _Planes(gpu, self.width, prime)
        for _ in range(halves(self.length) - 1):
            planes.step()
            workspace.report(self._step_seconds())
        total = whole_count(planes, self.width, self.length)
        workspace.report(self._step_seconds())
        return total % prime

    def _step_seconds(self) -> float:
        sets = 1 << self.width
        return (self.width // 2 + 1) * (sets * _ENTRY_SECONDS + _PLANE_SECONDS)


class _Planes:
    """A layer on the card. It starts as the first row's."""

    def __init__(self, gpu: Gpu, width: int, prime: int) -> None:
        self._gpu, self._width = gpu, width
        self._splits, self._sets = width // 2 + 1, 1 << width
        entries = gpu.empty((self._splits + SPARE_PLANES) << width, np.uint32)
        self._layer = GpuLayer(entries, width, prime)
        self._sums = gpu.empty(min(self._sets, _MANY_SUMS), np.int64)
        self._few_sums = gpu.empty(min(halves(self._sets), _FEW_SUMS), np.int64)
        gpu.launch(kernels.fill_with_ones, self._splits << width, self._layer)

    def step(self) -> None:
        """Move on to the next row."""
        middle = self._width - self._width // 2
        self._sum_high_bits(0, self._splits)
        for split in range(self._splits):
            self._sweep(self._from_left(split, self._left(split), split), _SECTOR_BLOCKS)
        for split in (middle, middle + 1):
            self.mirror(self._right(split), self._left(self._width - split))
        if middle < self._splits:  # an even width: this split is its own mirror image
            self._sweep(self._from_left(middle, middle, self._right(middle)), 0)
        for split in reversed(range(middle)):
            self._sweep_back(split)

    def subset_sums(self, target: int, source: int) -> None:
        self._sweep(Sweep(target, source, ZEROS, ZEROS, 0, 0), _SECTOR_BLOCKS)
        self._sum_high_bits(target, 1)

    def mirror(self, target: int, source: int) -> None:
        self._gpu.launch(kernels.mirror_plane, self._sets, self._layer, target, source)

    def pair(self, split: int, sweep: Sweep) -> int:
        many, few = self._sums, self._few_sums
        self._gpu.launch(kernels.pair_planes, many.shape[0], self._layer, split, sweep, many)
        self._gpu.launch(kernels.fold_sums, few.shape[0], many, few)
        return int(self._gpu.download(few).sum())

    def _left(self, split: int) -> int:
        """The plane that holds `left` for this split."""
        return (split - 1) % (self._splits + SPARE_PLANES) if split >= 0 else ZEROS

    def _right(self, split: int) -> int:
        return self._splits + split % 2

    def _from_left(self, split: int, target: int, own: int) -> Sweep:
        near, far = self._left(split - 1), self._left(split - 2)
        return Sweep(target, own, near, far, *cliff_from_left(split))

    def _sweep(self, sweep: Sweep, unsummed: int) -> None:
        self._gpu.launch(kernels.sweep_plane, self._sets, self._layer, sweep, unsummed)

    def _sweep_back(self, split: int) -> None:
        near, far = self._right(split + 1), self._right(split + 2)
        # A row of one block has no cliff, and its threads pair their sets on that block.
        cliff = cliff_from_right(split) if self._width > 1 else (1, 0)
        lefts = self._from_left(split, split, self._left(split))
        rights = Sweep(far, ZEROS, near, far, *cliff)
        self._gpu.launch(kernels.sweep_back, self._sets // 2, self._layer, lefts, rights)

    def _sum_high_bits(self, plane: int, planes: int) -> None:
        for lowest in range(SECTOR_BITS, self._width, PASS_BITS):
            bits = min(PASS_BITS, self._width - lowest)
            threads = (planes * self._sets) >> bits
            self._gpu.launch(kernels.sum_bits, threads, self._layer, plane, lowest, bits)
