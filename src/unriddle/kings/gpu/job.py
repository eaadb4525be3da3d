"""Knuth's path count on a GPU, as a job: the order of the launches in `cuda_sweeps`.

A launch takes one joint. Every joint's ways are kept from the sweep outward to the sweep inward,
so a large layer is taken in batches of slices, and those ways fill about one plane.
"""

import numpy as np

from unriddle.compute.gpu import Gpu, open_gpu
from unriddle.kings.full.halfway import Pairing, first_row, frame_of, whole_count
from unriddle.kings.full.job import FullBoards
from unriddle.kings.full.lanes import entry_bytes
from unriddle.kings.full.storage import LayerLayout, layout_for, vectors_needed
from unriddle.kings.gpu.cuda_sweeps import BYTES, HALF_WORDS, WORDS, factor, fold_sums
from unriddle.kings.modular.jobs import Needs, Workspace
from unriddle.kings.problem import halves

_MANY_SUMS, _FEW_SUMS = 1 << 19, 1 << 10
_MOST_BATCHES, _FEWEST_QUADS = 16, 1 << 20

_ENTRY_SECONDS = 10e-12  # at each joint, a step moves an entry some 7 times, at about 3 TB/s
_JOINT_SECONDS = 2e-4  # the launches of one step


class GpuFullBoards(FullBoards):
    """The job of `FullBoards`, under the same name, so that they share checkpoints."""

    def needs(self) -> Needs:
        layout = layout_for(self.width, lanes=1)
        entries = vectors_needed(layout) + _entries_kept(layout)
        on_card = entries * entry_bytes(self.modulus_bits) + 9 * _MANY_SUMS
        seconds = (self.length // 2 + 1) * self._step_seconds()
        return Needs(8 * _FEW_SUMS, seconds, False, on_card, self.modulus_bits)

    def residue(self, modulus: int, workspace: Workspace) -> int:
        gpu = open_gpu()
        gpu.require(self.needs().gpu_memory, f"counting the {self.name()}")
        passes = _CardPasses(gpu, self.width, self.length, modulus)
        for row in range(1, self.length // 2 + 1):
            passes.step(frame_of(row, self.length, modulus))
            workspace.report(self._step_seconds())
        total = whole_count(passes, self.length)
        workspace.report(self._step_seconds())
        return total % modulus

    def _step_seconds(self) -> float:
        return (self.width // 2 + 1) * ((1 << self.width) * _ENTRY_SECONDS + _JOINT_SECONDS)


def _batch(layout: LayerLayout) -> int:
    """The quads of one launch. They make whole slices."""
    quads = max(layout.quarter // _MOST_BATCHES, _FEWEST_QUADS, layout.slice // 4)
    return max(min(quads, layout.quarter), 1)


def _entries_kept(layout: LayerLayout) -> int:
    return 4 * _batch(layout) * max(layout.joints, 1)


class _CardPasses:
    """`halfway.LayerPasses` on the card. It starts as the first row's layer."""

    def __init__(self, gpu: Gpu, width: int, length: int, modulus: int) -> None:
        size = entry_bytes(modulus.bit_length())
        self._kernels, entry = {1: BYTES, 2: HALF_WORDS, 4: WORDS}[size], np.dtype(f"u{size}")
        self._gpu, self._modulus = gpu, modulus
        self.layout = layout = layout_for(width, lanes=1)
        self._arrays = (
            gpu.empty(vectors_needed(layout), entry),
            gpu.empty(_entries_kept(layout), entry),
        )
        self._many = gpu.empty(min(layout.plane, _MANY_SUMS), np.int64)
        self._few = gpu.empty(min(halves(layout.plane), _FEW_SUMS), np.int64)
        self._in_frame_0 = self._step(0)
        by_size = gpu.upload(np.array(first_row(width, length, modulus), entry))
        gpu.launch(self._kernels.fill, vectors_needed(layout), self._in_frame_0, by_size)

    def step(self, frame: int) -> None:
        """Finish the row in this frame, and begin the next."""
        step, kernels, layout = self._step(frame), self._kernels, self.layout
        batch, joints = _batch(layout), range(1, layout.joints + 1)
        for quad in range(0, layout.quarter, batch):
            for sweep, order in ((kernels.outward, joints[::-1]), (kernels.inward, joints)):
                for joint in order:
                    self._gpu.launch(sweep, batch, step, joint, quad, (joint - 1) * batch)
        self._gpu.launch(kernels.mirror, layout.plane, step)

    def to_split(self, split: int) -> None:
        quads, step = self.layout.quarter, self._in_frame_0
        if split < self.layout.joints:
            self._gpu.launch(self._kernels.leave, quads, step, split + 1, 0, 0)
        if split > 0:
            self._gpu.launch(self._kernels.arrive, quads, step, split, 0, 0)

    def pair(self, pairing: Pairing) -> int:
        many, few = self._many, self._few
        self._gpu.launch(self._kernels.pair, many.shape[0], self._in_frame_0, pairing, many)
        self._gpu.launch(fold_sums, few.shape[0], many, few)
        return int(self._gpu.download(few).sum())

    def _step(self, frame: int) -> object:
        m, layout = self._modulus, self.layout
        factors = (factor(constant, m) for constant in (frame - 1, frame, frame + 1, halves(m)))
        return self._kernels.step(*self._arrays, layout, m, *factors)
