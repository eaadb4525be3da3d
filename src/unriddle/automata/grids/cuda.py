"""Bounded grids on a GPU, with the CPU's adders and gates on single words.

A thread walks one word down a strip of rows, as `sweep` does with a vector, and the threads of a
warp take neighbouring words, so that they read and write whole lines of memory. The planes have no
spare cells: a thread at an edge fetches what lies beyond it, which is dead or the opposite edge.
"""

import copy
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from unriddle.automata.grids.bounded import Rectangle
from unriddle.automata.planes import Plane, full_row
from unriddle.automata.rules import Rule
from unriddle.automata.rules.adders import (
    ROW_SUMS,
    Sum,
    Word,
    from_east,
    from_west,
    next_state,
    total,
)
from unriddle.compute.gpu import GpuKernel, gpu_kernel, open_gpu
from unriddle.native import Array, Const, helper
from unriddle.native.bits import ceil_div, i64, u32, u64

_STRIP_ROWS = 32
_LEAP = 64


class PlaneShape(NamedTuple):
    """The dimensions of a plane that is stored flat."""

    height: int
    width: int
    words: int
    mask_words: int  # 0 if one row of the mask serves for all
    wrap: bool


class StepKernel(NamedTuple):
    """A kernel for one generation, the rows that each thread takes, and its last arguments."""

    kernel: GpuKernel
    rows: int
    arguments: tuple[int, ...] = ()


class CudaGrid(Rectangle):
    """A rectangle in the card's memory."""

    def __init__(
        self, plane: Plane, width: int, step: StepKernel, wrap: bool, mask: Plane | None
    ) -> None:
        self.height, self.width = len(plane), width
        words = plane.shape[1]
        self._gpu, self._step = open_gpu(), step
        self._gpu.require(plane.nbytes * (2 + (mask is not None)), f"a {len(plane)}×{width} grid")
        self._shape = PlaneShape(self.height, width, words, 0 if mask is None else words, wrap)
        mask = full_row(width) if mask is None else mask
        self._mask = self._gpu.upload(mask.ravel())
        self.load(plane & mask)

    def load(self, plane: Plane) -> None:
        self._old = self._gpu.upload(plane.ravel())
        self._new = self._gpu.empty(plane.size, np.uint64)

    def plane(self) -> Plane:
        return self._gpu.download(self._old).reshape(self.height, -1)

    def previous(self) -> Plane:
        return self._gpu.download(self._new).reshape(self.height, -1)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.load(self.plane())
        return twin

    def leap(self, most: int) -> tuple[int, bool]:
        kernel, rows, arguments = self._step
        threads = self._shape.words * ceil_div(self.height, rows)
        flags = self._gpu.upload(np.zeros(min(most, _LEAP), np.uint8))
        for age in range(flags.shape[0]):
            planes = self._old, self._new, self._mask
            self._gpu.launch(kernel, threads, *planes, self._shape, flags, age, *arguments)
            self._old, self._new = self._new, self._old
        changed = self._gpu.download(flags)
        return int(np.count_nonzero(changed)), not changed[-1]


@helper
def _three_words(
    plane: Array[np.uint64], shape: PlaneShape, y: int, x: int
) -> tuple[Word, Word, Word]:
    """Word x of row y with those beside it, for rows from -1 to the height."""
    if not 0 <= y < shape.height:
        if not shape.wrap:
            return u64(0), u64(0), u64(0)
        y = shape.height - 1 if y < 0 else 0
    row, last = y * shape.words, shape.words - 1
    previous = u64(plane[row + x - 1]) if x > 0 else u64(0)
    following = u64(plane[row + x + 1]) if x < last else u64(0)
    word, spare = u64(plane[row + x]), -shape.width & 63
    if shape.wrap and x == 0:
        previous = u64(u64(plane[row + last]) << spare)
    if shape.wrap and x == last:  # cell 0 goes right after the last cell
        following = u64(plane[row])
        word |= u64(following << (64 - spare)) if spare else u64(0)
    return previous, word, following


@cache
def life_like(rule: Rule) -> StepKernel:
    """The kernel for one rule."""
    sums, fate = ROW_SUMS[rule.neighbours], next_state(rule)

    @helper
    def read_row(
        plane: Array[np.uint64], shape: PlaneShape, y: int, x: int
    ) -> tuple[Word, Sum, Sum]:
        previous, word, following = _three_words(plane, shape, y, x)
        own, across = sums(from_west(word, previous), word, from_east(word, following))
        return word, own[1], across

    @gpu_kernel
    def step(
        thread: int,
        old: Const[Array[np.uint64]],
        new: Array[np.uint64],
        mask: Const[Array[np.uint64]],
        shape: PlaneShape,
        changed: Array[np.uint8],
        age: int,
    ) -> None:
        strip = i64(u32(thread) // u32(shape.words))
        top, x = strip * _STRIP_ROWS, thread - strip * shape.words
        above = read_row(old, shape, top - 1, x)[2]
        word, beside, across = read_row(old, shape, top, x)
        changes = u64(0)
        for y in range(top, min(top + _STRIP_ROWS, shape.height)):
            next_word, next_beside, below = read_row(old, shape, y + 1, x)
            allowed = u64(mask[y * shape.mask_words + x])
            alive = u64(fate(word, total(above, beside, below))) & allowed
            new[y * shape.words + x] = alive
            changes |= alive ^ (word & allowed)
            above, word, beside, across = across, next_word, next_beside, below
        if changes:
            changed[age] = 1

    return StepKernel(step, _STRIP_ROWS)
