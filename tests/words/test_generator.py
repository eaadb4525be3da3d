"""Made-up lists."""

import pytest

from unriddle import InputError, words


def test_the_generator_repeats_itself_and_checks_its_arguments():
    assert words.generate(500, seed=1) == words.generate(500, seed=1) != words.generate(500, seed=2)
    assert len(set(words.generate(500).words)) == 500
    for wrong in ({"count": 6}, {"size": 3}, {"length": 1}, {"letters": "aab"}):
        with pytest.raises(InputError):
            words.generate(**wrong)


def test_the_planted_solutions_are_found():
    made_up = words.generate(2_000, seed=3, planted=4)
    every = {frozenset(choice) for s in words.find(made_up.words) for choice in s.expanded()}
    assert {frozenset(solution) for solution in made_up.planted} <= every
