"""Bounded grids against the reference."""

import pickle

import numpy as np
import pytest

from tests.automata.patterns import LOPSIDED, SHAPES, by_slices, state
from unriddle import automata
from unriddle.automata import Stepper, evolve, soup
from unriddle.automata.grids import bounded


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize(
    "rule", [pytest.param("B3/S23", marks=pytest.mark.shipped), "B0/S0123", "B013/S24V"]
)
def test_small_grids(rule, edges):
    for seed, shape in enumerate(SHAPES):
        mask = soup(*shape, density=0.9, seed=99) if seed % 2 else None
        steppers = [
            Stepper(soup(*shape, seed=seed), rule, edges=edges, mask=mask, engine=engine)
            for engine in automata.ENGINES
        ]
        for generations in (0, 1, 2, 5):
            assert state(steppers[0].step(generations)) == state(steppers[1].step(generations))


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize("shape", [(128, 70), (421, 192)])
@pytest.mark.shipped
def test_bands_and_seams(edges, shape, monkeypatch):
    monkeypatch.setattr(bounded, "_CACHED_BYTES", 16 << 10)
    cells, mask = soup(*shape), soup(*shape, density=0.99, seed=1)
    expected = by_slices(cells, [3], [2, 3], 45, edges == "wrap", mask)
    for threads in (1, 2, 7):
        found = evolve(cells, generations=45, edges=edges, mask=mask, threads=threads)
        assert np.array_equal(found, expected)


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_a_narrow_grid_lies_on_its_side(edges):
    cells, mask = soup(4100, 3), soup(4100, 3, density=0.9, seed=1)
    narrow = Stepper(cells, LOPSIDED, edges=edges, mask=mask, memory="100K").copy().step(2)
    plain = Stepper(cells, LOPSIDED, edges=edges, mask=mask, engine="reference").step(2)
    assert state(pickle.loads(pickle.dumps(narrow))) == state(plain)
