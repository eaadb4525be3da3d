"""From pieces back to words. Only the groups that turn up in a solution are ever spelled."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product, repeat
from typing import Any, NamedTuple

import numpy as np

from unriddle.native import Array, Const, kernel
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


class Labels:
    """An object for each piece, made from its spelling when it is first asked for."""

    def __init__(
        self, speller: "Speller", make: Callable[[list[str]], Iterable[Any]], blank: Any
    ) -> None:
        self._speller, self._make = speller, make
        size = speller.index.size
        self._labels, self._known = np.empty(size + 1, object), np.zeros(size + 1, bool)
        self._labels[size], self._known[size] = blank, True

    def __getitem__(self, pieces: Array[np.int32]) -> Array[np.object_]:
        asked = np.zeros_like(self._known)
        asked[pieces] = True
        (new,) = (asked > self._known).nonzero()
        made = self._make(self._speller.spell_groups(new))
        self._labels[new], self._known[new] = np.fromiter(made, object, len(new)), True
        return self._labels.take(pieces)


class Speller:
    """The text of an index's groups and letter sets."""

    def __init__(self, index: Index, letters: Iterable[str], fixed: tuple[str, ...]) -> None:
        self.index, self.fixed = index, fixed
        self._text_of = {**dict(enumerate(letters, 1)), _END_WORD: " ", _END_LINE: "\n"}

    def spell_groups(self, groups: Array[np.int64]) -> list[str]:
        """The words of each group, between spaces."""
        pieces = self.index.pieces
        words = int(pieces.weights[groups].sum())
        codes = np.empty(words * (self.index.groups.spellings.shape[1] + 1), np.uint8)
        return self._lines(codes[: _write_groups(groups, pieces, self.index.groups, codes)])

    def spell_sets(self, sets: Array[np.int64]) -> list[str]:
        """The letters of each set, in alphabetical order."""
        by_rank = self.index.groups.codes
        codes = np.empty(len(sets) * (len(by_rank) + 1), np.uint8)
        return self._lines(codes[: _write_sets(sets, by_rank.argsort(), by_rank, codes)])

    def _lines(self, codes: Array[np.uint8]) -> list[str]:
        return str(codes.data, "ascii").translate(self._text_of).split("\n")[:-1]

    def solutions(self, batches: Iterable[Batch]) -> Iterator[Iterator[Solution]]:
        """The solutions in each batch, each led by the fixed words."""
        groups = Labels(self, _as_groups, None)
        for rows, unused in batches:
            columns: list[Iterable[Group]] = [repeat((word,), len(rows)) for word in self.fixed]
            words: Iterable[Any] = zip(*columns, *groups[rows.T].tolist(), strict=True)
            if rows.size and (rows[:, -1] == self.index.size).any():  # some rows are padded
                words = map(tuple, map(filter, repeat(None), words))
            fields = zip(words, self.spell_sets(unused), strict=True)
            yield map(tuple.__new__, repeat(Solution), fields)  # a third of the time of Solution()


def _as_groups(spelled: list[str]) -> list[Group]:
    return [tuple(words.split()) if " " in words else (words,) for words in spelled]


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
