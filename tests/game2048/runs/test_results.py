import numpy as np
import pytest

from unriddle import game2048
from unriddle.game2048 import Results


def test_the_report():
    results = Results(np.array([10, 20, 60]), np.ones(3), np.array([256, 1024, 1024]), 0)
    assert results.mean == 30
    assert results.interval == pytest.approx((30 - 65.72, 30 + 65.72), abs=0.01)
    assert results.reached == {256: 1, 512: 2 / 3, 1024: 2 / 3}


def test_the_report_of_no_games():
    results = game2048.playouts(0)
    assert np.isnan(results.mean)
    assert (results.interval, results.reached) == (None, {})
