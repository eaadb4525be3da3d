"""What is particular to the compiled A*: its limits, its buffers and its work."""

import pytest

from tests.amphipod.burrows import draw, energy, unfolded
from unriddle import amphipod
from unriddle.amphipod import astar
from unriddle.amphipod.astar import packing
from unriddle.compute.progress import Observer, observed_by


def test_one_who_faces_right_behind_one_who_faces_left():
    diagram = draw(".CB.ABDC", "...A...D...")
    assert energy(diagram) == energy(diagram, engine="dijkstra") is not None


def test_the_longest_hallway_that_is_packed_and_one_that_is_not():
    for length, is_packed in (17, True), (18, False):
        diagram = draw("BAABBAAB", "." * length, (0, 2))
        hallway, _, doors = amphipod.parse(diagram)
        assert packing.fits(len(hallway), doors) == is_packed
        assert energy(diagram) == energy(diagram, engine="dijkstra") is not None


def test_more_rooms_than_are_packed():
    diagram = draw("BACDEFGHJI", "." * 21, tuple(range(1, 21, 2)))
    assert energy(diagram, [1] * 10) == 20


@pytest.mark.shipped(vectors=False)
def test_a_search_that_outgrows_its_space_and_is_cut_into_slices(monkeypatch):
    expected = energy(draw(unfolded("ADBDBCAC")))
    monkeypatch.setattr(astar, "_WORK_A_SLICE", 3)
    monkeypatch.setattr(astar, "_FIRST_WORDS", 2)
    monkeypatch.setattr(astar, "_FIRST_NODES", 32)
    monkeypatch.setattr(astar, "_searcher", astar._Searcher)
    assert energy(draw(unfolded("ADBDBCAC"))) == expected == 44618


@pytest.mark.parametrize(
    ("letters", "work"),
    [
        ("BCBDADCA", "stored 14 states"),
        (unfolded("BCBDADCA"), "stored 303 states"),
        (unfolded("CBADCDAB"), "stored 72 states"),
        ("DCBA" * 5, "stored 0 states"),
    ],
)
def test_the_work_is_pinned(letters, work):
    observer, notes = Observer(), []
    observer.noted = notes.append
    with observed_by(observer):
        energy(draw(letters))
    assert notes == [work]


def test_a_search_leaves_nothing_in_its_space_for_the_next():
    layouts = ["BCDABCDA", "DABCDABC", "CDABCDAB"]  # all of the same number of stages
    expected = [energy(draw(layout), engine="ida") for layout in layouts]
    assert [energy(draw(layout)) for layout in layouts * 2] == expected * 2
