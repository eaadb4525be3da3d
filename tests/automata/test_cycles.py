"""Finding when a pattern repeats."""

import numpy as np
import pytest

from tests.automata.patterns import GLIDER, R_PENTOMINO, state
from unriddle import LimitExceeded, automata
from unriddle.automata import Cycle, Stepper, cycles, soup
from unriddle.automata.grids import Grid


@pytest.mark.parametrize(
    ("stepper", "cycle"),
    [
        (lambda: Stepper(np.ones((2, 2))), Cycle(0, 1, (0, 0))),
        (lambda: Stepper([[1, 1, 1]], edges="unbounded"), Cycle(0, 2, (0, 0))),
        (lambda: Stepper(GLIDER, edges="unbounded"), Cycle(0, 4, (1, 1))),
        (lambda: Stepper(np.pad(GLIDER, (0, 7)), edges="wrap"), Cycle(0, 40, (0, 0))),
        (lambda: automata.parse("6bo$2o$bo3b3o!"), Cycle(130, 1, (0, 0))),  # the diehard
    ],
)
def test_cycles(stepper, cycle):
    end = cycle.start + cycle.period
    assert (found := stepper()).run_until_repeat(end) == cycle
    assert found.generation == end
    if end > 1:
        with pytest.raises(LimitExceeded, match="does not repeat"):
            stepper().run_until_repeat(end - 1)


class Clock(Grid):
    """A grid whose population tells the phase, and which counts all its copies' leaps."""

    def __init__(self, period, phase=0, record=None):
        self.period, self.phase, self.record = period, phase, [] if record is None else record

    def leap(self, most):
        self.phase = (self.phase + most) % self.period
        self.record.append(most)
        return most, False

    def population(self):
        return self.phase

    def runs(self):
        return np.array([[0, 0, 1]])

    def copy(self):
        return Clock(self.period, self.phase, self.record)

    def looks_like(self, other):
        return self.phase == other.phase


@pytest.mark.parametrize("limit", [64, 80, 81, 99, 600])
def test_no_period_is_missed(limit):
    for period in range(1, limit + 1):
        assert cycles.first_cycle(Clock(period), limit) == (0, period, (0, 0))


def test_giving_up_takes_few_leaps():
    clock = Clock(10**9)
    assert cycles.first_cycle(clock, 100_000) is None
    assert len(clock.record) < 2000


@pytest.mark.parametrize("seed", range(5))
def test_cycles_of_soups(seed):
    stepper, seen = Stepper(soup(16, seed=seed), edges="wrap"), {}
    cycle = stepper.copy().run_until_repeat()
    while (first := seen.setdefault(state(stepper), stepper.generation)) == stepper.generation:
        stepper.step()
    assert cycle == (first, stepper.generation - first, (0, 0))


@pytest.mark.parametrize(
    ("edges", "cycle"), [("unbounded", (0, 4, (1, 1))), ("wrap", (0, 24, (0, 0)))]
)
def test_the_reference_finds_cycles_too(edges, cycle):
    stepper = Stepper(np.pad(GLIDER, (0, 3)), edges=edges, engine="reference")
    assert stepper.run_until_repeat() == cycle


def test_running_out_of_time_leaves_the_grid_unchanged():
    stepper = automata.parse(R_PENTOMINO)
    before = state(stepper)
    with pytest.raises(LimitExceeded, match="max_seconds=0"):
        stepper.run_until_repeat(max_seconds=0)
    assert (stepper.generation, state(stepper)) == (0, before)
