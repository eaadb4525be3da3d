"""The arithmetic in each size of lane against Python's, on the primitives' plain definitions."""

import numpy as np
import pytest

from unriddle.kings.full.lanes import arithmetic_for


@pytest.mark.parametrize(
    ("lane_bytes", "m"),
    [(1, 17), (1, 127), (1, 131), (1, 251), (2, 16411), (2, 32749), (4, 2**31 - 1)],
)
def test_sums_differences_and_products(lane_bytes, m):
    _, _, add, subtract, times, factor, kind = arithmetic_for(lane_bytes, 16, m.bit_length() != 8)
    values = np.unique(np.r_[0:125, m // 2, m // 2 + 1, m - 125 : m] % m)  # all, if m is a byte
    x, y = (grid.ravel() for grid in np.meshgrid(values, values))
    narrow_x, narrow_y = x.astype(kind.dtype), y.astype(kind.dtype)
    assert (add(narrow_x, narrow_y, m) == (x + y) % m).all()
    assert (subtract(narrow_x, narrow_y, m) == (x - y) % m).all()
    for constant in (0, 1, 7, (m + 1) // 2, m - 1):
        products = times(values.astype(kind.dtype), factor(constant, m), m)
        assert (products == values * constant % m).all()
