"""Running a circuit, on many lanes at once.

A slot has a *plane* of lanes for each number of kings, so adding kings shifts the lanes up:

    fewest kings   |  one more      |  two more       ...
    p0 p1 p2 ...   |  p0 p1 p2 ...  |  p0 p1 p2 ...         each lane with its own prime
"""

from collections.abc import Sequence

import numpy as np

from unriddle.compute.memory import allocate
from unriddle.kings.modular.arithmetic import add_mod
from unriddle.kings.modular.jobs import Workspace
from unriddle.kings.strips.circuits import FIRST, KINGS, SECOND, TARGET, Circuit, Gates
from unriddle.native import Array, Array2D, Const, kernel
from unriddle.native.bits import i64, round_up
from unriddle.native.vectors import VectorType, lane_numbers, load, store

RESIDUES = VectorType(np.uint32)
LANES = RESIDUES.lanes


class Evaluator:
    """A circuit with its slots, whose planes each have a lane for each of `primes`."""

    def __init__(self, circuit: Circuit, primes: Sequence[int], planes: int = 1) -> None:
        self._gates, self._plane = circuit.gates, len(primes)
        self._moduli = np.resize(np.array(primes, np.uint32), round_up(planes * len(primes), LANES))
        self._slots = allocate((circuit.slots, len(self._moduli)), np.uint32)
        self.outputs: Array2D[np.uint32] = self._slots[-circuit.outputs :]

    def run(self, inputs: Array2D[np.uint32], workspace: Workspace, seconds: float) -> None:
        """Work out the `outputs`, which may also serve as the next inputs."""
        self._slots[1 : 1 + len(inputs)] = inputs
        workspace.run(self._run_some, len(self._gates), seconds, parallel=False)

    def _run_some(self, first: int, stop: int) -> None:
        run_gates(self._gates[first:stop], self._slots.ravel(), self._moduli, self._plane)


@kernel
def run_gates(
    gates: Const[Gates], slots: Array[np.uint32], moduli: Const[Array[np.uint32]], plane: int
) -> None:
    """`slots` has a row of lanes for each slot, with `plane` lanes to a number of kings."""
    lanes = len(moduli)
    for gate in range(len(gates)):
        target, first = i64(gates[gate, TARGET]) * lanes, i64(gates[gate, FIRST]) * lanes
        shift = min(gates[gate, KINGS] * plane, lanes)
        second = i64(gates[gate, SECOND]) * lanes - shift
        # Downwards, since the target may be the slot that is shifted.
        for vector in range(lanes // LANES - 1, -1, -1):
            at = vector * LANES
            shifted = load(RESIDUES, slots, second + at) & (lane_numbers(RESIDUES) + at >= shift)
            total = add_mod(load(RESIDUES, slots, first + at), shifted, load(RESIDUES, moduli, at))
            store(slots, target + at, total)
