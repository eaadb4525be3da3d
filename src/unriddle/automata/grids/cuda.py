"""Bounded grids on a GPU: two planes, and launches that go back and forth between them.

Launches are queued many at a time, each with a flag for whether its last generation changed a cell.
Once a flag is left clear the later launches do nothing, so the planes stay as they then were.
"""

import copy
from abc import abstractmethod
from typing import Self

import numpy as np

from unriddle.automata.grids.bounded import Rectangle
from unriddle.automata.grids.cuda_strips import MARGIN, PlaneShape, strip_kernel, strips_of
from unriddle.automata.planes import Plane, full_row
from unriddle.automata.rules import Rule
from unriddle.compute.gpu import GpuArray, open_gpu
from unriddle.native.bits import ceil_div

_LAUNCHES = 64  # in a leap


class CudaPlanes(Rectangle):
    """A rectangle in the card's memory. A subclass launches its rule's kernel."""

    generations_a_launch = 1

    def __init__(self, plane: Plane, width: int, wrap: bool, mask: Plane | None) -> None:
        self.height, self.width = len(plane), width
        words = plane.shape[1]
        self._gpu = open_gpu()
        self._gpu.require(plane.nbytes * (2 + (mask is not None)), f"a {len(plane)}×{width} grid")
        self._shape = PlaneShape(self.height, width, words, 0 if mask is None else words, wrap)
        mask = full_row(width) if mask is None else mask
        self._mask = self._gpu.upload(mask.ravel())
        self.load(plane & mask)

    @abstractmethod
    def _launch(self, generations: int, flags: GpuArray, number: int) -> None:
        """Advance the old plane into the new, by one generation or by `generations_a_launch`."""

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
        each = self.generations_a_launch
        if each == 1 or most <= each:
            changing = self._run(1, launches := min(most, _LAUNCHES))
            return changing, changing < launches
        launches = min((most - 1) // each, _LAUNCHES)  # the last goes singly, for `previous`
        changing = self._run(each, launches)
        if changing == launches:
            return each * launches, False
        return each * changing + self._run(1, each), True

    def _run(self, generations: int, launches: int) -> int:
        """How many launches ended with a change. The grid is left as the last of those made it."""
        flags = self._gpu.upload(np.zeros(launches, np.uint8))
        for number in range(launches):
            self._launch(generations, flags, number)
            self._old, self._new = self._new, self._old
        changing = int(np.count_nonzero(self._gpu.download(flags)))
        if (launches - changing) % 2:
            self._old, self._new = self._new, self._old
        return changing


class CudaGrid(CudaPlanes):
    """A rectangle under a Life-like rule."""

    generations_a_launch = MARGIN

    def __init__(
        self, plane: Plane, width: int, rule: Rule, wrap: bool, mask: Plane | None
    ) -> None:
        super().__init__(plane, width, wrap, mask)
        self._rule = rule

    def _launch(self, generations: int, flags: GpuArray, number: int) -> None:
        kernel, strips = strip_kernel(self._rule, generations), strips_of(self._shape, generations)
        threads = strips.abreast * ceil_div(self.height, strips.rows)
        planes = self._old, self._new.view(np.uint16), self._mask
        self._gpu.launch(kernel, threads, *planes, self._shape, flags, number, strips)
