"""Random cells."""

import numpy as np
import pytest

from unriddle.automata import soup


def test_soups():
    assert np.array_equal(soup(9, 70, seed=1), soup(9, 70, seed=1))
    assert not np.array_equal(soup(9, 70, seed=1), soup(9, 70, seed=2))
    for density in (0, 0.1, 0.5, 1):
        assert soup(300, density=density).mean() == pytest.approx(density, abs=0.01)
