"""The words, arranged for searching: anagrams merged, and filed under their rarest letter.

Letters are renumbered by rank, so that a letter set's highest bit is its rarest letter:

    rank      25 24 23 22 21 20 …  7  6  5  4  3  2  1  0
    letter     q  x  j  z  v  f …  l  u  t  o  r  i  s  e …  (as one list has it)
    "fjord"    0  0  1  0  0  1 …  0  0  0  1  1  0  0  0

Sorting the sets as numbers then does two jobs: it brings anagrams together, and it brings together
the *bucket* of sets that share their rarest letter.

A search lays *pieces*, by number. First come the groups of anagrams. Then comes NOTHING, which has
no letter, and after it one piece for each rank, which skips that letter.
"""

from typing import NamedTuple

import numpy as np

from unriddle.native import Array, Array2D, Const, helper, kernel
from unriddle.native.bits import bit_length, popcount, shift_down
from unriddle.native.hints import scratch
from unriddle.native.vectors import VectorType

MAX_LETTERS = 64

_DIGIT = 13  # bits sorted in a pass: two passes for the English alphabet
_TALLIES = VectorType(np.int32, 1 << _DIGIT)
_BYTE_TABLES = VectorType(np.int64, 8 * 256)
_BY_LETTER = VectorType(np.int64, MAX_LETTERS)


class Words(NamedTuple):
    """Words that have passed the filters, in the list's order. They may repeat."""

    sets: Array[np.int64]  # bit i stands for the letter whose code is i + 1
    spellings: Array2D[np.uint8]  # a row for each word: its codes, and then anything


class Pieces(NamedTuple):
    """What a search needs to know of each piece."""

    sets: Array[np.int64]  # by rank
    lengths: Array[np.uint8]  # 0 for a piece that is no word
    weights: Array[np.int64]  # how many words the piece stands for
    buckets: Array[np.int64]  # groups whose sets are n bits long: buckets[n] to buckets[n + 1]


class Groups(NamedTuple):
    """The way back from pieces to words."""

    members: Array[np.int32]  # rows of `spellings`, group by group, in alphabetical order
    starts: Array[np.int32]  # where each group begins in `members`
    spellings: Array2D[np.uint8]
    codes: Array[np.uint8]  # the letter of each rank


class Index(NamedTuple):
    """A word list, ready to be searched."""

    pieces: Pieces
    groups: Groups
    size: int  # the number of groups, which is also the number of the piece NOTHING
    letters: int


def build_index(words: Words, alphabet: int) -> Index:
    """The index of `words`, all of whose letters are in the set `alphabet`."""
    room, letters = len(words.sets) + 1 + MAX_LETTERS, popcount(alphabet)
    pieces = Pieces(
        np.empty(room, np.int64),
        np.empty(room, np.uint8),
        np.empty(room, np.int64),
        np.zeros(MAX_LETTERS + 2, np.int64),
    )
    groups = Groups(
        np.empty(room, np.int32),
        np.empty(room, np.int32),
        words.spellings,
        np.empty(letters, np.uint8),
    )
    return Index(pieces, groups, _arrange(words.sets, alphabet, pieces, groups), letters)


@helper
def skip_of(pieces: Pieces, free: int) -> int:
    """The piece that skips the rarest of the `free` letters."""
    return pieces.buckets[MAX_LETTERS + 1] + bit_length(free)


@kernel
def _arrange(sets: Const[Array[np.int64]], alphabet: int, pieces: Pieces, groups: Groups) -> int:
    """Fill `pieces` and `groups`. The number of groups."""
    count = len(sets)
    _rank_letters(sets, alphabet, groups.codes)
    _renumber(sets, groups.codes, pieces.sets)
    # The arrays that are still to be filled lend their room to the sort.
    _sort(count, len(groups.codes), pieces.sets, groups.members, pieces.weights, groups.starts)
    size = _merge_anagrams(count, pieces, groups)
    for group in range(size):
        pieces.buckets[bit_length(pieces.sets[group]) + 1] = group + 1
    for bits in range(1, MAX_LETTERS + 2):
        pieces.buckets[bits] = max(pieces.buckets[bits], pieces.buckets[bits - 1])
    for bits in range(MAX_LETTERS + 1):
        pieces.sets[size + bits] = 1 << bits - 1 if bits else 0
        pieces.lengths[size + bits], pieces.weights[size + bits] = 0, 1
    return size


@helper
def _rank_letters(sets: Array[np.int64], alphabet: int, codes: Array[np.uint8]) -> None:
    """List the alphabet's codes, commonest first."""
    uses, ranked = scratch(_BY_LETTER), 0
    for letter in range(bit_length(alphabet)):
        if alphabet >> letter & 1:
            used = 0
            for word in range(len(sets)):
                used += shift_down(sets[word], letter) & 1
            rank = ranked
            while rank and uses[rank - 1] < used:
                uses[rank], codes[rank] = uses[rank - 1], codes[rank - 1]
                rank -= 1
            uses[rank], codes[rank] = used, letter + 1
            ranked += 1


@helper
def _renumber(sets: Array[np.int64], codes: Array[np.uint8], by_rank: Array[np.int64]) -> None:
    """Move each set's bits to their letters' ranks, a byte at a time."""
    tables, size = scratch(_BYTE_TABLES), 0
    for code in codes:
        size = max(size, (code + 7) >> 3)
    for i in range(256 * size):
        tables[i] = 0
    for rank in range(len(codes)):
        byte, bit = (codes[rank] - 1) >> 3, (codes[rank] - 1) & 7
        for value in range(256):
            tables[256 * byte + value] |= (value >> bit & 1) << rank
    for word in range(len(sets)):
        moved = 0
        for byte in range(size):
            moved |= tables[256 * byte + (sets[word] >> 8 * byte & 255)]
        by_rank[word] = moved


@helper
def _digit(key: int, shift: int) -> int:
    return shift_down(key, shift) & (1 << _DIGIT) - 1 if shift < 64 else 0


@helper
def _sort(
    count: int,
    bits: int,
    keys: Array[np.int64],
    order: Array[np.int32],
    spare_keys: Array[np.int64],
    spare_order: Array[np.int32],
) -> None:
    """Radix-sort `count` keys as unsigned numbers, and put where each came from in `order`."""
    for i in range(count):
        order[i] = i
    for shift in range(0, bits, 2 * _DIGIT):
        _sort_by_digit(shift, keys[:count], order, spare_keys, spare_order)
        _sort_by_digit(shift + _DIGIT, spare_keys[:count], spare_order, keys, order)


@helper
def _sort_by_digit(
    shift: int,
    keys: Array[np.int64],
    order: Array[np.int32],
    new_keys: Array[np.int64],
    new_order: Array[np.int32],
) -> None:
    places, total = scratch(_TALLIES), 0
    for digit in range(len(places)):
        places[digit] = 0
    for key in keys:
        places[_digit(key, shift)] += 1
    for digit in range(len(places)):
        places[digit], total = total, total + places[digit]
    for i in range(len(keys)):
        digit = _digit(keys[i], shift)
        place = places[digit]
        new_keys[place], new_order[place], places[digit] = keys[i], order[i], place + 1


@helper
def _merge_anagrams(count: int, pieces: Pieces, groups: Groups) -> int:
    """Make one group of each run of equal sets, without repeated words. How many there are."""
    size, previous = 0, 0
    for i in range(count):
        letters = pieces.sets[i]
        pieces.sets[size], groups.starts[size] = letters, i
        size, previous = size + (letters != previous), letters
    groups.starts[size] = count
    for group in range(size):
        start, stop = groups.starts[group], groups.starts[group + 1]
        length = pieces.lengths[group] = popcount(pieces.sets[group])
        pieces.weights[group] = _sort_words(groups, start, stop, length) if stop - start > 1 else 1
    return size


@helper
def _sort_words(groups: Groups, start: int, stop: int, length: int) -> int:
    """Put the different words among members[start:stop] first, in order. How many there are."""
    members, spellings, gap = groups.members, groups.spellings, stop - start
    while gap > 1:  # Shell's sort: as quick as any on the usual two or three, and never quadratic
        gap = 1 if gap < 12 else gap * 5 // 11
        for i in range(start + gap, stop):
            word, place = members[i], i
            while place - gap >= start and _after(spellings, members[place - gap], word, length):
                members[place] = members[place - gap]
                place -= gap
            members[place] = word
    last = start
    for i in range(start + 1, stop):
        last += _after(spellings, members[i], members[last], length)
        members[last] = members[i]
    return last + 1 - start


@helper
def _after(spellings: Array2D[np.uint8], one: int, other: int, length: int) -> bool:
    """Whether word `one` comes after `other` in alphabetical order."""
    for i in range(length):
        if spellings[one, i] != spellings[other, i]:
            return spellings[one, i] > spellings[other, i]
    return False
