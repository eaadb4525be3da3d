"""The closest that a list comes to a solution."""

from itertools import combinations

import pytest

from tests.words.support import HAN, brute_force, random_case
from unriddle import words
from unriddle.words.engines import walker


@pytest.mark.parametrize("engine", words.ENGINES)
def test_the_near_miss_has_the_most_words_that_fit(engine):
    for seed in range(0, 30, 2):
        entries = random_case(seed)[0][:9]
        lengths = [len(word) for word in entries[:4]]
        parts = (part for n in range(1, 4) for part in combinations(lengths, n))
        most = max(len(part) for part in parts if brute_force(entries, part))
        best, proven = words.Puzzle(entries, lengths=lengths, engine=engine).near_miss()
        letters = "".join(group[0] for group in best.words)
        assert (len(best.words), proven) == (most, True)
        assert len(set(letters)) == len(letters)


@pytest.mark.parametrize("engine", words.ENGINES)
def test_the_near_miss_of_a_pangram_leaves_the_fewest_letters(engine):
    puzzle = words.Puzzle("ab cd ef abcgh defi", pangram=True, without="i", engine=engine)
    best = puzzle.near_miss().solution
    assert (sorted(best.words), best.unused) == ([("abcgh",), ("ef",)], "d")
    assert words.Puzzle("hello", engine=engine).near_miss() is None
    only_fixed = words.Puzzle("waltz", with_words="fjord", letters="fjordq").near_miss()
    assert only_fixed == (((("fjord",),), "q"), True)


@pytest.mark.parametrize("question", [{"length": 2, "count": 32}, {"pangram": True}])
def test_a_near_miss_that_cannot_be_proven_in_time_says_so(question, monkeypatch):
    # Each pair lies within a block of 15 letters, so 28 pairs fit, but no table can tell.
    blocks = [HAN[i:60:4] for i in range(4)]
    pairs = ["".join(pair) for block in blocks for pair in combinations(block, 2)]
    monkeypatch.setattr(walker, "SLICE_STEPS", 500)
    found = [words.Puzzle(pairs, threads=threads, **question).near_miss() for threads in (1, 2)]
    assert found[0] == found[1]
    assert (len(found[0].solution.words), found[0].proven) == (28, False)
