"""What every solver shares: progress, a limit of time, and pickling."""

import copy
import pickle
from itertools import combinations

import pytest

from tests.words.support import HAN, LINES
from unriddle import LimitExceeded, words

ENDLESS = list(map("".join, combinations(HAN, 2)))


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("engine", words.ENGINES)
def test_max_seconds_ends_a_search_that_has_no_end(engine, threads):
    options = {"engine": engine, "threads": threads, "max_seconds": 0.05, "memory": "100M"}
    with pytest.raises(LimitExceeded, match="max_seconds"):
        words.count(ENDLESS, 2, 32, **options)
    with pytest.raises(LimitExceeded, match="max_seconds"):
        words.Puzzle(ENDLESS, 2, 32, **options).write(len)


@pytest.mark.parametrize("engine", words.ENGINES)
def test_max_seconds_holds_for_solutions_and_the_near_miss(engine):
    # Letters pair up only within blocks of 15, so 30 pairs never fit.
    pairs = ["".join(pair) for i in range(4) for pair in combinations(HAN[i:60:4], 2)]
    puzzle = words.Puzzle(pairs, 2, 30, engine=engine, max_seconds=0)
    with pytest.raises(LimitExceeded, match="max_seconds"):
        next(puzzle.solutions())
    with pytest.raises(LimitExceeded, match="max_seconds"):
        puzzle.near_miss()


def test_progress_is_reported_up_to_the_end(small_slices):
    entries, reports = words.generate(60, length=2).words, []
    assert words.count(entries, 2, 4, progress=reports.append) == words.count(entries, 2, 4)
    assert reports[-1].description == "counting"
    assert reports[-1].done == reports[-1].total
    assert list(words.find(entries, 2, 3, progress=reports.append))
    assert reports[-1].description == "searching"
    assert reports[-1].done == reports[-1].total


@pytest.mark.parametrize(
    "clone", [lambda thing: pickle.loads(pickle.dumps(thing)), copy.copy, copy.deepcopy]
)
def test_every_public_object_survives_pickling_and_copying(clone):
    puzzle = words.Puzzle(LINES, with_words="waltz", max_seconds=600)
    choosy = words.Puzzle(LINES, count=2, top=5, score="common", as_listed=True, exclude="vibex")
    assert clone(choosy).best() == choosy.best() == clone(choosy).best() != []
    unused = clone(puzzle)
    solutions, count, near = list(puzzle.solutions()), puzzle.count(), puzzle.near_miss()
    for twin in (unused, clone(puzzle)):
        assert (list(twin.solutions()), twin.count(), twin.near_miss()) == (solutions, count, near)
        assert (twin.reading, twin.alphabet) == (puzzle.reading, puzzle.alphabet)
    for thing in (solutions[0], *puzzle.best(1), count, near, puzzle.reading, words.generate(20)):
        assert clone(thing) == thing
        assert type(clone(thing)) is type(thing)
