"""With no engine named: skipping periods, and changing engine. A clock that counts stands in."""

import itertools

import numpy as np
import pytest

from tests.automata.patterns import GLIDER, GUN, state
from unriddle.automata import Stepper, pacing, parse, render, soup
from unriddle.automata.hashlife.grid import HashLifeGrid


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(pacing, "perf_counter", lambda: next(ticks) / 10_000)
    return ticks


@pytest.mark.parametrize("engine", [None, "hashlife"])
def test_a_torus_skips_its_periods(engine):
    cells = np.pad(GLIDER, (0, 8))
    far = Stepper(cells, edges="wrap", engine=engine).step(44 * 10**30 + 5)
    assert state(far) == state(Stepper(cells, edges="wrap").step(5))
    assert far.generation == 44 * 10**30 + 5


def test_a_spaceship_skips_its_periods(monkeypatch):
    monkeypatch.setattr(pacing, "_SPARE_SHARE", 1)
    glider = Stepper(GLIDER[::-1], edges="unbounded").step(2**80 + 4)
    assert glider.origin == (-(2**78) - 1, 2**78 + 1)
    assert np.array_equal(glider.cells, GLIDER[::-1])
    assert not glider._grid.hashes
    assert parse(render(glider, "mc")).origin == glider.origin


def test_a_gun_goes_over_to_hashlife():
    gun = parse(GUN).step(30 * 10**12)
    assert gun.population == 36 + 5 * 10**12
    assert not parse(GUN, engine="bitplanes").step(30_000)._grid.hashes


@pytest.mark.parametrize("memory", [None, "10M"])
def test_chaos_leaves_hashlife(memory, clock, monkeypatch):
    def slow_leap(self, most, leap=HashLifeGrid.leap):
        next(itertools.islice(clock, 10_000, None))
        return leap(self, 1)

    monkeypatch.setattr(HashLifeGrid, "leap", slow_leap)
    planes = parse(render(soup(40), "rle").replace("Pos=0,0", "Pos=70,-9"))
    stepper = parse(render(planes, "mc"), memory=memory).step(500)
    assert not stepper._grid.hashes
    assert state(stepper) == state(planes.step(500))


def test_a_trial_that_is_lost_changes_nothing(monkeypatch):
    trials = []

    def idle_leap(self, most):
        trials.append(most)
        return 0, False

    monkeypatch.setattr(HashLifeGrid, "leap", idle_leap)
    monkeypatch.setattr(pacing, "_WORTH_A_RACE", 0)
    assert state(parse(GUN).step(15_000)) == state(parse(GUN, engine="bitplanes").step(15_000))
    assert trials
