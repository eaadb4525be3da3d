"""A grid of fixed size, and how its rows are shared among threads (see `wavefront`)."""

import copy
from abc import abstractmethod
from itertools import pairwise
from typing import Self

import numpy as np

from unriddle.automata.grids import Grid
from unriddle.automata.grids.wavefront import (
    WORDS,
    Band,
    PlanePair,
    close_torus,
    leap_kernel,
    row_start,
)
from unriddle.automata.planes import (
    Cells,
    Plane,
    band_count,
    full_row,
    in_blocks,
    is_narrow,
    population,
    transposed,
    turnover,
    unpack,
    word_count,
)
from unriddle.automata.rules import AnyRule
from unriddle.automata.rules.logic import gates_of, table_of
from unriddle.automata.runs import Box, Runs, joined, runs_in
from unriddle.compute.memory import Memory, allocate, require
from unriddle.compute.threads import choose_threads, run_all
from unriddle.native.bits import round_up

_ROWS_AT_ONCE = 24
_CACHED_BYTES = 400 << 10  # what a second-level cache holds comfortably
_WORTH_THREADS = 1 << 24  # cell updates in one leap
_UPDATES_PER_CALL = 1 << 26


def bytes_needed(height: int, width: int, masked: bool = False) -> int:
    """The memory that a grid takes, with one more plane for copying it in or out."""
    if is_narrow(height, width):
        return bytes_needed(width, height, masked) + 8 * (1 + masked) * height * word_count(width)
    return 8 * (3 + masked) * (height + 2) * _stride(width)


def on_cpu(
    plane: Plane,
    width: int,
    rule: AnyRule,
    wrap: bool,
    mask: Plane | None,
    threads: int | None,
    memory: Memory,
) -> "Rectangle":
    """A `BoundedGrid`, which is laid on its side if it is narrow."""
    height = len(plane)
    require(bytes_needed(height, width, mask is not None), f"a {height}×{width} grid", memory)
    if not is_narrow(height, width):
        return BoundedGrid(plane, width, rule, wrap, mask, threads, memory)
    plane, mask = transposed(plane, width), None if mask is None else transposed(mask, width)
    return SidewaysGrid(BoundedGrid(plane, height, rule.transposed(), wrap, mask, threads, memory))


def _stride(width: int) -> int:
    return round_up(word_count(width), WORDS.lanes) + WORDS.lanes


def _even(number: int) -> int:
    return number - number % 2


class Rectangle(Grid):
    """A bounded grid of bit planes. A leap is an even number of generations, unless it is all."""

    height: int
    width: int
    _memory: Memory = None

    @abstractmethod
    def load(self, plane: Plane) -> None:
        """Replace the cells."""

    @abstractmethod
    def plane(self) -> Plane:
        """The cells. This may be a view, which the next leap overwrites."""

    @abstractmethod
    def previous(self) -> Plane:
        """The cells one generation ago, likewise."""

    def population(self) -> int:
        return population(self.plane())

    def turnover(self) -> tuple[int, int]:
        """The births and the deaths in the last generation."""
        return turnover(self.previous(), self.plane())

    def size_in_bytes(self) -> int:
        return bytes_needed(self.height, self.width)

    def box(self) -> Box:
        return Box(0, 0, self.height, self.width)

    def window(self, box: Box) -> Cells:
        top, bottom = (min(max(y, 0), self.height) for y in (box.top, box.top + box.height))
        left, right = (min(max(x, 0), self.width) for x in (box.left, box.left + box.width))
        inside = unpack(self.plane()[top:bottom, left // 64 :], right - left // 64 * 64)
        if box == self.box():
            return inside
        cells = np.zeros(box[2:], np.uint8)
        if top < bottom and left < right:
            place = np.s_[top - box.top : bottom - box.top, left - box.left : right - box.left]
            cells[place] = inside[:, left % 64 :]
        return cells

    def runs(self) -> Runs:
        return joined(runs_in(self.plane(), self._memory))

    def looks_like(self, other: Self) -> bool:
        mine, theirs = self.plane(), other.plane()
        return np.array_equal(mine[:8], theirs[:8]) and np.array_equal(mine, theirs)


class BoundedGrid(Rectangle):
    """A rectangle whose edges are dead or wrap around. It starts with the cells of `plane`."""

    def __init__(
        self,
        plane: Plane,
        width: int,
        rule: AnyRule,
        wrap: bool,
        mask: Plane | None,
        threads: int | None,
        memory: Memory,
    ) -> None:
        height, stride = len(plane), _stride(width)
        mask_stride = 0 if mask is None else stride
        mask = full_row(width) if mask is None else mask
        self._mask = allocate((len(mask), stride), np.uint64)
        inside = self._mask[:, : mask.shape[1]]
        in_blocks(lambda rows: np.copyto(inside[rows], mask[rows]), mask, threads)
        cells = allocate(2 * WORDS.lanes + 2 * (height + 2) * stride, np.uint64)
        self._planes = PlanePair(
            cells, self._mask.ravel(), mask_stride, height, width, stride, wrap, table_of(rule)
        )
        self.height, self.width, self._memory, self._current = height, width, memory, 0
        self._kernel, self._threads = leap_kernel(gates_of(rule)).load(), threads
        self.load(plane)

    def load(self, plane: Plane) -> None:
        mask = np.broadcast_to(self._mask[:, : plane.shape[1]], plane.shape)
        cells = self._rows(self._current)
        in_blocks(lambda y: np.bitwise_and(plane[y], mask[y], out=cells[y]), plane, self._threads)
        if self._planes.wrap:
            close_torus(self._planes, self._current)

    def plane(self) -> Plane:
        return self._without_copies(self._rows(self._current))

    def previous(self) -> Plane:
        return self._without_copies(self._rows(self._current ^ 1))

    def turnover(self) -> tuple[int, int]:
        """Only for dead edges: a torus would count its spare cells too."""
        before, after = self._whole_rows(self._current ^ 1), self._whole_rows(self._current)
        return turnover(before, after, self._threads)

    def _rows(self, plane: int) -> Plane:
        return self._whole_rows(plane)[:, : word_count(self.width)]

    def _whole_rows(self, plane: int) -> Plane:
        planes = self._planes
        rows = planes.cells[row_start(planes, plane, 0) : row_start(planes, plane, planes.height)]
        return rows.reshape(planes.height, planes.stride)

    def _without_copies(self, rows: Plane) -> Plane:
        """The rows, less the copy of column 0 that a torus keeps after the last column."""
        spills = self._planes.wrap and self._planes.width % 64
        return rows & self._mask[:, : rows.shape[1]] if spills else rows

    def copy(self) -> Self:
        require(self._planes.cells.nbytes, "a copy of this grid", self._memory)
        twin = copy.copy(self)
        twin._planes = self._planes._replace(cells=allocate(len(self._planes.cells), np.uint64))
        twin._planes.cells[:] = self._planes.cells
        return twin

    def leap(self, most: int) -> tuple[int, bool]:
        planes = self._planes
        generations = min(most, _even(max(8, _CACHED_BYTES // (24 * planes.stride))), 64)
        work = planes.height * planes.stride * 64
        threads = choose_threads(self._threads, work * generations >= _WORTH_THREADS)
        bands = band_count(planes.height // (2 * generations), threads)
        if bands > 1 or (bands and work * 3 // 8 > _CACHED_BYTES):
            changed = self._leap_in_bands(generations, bands, threads)
        else:
            changed = np.zeros(min(most, max(2, _even(min(1024, _UPDATES_PER_CALL // work)))), bool)
            whole = Band(0, planes.height, 0, planes.height + 2 * len(changed))
            self._kernel(planes, self._current, whole, changed)
        self._current ^= len(changed) & 1
        return int(np.count_nonzero(changed)), not changed[-1]

    def _leap_in_bands(self, generations: int, count: int, threads: int) -> Cells:
        planes = self._planes
        changed = np.zeros(generations, bool)  # shared: a flag once set is not tested again
        cuts = [planes.height * i // count for i in range(count + 1)]
        seams = cuts[:-1] if planes.wrap else cuts[1:-1]
        if not planes.wrap:  # the outer ends narrow outside the grid
            cuts[0], cuts[-1] = -generations, planes.height + generations

        def advance(band: Band) -> None:
            self._kernel(planes, self._current, band, changed)

        run_all(advance, [Band(*ends, 1, _ROWS_AT_ONCE) for ends in pairwise(cuts)], threads)
        run_all(advance, [Band(y, y, -1, _ROWS_AT_ONCE) for y in seams], threads)
        return changed


class SidewaysGrid(Rectangle):
    """A rectangle whose columns are the rows of another."""

    def __init__(self, inner: BoundedGrid) -> None:
        self._inner, self._memory = inner, inner._memory
        self.height, self.width = inner.width, inner.height

    def load(self, plane: Plane) -> None:
        self._inner.load(transposed(plane, self.width))

    def plane(self) -> Plane:
        return transposed(self._inner.plane(), self.height)

    def previous(self) -> Plane:
        return transposed(self._inner.previous(), self.height)

    def leap(self, most: int) -> tuple[int, bool]:
        return self._inner.leap(most)

    def population(self) -> int:
        return self._inner.population()

    def turnover(self) -> tuple[int, int]:
        return self._inner.turnover()

    def looks_like(self, other: Self) -> bool:
        return self._inner.looks_like(other._inner)

    def copy(self) -> Self:
        return type(self)(self._inner.copy())
