"""One peel of a `hall`: ready seats are taken, their neighbours close, and counts fall.

A band is peeled by one thread, which writes only there. What it has for a seat of another band goes
in its outbox, which is delivered between peels: the seat's index to close it, or the index's
complement to count it down. Looking across other bands is safe, because floor never changes.
"""

from typing import Any

import numpy as np

from unriddle.native import helper
from unriddle.native.bits import i64, trailing_zeros, u64, without_lowest_bit
from unriddle.native.hints import prefetch, scratch, unlikely
from unriddle.native.vectors import VectorType
from unriddle.seats.frontier.hall import (
    BATCH,
    CLOSED,
    FLOOR,
    OPEN,
    POSTED,
    QUEUED,
    SEATS_CLOSED,
    SEATS_TAKEN,
    TAKEN,
    Hall,
    full_length,
    queue,
)

_CLOSING, _SEEN = VectorType(np.int64, 8 * BATCH), VectorType(np.int64, 64 * BATCH)
_CLOSE, _COUNT_DOWN = 0, -1  # XORed with a seat's index, to make a message


@helper
def peel_band(hall: Hall, band: int) -> None:
    """One band's share of a peel."""
    closing, seen = scratch(_CLOSING), scratch(_SEEN)
    tally, taken = hall.tallies[band], hall.taken[band]
    tally[SEATS_TAKEN] = _take_seats(hall.cells, hall.ready[band], tally[QUEUED], taken)
    tally[QUEUED] = tally[SEATS_CLOSED] = 0
    for first in range(0, tally[SEATS_TAKEN], BATCH):
        for seat in taken[first + BATCH : first + 2 * BATCH]:  # past the end, harmless junk
            for y in range(-3, 4):
                prefetch(hall.cells, seat + y * hall.stride)
        looks = _look_around(hall, taken[first : min(first + BATCH, tally[SEATS_TAKEN])], seen)
        closed = _tell(hall, band, seen[:looks], _close, _CLOSE, closing)
        _leave_view(hall, band, closing[:closed], seen)


@helper
def finish_peel(hall: Hall) -> tuple[int, int, bool]:
    """Deliver the outboxes. Gives the seats taken and closed, and whether a queue is full."""
    seen = scratch(_SEEN)
    for band in range(len(hall.tallies)):
        outbox = hall.outboxes[band]
        for i in range(hall.tallies[band, POSTED]):
            if outbox[i] >= 0 and _close(hall, outbox[i]):
                _leave_view(hall, outbox[i] // hall.band_cells, outbox[i : i + 1], seen)
    for band in range(len(hall.tallies)):  # closing those seats has posted more
        for message in hall.outboxes[band][: hall.tallies[band, POSTED]]:
            if message < 0 and _count_down(hall, message ^ _COUNT_DOWN):
                queue(hall, message ^ _COUNT_DOWN)
    taken = closed = longest = 0
    for band in range(len(hall.tallies)):
        tally = hall.tallies[band]
        taken, closed = taken + tally[SEATS_TAKEN], closed + tally[SEATS_CLOSED]
        longest, tally[POSTED] = max(longest, tally[QUEUED]), 0
    return taken, closed, longest == full_length(hall)


@helper
def _take_seats(cells: Any, ready: Any, queued: int, taken: Any) -> int:
    """Take the queued seats that are still open, and list them."""
    count = 0
    for i in range(queued):
        prefetch(cells, ready[i + BATCH])
        cell = i64(cells[ready[i]])
        cells[ready[i]] = cell + (cell >> 7) * (TAKEN - OPEN)
        taken[count] = ready[i]
        count += cell >> 7
    return count


@helper
def _leave_view(hall: Hall, band: int, closed: Any, seen: Any) -> None:
    """Count closed seats off from all that see them, and queue those that this makes ready."""
    tally, looks = hall.tallies[band], _look_around(hall, closed, seen)
    queue_end = hall.ready[band][tally[QUEUED] :]
    more = _tell(hall, band, seen[:looks], _count_down, _COUNT_DOWN, queue_end)
    tally[QUEUED] = min(tally[QUEUED] + more, full_length(hall))
    tally[SEATS_CLOSED] += len(closed)


@helper
def _look_around(hall: Hall, seats: Any, seen: Any) -> int:
    """List the eight cells at which these seats' lines of sight end."""
    cells, down = hall.cells, hall.stride
    for i in range(len(seats)):
        for way, step in enumerate((1, down - 1, down, down + 1)):
            seen[8 * i + 2 * way] = _first_seen(cells, seats[i], step)
            seen[8 * i + 2 * way + 1] = _first_seen(cells, seats[i], -step)
    return 8 * len(seats)


@helper
def _first_seen(cells: Any, seat: int, step: int) -> int:
    """The first cell that way that is not floor. Most gaps are too short for a branch."""
    at = seat + step
    at += step & (i64(cells[at]) - 1) >> 63
    while unlikely(cells[at] == FLOOR):
        at += step
    return at


@helper
def _tell(hall: Hall, band: int, seats: Any, news: Any, kind: int, affected: Any) -> int:
    """Give each seat the news, or post it, and list those for which `news` is true.

    Those are first gathered as bits, so that no store's address has to wait for a cell to load.
    """
    count = 0
    for first in range(0, len(seats), 64):
        hits = 0
        for i in range(min(64, len(seats) - first)):
            seat = seats[first + i]
            if unlikely(u64(seat - band * hall.band_cells) >= u64(hall.band_cells)):
                hall.outboxes[band, hall.tallies[band, POSTED]] = seat ^ kind
                hall.tallies[band, POSTED] += 1
            else:
                hits |= i64(news(hall, seat)) << i
        while hits:
            affected[count] = seats[first + trailing_zeros(hits)]
            hits, count = without_lowest_bit(hits), count + 1
    return count


@helper
def _close(hall: Hall, seat: int) -> bool:
    """Whether the seat was open until now."""
    cell = i64(hall.cells[seat])
    hall.cells[seat] = cell + (cell >> 7) * (CLOSED - OPEN)
    return cell >= OPEN


@helper
def _count_down(hall: Hall, seat: int) -> bool:
    """Whether the seat has just become ready."""
    cell = i64(hall.cells[seat]) - 1
    hall.cells[seat] = cell
    return cell == OPEN + hall.tolerance - 1
