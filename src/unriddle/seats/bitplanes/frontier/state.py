"""The state of a frontier: a byte for each cell, and the queues of seats that are ready.

The grid has a wall of closed cells around it:

    0000 0000    floor that can be seen across; under the adjacent rule, floor is closed instead
    0010 xxxx    taken
    0100 xxxx    closed
    1000 nnnn    open, and sees n open seats

The x bits are counted up and down like the n bits, which saves a branch, and are never read.
The rows are cut into bands, for threads to share.
"""

from typing import Any, NamedTuple

import numpy as np

from unriddle.compute.memory import allocate
from unriddle.native import Array, Array2D, helper, kernel
from unriddle.native.bits import Bits, ceil_div, trailing_zeros, without_lowest_bit
from unriddle.native.vectors import (
    Vector,
    VectorType,
    bitmask,
    lane_numbers,
    load,
    reinterpret,
    select,
    shuffle,
    splat,
    store,
)

FLOOR, TAKEN, CLOSED, OPEN = 0x00, 0x20, 0x40, 0x80
QUEUED, POSTED, SEATS_TAKEN, SEATS_CLOSED = range(4)
"""A band's tally: the lengths of its queue and its outbox, and what it did in the last peel."""
BATCH = 32
"""The taken seats whose neighbours are closed together."""
QUEUE_SLACK = 64 * BATCH + 1
"""The most seats that one batch can add to a queue."""

_CELLS_PER_QUEUE_ENTRY = 64
_BYTES = VectorType(np.uint8)
_STRETCH, _STRETCH_BITS = VectorType(np.uint8, 32), VectorType(np.uint32, 8)
_BACKWARDS = tuple(reversed(range(_STRETCH.lanes)))
_BYTE_OF_BIT = tuple(lane // 8 for lane in range(_STRETCH.lanes))


class FrontierState(NamedTuple):
    """The cells, and the lists of seats. Each list has one row for each band."""

    cells: Array[np.uint8]
    stride: int
    tolerance: int
    band_cells: int
    ready: Array2D[np.int64]  # the seats to take in the next peel, unless they close first
    taken: Array2D[np.int64]
    outboxes: Array2D[np.int64]
    tallies: Array2D[np.int64]


def state_bytes(height: int, width: int, bands: int) -> int:
    """About the memory that a `FrontierState` takes."""
    size = (height + 2) * _stride(width)
    queues = 16 * (size // _CELLS_PER_QUEUE_ENTRY + 2 * QUEUE_SLACK * bands)
    return size + queues + 8 * bands * _outbox_length(width, bands)


def _outbox_length(width: int, bands: int) -> int:
    """A message for each of the three lines of sight through each cell of a band's two edges."""
    return 6 * _stride(width) if bands > 1 else 0


def _stride(width: int) -> int:
    return (((width + 2) // 64 + 1) | 1) * 64  # odd, so that a column spreads over the cache


def empty_state(height: int, width: int, tolerance: int, bands: int) -> FrontierState:
    stride = _stride(width)
    band_cells = ceil_div(height + 2, bands) * stride
    entries = band_cells // _CELLS_PER_QUEUE_ENTRY + 2 * QUEUE_SLACK
    ready, taken = np.empty((2, bands, entries), np.int64)
    outboxes = np.empty((bands, _outbox_length(width, bands)), np.int64)
    tallies = allocate((bands, 16), np.int64)  # padded, so that no two share a cache line
    cells = allocate((height + 2) * stride, np.uint8)
    return FrontierState(cells, stride, tolerance, band_cells, ready, taken, outboxes, tallies)


@helper
def is_open(cell: Bits) -> Bits:
    """1 for an open seat, and 0 for any other cell."""
    return cell >> 7


@helper
def full_length(state: FrontierState) -> int:
    """The length at which a queue is full. It may then have lost seats."""
    return state.ready.shape[1] - QUEUE_SLACK


@helper
def queue(state: FrontierState, seat: int) -> None:
    band = seat // state.band_cells
    state.ready[band, state.tallies[band, QUEUED]] = seat
    state.tallies[band, QUEUED] = min(state.tallies[band, QUEUED] + 1, full_length(state))


# Setting up


@kernel
def count_rays(
    state: FrontierState, first: int, stop: int, step: int, rays: Array[np.uint8]
) -> None:
    """Add to each seat the open seats that it sees in the four directions against `step`.

    Each kind of ray has a third of `rays`, where a diagonal one keeps its place as rows go by.
    """
    cells, height = state.cells, len(state.cells) // state.stride - 2
    for y in range(first, stop, step):
        row = y * state.stride
        for x in range(0, state.stride, _BYTES.lanes):
            cell = counted = load(_BYTES, cells, row + x)
            for kind in range(3):
                at = kind * (len(rays) // 3) + height + x + (kind - 1) * y
                seen = load(_BYTES, rays, at)
                store(rays, at, select(cell == FLOOR, seen, is_open(cell)))
                counted += seen & (cell != FLOOR)
            store(cells, row + x, counted)
        _count_along(cells[row : row + state.stride], step < 0)


@helper
def _count_along(row: Any, backwards: bool) -> None:
    """Add the rays that run along a row. They are the carries of an addition, as in `rays`."""
    reached = 0
    for x in range(0, len(row), _STRETCH.lanes):
        at = len(row) - _STRETCH.lanes - x if backwards else x
        cell = _turned(load(_STRETCH, row, at), backwards)
        open_seats, entering = bitmask(cell), reached >> _STRETCH.lanes
        reached = ((open_seats << 1) | entering) + bitmask(cell == FLOOR)
        store(row, at, _turned(cell + (_bit_by_lane(reached) & (cell != FLOOR)), backwards))


@helper
def _turned(cells: Vector, backwards: bool) -> Vector:
    return shuffle(cells, _BACKWARDS) if backwards else cells


@helper
def _bit_by_lane(bits: int) -> Vector:
    """Bit i of the number, in lane i."""
    spread = shuffle(reinterpret(_STRETCH, splat(_STRETCH_BITS, bits)), _BYTE_OF_BIT)
    return (spread >> (lane_numbers(_STRETCH) & 7)) & 1


@kernel
def queue_ready(state: FrontierState, first: int, stop: int) -> None:
    """Queue the open seats in these rows that see too few others."""
    for at in range(first * state.stride, stop * state.stride, _BYTES.lanes):
        found = bitmask(load(_BYTES, state.cells, at) - OPEN < state.tolerance)
        while found:
            queue(state, at + trailing_zeros(found))
            found = without_lowest_bit(found)
