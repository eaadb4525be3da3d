"""Ranking the letters by how many words have them, and renumbering letter sets by rank."""

import numpy as np

from unriddle.native import Array, helper
from unriddle.native.bits import has_bit, shift_down
from unriddle.native.hints import scratch
from unriddle.native.vectors import VectorType
from unriddle.words.letters import MAX_LETTERS

_SETS_PER_TALLY = 240  # few enough to count in a byte, and a whole number of vectors
_EVERY_BYTE = 0x0101010101010101
_BYTE_TABLES = VectorType(np.int64, 8 * 256)
_BY_LETTER = VectorType(np.int64, MAX_LETTERS)


@helper
def _byte_of(word: int, byte: int) -> int:
    return (word >> (8 * byte)) & 255


@helper
def rank_letters(sets: Array[np.int64], more_letters: int, codes: Array[np.uint8]) -> int:
    """List the alphabet's codes, commonest first. Returns their number."""
    uses, ranked = scratch(_BY_LETTER), 0
    _count_uses(sets, uses)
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
def _count_uses(sets: Array[np.int64], uses: Array[np.int64]) -> None:
    """Count the sets that have each letter, eight letters at a time in the bytes of an int."""
    for letter in range(MAX_LETTERS):
        uses[letter] = 0
    for first in range(0, len(sets), _SETS_PER_TALLY):
        some = sets[first : first + _SETS_PER_TALLY]
        for bit in range(8):
            tallies = 0
            for word in range(len(some)):
                tallies += shift_down(some[word], bit) & _EVERY_BYTE
            for byte in range(8):
                uses[8 * byte + bit] += _byte_of(tallies, byte)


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
