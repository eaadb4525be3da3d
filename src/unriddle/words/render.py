"""From pieces back to words. Only the groups that turn up in a solution are ever spelled."""

from collections.abc import Iterable, Iterator
from itertools import chain, product, repeat
from typing import Any, NamedTuple

import numpy as np

from unriddle.native import Array, Array2D, Const, kernel
from unriddle.words.index import Groups, Index, Pieces
from unriddle.words.walk import Batch

Group = tuple[str, ...]

_END_WORD, _END_LINE = 100, 101  # codes that no letter has


class Solution(NamedTuple):
    """Words that share no letter. `words` holds groups of anagrams: any one of each will do."""

    words: tuple[Group, ...]
    unused: str

    def expanded(self) -> Iterator[tuple[str, ...]]:
        """Each way to take one word from every group."""
        return product(*self.words)


def solutions(
    batches: Iterable[Batch], index: Index, letters: Iterable[str], fixed: tuple[str, ...]
) -> Iterator[Solution]:
    """The solutions in `batches`, each led by the `fixed` words."""
    speller = _Speller(index, letters)

    def of_batch(batch: Batch) -> Iterator[Solution]:
        rows, unused = batch
        columns: list[Iterable[Group]] = [repeat((word,), len(rows)) for word in fixed]
        words: Iterable[Any] = zip(*columns, *speller.groups(rows.T), strict=True)
        if rows.size and (rows[:, -1] == index.size).any():  # some rows are padded with NOTHING
            words = map(tuple, map(filter, repeat(None), words))
        fields = zip(words, speller.letters(unused), strict=True)
        return map(tuple.__new__, repeat(Solution), fields)  # as Solution(), with no Python frame

    return chain.from_iterable(map(of_batch, batches))


class _Speller:
    """The text of an index's groups and letter sets."""

    def __init__(self, index: Index, letters: Iterable[str]) -> None:
        self._index = index
        self._text_of = {**dict(enumerate(letters, 1)), _END_WORD: " ", _END_LINE: "\n"}
        self._groups = np.empty(index.size + 1, object)
        self._spelled = np.zeros(index.size + 1, bool)
        self._spelled[index.size] = True  # NOTHING, whose group is None

    def groups(self, pieces: Array2D[np.int32]) -> list[list[Group]]:
        """The group of each piece."""
        asked = np.zeros(len(self._spelled), bool)
        asked[pieces] = True
        (new,) = (asked > self._spelled).nonzero()
        self._groups[new], self._spelled[new] = np.fromiter(self._spell(new), object), True
        return self._groups.take(pieces).tolist()

    def letters(self, sets: Array[np.int64]) -> list[str]:
        """The letters of each set, in alphabetical order."""
        by_rank = self._index.groups.codes
        codes = np.empty(len(sets) * (len(by_rank) + 1), np.uint8)
        return self._lines(codes[: _write_sets(sets, by_rank.argsort(), by_rank, codes)])

    def _spell(self, wanted: Array[np.int64]) -> list[Group]:
        pieces, groups = self._index.pieces, self._index.groups
        codes = np.empty(pieces.weights[wanted].sum() * (groups.spellings.shape[1] + 1), np.uint8)
        lines = self._lines(codes[: _write_groups(wanted, pieces, groups, codes)])
        return [tuple(words.split()) if " " in words else (words,) for words in lines]

    def _lines(self, codes: Array[np.uint8]) -> list[str]:
        return str(codes.data, "ascii").translate(self._text_of).split("\n")[:-1]


@kernel
def _write_groups(
    wanted: Const[Array[np.int64]], pieces: Pieces, groups: Groups, codes: Array[np.uint8]
) -> int:
    size = 0
    for group in wanted:
        first = groups.starts[group]
        for word in groups.members[first : first + pieces.weights[group]]:
            for i in range(pieces.lengths[group]):
                codes[size + i] = groups.spellings[word, i]
            size += pieces.lengths[group] + 1
            codes[size - 1] = _END_WORD
        codes[size - 1] = _END_LINE
    return size


@kernel
def _write_sets(
    sets: Const[Array[np.int64]],
    in_order: Array[np.int64],
    by_rank: Array[np.uint8],
    codes: Array[np.uint8],
) -> int:
    size = 0
    for letters in sets:
        for rank in in_order:
            codes[size] = by_rank[rank]
            size += letters >> rank & 1
        codes[size] = _END_LINE
        size += 1
    return size
