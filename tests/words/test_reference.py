"""The reference against brute force."""

import pytest

from tests.words.support import brute_force, random_case
from unriddle import words


@pytest.mark.parametrize("seed", range(0, 20, 2))
def test_the_reference_finds_what_brute_force_does(seed):
    entries, question = random_case(seed)
    found = [
        frozenset("".join(sorted(group[0])) for group in solution.words)
        for solution in words.find(entries, engine="reference", **question)
    ]
    assert len(found) == len(set(found))
    assert set(found) == brute_force(entries, question["lengths"])
