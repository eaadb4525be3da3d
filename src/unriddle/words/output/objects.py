"""Solutions as Python objects.

A kernel writes a batch in the format of `marshal`, version 4, which then makes all its tuples and
strings in one call. Each group is made once in a batch, and referred to from then on.
"""

import marshal
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, product, repeat, starmap
from typing import NamedTuple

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
    make = partial(solutions_of, lexicon_of(index, word_list), word_list.fixed_words())
    return chain.from_iterable(map(make, batches))


def solutions_of(
    lexicon: Lexicon, fixed: tuple[str, ...], batch: SolutionBatch
) -> Iterator[Solution]:
    """The solutions in one batch."""
    size = lexicon.most_bytes(2 * _HEAD) + (batch.rows.size + 3) * _HEAD + SLACK
    size += len(batch.rows) * (2 * _HEAD + len(lexicon.letters.text))
    out, references = np.empty(size, np.uint8), np.zeros(len(lexicon.lengths), np.int32)
    words, unused = marshal.loads(out.data[: _write(batch, lexicon, references, out)])
    if fixed:
        words = map(tuple(zip(fixed)).__add__, words)
    calls = zip(repeat(Solution), zip(words, unused, strict=True))
    return starmap(tuple.__new__, calls)  # as Solution(), with no Python frame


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
    size = _put_head(_TUPLE, len(batch.rows), out, size)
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
