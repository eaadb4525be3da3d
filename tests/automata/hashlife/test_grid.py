"""HashLife against the bit planes, and at sizes that only it can reach."""

import copy
import pickle
import signal

import numpy as np
import pytest

from tests.automata.patterns import GLIDER, GUN, LOPSIDED, R_PENTOMINO, state
from unriddle import LimitExceeded
from unriddle.automata import Stepper, parse, render, soup
from unriddle.automata.hashlife import grid, nodes


def both(cells, rule="B3/S23", **settings):
    hashed = Stepper(cells, rule, edges="unbounded", engine="hashlife", **settings)
    return hashed, Stepper(cells, rule, edges="unbounded", engine="bitplanes")


@pytest.mark.parametrize(
    "rule", [pytest.param("B3/S23", marks=pytest.mark.shipped), pytest.param(LOPSIDED, id="MAP")]
)
def test_against_the_bit_planes(rule):
    hashed, planes = both(soup(50, 70), rule)
    for generations in (0, 1, 2, 4, 8, 37, 64, 1):
        assert state(hashed.step(generations)) == state(planes.step(generations))
    assert hashed.to_rle() == planes.to_rle()


@pytest.mark.parametrize("memory", ["400K", "60K"])
def test_garbage_is_collected_within_the_budget(memory, monkeypatch):
    keeping_results = []

    def collect(table, roots, keep, collect=nodes.collect_garbage):
        keeping_results.append(keep)
        collect(table, roots, keep)

    monkeypatch.setattr(nodes, "collect_garbage", collect)
    hashed, planes = both(soup(64), memory=memory)
    hashed.step(3000)
    assert hashed._grid.size_in_bytes() <= int(memory[:-1]) << 10
    assert keeping_results
    assert state(parse(render(hashed, "mc"))) == state(planes.step(3000))


def test_a_pattern_that_outgrows_the_budget_is_kept():
    hashed, planes = both(soup(9), LOPSIDED, memory="50K")
    with pytest.raises(LimitExceeded, match=r"HashLife on this pattern needs .* is allowed"):
        hashed.step(10**6)
    assert hashed.population == planes.step(hashed.generation).population


def test_numbers_beyond_64_bits():
    glider = Stepper(GLIDER, edges="unbounded", engine="hashlife").step(4 * 10**30)
    assert (glider.origin, glider.cells.tolist()) == ((10**30, 10**30), GLIDER.tolist())
    assert glider.run_until_repeat() == (4 * 10**30, 4, (1, 1))
    gun = parse(GUN, engine="hashlife").step(30 * 2**70)
    assert gun.population == 36 + 5 * 2**70
    again = parse(render(gun, "mc")).step(30)
    assert (again.origin, again.population) == (gun.origin, gun.population + 5)
    picture = gun.window(gun.origin, gun.shape, max(gun.shape) // 8 + 1)
    assert np.diag(picture).all()
    assert not np.triu(picture, 2).any()
    with pytest.raises(LimitExceeded, match="listing this pattern's cells needs"):
        gun.to_rle()
    with pytest.raises(LimitExceeded, match="only HashLife"):
        parse(render(gun, "mc"), engine="bitplanes")


def test_windows_at_any_scale():
    hashed, planes = both(soup(300, density=0.002) | np.pad(soup(100), 100))
    for scale in (1, 3, 16, 50, 64, 1000):
        for box in (
            ((-7, 21), (290, 250)),
            ((130, 101), (20, 77)),
            ((10**30, 0), (5, 5)),
            ((-90, 37), (448, 192)),
        ):
            assert np.array_equal(hashed.window(*box, scale), planes.window(*box, scale))


def test_the_work_is_shared():
    stepper = parse(R_PENTOMINO, engine="hashlife").step(2**40)
    assert stepper.population == 116
    assert stepper._grid._store.table.used[0] < 40_000


def test_ctrl_c_in_the_middle_of_a_jump(monkeypatch):
    monkeypatch.setattr(grid, "_TURNS_A_LEAP", 10)
    hashed, planes = both(soup(64))
    leaps = iter(range(10**6))

    def leap(self, most, leap=grid.HashLifeGrid.leap):
        if next(leaps) == 200:
            signal.raise_signal(signal.SIGINT)
        return leap(self, most)

    monkeypatch.setattr(grid.HashLifeGrid, "leap", leap)
    with pytest.raises(KeyboardInterrupt):
        hashed.step(1 << 20)
    assert hashed._grid._jump is not None
    assert state(hashed) == state(planes.step(hashed.generation))
    assert state(hashed.step(77)) == state(planes.step(77))


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
@pytest.mark.parametrize(("rule", "engine"), [("B3/S23", "hashlife"), ("345/2/4", None)])
def test_a_copy_goes_on_by_itself(duplicate, rule, engine):
    stepper = Stepper(soup(20), rule, edges="unbounded", engine=engine).step(30)
    twin = duplicate(stepper).step(70)
    assert state(twin) == state(stepper.step(70))
