"""The UTF-8 of groups and letter sets. Only the groups that turn up in a solution need be spelled.

A *glyph* is a few bytes that stand for a number: a letter for its code, or a group for its number.
"""

import threading
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from unriddle.native import Array, Const, Text, helper, kernel
from unriddle.native.bits import trailing_zeros, without_lowest_bit
from unriddle.native.vectors import VectorType, load, store
from unriddle.words.index import Groups, Index, Pieces
from unriddle.words.letters import text_by_code
from unriddle.words.word_list import WordList

_CHUNK = VectorType(np.uint8, 16)
SLACK = _CHUNK.lanes
"""Bytes that `put` may read or write past the end of a glyph."""

NEWLINE = ord("\n")
_ANAGRAM = 0  # the code that no letter has


class Glyphs(NamedTuple):
    """Glyphs, end to end."""

    text: Text
    starts: Const[Array[np.int64]]


class Spelled(NamedTuple):
    """The groups that have been spelled, as glyphs that each end in a newline."""

    numbers: Array[np.int32]  # by group. 0 stands for one not yet spelled, and for NOTHING
    text: Array[np.uint8]
    starts: Array[np.int64]  # by number


def glyphs_of(texts: Iterable[bytes]) -> Glyphs:
    """These texts as the glyphs for 0, 1, 2, …"""
    texts = list(texts)
    return Glyphs(b"".join(texts) + bytes(SLACK), np.array([0, *accumulate(map(len, texts))]))


@lru_cache(maxsize=8)
def _letter_glyphs(letters: tuple[str, ...] | None, anagram: str) -> tuple[Glyphs, int]:
    """The glyph of each code, and the most bytes in a letter. With no letters, a code is a byte."""
    if letters is None:
        texts = [bytes([code]) for code in range(1, 256)]
    else:
        texts = [letter.encode() for letter in text_by_code(letters)]
    return glyphs_of([anagram.encode(), *texts]), max(map(len, texts))


class Speller:
    """Spells groups with `anagram` between their words or, if that is empty, as their first."""

    def __init__(self, index: Index, word_list: WordList, anagram: str) -> None:
        self._index, self._groups = index, index.groups
        self.letters, widest = _letter_glyphs(word_list.letters, anagram)
        self._glyphs = self.letters
        if (listed := word_list.annotations.listed) is not None:
            self._groups = index.groups._replace(spellings=listed)
            self._glyphs, widest = _letter_glyphs(None, anagram)
        words, width = self._groups.spellings.shape
        text = np.empty(words * (width * widest + len(anagram) + 1) + SLACK, np.uint8)
        starts = np.empty(index.size + 2, np.int64)
        self.spelled = Spelled(np.zeros(index.size + 1, np.int32), text, starts)
        starts[:2], self.count = 0, 1
        self._lock = threading.Lock()

    def spell(self, rows: Array[np.int32]) -> None:
        """Spell the groups in `rows`, or all the groups if that is less work. Any thread may."""
        index = self._index
        with self._lock:
            if self.count <= index.size:
                wanted = np.arange(index.size, dtype=np.int32) if rows.size > index.size else rows
                self.count = _spell(
                    wanted.ravel(),
                    index.pieces,
                    self._groups,
                    self._glyphs,
                    self.spelled,
                    self.count,
                )


@kernel
def _spell(
    wanted: Const[Array[np.int32]],
    pieces: Pieces,
    groups: Groups,
    glyphs: Glyphs,
    spelled: Spelled,
    count: int,
) -> int:
    """Number and spell the `wanted` groups that are not among the `count` so far. Returns that."""
    size, has_anagrams = spelled.starts[count], glyphs.starts[_ANAGRAM + 1] > 0
    for group in wanted:
        if spelled.numbers[group] or not pieces.lengths[group]:
            continue
        for anagram in range(pieces.weights[group] if has_anagrams else 1):
            if anagram:
                size = put(glyphs, _ANAGRAM, spelled.text, size)
            for code in groups.spellings[groups.members[groups.starts[group] + anagram]]:
                if not code:
                    break
                size = put(glyphs, code, spelled.text, size)
        spelled.text[size] = NEWLINE
        spelled.numbers[group], count, size = count, count + 1, size + 1
        spelled.starts[count] = size
    return count


@helper
def put(glyphs: Glyphs, glyph: int, out: Array[np.uint8], size: int) -> int:
    """Append a glyph to the `size` bytes in `out`. Returns the new size."""
    return put_text(glyphs.text, glyphs.starts[glyph], glyphs.starts[glyph + 1], out, size)


@helper
def put_text(text: Text, start: int, stop: int, out: Array[np.uint8], size: int) -> int:
    """Append `text[start:stop]`, a whole chunk at a time. Returns the new size."""
    done = 0
    while True:
        store(out, size + done, load(_CHUNK, text, start + done))
        done += _CHUNK.lanes
        if start + done >= stop:
            return size + stop - start


@helper
def put_letters(
    letters: Glyphs, codes: Array[np.uint8], ranks: int, out: Array[np.uint8], size: int
) -> int:
    """Append the letters of a set of ranks, in alphabetical order. Returns the new size."""
    in_order = 0
    while ranks:
        in_order |= 1 << (codes[trailing_zeros(ranks)] - 1)
        ranks = without_lowest_bit(ranks)
    while in_order:
        size = put(letters, trailing_zeros(in_order) + 1, out, size)
        in_order = without_lowest_bit(in_order)
    return size
