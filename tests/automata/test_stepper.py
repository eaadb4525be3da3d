"""The public interface: arguments, windows, interrupts, progress and copies."""

import copy
import pickle
import signal

import numpy as np
import pytest

from tests.automata.patterns import GLIDER, state
from unriddle import InputError, LimitExceeded, automata
from unriddle.automata import Stepper, evolve, soup
from unriddle.automata.grids import bounded


@pytest.mark.parametrize("engine", automata.ENGINES)
@pytest.mark.parametrize("edges", automata.EDGES)
def test_windows(edges, engine):
    cells = soup(50, 200)
    stepper, padded = Stepper(cells, edges=edges, engine=engine), np.pad(cells, 300)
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


@pytest.mark.parametrize(
    "settings",
    [{"threads": 2}, {"edges": "unbounded"}, {"engine": "reference"}, {"device": "cuda"}],
)
def test_running_out_of_time_leaves_a_whole_generation(settings, compiled_gpu):
    cells = soup(300, 40)
    stepper = Stepper(cells, **settings)
    with pytest.raises(LimitExceeded, match="max_seconds=0"):
        stepper.step(10**6, max_seconds=0)
    assert 0 < stepper.generation < 10**6
    assert state(stepper) == state(Stepper(cells, **settings).step(stepper.generation))


@pytest.mark.parametrize("engine", [None, *automata.ENGINES])
def test_progress_counts_generations(engine):
    reports = []
    evolve(np.pad(GLIDER, 2), generations=70, engine=engine, progress=reports.append)
    assert reports[-1] == ("generations", 70, 70)


def test_parsing_and_rendering_are_inverse():
    rows = ".O.\n..O\nOOO"
    assert automata.render(automata.parse(rows)) == automata.render(GLIDER * 1.0) == rows


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
@pytest.mark.parametrize(
    "settings",
    [
        {"mask": soup(20, 70, density=0.9)},
        {"edges": "wrap"},
        {"edges": "unbounded"},
        {"edges": "wrap", "engine": "reference"},
        {"edges": "wrap", "device": "cuda"},
    ],
)
def test_a_copy_goes_on_by_itself(duplicate, settings, compiled_gpu):
    stepper = Stepper(soup(20, 70, seed=1), **settings).step(3)
    twin = duplicate(stepper).step(7)
    assert (stepper.generation, twin.generation) == (3, 10)
    assert state(twin) == state(stepper.step(7))


def test_a_pickle_works_at_another_vector_width(python):
    stepper = automata.parse("#O Me\nx = 3, y = 3, rule = B3/S23:T9,9\nbo$2bo$3o!").step(2)
    code = f"""
import pickle
from unriddle import automata
print(automata.render(pickle.loads({pickle.dumps(stepper)}).step(9), "rle"))
"""
    ran = python("-c", code, UNRIDDLE_VECTOR_BYTES=16)
    assert ran.out == automata.render(stepper.step(9), "rle") + "\n"


def test_a_cycle_can_be_pickled():
    cycle = Stepper(GLIDER, edges="unbounded").run_until_repeat()
    assert pickle.loads(pickle.dumps(cycle)).shift == (1, 1)
