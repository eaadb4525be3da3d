"""Solutions as Python objects. Only the groups that turn up in a solution are ever spelled."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product, repeat
from typing import Any, NamedTuple

import numpy as np

from unriddle.native import Array, Array2D, Const, kernel
from unriddle.native.bits import trailing_zeros, without_lowest_bit
from unriddle.words.engines.walk import SolutionBatch
from unriddle.words.index import Groups, Index, Pieces
from unriddle.words.letters import LAST_CODE, text_by_code
from unriddle.words.word_list import WordList

Group = tuple[str, ...]

_END_WORD, _END_LINE = LAST_CODE + 1, 0  # codes that no letter has


class Solution(NamedTuple):
    """Words that share no letter. `words` holds groups of anagrams: any one of each will do."""

    words: tuple[Group, ...]
    unused: str

    def expanded(self) -> Iterator[tuple[str, ...]]:
        """Each way to take one word from every group."""
        return product(*self.words)


def solutions(
    batches: Iterable[SolutionBatch], index: Index, word_list: WordList
) -> Iterator[Solution]:
    """The solutions in `batches`, each led by the fixed words."""
    speller, fixed = _Speller(index, word_list.letters), word_list.question.fixed

    def of_batch(batch: SolutionBatch) -> Iterator[Solution]:
        rows, unused = batch
        groups, is_padded = speller.groups(rows)
        columns: list[Iterable[Group]] = [repeat((word,), len(rows)) for word in fixed]
        words: Iterable[Any] = zip(*columns, *groups, strict=True)
        if is_padded:
            words = map(tuple, map(filter, repeat(None), words))
        fields = zip(words, speller.letters(unused), strict=True)
        return map(tuple.__new__, repeat(Solution), fields)  # as Solution(), with no Python frame

    return chain.from_iterable(map(of_batch, batches))


class _Speller:
    """The text of an index's groups and letter sets."""

    def __init__(self, index: Index, letters: Sequence[str]) -> None:
        self._index = index
        self._text_of = ("\n", *text_by_code(letters), " ")
        self._numbers = np.zeros(index.size + 1, np.int32)
        self._groups = np.empty(1, object)  # by number. The first is None, for NOTHING
        self._count = 1

    def groups(self, rows: Array2D[np.int32]) -> tuple[list[list[Group]], bool]:
        """The group of each piece, column by column, and whether any of the pieces is NOTHING."""
        pieces, groups = self._index.pieces, self._index.groups
        columns, new = np.empty(rows.shape[::-1], np.int64), np.empty(rows.size, np.int32)
        numbers, count = self._numbers, self._count
        fresh, size, is_padded = _number_pieces(rows, pieces, numbers, count, columns, new)
        if fresh:
            codes = np.empty(size, np.uint8)
            _write_groups(new[:fresh], pieces, groups, codes)
            self._remember(self._lines(codes))
        return self._groups.take(columns).tolist(), is_padded

    def letters(self, sets: Array[np.int64]) -> list[str]:
        """The letters of each set, in alphabetical order."""
        codes = np.empty(len(sets) * (self._index.letters + 1), np.uint8)
        return self._lines(codes[: _write_sets(sets, self._index.groups.codes, codes)])

    def _remember(self, lines: list[str]) -> None:
        start, self._count = self._count, self._count + len(lines)
        if self._count > len(self._groups):
            known, self._groups = self._groups, np.empty(self._count + start, object)
            self._groups[:start] = known[:start]
        groups = [tuple(words.split()) if " " in words else (words,) for words in lines]
        self._groups[start : self._count] = np.fromiter(groups, object, len(groups))

    def _lines(self, codes: Array[np.uint8]) -> list[str]:
        return str(codes.data, "ascii").translate(self._text_of).split("\n")[:-1]


@kernel
def _number_pieces(
    rows: Const[Array2D[np.int32]],
    pieces: Pieces,
    numbers: Array[np.int32],
    count: int,
    columns: Array2D[np.int64],
    new: Array[np.int32],
) -> tuple[int, int, bool]:
    """Fill `columns` with the pieces' `numbers`, giving those that lack one the next from `count`.

    Returns the number of `new` pieces, the size of their text, and whether any row is padded.
    """
    fresh, size, is_padded = 0, 0, False
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            piece = rows[row, column]
            if not pieces.lengths[piece]:
                is_padded = True
            elif not numbers[piece]:
                numbers[piece], new[fresh] = count + fresh, piece
                fresh, size = fresh + 1, size + pieces.weights[piece] * (pieces.lengths[piece] + 1)
            columns[column, row] = numbers[piece]
    return fresh, size, is_padded


@kernel
def _write_groups(
    wanted: Const[Array[np.int32]], pieces: Pieces, groups: Groups, text: Array[np.uint8]
) -> None:
    size = 0
    for group in wanted:
        first = groups.starts[group]
        for word in groups.members[first : first + pieces.weights[group]]:
            for i in range(pieces.lengths[group]):
                text[size + i] = groups.spellings[word, i]
            size += pieces.lengths[group] + 1
            text[size - 1] = _END_WORD
        text[size - 1] = _END_LINE


@kernel
def _write_sets(
    sets: Const[Array[np.int64]], by_rank: Array[np.uint8], text: Array[np.uint8]
) -> int:
    size = 0
    for ranks in sets:
        letters = 0
        while ranks:
            letters |= 1 << (by_rank[trailing_zeros(ranks)] - 1)
            ranks = without_lowest_bit(ranks)
        while letters:
            text[size] = trailing_zeros(letters) + 1
            size, letters = size + 1, without_lowest_bit(letters)
        text[size] = _END_LINE
        size += 1
    return size
