"""Listings are lazy, and have one order."""

import string
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, islice

import pytest

from tests.words.support import COMPILED, random_case
from unriddle import words


@pytest.mark.parametrize("engine", COMPILED)
def test_neither_threads_nor_slices_change_the_order(engine, request):
    cases = [random_case(seed) for seed in range(12)]
    expected = [list(words.find(e, engine=engine, threads=1, **q)) for e, q in cases]
    request.getfixturevalue("small_slices")
    for (entries, question), solutions in zip(cases, expected, strict=True):
        for threads in (1, 3):
            puzzle = words.Puzzle(entries, engine=engine, threads=threads, **question)
            assert list(puzzle.solutions()) == solutions
            assert puzzle.count().letter_sets == len(solutions)


def test_listing_is_lazy():
    pairs = list(map("".join, combinations(string.ascii_lowercase, 2)))  # 8 × 10¹² solutions
    for threads in (1, 2):
        assert len(set(islice(words.find(pairs, 2, 13, threads=threads), 30_000))) == 30_000
    assert len(list(words.find(pairs, 2, 13, limit=7))) == 7
    assert not list(words.find(pairs, 2, 13, limit=0))


def test_calls_from_several_threads_agree():
    entries = words.generate(3_000, seed=5).words
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: list(words.find(entries)), range(8)))
    assert results[0]
    assert all(result == results[0] for result in results)
