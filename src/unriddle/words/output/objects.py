"""Solutions as Python objects.

A kernel writes a batch in the format of `marshal`, version 4, which then makes all its tuples and
strings in one call. Each group is made once in a batch, and referred to from then on. A long
listing makes all the groups once, and puts its solutions together from those.
"""

import marshal
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, product, repeat, starmap
from typing import Any, NamedTuple

import numpy as np

from unriddle.native import Array, helper, kernel
from unriddle.native.vectors import VectorType, splat, store
from unriddle.words.engines.walk import SolutionBatch
from unriddle.words.index import Index
from unriddle.words.output.spelling import SLACK, Lexicon, lexicon_of, put_letters, put_word
from unriddle.words.word_list import WordList

_TUPLE, _STRING, _REFERENCE = b"(ur"  # each is followed by a size or a number, in four bytes
_REFERABLE = 0x80
_HEAD = 5
_LONG = 4  # places in its solutions for each group
_FOUR_BYTES = VectorType(np.int32, 1)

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
    """Makes the solutions of one batch after another."""

    def __init__(self, index: Index, word_list: WordList) -> None:
        self._lexicon, self._groups = lexicon_of(index, word_list), index.size
        self._fixed, self._places = tuple(zip(word_list.fixed_words())), 0

    def __call__(self, batch: SolutionBatch) -> Iterator[Solution]:
        rows, sets = batch
        self._places += rows.size
        words: Iterable[Any]
        if self._places < _LONG * self._groups or not rows.size:
            words, unused = self._loaded(batch)
        else:
            unused = self._loaded(SolutionBatch(np.empty((0, 0), np.int32), sets))[1]
            words = zip(*self._all_groups.take(rows.T).tolist(), strict=True)
            if rows.max() == self._groups:
                words = map(tuple, map(filter, repeat(None), words))
        if self._fixed:
            words = map(self._fixed.__add__, words)
        calls = zip(repeat(Solution), zip(words, unused, strict=True))
        return starmap(tuple.__new__, calls)  # as Solution(), with no Python frame

    @cached_property
    def _all_groups(self) -> Array[Any]:
        """Each group, and then None for NOTHING."""
        one_row = np.arange(self._groups, dtype=np.int32).reshape(1, -1)
        (groups,), _ = self._loaded(SolutionBatch(one_row, np.empty(0, np.int64)))
        return np.fromiter((*groups, None), object)

    def _loaded(self, batch: SolutionBatch) -> tuple[Any, Any]:
        """The groups of each row, and the letters of each unused set."""
        lexicon, (rows, unused) = self._lexicon, batch
        size = lexicon.most_bytes(2 * _HEAD) + (rows.size + len(rows) + 3) * _HEAD + SLACK
        out = np.empty(size + len(unused) * (_HEAD + len(lexicon.letters.text)), np.uint8)
        references = np.zeros(self._groups + 1, np.int32)
        return marshal.loads(out.data[: _write(batch, lexicon, references, out)])


@kernel
def _write(
    batch: SolutionBatch, lexicon: Lexicon, references: Array[np.int32], out: Array[np.uint8]
) -> int:
    """Write the words of every solution, and then the unused letters of each. Returns the size."""
    size, made = _put_head(_TUPLE, len(batch.rows), out, _put_head(_TUPLE, 2, out, 0)), 0
    for row in range(len(batch.rows)):
        start, size, words = size, size + _HEAD, 0
        for group in batch.rows[row]:
            if references[group]:
                size = _put_head(_REFERENCE, references[group] - 1, out, size)
            elif lexicon.lengths[group]:
                made = references[group] = made + 1
                size = _put_group(lexicon, group, out, size)
            else:
                break
            words += 1
        _put_head(_TUPLE, words, out, start)
    size = _put_head(_TUPLE, len(batch.unused), out, size)
    for ranks in batch.unused:
        start, size = size, put_letters(lexicon, ranks, out, size + _HEAD)
        _put_head(_STRING, size - start - _HEAD, out, start)
    return size


@helper
def _put_group(lexicon: Lexicon, group: int, out: Array[np.uint8], size: int) -> int:
    size = _put_head(_TUPLE | _REFERABLE, lexicon.weights[group], out, size)
    for anagram in range(lexicon.weights[group]):
        start, size = size, put_word(lexicon, group, anagram, out, size + _HEAD)
        _put_head(_STRING, size - start - _HEAD, out, start)
    return size


@helper
def _put_head(kind: int, number: int, out: Array[np.uint8], size: int) -> int:
    out[size] = kind
    store(out, size + 1, splat(_FOUR_BYTES, number))
    return size + _HEAD
