"""One peel of a frontier: ready seats are taken, their neighbours close, and counts fall.

A band is peeled by one thread, which writes only there. An update for a seat of another band goes
in its outbox, which is delivered between peels: the seat's index to close it, or the index's
complement to count it down. Looking across other bands is safe, because floor never changes.
"""

from typing import Any

import numpy as np

from unriddle.native import helper
from unriddle.native.bits import i64, trailing_zeros, u64, without_lowest_bit
from unriddle.native.hints import prefetch, scratch, unlikely
from unriddle.native.vectors import VectorType
from unriddle.seats.bitplanes.frontier.state import (
    BATCH,
    CLOSED,
    FLOOR,
    OPEN,
    POSTED,
    QUEUED,
    SEATS_CLOSED,
    SEATS_TAKEN,
    TAKEN,
    FrontierState,
    full_length,
    is_open,
    queue,
)

_CLOSING, _SEEN = VectorType(np.int64, 8 * BATCH), VectorType(np.int64, 64 * BATCH)
_CLOSE, _COUNT_DOWN = 0, -1  # XORed with a seat's index, to make a message


@helper
def peel_band(state: FrontierState, band: int) -> None:
    """One band's share of a peel."""
    closing, seen = scratch(_CLOSING), scratch(_SEEN)
    tally, taken = state.tallies[band], state.taken[band]
    tally[SEATS_TAKEN] = _take_seats(state.cells, state.ready[band], tally[QUEUED], taken)
    tally[QUEUED] = tally[SEATS_CLOSED] = 0
    for first in range(0, tally[SEATS_TAKEN], BATCH):
        for seat in taken[first + BATCH : first + 2 * BATCH]:  # past the end, harmless junk
            for y in range(-3, 4):
                prefetch(state.cells, seat + y * state.stride)
        looks = _look_around(state, taken[first : min(first + BATCH, tally[SEATS_TAKEN])], seen)
        closed = _update_or_post(state, band, seen[:looks], _close, _CLOSE, closing)
        _leave_view(state, band, closing[:closed], seen)


@helper
def finish_peel(state: FrontierState) -> tuple[int, int, bool]:
    """Deliver the outboxes. Gives the seats taken and closed, and whether a queue is full."""
    seen = scratch(_SEEN)
    for band in range(len(state.tallies)):
        outbox = state.outboxes[band]
        for i in range(state.tallies[band, POSTED]):
            if outbox[i] >= 0 and _close(state, outbox[i]):
                _leave_view(state, outbox[i] // state.band_cells, outbox[i : i + 1], seen)
    for band in range(len(state.tallies)):  # closing those seats has posted more
        for message in state.outboxes[band][: state.tallies[band, POSTED]]:
            if message < 0 and _count_down(state, message ^ _COUNT_DOWN):
                queue(state, message ^ _COUNT_DOWN)
    taken = closed = longest = 0
    for band in range(len(state.tallies)):
        tally = state.tallies[band]
        taken, closed = taken + tally[SEATS_TAKEN], closed + tally[SEATS_CLOSED]
        longest, tally[POSTED] = max(longest, tally[QUEUED]), 0
    return taken, closed, longest == full_length(state)


@helper
def _take_seats(cells: Any, ready: Any, queued: int, taken: Any) -> int:
    """Take the queued seats that are still open, and list them."""
    count = 0
    for i in range(queued):
        prefetch(cells, ready[i + BATCH])
        cell = i64(cells[ready[i]])
        cells[ready[i]] = cell + is_open(cell) * (TAKEN - OPEN)
        taken[count] = ready[i]
        count += is_open(cell)
    return count


@helper
def _leave_view(state: FrontierState, band: int, closed: Any, seen: Any) -> None:
    """Lower the counts of the seats that see these closed ones, and queue any that are ready."""
    tally, looks = state.tallies[band], _look_around(state, closed, seen)
    queue_end = state.ready[band][tally[QUEUED] :]
    more = _update_or_post(state, band, seen[:looks], _count_down, _COUNT_DOWN, queue_end)
    tally[QUEUED] = min(tally[QUEUED] + more, full_length(state))
    tally[SEATS_CLOSED] += len(closed)


@helper
def _look_around(state: FrontierState, seats: Any, seen: Any) -> int:
    """List the eight cells at which these seats' lines of sight end."""
    cells, down = state.cells, state.stride
    for i in range(len(seats)):
        for way, step in enumerate((1, down - 1, down, down + 1)):
            seen[8 * i + 2 * way] = _first_seen(cells, seats[i], step)
            seen[8 * i + 2 * way + 1] = _first_seen(cells, seats[i], -step)
    return 8 * len(seats)


@helper
def _first_seen(cells: Any, seat: int, step: int) -> int:
    """The first cell that way that is not floor. Most gaps are too short for a branch."""
    at = seat + step
    at += step & _ones_if_floor(cells[at])
    while unlikely(cells[at] == FLOOR):
        at += step
    return at


@helper
def _ones_if_floor(cell: int) -> int:
    return (i64(cell) - 1) >> 63


@helper
def _update_or_post(
    state: FrontierState, band: int, seats: Any, update: Any, kind: int, changed: Any
) -> int:
    """Update the seats of this band, and list those for which `update` is true. Post the rest.

    Results are gathered as bits, so that no store's address has to wait for a cell to load.
    """
    count = 0
    for first in range(0, len(seats), 64):
        hits = 0
        for i in range(min(64, len(seats) - first)):
            seat = seats[first + i]
            if unlikely(u64(seat - band * state.band_cells) >= u64(state.band_cells)):
                state.outboxes[band, state.tallies[band, POSTED]] = seat ^ kind
                state.tallies[band, POSTED] += 1
            else:
                hits |= i64(update(state, seat)) << i
        while hits:
            changed[count] = seats[first + trailing_zeros(hits)]
            hits, count = without_lowest_bit(hits), count + 1
    return count


@helper
def _close(state: FrontierState, seat: int) -> bool:
    """Whether the seat was open until now."""
    cell = i64(state.cells[seat])
    state.cells[seat] = cell + is_open(cell) * (CLOSED - OPEN)
    return cell >= OPEN


@helper
def _count_down(state: FrontierState, seat: int) -> bool:
    """Whether the seat has just become ready."""
    cell = i64(state.cells[seat]) - 1
    state.cells[seat] = cell
    return cell == OPEN + state.tolerance - 1
