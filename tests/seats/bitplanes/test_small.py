"""The peeler of small layouts against stepping, which `steps` selects."""

from functools import partial

import numpy as np
import pytest

from tests.seats.examples import random_grid
from unriddle import seats


def hall(seed):
    """Dense or sparse, with aisles and empty rows: these decide where a peel turns back."""
    rng = np.random.default_rng(seed)
    height = rng.choice([rng.integers(1, 8), rng.integers(8, 100), rng.integers(510, 513)])
    width = rng.choice([rng.integers(1, 129), rng.integers(63, 66), 128])
    grid = random_grid(seed, (height, width), rng.choice([0.05, 0.5, 0.85, 0.97]))
    for _ in range(rng.integers(6)):
        y, x = rng.integers(height), rng.integers(width)
        rows, columns = rng.permutation([rng.integers(1, 30), 200])
        grid[y : y + rows, x : x + columns] = seats.FLOOR
    return grid


@pytest.mark.parametrize(
    ("rule", "tolerance", "may_blink"),
    [
        pytest.param("adjacent", 4, True, marks=pytest.mark.shipped),
        pytest.param("sight", 5, False, marks=pytest.mark.shipped),
        ("sight", 3, True),
    ],
)
def test_peeling_agrees_with_stepping(rule, tolerance, may_blink):
    settle = partial(seats.settle, rule=rule, tolerance=tolerance)
    endings = set()
    for grid in map(hall, range(100)):
        stepped = settle(grid, steps=10**6)
        endings.add(stepped.settled)
        if stepped.settled:
            peeled = settle(grid)
            assert (peeled.occupied, peeled.rounds) == (stepped.occupied, stepped.rounds)
            assert np.array_equal(peeled.grid, stepped.grid)
        else:
            with pytest.raises(seats.NeverSettles) as raised:
                settle(grid)
            following = settle(stepped.grid, steps=1)
            assert np.array_equal(raised.value.blinking, stepped.grid != following.grid)
    assert endings == {True, not may_blink}
