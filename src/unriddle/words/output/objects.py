"""Solutions as Python objects."""

from collections.abc import Iterable, Iterator
from itertools import chain, product, repeat
from typing import Any, NamedTuple

import numpy as np

from unriddle.native import Array, Const, kernel
from unriddle.words.engines.walk import SolutionBatch
from unriddle.words.index import Index
from unriddle.words.output.spelling import NEWLINE, SLACK, Glyphs, Speller, put_letters
from unriddle.words.word_list import WordList

Group = tuple[str, ...]


class Solution(NamedTuple):
    """Words that share no letter. `words` holds groups of anagrams: any one of each will do."""

    words: tuple[Group, ...]
    unused: str

    def expanded(self) -> Iterator[tuple[str, ...]]:
        """Each way to take one word from every group."""
        return product(*self.words)


class ScoredSolution(NamedTuple):
    """A `Solution` with its score."""

    words: tuple[Group, ...]
    unused: str
    score: int

    def expanded(self) -> Iterator[tuple[str, ...]]:
        """Each way to take one word from every group."""
        return product(*self.words)


def solutions(
    batches: Iterable[SolutionBatch], index: Index, word_list: WordList
) -> Iterator[Solution]:
    """The solutions in `batches`, each led by the fixed words."""
    return chain.from_iterable(map(SolutionMaker(index, word_list), batches))


class SolutionMaker:
    """Makes the solutions of each batch, which share one tuple for each group."""

    def __init__(self, index: Index, word_list: WordList) -> None:
        self._index, self._fixed = index, word_list.fixed_words()
        self._speller = Speller(index, word_list, " ")
        self._groups = np.empty(1, object)  # by number. The first is None, for NOTHING

    def __call__(self, batch: SolutionBatch) -> Iterator[Solution]:
        rows, unused = batch
        numbers = self._numbers(rows)
        columns: list[Iterable[Group]] = [repeat((word,), len(rows)) for word in self._fixed]
        words: Iterable[Any] = zip(*columns, *self._groups.take(numbers.T).tolist(), strict=True)
        if np.count_nonzero(numbers) < numbers.size:
            words = map(tuple, map(filter, repeat(None), words))
        fields = zip(words, self._letters(unused), strict=True)
        return map(tuple.__new__, repeat(Solution), fields)  # as Solution(), with no Python frame

    def _numbers(self, rows: Array[np.int32]) -> Array[np.int32]:
        """The number of each group in `rows`, once it has its tuple."""
        speller, known = self._speller, self._speller.count
        speller.spell(rows)
        numbers, text, starts = speller.spelled
        if speller.count > len(self._groups):
            old, self._groups = self._groups, np.empty(speller.count + known, object)
            self._groups[:known] = old[:known]
        lines = str(text.data[starts[known] : starts[speller.count]], "utf-8").splitlines()
        groups = [tuple(words.split()) if " " in words else (words,) for words in lines]
        self._groups[known : speller.count] = np.fromiter(groups, object, len(groups))
        return numbers.take(rows)

    def _letters(self, sets: Array[np.int64]) -> list[str]:
        """The letters of each set, in alphabetical order."""
        letters = self._speller.letters
        text = np.empty(len(sets) * len(letters.text) + SLACK, np.uint8)
        size = _write_sets(sets, letters, self._index.groups.codes, text)
        return str(text.data[:size], "utf-8").splitlines()


@kernel
def _write_sets(
    sets: Const[Array[np.int64]], letters: Glyphs, codes: Array[np.uint8], text: Array[np.uint8]
) -> int:
    size = 0
    for ranks in sets:
        size = put_letters(letters, codes, ranks, text, size) + 1
        text[size - 1] = NEWLINE
    return size
