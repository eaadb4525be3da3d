"""Any number of kings on a wide board: the left and right halves of a row step separately.

The halves share the middle column, and meet nowhere else. So a layer is a matrix, by the states
of one half and of the other, and a step multiplies it by a half's circuit on each side. Such a
circuit is tiny, and its lanes are the other half's states. A half has two kinds of state, without
a king in the middle and with one:

    between rows       one half a row ahead
      X  .               X  X
      .  X               X  .

To save memory traffic, a *pass* brings the half that lags level, and then takes it a row ahead.

The step is symmetric, so the top and bottom of a single board also meet in the middle. A state
stands for m rows, each with 1 / m of its ways, so it adds top * bottom / m to the count.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from unriddle.compute.memory import allocate
from unriddle.compute.threads import stop_if_cancelled
from unriddle.kings.any_count.tiles import TILE, Stage, Tiled, multiply, pair_tile
from unriddle.kings.modular.jobs import Needs, Workspace
from unriddle.kings.modular.series import Primes, Reading, name_of
from unriddle.kings.strips.circuits import ZERO, CircuitBuilder
from unriddle.kings.strips.gates import Evaluator
from unriddle.kings.strips.squares import NO_KINGS, SquareStrip, states_in
from unriddle.native import Array, Array2D
from unriddle.native.bits import round_up

_STATE_SECONDS, _PASS_SECONDS = 0.09e-9, 40e-6  # for each column, and besides, on a desktop core
_KINDS = (False, True)  # whether there is a king in the middle


class Half:
    """The states and circuits of a half row whose first column is the middle one."""

    def __init__(self, width: int) -> None:
        self._strip = SquareStrip(width, counts_kings=False)
        self._states = [self._strip.row_states(kind) for kind in _KINDS]
        without, with_king = (round_up(len(states), TILE) for states in self._states)
        self.size, self.parts = without + with_king, (slice(0, without), slice(without, None))
        self.rows = self._rows_in_each_state()
        self.stages = {how: self._stage(*how) for how in product(_KINDS, repeat=3) if any(how[1:])}

    def _stage(self, kind: bool, catches_up: bool, goes_ahead: bool) -> Stage:
        """The circuit for the other half's states of one kind."""
        beside = [False] if kind else list(_KINDS)  # two kings can't stand one above the other
        before = beside if catches_up else [kind]
        first_input = self.parts[before[0]].start
        builder = CircuitBuilder(sum(len(self.rows[self.parts[k]]) for k in before))
        wires = np.pad(builder.inputs, (first_input, self.size - first_input - len(builder.inputs)))
        for after in [[kind]] * catches_up + [beside] * goes_ahead:
            states = np.concatenate([self._states[k] for k in before])
            inputs = np.concatenate([wires[self._places(k)] for k in before])
            wires, before = np.full_like(wires, ZERO), after
            for k in after:
                wires[self._places(k)] = self._strip.row(
                    builder, states, inputs, self._states[k], k
                )
        outputs = np.concatenate([wires[self.parts[k]] for k in before])
        circuit = builder.finish(outputs)
        return Stage.of(circuit, first_input, len(builder.inputs), self.parts[before[0]].start)

    def _rows_in_each_state(self) -> Array[np.uint32]:
        """How many half rows a state stands for, which is its ways after an empty row."""
        builder, wires = CircuitBuilder(1), np.full(self.size, ZERO, np.int64)
        for kind, states in zip(_KINDS, self._states, strict=True):
            wires[self._places(kind)] = self._strip.row(
                builder, NO_KINGS, builder.inputs, states, kind
            )
        evaluator = Evaluator(builder.finish(wires), [2**31 - 1])
        evaluator.run(np.ones((1, 1), np.uint32), Workspace(), 0)
        return evaluator.outputs[:, 0].copy()

    def _places(self, kind: bool) -> slice:
        return slice(self.parts[kind].start, self.parts[kind].start + len(self._states[kind]))


class Matrix(NamedTuple):
    """A layer, by the states of one half for its rows and of the other for its columns."""

    entries: Array[np.uint32]
    down: Half
    across: Half

    @property
    def tiled(self) -> Tiled:
        return self.entries.reshape(-1, self.down.size, TILE)

    def block(self, kind: bool) -> Tiled:
        """Where both halves are of this kind."""
        return self.tiles(kind)[:, self.down.parts[kind]]

    def tiles(self, kind: bool) -> Tiled:
        """The columns of this kind."""
        return np.split(self.tiled, [self.across.parts[True].start // TILE])[kind]


class Halves(NamedTuple):
    """The counts for any number of kings at this width, and at lengths from 3 up, in order."""

    width: int
    readings: tuple[Reading, ...]

    def name(self) -> str:
        return name_of(SquareStrip(self.width, False).describe(self.readings[-1]), self.readings)

    def bound(self, first: int = 0, stop: int | None = None) -> int:
        return SquareStrip(self.width, False).bound(self.readings[first:stop])

    def primes_a_task(self) -> int:
        return 1

    def needs(self) -> Needs:
        states = states_in(self.width)
        memory = 9 * states * self._matrices() + 4000 * states_in(self.width // 2)
        return Needs(memory, self._pass_seconds() * sum(steps + 1 for steps in self._runs()))

    def residue(self, primes: Primes, workspace: Workspace) -> Array2D[np.uint32]:
        (prime,), seconds = primes, self._pass_seconds()
        left, right, rooms = workspace.kept((self.width, self._matrices()), self._prepare)
        layer, *spare = (Matrix(room, left, right) for room in rooms)
        for kind in _KINDS:  # the first row
            of_left, of_right = left.rows[left.parts[kind]], right.rows[right.parts[kind]]
            np.multiply(of_left[:, None], of_right.reshape(-1, 1, TILE), layer.block(kind))
        totals = []
        finished: list[Matrix] = []
        for steps in self._runs():
            for step in range(steps + 1):
                source, layer = layer, Matrix(spare.pop().entries, layer.across, layer.down)
                _make_pass(source, layer, (step > 0, step < steps), prime, workspace, seconds)
                if step > 0 or not finished:
                    spare.append(source)
                # Any row may lead to an empty half row, the first column.
                totals.append(int(layer.tiled[0, :, 0].sum(dtype=np.int64)) % prime)
            finished.append(layer)
        if len(self.readings) > 1:
            return np.array([[totals[length - 1] for length, _ in self.readings]], np.uint32)
        return np.array([[_pair(finished[0], finished[-1], prime)]], np.uint32)

    def _runs(self) -> list[int]:
        """After the first row, the steps to each layer that is needed whole."""
        length = self.readings[-1].length
        if len(self.readings) > 1:
            return [length]
        return [length // 2] if length % 2 else [length // 2 - 1, 1]

    def _matrices(self) -> int:
        return len(self._runs()) + 1

    def _pass_seconds(self) -> float:
        return states_in(self.width) * self.width * _STATE_SECONDS + _PASS_SECONDS

    def _prepare(self) -> tuple[Half, Half, list[Array[np.uint32]]]:
        left = Half(self.width // 2 + 1)
        right = left if self.width % 2 else Half(self.width // 2)
        rooms = [allocate(left.size * right.size, np.uint32) for _ in range(self._matrices())]
        return left, right, rooms


def _make_pass(
    source: Matrix,
    target: Matrix,
    moves: tuple[bool, bool],
    prime: int,
    workspace: Workspace,
    seconds: float,
) -> None:
    """Let the half in the rows catch up, or go ahead, or both. The target is transposed."""
    for kind, share in zip(_KINDS, (0.8, 0.2), strict=True):
        stage, tiles = source.down.stages[kind, *moves], source.tiles(kind)
        first_row = source.across.parts[kind].start
        workspace.run(
            multiply(stage, tiles, target.tiled, first_row, prime), len(tiles), share * seconds
        )


def _pair(top: Matrix, bottom: Matrix, prime: int) -> int:
    """The sum over the states of top * bottom / rows."""
    down, across, total = _inverses(top.down.rows, prime), _inverses(top.across.rows, prime), 0
    for kind in _KINDS:
        of_rows, of_tiles = down[top.down.parts[kind]], across[top.across.parts[kind]]
        tiles = zip(top.block(kind), bottom.block(kind), of_tiles.reshape(-1, TILE), strict=True)
        for upper, lower, of_columns in tiles:
            stop_if_cancelled()
            total += pair_tile(upper, lower, of_rows, of_columns, prime)
    return total % prime


def _inverses(numbers: Array[np.uint32], prime: int) -> Array[np.uint32]:
    distinct, places = np.unique(numbers, return_inverse=True)
    inverses = [number and pow(number, -1, prime) for number in distinct.tolist()]
    return np.array(inverses, np.uint32)[places]
