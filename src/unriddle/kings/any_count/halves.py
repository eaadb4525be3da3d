"""Any number of kings on a wide board: the left and right halves of a row step separately.

The halves share the middle column, and meet nowhere else. So a layer is a matrix, by the states
of the left and of the right half, or rather two: one for the rows with no king in the middle, and
one for those with. A step multiplies a matrix by a half's circuit on each side. Such a circuit is
tiny, and its lanes are the other half's states.

The step is symmetric, so the top and bottom of a single board also meet in the middle. A state
stands for m rows, each with 1 / m of its ways, so it adds top * bottom / m to the count.
"""

from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from unriddle.compute.memory import allocate
from unriddle.compute.threads import stop_if_cancelled
from unriddle.kings.any_count.tiles import TILE, Tiled, multiply, pair_tile
from unriddle.kings.modular.jobs import Needs, Workspace
from unriddle.kings.modular.series import Primes, Reading, name_of
from unriddle.kings.strips.circuits import Circuit
from unriddle.kings.strips.gates import Evaluator
from unriddle.kings.strips.squares import NO_KINGS, SquareStrip, states_in
from unriddle.native import Array, Array2D
from unriddle.native.bits import round_up

_Layer: TypeAlias = list[Tiled]  # without a king in the middle, and with one
_Weights: TypeAlias = Array[np.uint32]  # for a half's states

_PASSES = 6  # in a step
_STATE_SECONDS, _CALL_SECONDS = 0.15e-9, 20e-6  # for a column or a pass, on a desktop core


class HalfRow(NamedTuple):
    """A half's circuits, by what happens to a king in the middle column."""

    none: Circuit
    comes: Circuit
    goes: Circuit


class Halves(NamedTuple):
    """The counts for any number of kings on boards of this width, at readings that are in order."""

    width: int
    readings: tuple[Reading, ...]

    def name(self) -> str:
        return name_of(SquareStrip(self.width, False).describe(self.readings[-1]), self.readings)

    def bound(self, first: int = 0, stop: int | None = None) -> int:
        return SquareStrip(self.width, False).bound(self.readings[first:stop][-1])

    def primes_a_task(self) -> int:
        return 1

    def needs(self) -> Needs:
        states = states_in(self.width)
        step = states * self.width * _STATE_SECONDS + _PASSES * _CALL_SECONDS
        return Needs(14 * states + 1000 * states_in(self.width // 2), step * self._steps())

    def residue(self, primes: Primes, workspace: Workspace) -> Array2D[np.uint32]:
        (prime,) = primes
        left, right, layer, before, between = workspace.kept(self.width, self._prepare)
        rows = [(_rows_in(left[king]), _rows_in(right[king])) for king in (False, True)]
        for matrix, (of_left, of_right) in zip(layer, rows, strict=True):
            np.multiply(of_left[:, None], of_right.reshape(-1, 1, TILE), matrix)  # the first row
        times = partial(
            multiply, prime, workspace, self.needs().seconds / (_PASSES * self._steps())
        )
        totals = []  # by the board's length: an empty row can follow any other
        for _ in range(self._steps()):
            layer, before = before, layer
            for circuit, (source, target) in enumerate([(0, 0), (0, 1), (1, 0)]):
                halfway = times(left[circuit], before[source], between, False)
                times(right[circuit], halfway, layer[target].ravel(), source == 1)
            totals.append(layer[0][0, 0, 0])
        if len(self.readings) > 1:
            return np.array([[totals[length - 1] for length, _ in self.readings]], np.uint32)
        other = layer if self.readings[0].length % 2 else before
        paired = sum(map(partial(_pair, prime), layer, other, rows))
        return np.array([[paired % prime]], np.uint32)

    def _steps(self) -> int:
        """The steps after the first row."""
        length = self.readings[-1].length
        return length if len(self.readings) > 1 else length // 2

    def _prepare(self) -> tuple[HalfRow, HalfRow, _Layer, _Layer, Array[np.uint32]]:
        """The circuits, two layers, and room for a matrix that is multiplied on one side."""
        left, right = _half_row(self.width // 2 + 1), _half_row(self.width - self.width // 2)
        shapes = [
            (_padded(right[king]) // TILE, _padded(left[king]), TILE) for king in (False, True)
        ]
        layer, before = ([allocate(shape, np.uint32) for shape in shapes] for _ in range(2))
        return left, right, layer, before, allocate(layer[0].size, np.uint32)


def _half_row(width: int) -> HalfRow:
    """The circuits of a half whose first column is the middle one."""
    row = SquareStrip(width, counts_kings=False).row
    without, with_king = row(NO_KINGS, False)[0], row(NO_KINGS, True)[0]
    goes = row(with_king, False, without)[1]
    return HalfRow(row(without, False)[1], row(without, True)[1], goes)


def _padded(circuit: Circuit) -> int:
    return round_up(circuit.outputs, TILE)


def _rows_in(circuit: Circuit) -> _Weights:
    """How many half rows each output stands for: its ways after an empty row. Zeros pad it."""
    evaluator = Evaluator(circuit, [2**31 - 1])
    evaluator.run(np.ones((1, 1), np.uint32), Workspace(), 0)
    return np.pad(evaluator.outputs[:, 0], (0, _padded(circuit) - circuit.outputs))


def _pair(prime: int, top: Tiled, bottom: Tiled, rows: tuple[_Weights, _Weights]) -> int:
    """The sum over the states of top * bottom / rows."""
    of_left, of_right = (_inverses(side, prime) for side in rows)
    total = 0
    for upper, lower, weights in zip(top, bottom, of_right.reshape(-1, TILE), strict=True):
        stop_if_cancelled()
        total += pair_tile(upper, lower, of_left, weights, prime)
    return total


def _inverses(numbers: _Weights, prime: int) -> _Weights:
    distinct, places = np.unique(numbers, return_inverse=True)
    inverses = [number and pow(number, -1, prime) for number in distinct.tolist()]
    return np.array(inverses, np.uint32)[places]
