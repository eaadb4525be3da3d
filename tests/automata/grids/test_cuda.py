"""The GPU's generations against the CPU's."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from tests.automata.patterns import SHAPES, state
from unriddle.automata import Stepper, evolve, soup


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_the_gpu_kernel_compiled(edges, gpu_on_cpu):
    for seed, shape in enumerate([*SHAPES, (70, 130)]):
        mask = soup(*shape, density=0.9, seed=99) if seed % 2 else None
        cpu, gpu = (
            Stepper(soup(*shape, seed=seed), edges=edges, mask=mask, device=device)
            for device in ("cpu", "cuda")
        )
        for generations in (1, 2, 70):
            assert state(gpu.step(generations).copy()) == state(cpu.step(generations))


def test_the_gpu_kernel_on_a_card_or_the_simulator():
    settings = {"rule": "B013/S24V", "generations": 2, "edges": "wrap"}
    assert np.array_equal(
        evolve(soup(5, 70), device="cuda", **settings), evolve(soup(5, 70), **settings)
    )


@pytest.mark.skipif(find_spec("numba_cuda") is None, reason="needs the extra `gpu`")
def test_the_cuda_compiler_takes_a_rule_without_floats(python):
    code = """
from tests.gpu_support import ptx
from unriddle.automata.rules import spellings
from unriddle.automata.grids import cuda
print(ptx(cuda.life_like(spellings.parse_rule("B0/S0123")).kernel))
"""
    ran = python("-c", code, NUMBA_ENABLE_CUDASIM=0, PYTHONPATH=Path(__file__).parents[3])
    assert ".entry" in ran.out, ran.err
    assert "cvt.rn.f64" not in ran.out
