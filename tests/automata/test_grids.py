"""Bounded and unbounded grids against the reference."""

import signal
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from tests.automata.patterns import GLIDER, R_PENTOMINO, by_slices, state
from unriddle import InputError, LimitExceeded, automata
from unriddle.automata import Cycle, Stepper, bounded, cycles, evolve, soup
from unriddle.automata.planes import Box

SHAPES = [(1, 1), (1, 9), (9, 1), (2, 2), (3, 63), (5, 64), (4, 65), (3, 256), (3, 257), (40, 7)]
bounded_edges = pytest.mark.parametrize("edges", ["dead", "wrap"])


def test_the_reference_moves_a_glider():
    stepper = Stepper(GLIDER, edges="unbounded", engine="reference").step(4)
    assert (stepper.origin, stepper.cells.tolist()) == ((1, 1), GLIDER.tolist())


@bounded_edges
@pytest.mark.parametrize("rule", ["B3/S23", "B0/S0123", "B013/S24V"])
def test_small_grids(rule, edges):
    for seed, shape in enumerate(SHAPES):
        mask = soup(*shape, density=0.9, seed=99) if seed % 2 else None
        steppers = [
            Stepper(soup(*shape, seed=seed), rule, edges=edges, mask=mask, engine=engine)
            for engine in automata.ENGINES
        ]
        for generations in (0, 1, 2, 5):
            assert state(steppers[0].step(generations)) == state(steppers[1].step(generations))


@bounded_edges
@pytest.mark.parametrize("shape", [(128, 70), (421, 192)])
def test_bands_and_seams(edges, shape, monkeypatch):
    monkeypatch.setattr(bounded, "_CACHED_BYTES", 16 << 10)
    cells, mask = soup(*shape), soup(*shape, density=0.99, seed=1)
    expected = by_slices(cells, [3], [2, 3], 45, edges == "wrap", mask)
    for threads in (1, 2, 7):
        found = evolve(cells, generations=45, edges=edges, mask=mask, threads=threads)
        assert np.array_equal(found, expected)


@pytest.mark.parametrize("rule", ["B3/S23", "B1/S1V"])
def test_unbounded_grids_equal_roomy_bounded_ones(rule):
    cells, margin = soup(200, 390, density=0.3), 130
    free = Stepper(cells, rule, edges="unbounded", threads=3)
    boxed = Stepper(np.pad(cells, margin), rule) if rule == "B3/S23" else None
    small = [Stepper(cells[:9, :9], rule, edges="unbounded", engine=e) for e in automata.ENGINES]
    for generations in (1, 30, 7, 60):
        assert state(small[0].step(generations // 2)) == state(small[1].step(generations // 2))
        free.step(generations)
        if boxed:
            window = free.window((-margin, -margin), boxed.shape)
            assert np.array_equal(window, boxed.step(generations).cells)
            assert free.population == boxed.population


def test_growth_at_the_speed_of_light():
    stepper = Stepper([[1]], "B1/S1V", edges="unbounded").step(255)
    assert (stepper.origin, stepper.shape) == ((-255, -255), (511, 511))
    assert np.array_equal(stepper.cells, stepper.cells.T[::-1])


def test_the_r_pentomino():
    stepper = Stepper.read(R_PENTOMINO).step(1103)
    assert (stepper.population, stepper.shape) == (116, (525, 501))
    assert stepper.step(30_000).population == 116


def test_quiet_tiles_are_skipped():
    text = "x = 0, y = 0\nbo$2bo$3o" + "1000$5000b3o" * 50
    stepper = Stepper.read(text).step(60)
    assert len(stepper._grid._plan(30)[0]) <= 4
    assert Stepper([[1, 1, 1]], edges="unbounded").step(10**30 + 1).shape == (3, 1)


def test_what_dies_leaves_nothing():
    stepper = Stepper([[1]], edges="unbounded").step(10**20)
    assert (stepper.population, stepper.cells.shape) == (0, (0, 0))
    assert evolve(stepper.cells, edges="unbounded").shape == (0, 0)


def test_growth_stops_at_the_budget_and_keeps_the_pattern():
    stepper = Stepper([[1]], "B1/S1V", edges="unbounded", memory="200K")
    with pytest.raises(LimitExceeded, match="is allowed"):
        stepper.step(10_000)
    assert (
        state(stepper)[:3]
        == state(Stepper([[1]], "B1/S1V", edges="unbounded").step(stepper.generation))[:3]
    )


@pytest.mark.parametrize(
    ("stepper", "cycle"),
    [
        (lambda: Stepper(np.ones((2, 2))), Cycle(0, 1, (0, 0))),
        (lambda: Stepper([[1, 1, 1]], edges="unbounded"), Cycle(0, 2, (0, 0))),
        (lambda: Stepper(GLIDER, edges="unbounded"), Cycle(0, 4, (1, 1))),
        (lambda: Stepper(np.pad(GLIDER, (0, 7)), edges="wrap"), Cycle(0, 40, (0, 0))),
        (lambda: Stepper.read("6bo$2o$bo3b3o!"), Cycle(130, 1, (0, 0))),  # the diehard
    ],
)
def test_cycles(stepper, cycle):
    end = cycle.start + cycle.period
    assert (found := stepper()).run_until_repeat(end) == cycle
    assert found.generation == end
    if end > 1:
        with pytest.raises(LimitExceeded, match="does not repeat"):
            stepper().run_until_repeat(end - 1)


class Clock:
    """A grid whose population tells the phase, and which counts all its copies' leaps."""

    def __init__(self, period, phase=0, leaps=None):
        self.period, self.phase, self.leaps = period, phase, [] if leaps is None else leaps

    def leap(self, most):
        self.phase = (self.phase + most) % self.period
        self.leaps.append(most)
        return most, False

    def population(self):
        return self.phase

    def box(self):
        return Box(0, 0, 1, 1)

    def copy(self):
        return Clock(self.period, self.phase, self.leaps)

    def looks_like(self, other):
        return self.phase == other.phase


@pytest.mark.parametrize("limit", [64, 80, 81, 99, 600])
def test_no_period_is_missed(limit):
    for period in range(1, limit + 1):
        assert cycles.first_cycle(Clock(period), limit) == (0, period, (0, 0))


def test_giving_up_takes_few_leaps():
    clock = Clock(10**9)
    assert cycles.first_cycle(clock, 100_000) is None
    assert len(clock.leaps) < 2000


@pytest.mark.parametrize("seed", range(5))
def test_cycles_of_soups(seed):
    stepper, seen = Stepper(soup(16, seed=seed), edges="wrap"), {}
    cycle = stepper.copy().run_until_repeat()
    while (first := seen.setdefault(state(stepper), stepper.generation)) == stepper.generation:
        stepper.step()
    assert cycle == (first, stepper.generation - first, (0, 0))


@pytest.mark.parametrize("edges", automata.EDGES)
def test_windows(edges):
    cells = soup(50, 200)
    stepper, padded = Stepper(cells, edges=edges), np.pad(cells, 300)
    for top, left, height, width in [
        (-3, -5, 20, 80),
        (10, 70, 60, 200),
        (90, 250, 4, 4),
        (-9, -9, 2, 2),
    ]:
        part = padded[300 + top :, 300 + left :][:height, :width]
        assert np.array_equal(stepper.window((top, left), (height, width)), part)
        coarse = part.reshape(height // 2, 2, width // 2, 2).max(axis=(1, 3))
        assert np.array_equal(stepper.window((top, left), (height, width), 2), coarse)


def test_ctrl_c_leaves_a_whole_generation(monkeypatch):
    stepper, run_all = Stepper(soup(300), threads=2), bounded.run_all

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        return run_all(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(bounded, "run_all", interrupted)
        stepper.step(1000)
    assert 0 < stepper.generation < 1000
    assert np.array_equal(stepper.cells, evolve(soup(300), generations=stepper.generation))


def test_the_type_is_kept_and_the_input_untouched():
    for kind in (bool, np.int64, float):
        cells = np.pad(GLIDER, 2).astype(kind).T
        assert evolve(cells).dtype == kind
        assert np.array_equal(cells, np.pad(GLIDER, 2).T)


def test_soups():
    assert np.array_equal(soup(9, 70, seed=1), soup(9, 70, seed=1))
    assert not np.array_equal(soup(9, 70, seed=1), soup(9, 70, seed=2))
    for density in (0, 0.1, 0.5, 1):
        assert soup(300, density=density).mean() == pytest.approx(density, abs=0.01)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"cells": [[0, 2]]}, r"cells\[0, 1\] is 2"),
        ({"cells": [[0.5]]}, "0.5"),
        ({"cells": [1, 0]}, "rows and columns"),
        ({"cells": np.ones((0, 3))}, "at least one"),
        ({"mask": np.ones((2, 2))}, "shape"),
        ({"mask": GLIDER, "edges": "unbounded"}, "mask"),
        ({"rule": "B0/S8", "edges": "unbounded"}, "B0"),
        ({"edges": "klein"}, "edges"),
        ({"generations": -1}, "generations"),
        ({"edges": "unbounded", "device": "cuda"}, "only bounded"),
    ],
)
def test_bad_arguments_are_named(settings, cause):
    with pytest.raises(InputError, match=cause):
        evolve(**{"cells": GLIDER} | settings)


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
from unriddle.automata import cuda, rules
print(ptx(cuda.life_like(rules.parse_rule("B0/S0123")).kernel))
"""
    ran = python("-c", code, NUMBA_ENABLE_CUDASIM=0, PYTHONPATH=Path(__file__).parents[2])
    assert ".entry" in ran.out, ran.err
    assert "cvt.rn.f64" not in ran.out
