"""Peeling seat by seat, against a table engine."""

import numpy as np
import pytest

from tests.seats.examples import fate, random_grid
from unriddle import seats
from unriddle.automata import planes
from unriddle.compute.progress import Observer, observed_by
from unriddle.seats import bitplanes
from unriddle.seats.bitplanes import frontier

both_rules = pytest.mark.parametrize("rule", seats.RULES)


@pytest.fixture
def remarks():
    """What `-v` would say."""
    heard = []
    listener = Observer()
    listener.noted = heard.append
    with observed_by(listener):
        yield heard


@both_rules
@pytest.mark.parametrize("steps", [pytest.param(None, marks=pytest.mark.shipped), 61, 90, 10**30])
def test_the_frontier_takes_over(rule, steps, monkeypatch, remarks):
    monkeypatch.setattr(bitplanes, "_SETUP_COST", 0)
    monkeypatch.setattr(bitplanes, "_SEAT_COST", 0)
    monkeypatch.setattr(bitplanes, "_LEAP", {False: 4, True: 4})
    monkeypatch.setattr(frontier, "_LEAST_BAND_ROWS", 1)
    monkeypatch.setattr(frontier, "_SEATS_PER_CALL", 500)
    monkeypatch.setattr(planes, "_BLOCK_CELLS", 2000)
    for seed, density in enumerate([1, 0.97, 0.9]):
        grid = random_grid(seed, (70, 140), density)
        remarks.clear()
        expected = fate(grid, rule, steps=steps, engine="table3")
        assert all(fate(grid, rule, steps=steps, threads=n) == expected for n in (1, 2, 35))
        assert density < 1 or any(remark.startswith("peeling") for remark in remarks)


def test_a_front_that_outgrows_its_queue_goes_back_to_the_planes(monkeypatch, remarks):
    def cramped(*sizes, roomy=frontier.empty_state):
        return roomy(*sizes)._replace(
            ready=np.empty((1, frontier.state.QUEUE_SLACK + 90), np.int64)
        )

    monkeypatch.setattr(frontier, "empty_state", cramped)
    grid = random_grid(0, (400, 400), 0.9)
    assert fate(grid, "sight") == fate(grid, "sight", engine="table3")
    assert sum(remark.startswith("peeling") for remark in remarks) > 1


def test_one_thread_can_take_all_the_turns(monkeypatch):
    def in_series(task, items, threads):
        return [task(item) for item in items]

    monkeypatch.setattr(frontier, "_LEAST_BAND_ROWS", 10)
    monkeypatch.setattr(frontier, "run_all", in_series)
    grid = random_grid(0, (200, 200), 0.9)
    assert fate(grid, "sight", threads=3) == fate(grid, "sight", engine="table3")


def test_without_memory_for_a_frontier_the_planes_finish(remarks):
    grid = random_grid(0, (200, 200), 0.9)
    assert fate(grid, "sight", memory="170K") == fate(grid, "sight", engine="table3")
    assert any("stepped instead" in remark for remark in remarks)
