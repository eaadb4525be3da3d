"""Anagrams are merged, sorted and counted once."""

import random
from itertools import permutations

import pytest

from unriddle import words


@pytest.mark.parametrize("form", [list, "\n".join])
def test_long_anagrams_that_begin_alike_are_sorted_and_counted_once(form):
    entries = ["abcdefghji", "abcdefghij", "abcdefghji", "bacdefghij"]
    assert list(words.find(form(entries), 10, 1)) == [((tuple(sorted(set(entries))),), "")]


def test_anagrams_are_grouped_in_alphabetical_order():
    spellings = sorted(map("".join, permutations("abcde")))
    mixed = random.Random(0).sample(spellings * 2, 240)
    (solution,) = words.find([*mixed, "fghij", "fghia", "azbcd"][::-1], 5, 2, without="z")
    assert sorted(solution.words) == [tuple(spellings), ("fghij",)]
