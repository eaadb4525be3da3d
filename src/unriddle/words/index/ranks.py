"""Ranking the letters by how many words have them, and renumbering letter sets by rank."""

import numpy as np

from unriddle.native import Array, helper
from unriddle.native.bits import has_bit
from unriddle.native.hints import scratch
from unriddle.native.vectors import VectorType
from unriddle.words.letters import MAX_LETTERS
from unriddle.words.word_list import count_uses

_BYTE_TABLES = VectorType(np.int64, 8 * 256)
_BY_LETTER = VectorType(np.int64, MAX_LETTERS)


@helper
def _byte_of(word: int, byte: int) -> int:
    return (word >> (8 * byte)) & 255


@helper
def rank_letters(sets: Array[np.int64], more_letters: int, codes: Array[np.uint8]) -> int:
    """List the alphabet's codes, commonest first. Returns their number."""
    uses, ranked = scratch(_BY_LETTER), 0
    count_uses(sets, uses)
    for letter in range(MAX_LETTERS):
        if uses[letter] or has_bit(more_letters, letter):
            rank = ranked
            while rank and uses[codes[rank - 1] - 1] < uses[letter]:
                codes[rank] = codes[rank - 1]
                rank -= 1
            codes[rank] = letter + 1
            ranked += 1
    return ranked


@helper
def renumber(sets: Array[np.int64], codes: Array[np.uint8], by_rank: Array[np.int64]) -> None:
    """Move each set's bits to their letters' ranks, a byte at a time."""
    tables, size = scratch(_BYTE_TABLES), 4
    for code in codes:
        size = 8 if code > 32 else size
    for i in range(256 * size):
        tables[i] = 0
    for rank in range(len(codes)):
        byte, bit = (codes[rank] - 1) >> 3, (codes[rank] - 1) & 7
        for value in range(256):
            tables[256 * byte + value] |= ((value >> bit) & 1) << rank
    for word in range(len(sets)):
        moved = _moved_half(tables, sets[word], 0)
        by_rank[word] = moved | _moved_half(tables, sets[word], 4) if size > 4 else moved


@helper
def _moved_half(tables: Array[np.int64], letters: int, first_byte: int) -> int:
    moved = 0
    for byte in range(first_byte, first_byte + 4):
        moved |= tables[256 * byte + _byte_of(letters, byte)]
    return moved
