"""A grid of fixed size, and how its rows are shared among threads (see `wavefront`)."""

import copy
from abc import ABC, abstractmethod
from itertools import pairwise
from typing import Self

import numpy as np

from unriddle.automata.planes import (
    Box,
    Cells,
    Plane,
    Runs,
    band_count,
    joined,
    pack,
    population,
    runs_in,
    turnover,
    unpack,
    word_count,
)
from unriddle.automata.rules import Rule
from unriddle.automata.wavefront import WORDS, Band, Board, close_torus, leap_kernel, row_start
from unriddle.compute.memory import Memory, allocate, require
from unriddle.compute.threads import choose_threads, run_all

_ROWS_AT_ONCE = 24
_CACHED_BYTES = 400 << 10  # what a second-level cache holds comfortably
_WORTH_THREADS = 1 << 24  # cell updates in one leap
_UPDATES_PER_CALL = 1 << 26


def bytes_needed(height: int, width: int, masked: bool = False) -> int:
    """The memory that a grid takes, with one more plane for copying it in or out."""
    return 8 * (3 + masked) * (height + 2) * _stride(width)


def _stride(width: int) -> int:
    return word_count(width, WORDS.lanes) + WORDS.lanes


class Rectangle(ABC):
    """A bounded grid, wherever it is kept."""

    height: int
    width: int
    _memory: Memory = None

    @abstractmethod
    def leap(self, most: int) -> tuple[int, bool]:
        """Advance by 1 to `most` generations, an even number unless it is `most`.

        Gives how many of them changed the grid, and whether it then stood still.
        """

    @abstractmethod
    def load(self, plane: Plane) -> None:
        """Replace the cells."""

    @abstractmethod
    def plane(self) -> Plane:
        """The cells. This may be a view, which the next leap overwrites."""

    @abstractmethod
    def previous(self) -> Plane:
        """The cells one generation ago, likewise."""

    @abstractmethod
    def copy(self) -> Self:
        """A grid that goes on from here on its own."""

    def population(self) -> int:
        return population(self.plane())

    def turnover(self) -> tuple[int, int]:
        """The births and the deaths in the last generation."""
        return turnover(self.previous(), self.plane())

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


class Bounded(Rectangle):
    """A rectangle whose edges are dead or wrap around. It starts with the cells of `plane`."""

    def __init__(
        self,
        plane: Plane,
        width: int,
        rule: Rule,
        wrap: bool,
        mask: Plane | None,
        threads: int | None,
        memory: Memory,
    ) -> None:
        height, stride = len(plane), _stride(width)
        require(bytes_needed(height, width, mask is not None), f"a {height}×{width} grid", memory)
        mask_stride = 0 if mask is None else stride
        mask = pack(np.broadcast_to(True, (1, width))) if mask is None else mask
        self._mask = allocate((len(mask), stride), np.uint64)
        self._mask[:, : mask.shape[1]] = mask
        cells = allocate(2 * WORDS.lanes + 2 * (height + 2) * stride, np.uint64)
        self._board = Board(cells, self._mask.ravel(), mask_stride, height, width, stride, wrap)
        self.height, self.width, self._memory, self._current = height, width, memory, 0
        self._kernel, self._threads = leap_kernel(rule).load(), threads
        self.load(plane)

    def load(self, plane: Plane) -> None:
        np.bitwise_and(plane, self._mask[:, : plane.shape[1]], out=self._rows(self._current))
        if self._board.wrap:
            close_torus(self._board, self._current)

    def plane(self) -> Plane:
        return self._without_copies(self._rows(self._current))

    def previous(self) -> Plane:
        return self._without_copies(self._rows(self._current ^ 1))

    def turnover(self) -> tuple[int, int]:
        """Only for dead edges: a torus would count its spare cells too."""
        return turnover(self._whole_rows(self._current ^ 1), self._whole_rows(self._current))

    def _rows(self, plane: int) -> Plane:
        return self._whole_rows(plane)[:, : word_count(self.width)]

    def _whole_rows(self, plane: int) -> Plane:
        board = self._board
        rows = board.cells[row_start(board, plane, 0) : row_start(board, plane, board.height)]
        return rows.reshape(board.height, board.stride)

    def _without_copies(self, rows: Plane) -> Plane:
        spills = self._board.wrap and self._board.width % 64
        return rows & self._mask[:, : rows.shape[1]] if spills else rows

    def copy(self) -> Self:
        require(self._board.cells.nbytes, "a copy of this grid", self._memory)
        twin = copy.copy(self)
        twin._board = self._board._replace(cells=allocate(len(self._board.cells), np.uint64))
        twin._board.cells[:] = self._board.cells
        return twin

    def leap(self, most: int) -> tuple[int, bool]:
        board = self._board
        generations = min(most, max(8, _CACHED_BYTES // (24 * board.stride)) & ~1, 64)
        work = board.height * board.stride * 64
        threads = choose_threads(self._threads, work * generations >= _WORTH_THREADS)
        bands = band_count(board.height // (2 * generations), threads)
        if bands > 1 or (bands and work * 3 // 8 > _CACHED_BYTES):
            changed = self._leap_in_bands(generations, bands, threads)
        else:
            changed = np.zeros(min(most, max(2, min(1024, _UPDATES_PER_CALL // work) & ~1)), bool)
            whole = Band(0, board.height, 0, board.height + 2 * len(changed))
            self._kernel(board, self._current, whole, changed)
        self._current ^= len(changed) & 1
        return int(np.count_nonzero(changed)), not changed[-1]

    def _leap_in_bands(self, generations: int, count: int, threads: int) -> Cells:
        board = self._board
        changed = np.zeros(generations, bool)  # shared, so that one band's news spares the others
        cuts = [board.height * i // count for i in range(count + 1)]
        seams = cuts[:-1] if board.wrap else cuts[1:-1]
        if not board.wrap:  # the outer ends narrow outside the grid
            cuts[0], cuts[-1] = -generations, board.height + generations

        def advance(band: Band) -> None:
            self._kernel(board, self._current, band, changed)

        run_all(advance, [Band(*ends, 1, _ROWS_AT_ONCE) for ends in pairwise(cuts)], threads)
        run_all(advance, [Band(y, y, -1, _ROWS_AT_ONCE) for y in seams], threads)
        return changed
