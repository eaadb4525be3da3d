"""Pangrams of a given number of words, and of the fewest."""

import pytest

from tests.words.support import canonical, random_case
from unriddle import InputError, InputWarning, words


@pytest.mark.parametrize("engine", words.ENGINES)
def test_pangrams_by_their_number_of_words(engine):
    sizes = set()
    for seed in range(1, 24, 2):
        entries, question = random_case(seed)
        if "pangram" not in question:
            continue
        if seed % 3 == 0:
            question["with_words"] = max(entries, key=len)
        everything = list(words.find(entries, **question))
        counts = [len(solution.words) for solution in everything]
        for size in [{"pangram_words": n} for n in range(1, 7)] + [{"fewest": True}]:
            count = size.get("pangram_words") or min(counts, default=0)
            expected = [solution for solution in everything if len(solution.words) == count]
            puzzle = words.Puzzle(entries, engine=engine, **question, **size)
            assert canonical(puzzle.solutions()) == canonical(expected)
            assert puzzle.count().letter_sets == len(expected)
        sizes.update(counts)
    assert sizes >= {2, 3, 4, 5}


def test_a_near_miss_has_no_more_words_than_were_asked_for():
    near = words.Puzzle("abc de f g", pangram_words=2, pangram=True).near_miss().solution
    assert (sorted(near.words), near.unused) == ([("abc",), ("de",)], "fg")


def test_fixed_words_count():
    assert not list(words.find("ab", pangram_words=2, pangram=True, with_words="ab"))
    assert not list(words.find("ab c", pangram_words=1, pangram=True, with_words="ab"))
    assert list(words.find("ab", pangram_words=1, pangram=True, with_words="ab")) == [
        ((("ab",),), "")
    ]
    with pytest.raises(InputError, match="2 words are fixed"):
        words.Puzzle("ab c", pangram_words=1, pangram=True, with_words=["a", "b"])
    with pytest.raises(InputError, match="fewest goes with a pangram"):
        words.Puzzle("ab c", fewest=True)


def test_count_does_not_limit_a_pangram():
    with pytest.warns(InputWarning, match="pangram_words"):
        assert words.count("ab cd abcd a b", 5, 5, pangram=True).letter_sets == 3
    with pytest.raises(InputError, match="pangram_words"):
        words.Puzzle("ab cd", count=2, pangram=True)
    with pytest.raises(InputError, match="with a pangram only"):
        words.Puzzle("ab cd", pangram_words=2)
