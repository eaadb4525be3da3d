"""Narrow layouts, and following single changes, against a table engine."""

import numpy as np
import pytest

from tests.seats.examples import fate, random_grid
from unriddle import seats
from unriddle.automata.grids.bounded import BoundedGrid
from unriddle.seats import bitplanes
from unriddle.seats.bitplanes import changes

both_rules = pytest.mark.parametrize("rule", seats.RULES)


@both_rules
@pytest.mark.parametrize("steps", [None, 21, 30, 10**30])
def test_following_changes(rule, steps, monkeypatch):
    followed = []

    def follow(*arguments, follow=changes._follow):
        followed.append(follow(*arguments))

    monkeypatch.setattr(changes, "_follow", follow)
    monkeypatch.setattr(changes, "_CHANGES_PER_CALL", 50)
    monkeypatch.setattr(bitplanes, "_CHANGE_COST", 50)
    monkeypatch.setattr(bitplanes, "_LEAP", {False: 4, True: 4})
    for seed, density in enumerate([1, 0.97, 0.9, 0.8]):
        grid = random_grid(seed, (50, 130), density)
        grid[:, 60:] *= 2
        assert fate(grid, rule, steps=steps) == fate(grid, rule, steps=steps, engine="table3")
    assert followed


def test_a_hall_with_an_occupied_blinker_is_not_stepped(monkeypatch):
    leaps = []

    def leap(self, most, leap=BoundedGrid.leap):
        leaps.append(most)
        return leap(self, most)

    monkeypatch.setattr(BoundedGrid, "leap", leap)
    hall = np.ones((200_005, 4), np.uint8)
    hall[-5:] = seats.parse("....\n.##.\n####\n####\n.##.")
    with pytest.raises(seats.NeverSettles, match=r"12 seats blink .* \(200002, 2\)"):
        seats.settle(hall)
    assert sum(leaps) < 300


@both_rules
def test_a_narrow_layout_lies_on_its_side(rule):
    grid = random_grid(0, (5000, 3), 0.8)
    assert fate(grid, rule, memory="300K") == fate(grid, rule, engine="table3")
    fast, plain = (list(seats.rounds(grid, rule, steps=3, engine=e)) for e in (None, "table3"))
    assert np.array_equal(fast, plain)
