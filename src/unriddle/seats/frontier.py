"""Peeling seat by seat, for large layouts in which only a thin front still moves.

A dense layout settles from its corners inwards, in about as many rounds as it has rows, so stepping
whole planes costs the cube of its side. Here each open seat (see `narrow`) keeps the number of open
seats that it sees. When one closes, those numbers fall, and a seat whose number falls below the
tolerance is queued for the next peel. Every seat looks around once in all, however long it takes.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from unriddle.automata.planes import Plane, pack, row_blocks, unpack
from unriddle.compute.memory import allocate
from unriddle.compute.threads import choose_threads, run_all, stop_if_cancelled
from unriddle.seats import frontier_kernels as kernels
from unriddle.seats.frontier_kernels import CLOSED, FLOOR, OPEN, QUEUE_SLACK, QUEUED, Hall
from unriddle.seats.layout import Rule

_CELLS_PER_QUEUE_ENTRY = 64
_LEAST_BAND_ROWS = 1024
_WORTH_THREADS = 4000  # seats decided in a peel


def bytes_needed(height: int, width: int) -> int:
    """About the memory that a `Frontier` takes."""
    size = (height + 2) * _stride(width)
    return size + 16 * (size // _CELLS_PER_QUEUE_ENTRY + 2 * QUEUE_SLACK)


def _stride(width: int) -> int:
    return ((width + 2) // 64 + 1 | 1) * 64  # an odd number of cache lines spreads a column


def _empty_hall(height: int, width: int, tolerance: int, bands: int) -> Hall:
    stride = _stride(width)
    band_cells = -(-(height + 2) // bands) * stride
    entries = band_cells // _CELLS_PER_QUEUE_ENTRY + 2 * QUEUE_SLACK
    ready, taken = np.empty((2, bands, entries), np.int64)
    # Three lines of sight leave a band through each cell of its two edges, each with one message.
    outboxes = np.empty((bands, 6 * stride if bands > 1 else 0), np.int64)
    tallies = allocate((bands, 16), np.int64)  # a band's has its cache lines to itself
    cells = allocate((height + 2) * stride, np.uint8)
    return Hall(cells, stride, tolerance, band_cells, ready, taken, outboxes, tallies)


class Frontier:
    """A layout in the middle of peeling."""

    def __init__(
        self, seats: Plane, open_seats: Plane, width: int, rule: Rule, threads: int | None
    ) -> None:
        self._threads = max(1, min(choose_threads(threads), len(seats) // _LEAST_BAND_ROWS))
        self._hall = hall = _empty_hall(len(seats), width, rule.tolerance, self._threads)
        walled = hall.cells.reshape(-1, hall.stride)
        self._grid, self._blocks = walled[1:-1, 1 : width + 1], row_blocks(len(seats), width)

        def fill(rows: slice) -> None:
            walled[1:][rows] = CLOSED
            if rule.sight:
                self._grid[rows] = unpack(seats[rows], width) * np.uint8(CLOSED - FLOOR)
            self._grid[rows] += unpack(open_seats[rows], width) * np.uint8(OPEN - CLOSED)

        walled[0] = walled[-1] = CLOSED
        run_all(fill, self._blocks, self._threads)
        self._count_neighbours()
        for rows in self._blocks:
            kernels.queue_ready(hall, rows.start + 1, rows.stop + 1)

    def _count_neighbours(self) -> None:
        """One sweep goes down and one up. They can share the time if each has its own half."""
        hall, half = self._hall, len(self._blocks) // 2
        down, up = np.zeros((2, 3 * (hall.stride + 2 * len(self._grid) + 2)), np.uint8)
        downward = [(rows.start + 1, rows.stop + 1, 1, down) for rows in self._blocks]
        upward = [(rows.stop, rows.start, -1, up) for rows in self._blocks]

        def sweep(stretches: list[tuple[int, int, int, Any]]) -> None:
            for stretch in stretches:
                stop_if_cancelled()
                kernels.count_rays(hall, *stretch)

        run_all(sweep, [downward[:half], upward[half:][::-1]], self._threads)
        run_all(sweep, [downward[half:], upward[:half][::-1]], self._threads)

    def peels(self, open_seats: int, most_rounds: int) -> Iterator[int]:
        """Peel, and give the rounds that each peel stands for.

        It stops early when no seat can be taken, and when the front outgrows a queue.
        """
        hall, bands = self._hall, range(self._threads)
        full = hall.tallies[:, QUEUED].max() >= hall.ready.shape[1] - QUEUE_SLACK
        peel_band, taken, closed = partial(kernels.peel_band, hall), 0, 0
        while most_rounds >= 2 and open_seats and not full:
            if taken + closed >= _WORTH_THREADS:
                run_all(peel_band, bands, self._threads)
            else:
                for band in bands:
                    peel_band(band)
            taken, closed, full = kernels.finish_peel(hall)
            if not taken:
                return
            most_rounds, open_seats = most_rounds - 2, open_seats - taken - closed
            yield 2 if open_seats or closed else 1

    def add_taken_to(self, occupants: Plane) -> None:
        """Mark the seats taken so far."""

        def mark(rows: slice) -> None:
            occupants[rows] |= pack(self._grid[rows] & kernels.TAKEN)

        run_all(mark, self._blocks, self._threads)
