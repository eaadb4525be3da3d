"""Counts are exact at any size, on any threads."""

import math
import os
import string
from itertools import combinations, permutations

import pytest

from tests.words.support import HAN
from unriddle import words


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("engine", words.ENGINES)
def test_counts_with_anagrams_are_exact_past_64_bits(engine, threads):
    entries = ["".join(p) for i in range(0, 64, 4) for p in permutations(HAN[i : i + 4])]
    assert words.count(entries, 4, 15, engine=engine, threads=threads) == (16, 16 * 24**15)


def test_counts_of_letter_sets_are_exact_past_64_bits():
    blocks = [HAN[i : i + 8] for i in range(0, 64, 8)]
    # Any partition of each block of eight will do, and there are Bell(8) = 4140 of those.
    # Repeats make each block's letters rarer than the next block's, so that states merge.
    entries = ["".join(c) for block in blocks for n in range(1, 9) for c in combinations(block, n)]
    entries += [letter for i, block in enumerate(blocks) for letter in block * i]
    assert words.count(entries, pangram=True) == (4140**8, 4140**8)


def test_a_count_of_pairings_matches_its_formula():
    pairs = list(map("".join, permutations(string.ascii_lowercase[:20], 2)))
    ways = math.prod(range(1, 20, 2))
    assert words.count(pairs, 2, 10) == (ways, ways * 2**10)


def test_threads_fighting_over_a_tiny_memo_still_count_exactly():
    pairs = list(map("".join, combinations(string.ascii_lowercase[:20], 2)))
    count = words.count(pairs, 2, 10, threads=4, memory="200K")
    assert count.letter_sets == math.prod(range(1, 20, 2))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_can_use_threads(small_slices):
    entries = words.generate(60, length=2).words
    expected = words.count(entries, 2, 4, threads=2)
    if (child := os.fork()) == 0:
        try:
            os._exit(words.count(entries, 2, 4, threads=2) != expected)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
