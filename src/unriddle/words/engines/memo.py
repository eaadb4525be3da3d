"""The memo: a transposition table of the counts of searched states, shared by all threads.

Many choices of words leave the same letters free, and what can follow depends on nothing else. A
state has one slot, where it replaces whatever was there, so the table is only ever a short cut.

    a slot:   [ version : 32 | stage : 32 ]  [ free letters ]  [ letter sets ]  [ with anagrams ]

The first word is a sequence lock. A writer sets its stage to one that no state has, and a
reader believes what it read only if that word was the same before and after.
"""

import sys
import threading

import numpy as np

from unriddle.compute.memory import NEGLIGIBLE, Memory, allocate, budget
from unriddle.native import Array, helper, kernel
from unriddle.native.atomics import compare_and_swap, load_acquire, store_release
from unriddle.native.bits import GOLDEN, mul_high
from unriddle.native.hints import prefetch

UNKNOWN = -1

Slots = Array[np.int64]

_SLOT = 4
_LOCK, _FREE, _SETS, _ANAGRAMS = range(_SLOT)
_STAGE = (1 << 32) - 1
_VERSION = 1 << 32
_WRITING = _STAGE
_SILVER = 0x6A09E667F3BCC909  # a second hash multiplier, from the square root of 2
_FIRST_SIZE = 1 << 11
_GROWTH = 8  # slots for each state stored so far, in a new table
_MOVE_SLICE = 1 << 22


class Memo:
    """A table that grows with use, to a quarter of the memory budget or to `most_bytes`."""

    def __init__(self, memory: Memory, most_bytes: int = sys.maxsize) -> None:
        self.slots: Slots = allocate(_SLOT * _FIRST_SIZE, np.int64)
        self._memory, self._most_bytes = memory, most_bytes
        self._stored = 0
        self._growing = threading.Lock()

    def note_stored(self, states: int) -> None:
        """Count `states` as newly stored, and move to a larger table if this one is filling."""
        self._stored += states
        if self._growing.acquire(blocking=False):  # the other threads search on meanwhile
            try:
                if 2 * _SLOT * self._stored > len(self.slots):
                    self._grow()
            finally:
                self._growing.release()

    def _grow(self) -> None:
        old, size = self.slots, _GROWTH * self._stored * _SLOT * 8
        if self._most_bytes >= 2 * old.nbytes and (size > NEGLIGIBLE or self._memory is not None):
            self._most_bytes = min(self._most_bytes, budget(self._memory) // 4)
        if self._most_bytes >= 2 * old.nbytes:
            self.slots = allocate(min(size, self._most_bytes) // (8 * _SLOT) * _SLOT, np.int64)
            for start in range(0, len(old), _MOVE_SLICE):
                _move(old[start : start + _MOVE_SLICE], self.slots)


@helper
def _slot_of(slots: Slots, free: int, stage: int) -> int:
    return _SLOT * mul_high(free * GOLDEN + stage * _SILVER, len(slots) >> 2)


@helper
def prefetch_slot(slots: Slots, free: int, stage: int) -> None:
    """Start fetching a state's slot."""
    prefetch(slots, _slot_of(slots, free, stage))


@helper
def look_up(slots: Slots, free: int, stage: int) -> tuple[int, int]:
    """A state's counts, by letter sets and with anagrams, or UNKNOWN."""
    slot = _slot_of(slots, free, stage)
    lock = load_acquire(slots, slot + _LOCK)
    same = (load_acquire(slots, slot + _FREE) == free) & (lock & _STAGE == stage)
    sets, anagrams = load_acquire(slots, slot + _SETS), load_acquire(slots, slot + _ANAGRAMS)
    if same & (load_acquire(slots, slot + _LOCK) == lock):
        return sets, anagrams
    return UNKNOWN, UNKNOWN


@helper
def record(slots: Slots, free: int, stage: int, sets: int, anagrams: int) -> None:
    """Store a state's counts, unless another thread is writing to its slot."""
    slot = _slot_of(slots, free, stage)
    lock = load_acquire(slots, slot + _LOCK)
    if lock & _STAGE != _WRITING and compare_and_swap(slots, slot + _LOCK, lock, lock | _WRITING):
        store_release(slots, slot + _FREE, free)
        store_release(slots, slot + _SETS, sets)
        store_release(slots, slot + _ANAGRAMS, anagrams)
        store_release(slots, slot + _LOCK, ((lock & ~_STAGE) + _VERSION) | stage)


@kernel
def _move(old: Slots, new: Slots) -> None:
    """Copy the states in `old`, which may be a part of a table that is still in use."""
    for slot in range(0, len(old), _SLOT):
        lock, free = load_acquire(old, slot + _LOCK), load_acquire(old, slot + _FREE)
        sets, anagrams = load_acquire(old, slot + _SETS), load_acquire(old, slot + _ANAGRAMS)
        if 0 < lock & _STAGE < _WRITING and load_acquire(old, slot + _LOCK) == lock:
            record(new, free, lock & _STAGE, sets, anagrams)
