"""What each piece of an index scores. A solution's score is the sum over its words."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from unriddle._errors import InputError, argument
from unriddle.native import Array
from unriddle.words.index import Index
from unriddle.words.letters import letters_of, plain_words
from unriddle.words.word_list import WordList, letter_uses

SCORES = ("letters", "common")
"""The names for `score=`. The first is the default."""

Weights: TypeAlias = list[str] | Mapping[str, int] | None
"""What letters weigh: words to count them in, a number for each, or None for the usable words."""


class Scores(NamedTuple):
    """Scores, none of them negative."""

    values: Array[np.int64]  # by piece
    worth: Array[np.int64]  # by rank: no word scores more than the sum over its letters
    fixed: int  # of the fixed words

    def of_rows(self, rows: Array[np.int32]) -> Array[np.int64]:
        """The score of each solution."""
        return self.values[rows] @ np.ones(rows.shape[1], np.int64) + self.fixed


def letter_scores(index: Index, word_list: WordList, weights: Weights) -> Scores:
    """A word scores the weights of its letters."""
    weight = _letter_weights(word_list, weights)
    by_rank = (word_list.letters[code - 1] for code in index.groups.codes[: index.letters])
    worth = np.array([weight[letter] for letter in by_rank], np.int64)
    values = _no_values(index)
    for rank in range(index.letters):
        values[: index.size] += worth[rank] * _has(index, rank)
    return Scores(values, worth, sum(weight[each] for each in word_list.question.fixed_letters()))


def commonness_scores(index: Index, word_list: WordList) -> Scores:
    """A group of anagrams scores as its commonest word does."""
    points, starts = word_list.annotations.commonness, index.groups.starts[: index.size + 1]
    assert points is not None
    values = _no_values(index)
    members = index.groups.members[: starts[-1]]
    values[: index.size] = np.maximum.reduceat(points[members], starts[:-1])
    per_letter = -(-values[: index.size] // index.pieces.lengths[: index.size])
    worth = [(per_letter * _has(index, rank)).max(initial=0) for rank in range(index.letters)]
    return Scores(values, np.array(worth, np.int64), word_list.annotations.fixed_commonness)


def _no_values(index: Index) -> Array[np.int64]:
    return np.zeros(len(index.pieces.sets), np.int64)


def _has(index: Index, rank: int) -> Array[np.int64]:
    """1 for each group that has the letter of this rank, and 0 for the others."""
    return (index.pieces.sets[: index.size] >> rank) & 1


def _letter_weights(word_list: WordList, weights: Weights) -> Counter[str]:
    spelling = word_list.question.spelling
    if isinstance(weights, Mapping):
        return Counter(dict(zip(plain_words([*weights], spelling), weights.values(), strict=True)))
    if weights is not None:
        different = set(plain_words(weights, spelling))
        uses = Counter(letter for word in different for letter in set(letters_of(word)))
        if uses.keys().isdisjoint(word_list.letters):
            raise InputError(f"{argument('weights')} has no word with a letter of the list")
        return uses
    sets, spellings = word_list.words
    _, firsts = np.unique(spellings.view(f"S{spellings.shape[1]}"), return_index=True)
    return Counter(dict(zip(word_list.letters, letter_uses(sets[firsts]), strict=False)))
