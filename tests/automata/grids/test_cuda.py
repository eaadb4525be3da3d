"""The GPU's generations against the CPU's."""

import numpy as np
import pytest

from tests.automata.patterns import SHAPES, state
from unriddle.automata import Stepper, evolve, soup
from unriddle.automata.grids.cuda import CudaGrid
from unriddle.automata.planes import pack
from unriddle.automata.rules import Rule
from unriddle.compute.gpu import open_gpu


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_the_gpu_kernel_compiled(edges, compiled_gpu):
    for seed, shape in enumerate([*SHAPES, (70, 130), (17, 48), (33, 49), (9, 192)]):
        mask = soup(*shape, density=0.9, seed=99) if seed % 2 else None
        cpu, gpu = (
            Stepper(soup(*shape, seed=seed), edges=edges, mask=mask, device=device)
            for device in ("cpu", "cuda")
        )
        for generations in (1, 2, 9, 70):
            assert state(gpu.step(generations).copy()) == state(cpu.step(generations))


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_the_gpu_kernel_on_a_card_or_the_simulator(edges):
    settings = {"rule": "B013/S24V", "generations": 10, "edges": edges}
    assert np.array_equal(
        evolve(soup(19, 70), device="cuda", **settings), evolve(soup(19, 70), **settings)
    )


def test_a_launch_takes_eight_generations(compiled_gpu, monkeypatch):
    launches, launch = [], type(open_gpu()).launch
    monkeypatch.setattr(type(open_gpu()), "launch", lambda *a: launches.append(launch(*a)))
    evolve(soup(40, 100, seed=1), generations=81, edges="wrap", device="cuda")
    assert len(launches) == 11


def test_the_generation_in_which_a_grid_comes_to_rest_is_exact(compiled_gpu):
    for length in range(2, 40):  # a diagonal loses both its ends in each generation
        grid = CudaGrid(
            pack(np.eye(length, dtype=np.uint8)), length, Rule((3,), (2, 3)), False, None
        )
        assert grid.leap(100) == ((length + 1) // 2, True)
        assert not grid.plane().any() and not grid.previous().any()
