from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from unriddle.native import Array, kernel
from unriddle.native.atomics import compare_and_swap, load_acquire, store_release


@kernel
def add_under_lock(cells: Array[np.int64], times: int) -> int:
    for _ in range(times):
        while not compare_and_swap(cells, 0, 0, 1):
            pass
        cells[1] += 1
        store_release(cells, 0, 0)
    return load_acquire(cells, 1)


@pytest.mark.parametrize("add", [add_under_lock, add_under_lock.function])
def test_compiled_or_not_they_do_the_same(add):
    cells = np.array([0, 40])
    assert add(cells, 2) == 42
    assert cells.tolist() == [0, 42]


def test_a_lock_made_of_them_loses_no_update():
    cells = np.zeros(2, np.int64)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(add_under_lock, [cells] * 2, [300_000] * 2))
    assert cells.tolist() == [0, 600_000]
