"""A step of a count as a circuit: a list of additions, worked out once and run for every row.

A *wire* stands for some number of ways. States that only change their name keep their wire, so
a gate is needed only where two of them merge. A wire also says how many kings have been placed
since its gate, so placing one is free too:

    bits 63..32   kings placed since
    bits 31..0    the number of an input or of a gate; number 0 is always zero

A gate is four numbers: its own, those of the two that it adds, and how many more kings the second
has than the first. `finish` turns the numbers into *slots*, which are reused.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

import numpy as np

from unriddle._errors import LimitExceeded
from unriddle.compute.threads import stop_if_cancelled
from unriddle.native import Array, Array2D, Const, helper, kernel
from unriddle.native.bits import GOLDEN, i64, shift_down, trailing_zeros

Wires: TypeAlias = Array[np.int64]
States: TypeAlias = Array[np.int64]
Gates: TypeAlias = Array2D[np.int32]

ZERO = 0
ONE_KING = 1 << 32
TARGET, FIRST, SECOND, KINGS = range(4)  # a gate's columns
GATE_BYTES, GATE_BYTES_TO_BUILD = 16, 60

_NUMBER = ONE_KING - 1
_EMPTY = -1
_MOST_GATES = 2_000_000_000  # their numbers have 31 bits
_STATES_A_TURN = 128  # enough gates that need not wait for each other


class Circuit(NamedTuple):
    """The inputs go in the slots from 1 on. The last gates copy the outputs to the last slots."""

    gates: Gates
    outputs: int
    slots: int


class CircuitBuilder:
    """Collects gates."""

    def __init__(self, inputs: int) -> None:
        self.inputs: Wires = np.arange(1, inputs + 1, dtype=np.int64)
        self._gates: list[Gates] = []
        self._next_number = inputs + 1

    def add(self, first: Wires, second: Wires) -> Wires:
        """The sums, pair by pair, of wires with no kings on them."""
        sums = np.arange(self._next_number, self._next_number + first.size).reshape(first.shape)
        self._append(np.stack([sums, first, second, 0 * sums], -1, dtype=np.int32).reshape(-1, 4))
        return sums

    def merge(self, states: States, wires: Wires) -> tuple[States, Wires]:
        """Each state once, with the sum of its wires. It overwrites both arrays."""
        index = np.full(2 << len(states).bit_length(), _EMPTY, np.int32)
        gates = np.empty((len(states), 4), np.int32)
        distinct = merge_states(states, wires, index, gates, self._next_number)
        self._append(gates[: len(states) - distinct].copy())
        return states[:distinct], wires[:distinct]

    @contextmanager
    def in_order_of(self, states: States, wires: Wires) -> Iterator[None]:
        """Have this block's gates each run as soon as the highest of its `states` has had its turn.

        Like a recursive Fourier transform, that finishes small groups while they are in the cache.
        """
        first = len(self._gates)
        yield
        gates, turns = np.concatenate(self._gates[first:]), np.zeros(self._next_number, np.int32)
        del self._gates[first:]
        turns[wires[np.argsort(states)] & _NUMBER] = np.arange(len(states)) // _STATES_A_TURN
        turns[ZERO] = 0
        pass_on_turns(gates, turns)
        self._gates.append(gates[np.argsort(turns[gates[:, TARGET]], kind="stable")])

    def finish(self, outputs: Wires) -> Circuit:
        copies = np.zeros((len(outputs), 4), np.int32)
        copies[:, SECOND], copies[:, KINGS] = outputs & _NUMBER, outputs // ONE_KING
        gates = np.concatenate([*self._gates, copies])
        self._gates.clear()
        slots = assign_slots(gates, len(self.inputs), np.zeros((3, self._next_number), np.int32))
        gates[len(gates) - len(outputs) :, TARGET] = np.arange(slots, slots + len(outputs))
        return Circuit(gates, len(outputs), slots + len(outputs))

    def _append(self, gates: Gates) -> None:
        stop_if_cancelled()
        self._gates.append(gates)
        self._next_number += len(gates)
        if self._next_number > _MOST_GATES:
            raise LimitExceeded(f"a row of this board takes over {_MOST_GATES:,} additions")


@helper
def _place_of(state: int, states: States, index: Array[np.int32]) -> int:
    """Where the hash table `index` holds this state's position in `states`, or else would."""
    place = shift_down(state * GOLDEN, 64 - trailing_zeros(len(index)))
    while index[place] != _EMPTY and states[index[place]] != state:
        place = (place + 1) & (len(index) - 1)
    return place


@kernel
def merge_states(
    states: States, wires: Wires, index: Array[np.int32], gates: Gates, first_number: int
) -> int:
    """Move the distinct states to the front, with a gate for each repeat. Returns how many."""
    distinct = 0
    for i in range(len(states)):
        place = _place_of(states[i], states, index)
        if index[place] == _EMPTY:
            index[place], states[distinct], wires[distinct] = distinct, states[i], wires[i]
            distinct += 1
            continue
        earlier, gate = index[place], i - distinct
        fewer, more = min(wires[earlier], wires[i]), max(wires[earlier], wires[i])
        gates[gate, TARGET] = first_number + gate
        gates[gate, FIRST], gates[gate, SECOND] = fewer & _NUMBER, more & _NUMBER
        gates[gate, KINGS] = more // ONE_KING - fewer // ONE_KING
        wires[earlier] = (fewer & ~_NUMBER) | (first_number + gate)
    return distinct


@kernel
def pass_on_turns(gates: Const[Gates], turns: Array[np.int32]) -> None:
    """Give each gate the later turn of the two that it adds."""
    for gate in range(len(gates)):
        turns[gates[gate, TARGET]] = max(turns[gates[gate, FIRST]], turns[gates[gate, SECOND]])


@kernel
def assign_slots(gates: Gates, inputs: int, tables: Array2D[np.int32]) -> int:
    """Replace numbers with slots, and return how many. A slot is free after its last use."""
    last_use, slot_of, free_slots = tables[0], tables[1], tables[2]
    for gate in range(len(gates)):
        last_use[gates[gate, FIRST]] = last_use[gates[gate, SECOND]] = gate
    for wire in range(inputs + 1):
        slot_of[wire] = wire
    slots, free = inputs + 1, 0
    for gate in range(len(gates)):
        for column in range(FIRST, SECOND + 1):
            used = gates[gate, column]
            gates[gate, column] = slot_of[used]
            if used != ZERO and last_use[used] == gate:
                free_slots[free], last_use[used] = slot_of[used], _EMPTY
                free += 1
        if gates[gate, TARGET] != ZERO:  # or it is an output's copy
            slot = i64(free_slots[free - 1]) if free else slots
            slots, free = max(slots, slot + 1), max(free - 1, 0)
            slot_of[gates[gate, TARGET]] = slot
            gates[gate, TARGET] = slot
    return slots
