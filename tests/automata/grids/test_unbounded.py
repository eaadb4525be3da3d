"""Unbounded grids against the reference, and against bounded ones."""

import numpy as np
import pytest

from tests.automata.patterns import GLIDER, R_PENTOMINO, state
from unriddle import LimitExceeded, automata
from unriddle.automata import Stepper, evolve, soup


def test_the_reference_moves_a_glider():
    stepper = Stepper(GLIDER, edges="unbounded", engine="reference").step(4)
    assert (stepper.origin, stepper.cells.tolist()) == ((1, 1), GLIDER.tolist())


@pytest.mark.parametrize(
    "rule", [pytest.param("B3/S23", marks=pytest.mark.shipped(vectors=False)), "B1/S1V"]
)
def test_unbounded_grids_equal_roomy_bounded_ones(rule):
    cells, margin = soup(200, 390, density=0.3), 130
    free = Stepper(cells, rule, edges="unbounded", threads=3)
    boxed = Stepper(np.pad(cells, margin), rule) if rule == "B3/S23" else None
    small = [Stepper(cells[:9, :9], rule, edges="unbounded", engine=e) for e in automata.ENGINES]
    for generations in (1, 30, 7, 60):
        assert state(small[0].step(generations // 2)) == state(small[1].step(generations // 2))
        free.step(generations)
        if boxed:
            window = free.window((-margin, -margin), boxed.shape)
            assert np.array_equal(window, boxed.step(generations).cells)
            assert free.population == boxed.population


def test_growth_at_the_speed_of_light():
    stepper = Stepper([[1]], "B1/S1V", edges="unbounded").step(255)
    assert (stepper.origin, stepper.shape) == ((-255, -255), (511, 511))
    assert np.array_equal(stepper.cells, stepper.cells.T[::-1])


def test_the_r_pentomino():
    stepper = automata.parse(R_PENTOMINO).step(1103)
    assert (stepper.population, stepper.shape) == (116, (525, 501))
    assert stepper.step(30_000).population == 116


def test_quiet_tiles_are_skipped():
    text = "x = 0, y = 0\nbo$2bo$3o" + "1000$5000b3o" * 50
    stepper = automata.parse(text).step(60)
    assert len(stepper._grid._plan(30)[0]) <= 4
    assert Stepper([[1, 1, 1]], edges="unbounded").step(10**30 + 1).shape == (3, 1)


def test_what_dies_leaves_nothing():
    stepper = Stepper([[1]], edges="unbounded").step(10**20)
    assert (stepper.population, stepper.cells.shape) == (0, (0, 0))
    assert evolve(stepper.cells, edges="unbounded").shape == (0, 0)


def test_growth_stops_at_the_budget_and_keeps_the_pattern():
    stepper = Stepper([[1]], "B1/S1V", edges="unbounded", memory="200K")
    with pytest.raises(LimitExceeded, match="is allowed"):
        stepper.step(10_000)
    assert (
        state(stepper)[:3]
        == state(Stepper([[1]], "B1/S1V", edges="unbounded").step(stepper.generation))[:3]
    )
