"""The best solutions are the top of the whole listing, ranked here in plain Python."""

import random
import string
from collections import Counter
from itertools import combinations

import pytest

from tests.words.support import HAN, random_case
from unriddle import InputError, LimitExceeded, words


def letter_score(weight):
    return lambda s: sum(weight[letter] for group in s.words for letter in group[0])


def check_best(puzzle, score):
    ranked = sorted(map(score, everything := set(puzzle.solutions())), reverse=True)
    longest = puzzle.best(len(ranked) + 3)
    assert {(s.words, s.unused) for s in longest} == everything
    assert [s.score for s in longest] == ranked == list(map(score, longest))
    for n in (0, 1, 7):
        assert puzzle.best(n) == longest[:n]
    return bool(ranked)


@pytest.mark.shipped(vectors=False)
@pytest.mark.parametrize("kind", ["usable", "other list", "mapping", "common"])
def test_the_best_are_the_top_of_the_listing(kind, small_slices, monkeypatch):
    monkeypatch.setattr("unriddle.words.runs.best._ROWS", (1, 3))
    solved = 0
    for seed in range(24):
        (entries, question), rng = random_case(seed), random.Random(seed)
        entries += [word[::-1] for word in entries[:9]] + entries[:5]
        if seed % 3 == 0:
            lengths = question.get("lengths") or range(question["min_length"], 9)
            question["with_words"] = next(word for word in entries if len(word) in lengths)
        other = rng.sample(sorted(set(entries)), 10)
        if kind == "usable":
            lengths = question.get("lengths") or range(question["min_length"], 9)
            score = letter_score(Counter("".join(w for w in set(entries) if len(w) in lengths)))
        elif kind == "other list":
            question["weights"] = [*other, *other, other[0] * 2]
            score = letter_score(Counter("".join(other) + other[0]))
        elif kind == "mapping":
            question["weights"] = {c: rng.randint(0, 9) for c in sorted(set("".join(entries)))}
            score = letter_score(question["weights"])
        else:
            question |= {"score": "common", "frequencies": other}
            points = Counter({word: 10 - place for place, word in enumerate(other)})

            def score(solution, points=points):
                return sum(max(points[word] for word in group) for group in solution.words)

        solved += check_best(words.Puzzle(entries, **question), score)
    assert solved > 12


def test_the_best_of_too_many_to_list():
    pairs = list(map("".join, combinations(string.ascii_lowercase, 2)))  # 10¹⁴ solutions
    weights = {letter: i for i, letter in enumerate(string.ascii_lowercase)}
    best = words.Puzzle(pairs, 2, 10, weights=weights).best(3)
    assert [(s.unused, s.score) for s in best] == [("abcdef", sum(range(6, 26)))] * 3


def test_only_fixed_words_have_a_score():
    (best,) = words.Puzzle("ab ac", 2, 1, with_words="ab").best()
    assert (words.render(best), list(best.expanded())) == ("ab  (unused: c)  (score: 3)", [("ab",)])


def test_the_search_for_the_best_can_be_stopped():
    pairs = ["".join(pair) for i in range(4) for pair in combinations(HAN[i:60:4], 2)]
    with pytest.raises(LimitExceeded, match="max_seconds"):
        words.Puzzle(pairs, 2, 30, max_seconds=0.05).best()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"score": "rare"}, "letters, common"),
        ({"score": "common", "weights": "ab"}, "goes with score='letters'"),
        ({"frequencies": "ab"}, "goes with top or"),
        ({"weights": {"ab": 1}}, "must be letters"),
        ({"weights": {"a": -1}}, "from 0"),
        ({"weights": "да"}, "no word with a letter of the list"),
        ({"weights": "answers.txt"}, "weights: .*Path"),
    ],
)
def test_mistakes_in_scoring_are_named(options, message):
    with pytest.raises(InputError, match=message):
        words.Puzzle("ab cd", 2, 2, **options).best()
