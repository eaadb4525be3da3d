"""Cells with margins, so that each neighbour lies at one distance in memory from every cell.

A row starts on a vector's boundary. After its cells come its right margin, with room for a kernel
to write a vector of zeros, and the left margin of the next row:

    … l l | c c c c c r r · | · · · · · · l l | c c c c c r r · | …

Margins hold zeros for a dead edge, or copies of the opposite cells for one that wraps.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from unriddle.automata.functions.cells import Mask, Place, States
from unriddle.automata.functions.neighbourhoods import Offsets
from unriddle.compute.memory import allocate
from unriddle.compute.threads import stop_if_cancelled

if TYPE_CHECKING:
    from unriddle.automata.functions.rule import FunctionRule

WIDEST_VECTOR = 64

Kernel: TypeAlias = Callable[[int, int, int, int, int, int], int]
"""`kernel(source, target, starts, rows, width, distances)` computes so many rows of that width.

The other four are addresses: of the two generations, of each row's start within those, and of the
distance to each neighbour. It gives the number of rows done; the next one is for Python to do.
"""

_PYTHON_STRETCH = 4096  # cells between two looks at the clock


def reach_of(offsets: Offsets, dimensions: int) -> Place:
    """How far the farthest neighbour is along each axis."""
    return tuple(max((abs(o[axis]) for o in offsets), default=0) for axis in range(dimensions))


def padded_shape(shape: Sequence[int], reach: Place) -> Place:
    outer = (side + 2 * margin for side, margin in zip(shape[:-1], reach, strict=False))
    right = max(reach[-1], WIDEST_VECTOR)
    return *outer, _whole_vectors(reach[-1]) + _whole_vectors(shape[-1] + right)


def _whole_vectors(cells: int) -> int:
    return cells + -cells % WIDEST_VECTOR


class PaddedCells:
    """Two generations, which take turns as the source and the target."""

    def __init__(
        self, cells: States, offsets: Offsets, wraps: Sequence[bool], fixed: Mask | None
    ) -> None:
        reach = reach_of(offsets, cells.ndim)
        corner = (*reach[:-1], _whole_vectors(reach[-1]))
        self._inside = tuple(
            slice(at, at + side) for at, side in zip(corner, cells.shape, strict=True)
        )
        self._arrays = [allocate(padded_shape(cells.shape, reach), np.uint8) for _ in range(2)]
        self._flat = [array.reshape(-1) for array in self._arrays]
        self._addresses = [array.ctypes.data for array in self._arrays]
        self._seams = [list(_seams(array, self._inside, reach, wraps)) for array in self._arrays]
        self._now, self._width = 0, cells.shape[-1]

        strides = np.array(self._arrays[0].strides, np.int64)
        rows = np.indices(cells.shape[:-1], sparse=True)
        starts = sum(map(np.multiply, rows, strides), start=np.dot(corner, strides))
        self._starts = np.array(starts, np.int64).reshape(-1)
        self._rows_in_a_slab = math.prod(cells.shape[1:-1])
        self._distances = np.array(offsets, np.int64).reshape(-1, cells.ndim) @ strides
        self._starts_at, self._distances_at = self._starts.ctypes.data, self._distances.ctypes.data
        self._is_fixed = None if fixed is None else fixed.reshape(-1, self._width)
        self._fixed = None if fixed is None else (np.argwhere(fixed) + corner) @ strides

        self.cells[...] = cells
        self._fill_margins()

    @property
    def cells(self) -> States:
        """A view of this generation."""
        return self._arrays[self._now][self._inside]

    def step(self, rule: "FunctionRule", kernel: Kernel | None, skipped: tuple[int, int]) -> None:
        """One generation, but for so many slabs at the start and the end of the first axis."""
        source, target = self._now, 1 - self._now
        row = skipped[0] * self._rows_in_a_slab
        end = len(self._starts) - skipped[1] * self._rows_in_a_slab
        while row < end:
            if kernel:
                arrays, starts = (self._addresses[source], self._addresses[target]), self._starts_at
                row += kernel(*arrays, starts + 8 * row, end - row, self._width, self._distances_at)
            if row < end:
                self._row_in_python(rule, row)
                row += 1
        if self._fixed is not None:
            self._flat[target][self._fixed] = self._flat[source][self._fixed]
        self._now = target
        self._fill_margins()

    def _row_in_python(self, rule: "FunctionRule", row: int) -> None:
        source, target = self._flat[self._now], self._flat[1 - self._now]
        for first in range(0, self._width, _PYTHON_STRETCH):
            stop_if_cancelled()
            columns = np.arange(first, min(first + _PYTHON_STRETCH, self._width))
            if self._is_fixed is not None:
                columns = columns[~self._is_fixed[row, columns]]
            places = self._starts[row] + columns
            target[places] = rule.in_python(
                source[places], source[self._distances[:, None] + places]
            )

    def _fill_margins(self) -> None:
        for margin, opposite in self._seams[self._now]:
            margin[...] = opposite


def _seams(
    array: States, inside: tuple[slice, ...], reach: Place, wraps: Sequence[bool]
) -> Iterator[tuple[States, States]]:
    """Each margin that wraps, and the cells that it copies. No reach is longer than its side."""
    for axis in reversed(range(array.ndim)):
        if wraps[axis] and (margin := reach[axis]):
            along: Any = np.moveaxis(array, axis, 0)
            start, stop = inside[axis].start, inside[axis].stop
            yield along[start - margin : start], along[stop - margin : stop]
            yield along[stop : stop + margin], along[start : start + margin]
