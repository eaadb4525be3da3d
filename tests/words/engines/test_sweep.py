"""The sweep gives the walk's solutions in the walk's order, on any team, or gives up."""

import pytest

from tests.words.support import random_case
from unriddle import words

pytestmark = pytest.mark.usefixtures("team")


def swept(puzzle):
    solver = puzzle._solver
    return solver.search(solver.plan).swept(solver.width)


@pytest.mark.parametrize("threads", [1, 2, 4])
def test_a_sweep_lists_what_the_walk_does(threads, monkeypatch):
    monkeypatch.setattr("unriddle.words.index._WORDS_EACH", 5)
    monkeypatch.setattr("unriddle.words.engines.walker._GROUPS_EACH", 5)
    cases = [random_case(seed) for seed in range(40)]
    cases += [(words.generate(3000, seed=seed).words, {}) for seed in range(2)]
    finished = 0
    for entries, question in cases:
        puzzle = words.Puzzle(entries, threads=threads, **question)
        walked = words.find(entries, engine="scalar", threads=1, **question)
        assert list(puzzle.solutions()) == list(walked)
        finished += swept(puzzle) is not None
    assert finished > 30


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_sweep_gives_up_on_many_solutions(count):
    puzzle = words.Puzzle(words.generate(9000, seed=1).words, 5, count)
    assert swept(puzzle) is None
    assert len(list(puzzle.solutions(2400))) == 2400
