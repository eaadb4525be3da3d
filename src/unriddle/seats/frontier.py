"""Peeling seat by seat, for large layouts in which only a thin front still moves.

A dense layout settles from its corners inwards, in about as many rounds as it has rows, so stepping
whole planes costs the cube of its side. Here each open seat (see `narrow`) keeps the number of open
seats that it sees. When one closes, those numbers fall, and a seat whose number falls below the
tolerance is queued for the next peel. Every seat looks around once in all, however long it takes.

A cell is one byte, and the grid has a wall of closed cells around it:

    0000 0000    floor that can be seen across; under the adjacent rule, floor is closed instead
    0010 xxxx    taken
    0100 xxxx    closed
    1000 nnnn    open, and sees n open seats

The x bits are counted down like the n bits, which saves a branch, and are never read.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from unriddle.automata.planes import Plane, pack, row_blocks, unpack
from unriddle.compute.memory import allocate
from unriddle.native import Array, helper, kernel
from unriddle.native.bits import i64, trailing_zeros, u64, without_lowest_bit
from unriddle.native.hints import prefetch, scratch, unlikely
from unriddle.native.vectors import VectorType, bitmask, load, select, store

_FLOOR, _TAKEN, _CLOSED, _OPEN = 0x00, 0x28, 0x40, 0x80
_TAKEN_BIT = 0x20

_BYTES = VectorType(np.uint8)
_BATCH = 32  # taken seats whose neighbours are closed together
_CLOSING = VectorType(np.int64, 8 * _BATCH + 1)
_QUEUE_SLACK = 64 * _BATCH + 1  # what one batch can add to a queue
_CELLS_PER_QUEUE_ENTRY = 64
_SEATS_PER_CALL = 1 << 21


class _Hall(NamedTuple):
    cells: Array[np.uint8]
    stride: int
    tolerance: int
    ready: Array[np.int64]  # the seats to take in this peel, unless they have closed since
    later: Array[np.int64]


def bytes_needed(height: int, width: int) -> int:
    """The memory that a `Frontier` takes."""
    _, size, entries = _sizes(height, width)
    return size + 16 * entries


def _sizes(height: int, width: int) -> tuple[int, int, int]:
    """The length of a row, of the grid, and of a queue."""
    stride = ((width + 2) // 64 + 1 | 1) * 64  # an odd number of cache lines spreads a column
    size = (height + 2) * stride
    return stride, size, size // _CELLS_PER_QUEUE_ENTRY + 2 * _QUEUE_SLACK


class Frontier:
    """A layout in the middle of peeling."""

    def __init__(self, seats: Plane, open_seats: Plane, width: int, sight: bool, tolerance: int):
        self._height, self._width = len(seats), width
        stride, size, entries = _sizes(self._height, width)
        cells = allocate(size, np.uint8)
        cells.fill(_CLOSED)
        self._grid = cells.reshape(-1, stride)[1:-1, 1 : width + 1]
        self._hall = _Hall(cells, stride, tolerance, *np.empty((2, entries), np.int64))
        for rows in self._blocks():
            if sight:
                self._grid[rows] = unpack(seats[rows], width) * np.uint8(_CLOSED)
            self._grid[rows] += unpack(open_seats[rows], width) * np.uint8(_OPEN - _CLOSED)
        self._ready = self._count_neighbours()

    def rounds(self, open_seats: int, most: int) -> Iterator[int]:
        """Peel for up to `most` rounds, and report now and then how many more have passed.

        It stops early when no seat can be taken, and when the front outgrows the queue.
        """
        while most >= 2 and open_seats:
            peels, decided, emptied, self._ready = _peel(
                self._hall, self._ready, min(most // 2, 1 << 62)
            )
            if not peels:
                return
            most, open_seats = most - 2 * peels, open_seats - decided
            yield 2 * peels - (not open_seats and not emptied)  # a last peel may need one round

    def add_taken_to(self, occupants: Plane) -> None:
        """Mark the seats taken so far."""
        for rows in self._blocks():
            taken = pack(self._grid[rows] & _TAKEN_BIT)
            occupants[rows, : taken.shape[1]] |= taken

    def _blocks(self) -> list[slice]:
        return row_blocks(self._height, self._width)

    def _count_neighbours(self) -> int:
        """Give each open seat its number, and queue those that are ready."""
        hall, ready = self._hall, 0
        rays = np.zeros((2, 3 * (hall.stride + 2 * self._height + 2)), np.uint8)
        for rows in self._blocks():
            _count_rays(hall, rows.start + 1, rows.stop + 1, 1, rays[0])
        for rows in reversed(self._blocks()):
            _count_rays(hall, rows.stop, rows.start, -1, rays[1])
        for rows in self._blocks():
            ready = _queue_ready(hall, rows.start + 1, rows.stop + 1, ready)
        return ready


@helper
def _is_full(hall: _Hall, queued: int) -> bool:
    return queued >= len(hall.ready) - _QUEUE_SLACK


@kernel
def _count_rays(hall: _Hall, first: int, stop: int, step: int, rays: Array[np.uint8]) -> None:
    """Add to each seat the open seats that it sees in the four directions against `step`.

    Each kind of ray has a third of `rays`, where a diagonal one keeps its place as rows go by.
    """
    cells, height = hall.cells, len(hall.cells) // hall.stride - 2
    for y in range(first, stop, step):
        row = y * hall.stride
        for x in range(0, hall.stride, _BYTES.lanes):
            cell = counted = load(_BYTES, cells, row + x)
            for kind in range(3):
                at = kind * (len(rays) // 3) + height + x + (kind - 1) * y
                seen = load(_BYTES, rays, at)
                store(rays, at, select(cell == _FLOOR, seen, cell >> 7))
                counted += seen & (cell != _FLOOR)
            store(cells, row + x, counted)
        _count_along(cells, row if step > 0 else row + hall.stride - 1, step, hall.stride)


@helper
def _count_along(cells: Any, first: int, step: int, length: int) -> None:
    seen = 0
    for i in range(length):
        at = u64(first + i * step)
        cell = i64(cells[at])
        cells[at] = cell + (seen & -cell >> 63)
        seen = select(cell == _FLOOR, seen, cell >> 7)


@kernel
def _queue_ready(hall: _Hall, first: int, stop: int, queued: int) -> int:
    for at in range(first * hall.stride, stop * hall.stride, _BYTES.lanes):
        found = bitmask(load(_BYTES, hall.cells, at) - _OPEN < hall.tolerance)
        while found and not _is_full(hall, queued):
            hall.ready[queued] = at + trailing_zeros(found)
            found, queued = without_lowest_bit(found), queued + 1
    return queued


@kernel
def _peel(hall: _Hall, queued: int, most: int) -> tuple[int, int, int, int]:
    """Gives the peels made, the seats decided, those that the last one closed, and `queued`."""
    closing = scratch(_CLOSING)
    peels = decided = emptied = 0
    while peels < most and decided < _SEATS_PER_CALL and not _is_full(hall, queued):
        taken, queued = _take_seats(hall, queued), 0
        if not taken:
            break
        emptied = 0
        for first in range(0, taken, _BATCH):
            closed = _close_neighbours(hall, first, min(first + _BATCH, taken), closing)
            for i in range(closed):
                queued = _leave_view(hall, closing[i], queued)
            queued = min(queued, len(hall.later) - _QUEUE_SLACK)
            emptied += closed
        for i in range(queued):
            hall.ready[u64(i)] = hall.later[u64(i)]
        peels, decided = peels + 1, decided + taken + emptied
    return peels, decided, emptied, queued


@helper
def _take_seats(hall: _Hall, queued: int) -> int:
    """Take the queued seats that are still open, and leave only those in the queue."""
    taken = 0
    for i in range(queued):
        seat = u64(hall.ready[u64(i)])
        cell = i64(hall.cells[seat])
        hall.cells[seat] = select(cell >= _OPEN, _TAKEN, cell)
        hall.ready[u64(taken)] = seat
        taken += cell >> 7
    return taken


@helper
def _directions(stride: int) -> tuple[int, ...]:
    return -stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1


@helper
def _first_seen(cells: Any, seat: int, direction: int) -> int:
    """The first cell in that direction that is not floor. Most gaps are too short for a branch."""
    at = seat + direction
    at = select(cells[u64(at)] == _FLOOR, at + direction, at)
    while unlikely(cells[u64(at)] == _FLOOR):
        at += direction
    return u64(at)


@helper
def _close_neighbours(hall: _Hall, first: int, stop: int, closing: Any) -> int:
    """Close the open seats that these taken ones see, and list them in `closing`."""
    closed = 0
    for i in range(first, stop):
        coming = hall.ready[u64(i + _BATCH)]  # past the queue's end this is junk, and harmless
        for y in range(-3, 4):
            prefetch(hall.cells, coming + y * hall.stride)
        for direction in _directions(hall.stride):
            seen = _first_seen(hall.cells, hall.ready[u64(i)], direction)
            cell = i64(hall.cells[seen])
            hall.cells[seen] = cell - (cell >> 7) * (_OPEN - _CLOSED)
            closing[u64(closed)] = seen
            closed += cell >> 7
    return closed


@helper
def _leave_view(hall: _Hall, seat: int, queued: int) -> int:
    """Count a closed seat off from all that see it, and queue those that this makes ready."""
    for direction in _directions(hall.stride):
        seen = _first_seen(hall.cells, seat, direction)
        cell = i64(hall.cells[seen]) - 1
        hall.cells[seen] = cell
        hall.later[u64(queued)] = seen
        queued += cell == _OPEN + hall.tolerance - 1
    return queued
