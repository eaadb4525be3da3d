"""The job that runs a strip's circuit row after row, and reads off the counts on the way.

An open strip starts below an empty row. It is read at a further empty row, or else through a
*seam*, the circuit of the rows where a symmetric board meets its image. A *closed* strip, whose
ends are joined, must come back to the state that it left, so it is swept from each state in turn.
"""

from collections.abc import Hashable
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, Protocol

import numpy as np

from unriddle.kings.modular.jobs import Needs, Workspace
from unriddle.kings.modular.primes import PRIME_BITS
from unriddle.kings.modular.series import Primes, Reading, name_of
from unriddle.kings.strips.circuits import GATE_BYTES, GATE_BYTES_TO_BUILD, Circuit, States
from unriddle.kings.strips.gates import LANES, Evaluator
from unriddle.native import Array2D
from unriddle.native.bits import ceil_div, round_up

# On a desktop core.
_BUILD_SECONDS, _GATE_SECONDS, _LANE_SECONDS, _ROW_SECONDS = 120e-9, 2e-9, 0.2e-9, 10e-6

_MOST_GATES_CACHED = 20_000
_FEWEST_LANES = 16  # a cache line
_LANES_A_ROW = 1 << 19  # over all its gates: enough to hide the cost of a call


class Route(NamedTuple):
    """The states that begin at 1, and those whose sum is read. It stands for `weight` like it."""

    starts: States
    ends: States
    weight: int = 1


class StripCircuits(NamedTuple):
    step: Circuit
    seam: Circuit | None
    routes: list[Route]


class StripSize(NamedTuple):
    """Rough figures for a strip's circuits, known without building them."""

    slots: int
    gates: int
    routes: int = 1


class Strip(Hashable, Protocol):
    """The boards of one width and kind."""

    def describe(self, reading: Reading) -> str:
        """What is counted at this reading."""

    def bound(self, readings: tuple[Reading, ...]) -> int:
        """A proved upper bound on the counts."""

    def steps(self, length: int) -> int:
        """After how many steps a board of this length is read."""

    def window(self, readings: tuple[Reading, ...]) -> tuple[list[int], int]:
        """After each number of steps, the fewest kings that matter; and how many planes do."""

    def size(self) -> StripSize:
        """How large its circuits will be."""

    def build(self) -> StripCircuits:
        """Its circuits."""


@lru_cache(64)
def _cached(strip: Strip) -> StripCircuits:
    return strip.build()


class Sweep:
    """A strip's counts at these readings, which are in order."""

    def __init__(self, strip: Strip, readings: tuple[Reading, ...]) -> None:
        self.strip, self.readings, self._size = strip, readings, strip.size()
        self._fewest, self._planes = strip.window(readings)
        # The lanes of a plane, each for a route and a prime.
        self._columns = max(max(_LANES_A_ROW // self._size.gates, _FEWEST_LANES) // self._planes, 1)
        self._primes = self.bound().bit_length() // PRIME_BITS + 2  # or so

    def name(self) -> str:
        return name_of(self.strip.describe(self.readings[-1]), self.readings)

    def bound(self, first: int = 0, stop: int | None = None) -> int:
        return self.strip.bound(self.readings[first:stop])

    def primes_a_task(self) -> int:
        return min(max(self._columns // self._size.routes, 1), self._primes)

    def needs(self) -> Needs:
        slots, gates, routes = self._size
        at_once = min(self._columns // self.primes_a_task(), routes)
        lanes = round_up(self._planes * at_once * self.primes_a_task(), LANES)
        rows = len(self._fewest) * ceil_div(routes, at_once)
        row_seconds = gates * (_GATE_SECONDS + lanes * _LANE_SECONDS) + _ROW_SECONDS
        memory = max(gates * GATE_BYTES_TO_BUILD, gates * GATE_BYTES + 4 * slots * lanes)
        memory += 4 * len(self.readings) * self._primes
        return Needs(memory, gates * _BUILD_SECONDS + rows * row_seconds, shareable=False)

    def residue(self, primes: Primes, workspace: Workspace) -> Array2D[np.uint32]:
        is_small = self._size.gates <= _MOST_GATES_CACHED
        circuits = _cached(self.strip) if is_small else workspace.kept(self.strip, self.strip.build)
        routes, at_once = circuits.routes, self._columns // self.primes_a_task()
        groups = [routes[first : first + at_once] for first in range(0, len(routes), at_once)]
        seconds = self.needs().seconds / len(groups)
        totals = np.zeros((len(self.readings), len(primes)), np.int64)
        for group in groups:
            totals += self._follow(circuits._replace(routes=group), primes, workspace, seconds)
            totals %= primes
        return totals.T.astype(np.uint32)

    def _follow(
        self, circuits: StripCircuits, primes: Primes, workspace: Workspace, seconds: float
    ) -> Array2D[np.int64]:
        """The readings' sums over some routes, which take their places side by side in a plane."""
        routes, fewest, plane = circuits.routes, self._fewest, len(circuits.routes) * len(primes)
        step = last = Evaluator(circuits.step, primes * len(routes), self._planes)
        if circuits.seam:
            last = Evaluator(circuits.seam, primes, self._planes)
        for number, route in enumerate(routes):
            step.outputs[route.starts, number * len(primes) : (number + 1) * len(primes)] = 1
        found = last.outputs[:, : self._planes * plane].reshape(
            -1, self._planes, len(routes), len(primes)
        )
        ends = np.concatenate([route.ends for route in routes])
        numbers = np.arange(len(routes)).repeat([len(route.ends) for route in routes])
        weights = np.array([route.weight for route in routes], np.int64)[numbers]
        by_length = [(length, list(some)) for length, some in groupby(self.readings, itemgetter(0))]
        seconds /= len(fewest) - 1 + len(by_length)
        sums, done = [], 0
        for length, readings in by_length:
            for row in range(done, done := self.strip.steps(length)):
                step.run(step.outputs, workspace, seconds)
                if dropped := (fewest[row + 1] - fewest[row]) * plane:
                    step.outputs[:, :-dropped] = step.outputs[:, dropped:]
                    step.outputs[:, -dropped:] = 0
            if circuits.seam:
                last.run(step.outputs, workspace, seconds)
            else:
                workspace.report(seconds)
            total = weights @ found[ends, :, numbers].reshape(len(ends), -1)
            planes = [(kings or 0) - fewest[done] for _, kings in readings]
            sums.append(total.reshape(self._planes, -1)[planes])
        return np.concatenate(sums)
