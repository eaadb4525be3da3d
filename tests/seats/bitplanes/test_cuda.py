"""The GPU's rounds against the CPU's."""

import pytest

from tests.seats.examples import BLINKER, fate, random_grid
from unriddle import InputError, seats


@pytest.mark.parametrize("rule", seats.RULES)
def test_compiled(rule, compiled_gpu):
    for seed, shape in enumerate([(1, 1), (1, 200), (70, 1), (40, 64), (33, 129), (150, 200)]):
        for density in (0.02, 0.75, 0.95):
            grid = random_grid(seed, shape, density, seed % 2 * 0.3)
            for steps in (None, 3, 10**9 + 1):
                assert fate(grid, rule, steps=steps, device="cuda") == fate(grid, rule, steps=steps)


@pytest.mark.parametrize("rule", seats.RULES)
def test_on_a_card_or_the_simulator(rule):
    grid = random_grid(0, (3, 70), 0.6, 0.5)
    assert fate(grid, rule, steps=2, device="cuda") == fate(grid, rule, steps=2)


def test_only_the_default_engine_runs_there():
    with pytest.raises(InputError, match="table3"):
        seats.settle(BLINKER, engine="table3", device="cuda")
