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
from unriddle.native.bits import bit_length, has_bit, popcount, shift_down, trailing_zeros
from unriddle.native.hints import scratch, unlikely
from unriddle.native.vectors import VectorType, load

MAX_LETTERS = 64

_DIGIT = 13  # bits sorted in a pass: two passes for the English alphabet
_BYTEFUL = 240  # ones that a byte can count, in whole vectors
_TALLIES = VectorType(np.int32, 1 << _DIGIT)
_BYTE_TABLES = VectorType(np.int64, 8 * 256)
_BY_LETTER = VectorType(np.int64, MAX_LETTERS)
_EIGHT_CODES = VectorType(np.int64, 1)
_EVERY_BYTE = 0x0101010101010101


class Words(NamedTuple):
    """Words that have passed the filters, in the list's order. They may repeat."""

    sets: Array[np.int64]  # bit i stands for the letter whose code is i + 1
    spellings: Array2D[np.uint8]  # a row for each word: its codes, and zeros up to a multiple of 8


def row_bytes(longest: int) -> int:
    """The width of `spellings` for words of up to so many letters."""
    return max(8, (longest + 7) // 8 * 8)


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


def build_index(words: Words, more_letters: int) -> Index:
    """The index of `words`, over their letters and the set `more_letters`."""
    room = len(words.sets) + 1 + MAX_LETTERS
    pieces = Pieces(
        np.empty(room, np.int64),
        np.empty(room, np.uint8),
        np.empty(room, np.int64),
        np.zeros(MAX_LETTERS + 2, np.int64),
    )
    members, starts = np.empty(room, np.int32), np.empty(room, np.int32)
    groups = Groups(members, starts, words.spellings, np.empty(MAX_LETTERS, np.uint8))
    return Index(pieces, groups, *_arrange(words.sets, more_letters, pieces, groups))


@helper
def skip_of(pieces: Pieces, free: int) -> int:
    """The piece that skips the rarest of the `free` letters."""
    return pieces.buckets[MAX_LETTERS + 1] + bit_length(free)


@kernel
def _arrange(
    sets: Const[Array[np.int64]], more_letters: int, pieces: Pieces, groups: Groups
) -> tuple[int, int]:
    """Fill `pieces` and `groups`. The number of groups, and that of letters."""
    count, letters = len(sets), _rank_letters(sets, more_letters, groups.codes)
    _renumber(sets, groups.codes[:letters], pieces.sets)
    # The arrays that are still to be filled lend their room to the sort.
    _sort(count, letters, pieces.sets, groups.members, pieces.weights, groups.starts)
    size = _merge_anagrams(count, pieces, groups)
    _sort_groups(count, pieces, groups)
    _find_buckets(size, pieces)
    _add_skips(size, pieces)
    return size, letters


@helper
def _find_buckets(size: int, pieces: Pieces) -> None:
    for group in range(size):
        pieces.buckets[bit_length(pieces.sets[group]) + 1] = group + 1
    for bits in range(1, MAX_LETTERS + 2):
        pieces.buckets[bits] = max(pieces.buckets[bits], pieces.buckets[bits - 1])


@helper
def _add_skips(size: int, pieces: Pieces) -> None:
    """Put NOTHING after the groups, and then the piece that skips each letter."""
    for bits in range(MAX_LETTERS + 1):
        pieces.sets[size + bits] = 1 << bits - 1 if bits else 0
        pieces.lengths[size + bits], pieces.weights[size + bits] = 0, 1


@helper
def _rank_letters(sets: Array[np.int64], more_letters: int, codes: Array[np.uint8]) -> int:
    """List the alphabet's codes, commonest first. How many there are."""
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
    for first in range(0, len(sets), _BYTEFUL):
        some = sets[first : first + _BYTEFUL]
        for bit in range(8):
            tallies = 0
            for word in range(len(some)):
                tallies += shift_down(some[word], bit) & _EVERY_BYTE
            for byte in range(8):
                uses[8 * byte + bit] += tallies >> 8 * byte & 255


@helper
def _renumber(sets: Array[np.int64], codes: Array[np.uint8], by_rank: Array[np.int64]) -> None:
    """Move each set's bits to their letters' ranks, a byte at a time."""
    tables, size = scratch(_BYTE_TABLES), 4
    for code in codes:
        size = 8 if code > 32 else size
    for i in range(256 * size):
        tables[i] = 0
    for rank in range(len(codes)):
        byte, bit = (codes[rank] - 1) >> 3, (codes[rank] - 1) & 7
        for value in range(256):
            tables[256 * byte + value] |= (value >> bit & 1) << rank
    for word in range(len(sets)):
        moved = _moved_half(tables, sets[word], 0)
        by_rank[word] = moved | _moved_half(tables, sets[word], 4) if size > 4 else moved


@helper
def _moved_half(tables: Array[np.int64], letters: int, first_byte: int) -> int:
    moved = 0
    for byte in range(first_byte, first_byte + 4):
        moved |= tables[256 * byte + (letters >> 8 * byte & 255)]
    return moved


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
    """Make one group of each run of equal sets. How many there are."""
    size, previous = 0, 0
    for i in range(count):
        letters = pieces.sets[i]
        pieces.sets[size], groups.starts[size] = letters, i
        size, previous = size + (letters != previous), letters
    groups.starts[size] = count
    for group in range(size):
        pieces.lengths[group] = popcount(pieces.sets[group])
        pieces.weights[group] = groups.starts[group + 1] - groups.starts[group]
    return size


@helper
def _sort_groups(count: int, pieces: Pieces, groups: Groups) -> None:
    """Put each group's words in order, without repeats.

    In a sorted list they are so already, and one pass that seldom branches finds the exceptions.
    """
    group, done, previous = -1, -1, 0
    for i in range(count):
        is_first = groups.starts[group + 1] == i
        group, codes = group + is_first, _eight_codes(groups.spellings, groups.members[i], 0)
        if unlikely(not (is_first | _follows(codes, previous) | (group == done))):
            start, stop = groups.starts[group], groups.starts[group + 1]
            pieces.weights[group] = _sort_words(groups, start, stop, pieces.lengths[group])
            done = group
        previous = codes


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
    for place in range(0, length, 8):
        codes, others = _eight_codes(spellings, one, place), _eight_codes(spellings, other, place)
        if codes != others:
            return _follows(codes, others)
    return False


@helper
def _eight_codes(spellings: Array2D[np.uint8], word: int, place: int) -> int:
    return load(_EIGHT_CODES, spellings[word], place)[0]


@helper
def _follows(codes: int, others: int) -> bool:
    """Whether the first of eight codes that differs from the others' is the greater."""
    byte = 255 << (trailing_zeros(codes ^ others) & 56)
    return codes & byte > others & byte
