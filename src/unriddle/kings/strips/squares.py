"""Rows of squares as circuits, decided one square at a time.

A state is the set of undecided squares that kings already attack. Between two rows, it has bit c
for column c of the next row. Rows that attack the same squares, such as K..K..K and K.K.K.K, are
one state, so the states grow only as 1.562^width where the rows grow as 1.618^width.

Under a symmetry, a square is decided together with its images.
"""

from typing import NamedTuple

import numpy as np

from unriddle.kings.modular.series import Reading
from unriddle.kings.plain.orbits import orbits
from unriddle.kings.problem import (
    HALF_TURN,
    IDENTITY,
    MIRROR,
    UPSIDE_DOWN,
    Problem,
    Symmetry,
    capacity,
    halves,
    neighbours,
    upper_bound,
)
from unriddle.kings.strips.circuits import ONE_KING, ZERO, Circuit, CircuitBuilder, States, Wires
from unriddle.kings.strips.sweep import Route, StripCircuits, StripSize
from unriddle.native.bits import lowest_bit

NO_KINGS: States = np.zeros(1, np.int64)  # only the state after an empty row, which is number 0

_GROWTH = 1.562


class SquareStrip(NamedTuple):
    """The placements that `symmetry` fixes, on boards of this width."""

    width: int
    counts_kings: bool
    ring: bool = False  # whether the sides are joined
    closed: bool = False  # whether the ends are
    symmetry: Symmetry = IDENTITY
    seam: int = 0  # the middle rows, between the upper rows and their images

    @classmethod
    def of(cls, problem: Problem, symmetry: Symmetry = IDENTITY) -> "SquareStrip":
        """The strip whose rows are this problem's."""
        seam = 2 - problem.rows % 2 if symmetry.flips_rows else 0
        return cls(
            problem.columns,
            problem.kings is not None,
            problem.joins_columns,
            problem.joins_rows,
            symmetry,
            problem.rows if symmetry.transposes else seam,
        )

    def describe(self, reading: Reading) -> str:
        kings = "any number of" if reading.kings is None else reading.kings
        return (
            f"placements of {kings} kings on {self.width}x{reading.length}"
            + ", sides joined" * self.ring
            + ", ends joined" * self.closed
            + ("" if self.symmetry == IDENTITY else f" fixed by {self.symmetry.name}")
        )

    def bound(self, readings: tuple[Reading, ...]) -> int:
        rows, columns = readings[-1].length, self.width
        kings = max(kings or 0 for _, kings in readings)
        # The bound grows with the length, and with the kings until they fill half the blocks.
        is_highest = len(readings) == 1 or 2 * kings < capacity(rows, columns)
        whole = Problem(rows, columns, kings if self.counts_kings and is_highest else None)
        half = Problem(
            halves(rows) if self.symmetry.flips_rows else rows,
            halves(columns) if self.symmetry == MIRROR else columns,
            None,
        )
        return min(upper_bound(whole), upper_bound(half))

    def steps(self, length: int) -> int:
        return (length - self.seam) // 2 if self.seam else length if self.closed else length + 1

    def window(self, readings: tuple[Reading, ...]) -> tuple[list[int], int]:
        steps = np.arange(self.steps(readings[-1].length) + 1)
        if not self.counts_kings:
            return [0] * len(steps), 1
        # Two rows hold at most a `line` of kings. Before a seam, a row's image doubles its kings.
        line, copies = self.width // 2 if self.ring else halves(self.width), 2 if self.seam else 1
        goals = [(length, kings or 0) for length, kings in readings]
        spare = max((length + 1) * line - 2 * kings for length, kings in goals)
        fewest = np.maximum((copies * steps * line - spare) // 2, 0)
        most = np.minimum(copies * (steps // 2 + 1) * line, max(kings for _, kings in goals))
        at_the_end = max(kings - int(fewest[self.steps(length)]) for length, kings in goals)
        return fewest.tolist(), max(int((most - fewest).max()), at_the_end) + 1

    def size(self) -> StripSize:
        width = halves(self.width) if self.symmetry == MIRROR else self.width
        states = states_in(width)
        gates = states * (width + 2) // 2 + 2 * states * min(self.seam, 2)
        routes = states // (width if self.ring else 2) + 1 if self.closed else 1
        return StripSize((4 if self.seam else 3) * states, gates, routes)

    def build(self) -> StripCircuits:
        is_all_seam = self.symmetry.transposes
        states = NO_KINGS if is_all_seam else self.row_states()
        builder = CircuitBuilder(len(states))
        step = builder.finish(
            builder.inputs if is_all_seam else self.row(builder, states, builder.inputs, states)
        )
        routes = self._closed_routes(states) if self.closed else [Route(NO_KINGS, NO_KINGS)]
        return StripCircuits(step, self._seam(states) if self.seam else None, routes)

    def row_states(self, first_king: bool | None = None) -> States:
        """The states after a row, in order. `first_king` may say if its first square has a king."""
        builder = CircuitBuilder(1)
        return np.sort(self._row(builder, NO_KINGS, builder.inputs, first_king).by_column())

    def row(
        self,
        builder: CircuitBuilder,
        states: States,
        wires: Wires,
        into: States,
        first_king: bool | None = None,
    ) -> Wires:
        """Add a row to a circuit: from `states` with their `wires`, to the states `into`."""
        with builder.in_order_of(states, wires):
            front = self._row(builder, states, wires, first_king)
        outputs = np.full_like(into, ZERO)
        outputs[np.searchsorted(into, front.by_column())] = front.wires
        return outputs

    def _row(
        self, builder: CircuitBuilder, states: States, wires: Wires, first_king: bool | None
    ) -> "_Front":
        board = Problem(2, self.width, None, joins_columns=self.ring)
        front = _Front(board, MIRROR if self.symmetry == MIRROR else IDENTITY, states, wires)
        copies = 2 if self.symmetry in (UPSIDE_DOWN, HALF_TURN) else 1
        for number in range(len(front.orbits) // 2):
            front.decide(
                builder, number, copies * self.counts_kings, None if number else first_king
            )
        return front

    def _seam(self, states: States) -> Circuit:
        builder = CircuitBuilder(len(states))
        front = _Front(Problem(self.seam, self.width, None), self.symmetry, states, builder.inputs)
        for number in range(len(front.orbits)):
            front.decide(builder, number, self.counts_kings)
        return builder.finish(front.wires)

    def _closed_routes(self, states: States) -> list[Route]:
        """A route from each state back to itself, but only one for states that are alike."""
        columns, least = range(self.width), states
        mirrored = sum(((states >> column) & 1) << (self.width - 1 - column) for column in columns)
        for image in (states, mirrored):
            for turn in columns if self.ring else [0]:
                wrapped = (image & ((1 << turn) - 1)) << (self.width - turn)
                least = np.minimum(least, (image >> turn) | wrapped)
        _, firsts, sizes = np.unique(least, return_index=True, return_counts=True)
        return [Route(one, one, size) for one, size in zip(firsts[:, None], sizes, strict=True)]


def states_in(width: int) -> int:
    """About how many states there are between two rows."""
    return int(1.05 * _GROWTH**width) + 1


class _Front:
    """The states while a board's orbits are decided in order. Their bits are reused."""

    def __init__(self, board: Problem, symmetry: Symmetry, states: States, wires: Wires) -> None:
        self.board, self.orbits = board, list(orbits(board, symmetry))
        self.states, self.wires = states, wires
        self._numbers = {square: i for i, orbit in enumerate(self.orbits) for square in orbit}
        self._bits: dict[int, int] = {}  # by an orbit's number: any of these says it is attacked
        for column in range(board.columns):
            number = self._numbers[0, column]
            self._bits[number] = self._bits.get(number, 0) | (1 << column)

    def decide(
        self, builder: CircuitBuilder, number: int, gain: int, has_kings: bool | None = None
    ) -> None:
        """Fill an orbit or leave it empty, or do as `has_kings` says. A king counts as `gain`."""
        orbit, own = self.orbits[number], self._bits.pop(number, 0)
        touched = {self._numbers[square] for square in neighbours(orbit[0], self.board)}
        attacked = sum(self._bit(other) for other in sorted(touched) if other > number)
        choices = [] if has_kings else [(self.states & ~own, self.wires)]
        if has_kings is not False and number not in touched:
            fits = self.states & own == 0
            kings = gain * len(orbit) * ONE_KING
            choices.append((self.states[fits] | attacked, self.wires[fits] + kings))
        self.states, self.wires = builder.merge(*map(np.concatenate, zip(*choices, strict=True)))

    def by_column(self) -> States:
        """The states with each undecided orbit's bit moved to its first square's column."""
        moved = np.zeros_like(self.states)
        for number, bit in self._bits.items():
            moved |= (self.states & bit != 0).astype(np.int64) << self.orbits[number][0][1]
        return moved

    def _bit(self, number: int) -> int:
        if number not in self._bits:
            self._bits[number] = lowest_bit(~sum(self._bits.values()))
        return lowest_bit(self._bits[number])
