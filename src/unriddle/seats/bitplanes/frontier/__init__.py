"""Peeling seat by seat, for large layouts in which only a thin front still moves.

A dense layout settles from its corners inwards, in about as many rounds as it has rows, so stepping
whole planes costs the cube of its side. Here each open seat (see `small`) keeps the number of open
seats that it sees. When one closes, those numbers fall, and a seat whose number falls below the
tolerance is queued for the next peel. Every seat looks around once in all, however long it takes.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from unriddle.automata.planes import Plane, band_count, pack, row_blocks, unpack
from unriddle.compute.threads import choose_threads, run_all, stop_if_cancelled
from unriddle.seats.bitplanes.frontier import turns
from unriddle.seats.bitplanes.frontier.state import (
    CLOSED,
    FLOOR,
    OPEN,
    QUEUED,
    TAKEN,
    count_rays,
    empty_state,
    full_length,
    queue_ready,
    state_bytes,
)
from unriddle.seats.layout import SeatingRule

_LEAST_BAND_ROWS = 256
_SEATS_PER_CALL = 1 << 20
_MOST_ROUNDS = 1 << 62


def bytes_needed(height: int, width: int, threads: int | None) -> int:
    """About the memory that a `FrontierPeeler` takes."""
    return state_bytes(height, width, _threads_and_bands(height, threads)[1])


def _threads_and_bands(height: int, threads: int | None) -> tuple[int, int]:
    most_bands = max(1, height // _LEAST_BAND_ROWS)
    threads = min(choose_threads(threads), most_bands)
    return threads, band_count(most_bands, threads)


class FrontierPeeler:
    """A layout in the middle of peeling."""

    def __init__(
        self, seats: Plane, open_seats: Plane, width: int, rule: SeatingRule, threads: int | None
    ) -> None:
        self._threads, bands = _threads_and_bands(len(seats), threads)
        self._state = state = empty_state(len(seats), width, rule.tolerance, bands)
        walled = state.cells.reshape(-1, state.stride)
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
            queue_ready(state, rows.start + 1, rows.stop + 1)

    def _count_neighbours(self) -> None:
        """Sweep down and up. The two sweeps run at once, each in the half that the other is not."""
        state, half = self._state, len(self._blocks) // 2
        down, up = np.zeros((2, 3 * (state.stride + 2 * len(self._grid) + 2)), np.uint8)
        downward = [(rows.start + 1, rows.stop + 1, 1, down) for rows in self._blocks]
        upward = [(rows.stop, rows.start, -1, up) for rows in self._blocks]

        def sweep(stretches: list[tuple[int, int, int, Any]]) -> None:
            for stretch in stretches:
                stop_if_cancelled()
                count_rays(state, *stretch)

        run_all(sweep, [downward[:half], upward[half:][::-1]], self._threads)
        run_all(sweep, [downward[half:], upward[:half][::-1]], self._threads)

    def peels(self, open_seats: int, most_rounds: int) -> Iterator[int]:
        """Peel, and after each batch of peels give the number of rounds that it stands for.

        It stops early when no seat can be taken, and when the front outgrows a queue.
        """
        state, bands = self._state, len(self._state.tallies)
        first_bands = range(0, bands, bands // self._threads)
        shared = turns.first_turn(bands, open_seats, min(most_rounds, _MOST_ROUNDS))
        totals = shared.totals
        totals[turns.STUCK] = state.tallies[:, QUEUED].max() == full_length(state)
        while turns.can_peel(totals):
            rounds_left = totals[turns.ROUNDS_LEFT]
            turns.resume(shared, _SEATS_PER_CALL)
            run_all(partial(turns.take_turns, state, shared), first_bands, self._threads)
            yield int(rounds_left - totals[turns.ROUNDS_LEFT])

    def add_taken_to(self, occupants: Plane) -> None:
        """Mark the seats taken so far."""

        def mark(rows: slice) -> None:
            occupants[rows] |= pack(self._grid[rows] & TAKEN)

        run_all(mark, self._blocks, self._threads)
