"""Writing words and letter sets as UTF-8.

A *glyph* is a few bytes that stand for a number, as a letter does for its code.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from unriddle.native import Array, Const, Text, helper
from unriddle.native.bits import trailing_zeros, without_lowest_bit
from unriddle.native.vectors import VectorType, load, store
from unriddle.words.index import Groups, Index
from unriddle.words.letters import text_by_code
from unriddle.words.word_list import WordList

_CHUNK = VectorType(np.uint8, 16)
SLACK = _CHUNK.lanes
"""Bytes that `put` may read or write past the end of a glyph."""


class Glyphs(NamedTuple):
    """Glyphs, end to end."""

    text: Text
    starts: Const[Array[np.int64]]
    widest: int


class Lexicon(NamedTuple):
    """All that it takes to spell an index's words and letters."""

    lengths: Array[np.uint8]
    weights: Array[np.int64]
    groups: Groups
    spelling: Glyphs  # for the rows of `groups.spellings`
    letters: Glyphs

    def most_bytes(self, between: int) -> int:
        """A bound on the size of all the words, with so many bytes beside each."""
        words, width = self.groups.spellings.shape
        return words * (width * self.spelling.widest + between)


def glyphs_of(texts: Iterable[bytes]) -> Glyphs:
    """These texts as the glyphs for 0, 1, 2, …"""
    texts = list(texts)
    sizes = list(map(len, texts))
    return Glyphs(b"".join(texts) + bytes(SLACK), np.array([0, *accumulate(sizes)]), max(sizes))


def lexicon_of(index: Index, word_list: WordList) -> Lexicon:
    """The lexicon, in the list's own spelling if that was asked for."""
    pieces, groups, letters = index.pieces, index.groups, _letter_glyphs(word_list.letters)
    if (listed := word_list.annotations.listed) is None:
        return Lexicon(pieces.lengths, pieces.weights, groups, letters, letters)
    each_byte = glyphs_of(bytes([byte]) for byte in range(256))
    return Lexicon(
        pieces.lengths, pieces.weights, groups._replace(spellings=listed), each_byte, letters
    )


@lru_cache(maxsize=8)
def _letter_glyphs(letters: tuple[str, ...]) -> Glyphs:
    return glyphs_of(map(str.encode, ("", *text_by_code(letters))))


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
def _put_letter(glyphs: Glyphs, code: int, out: Array[np.uint8], size: int) -> int:
    if glyphs.starts[code + 1] - glyphs.starts[code] > 1:
        return put(glyphs, code, out, size)
    out[size] = glyphs.text[glyphs.starts[code]]
    return size + 1  # so that the next letter's place need not wait for this one's size


@helper
def put_word(lexicon: Lexicon, group: int, anagram: int, out: Array[np.uint8], size: int) -> int:
    """Append one of a group's words. Returns the new size."""
    groups = lexicon.groups
    for code in groups.spellings[groups.members[groups.starts[group] + anagram]]:
        if not code:
            break
        size = _put_letter(lexicon.spelling, code, out, size)
    return size


@helper
def put_letters(lexicon: Lexicon, ranks: int, out: Array[np.uint8], size: int) -> int:
    """Append the letters of a set of ranks, in alphabetical order. Returns the new size."""
    in_order = 0
    while ranks:
        in_order |= 1 << (lexicon.groups.codes[trailing_zeros(ranks)] - 1)
        ranks = without_lowest_bit(ranks)
    while in_order:
        size = _put_letter(lexicon.letters, trailing_zeros(in_order) + 1, out, size)
        in_order = without_lowest_bit(in_order)
    return size
