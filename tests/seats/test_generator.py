"""Random layouts."""

import numpy as np
import pytest

from unriddle import seats


@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (95, 95), (300, 400)])
def test_generated_layouts_settle(shape):
    grid = seats.generate(*shape, seed=5)
    assert grid.shape == shape
    assert grid.max() <= seats.EMPTY
    assert all(seats.settle(grid, rule, engine="table3").settled for rule in seats.RULES)
    assert np.array_equal(grid, seats.generate(*shape, seed=5))


def test_generated_layouts_are_dense_and_differ_by_seed():
    assert 0.75 < seats.generate(200).mean() < 0.85
    assert not np.array_equal(seats.generate(30, seed=1), seats.generate(30, seed=2))
