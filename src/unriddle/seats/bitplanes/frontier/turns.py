"""Peel after peel on several threads, which meet without leaving the kernel.

A peel may take less time than waking a thread. So in each *turn* a thread goes round the bands from
a place of its own, and peels those that nobody has claimed. Whoever completes the last one finishes
the peel and starts the next turn, while the others spin. One thread can thus do everything alone,
and so a thread that has waited long, as on a busy machine, simply returns.
"""

from typing import NamedTuple

import numpy as np

from unriddle.compute.memory import allocate
from unriddle.native import Array, Array2D, helper, kernel
from unriddle.native.atomics import compare_and_swap, load_acquire, store_release
from unriddle.seats.bitplanes.frontier.peeling import finish_peel, peel_band
from unriddle.seats.bitplanes.frontier.state import FrontierState

OPEN_SEATS, ROUNDS_LEFT, SEATS_TO_GO, STUCK = range(4)
"""Indices of `Turns.totals`. The threads pause when `SEATS_TO_GO` more are decided."""

_TURN, _BANDS_DONE = range(2)  # the clock
_PAUSED = -1
_MOST_SPINS = 1 << 23  # a few milliseconds


class Turns(NamedTuple):
    """What the threads share besides the `FrontierState`."""

    clock: Array[np.int64]
    claims: Array2D[np.int64]  # for each band, the next turn in which it can be claimed
    totals: Array[np.int64]


def first_turn(bands: int, open_seats: int, most_rounds: int) -> Turns:
    """Each array, and each band's claim, has its cache lines to itself."""
    lines = allocate((bands + 2, 16), np.int64)
    turns = Turns(lines[0], lines[2:], lines[1])
    turns.totals[OPEN_SEATS], turns.totals[ROUNDS_LEFT] = open_seats, most_rounds
    return turns


def resume(turns: Turns, seats: int) -> None:
    """Let `take_turns` go on for about so many seats."""
    turns.clock[_TURN], turns.totals[SEATS_TO_GO] = turns.claims[0, 0], seats


@helper
def can_peel(totals: Array[np.int64]) -> bool:
    """Whether another peel is wanted, and can be made."""
    return totals[OPEN_SEATS] > 0 and totals[ROUNDS_LEFT] >= 2 and not totals[STUCK]


@kernel
def take_turns(state: FrontierState, turns: Turns, first_band: int) -> None:
    """One thread's part. Once all that began have returned, no peel is half done."""
    bands, turn = len(turns.claims), load_acquire(turns.clock, _TURN)
    while turn != _PAUSED:
        for i in range(bands):
            band = (first_band + i) % bands
            if _claim(turns.claims[band], turn):
                peel_band(state, band)
                if _count_band(turns.clock) == (turn + 1) * bands:
                    goes_on = _finish_turn(state, turns.totals)
                    store_release(turns.clock, _TURN, turn + 1 if goes_on else _PAUSED)
        turn = _turn_after(turns.clock, turn)


@helper
def _claim(claim: Array[np.int64], turn: int) -> bool:
    return load_acquire(claim, 0) == turn and compare_and_swap(claim, 0, turn, turn + 1)


@helper
def _count_band(clock: Array[np.int64]) -> int:
    """The bands done in all turns so far, with this one."""
    done = load_acquire(clock, _BANDS_DONE)
    while not compare_and_swap(clock, _BANDS_DONE, done, done + 1):
        done = load_acquire(clock, _BANDS_DONE)
    return done + 1


@helper
def _finish_turn(state: FrontierState, totals: Array[np.int64]) -> bool:
    """Add the peel to the totals, and say whether another follows at once."""
    taken, closed, full = finish_peel(state)
    totals[OPEN_SEATS] -= taken + closed
    totals[SEATS_TO_GO] -= taken + closed
    if taken:
        totals[ROUNDS_LEFT] -= 2 if totals[OPEN_SEATS] or closed else 1
    totals[STUCK] = full or not taken
    return can_peel(totals) and totals[SEATS_TO_GO] > 0


@helper
def _turn_after(clock: Array[np.int64], turn: int) -> int:
    """Wait for another turn. Giving up looks like a pause."""
    for _ in range(_MOST_SPINS):
        now = load_acquire(clock, _TURN)
        if now != turn:
            return now
    return _PAUSED
