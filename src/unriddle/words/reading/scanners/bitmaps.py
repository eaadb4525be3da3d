"""Picking entries out of a chunk of UTF-8 without decoding it, by bitmaps with a bit for each byte.

    text        g r Ã ¼ n e ⏎ e t c . ⏎ a b ⏎          "grüne", "etc." and "ab"
    entry       1 1 1 1 1 1 0 1 1 1 1 0 1 1 0
    within      0 0 0 1 0 0 0 0 0 0 0 0 0 0 0          not the first byte of its character
    doubt       0 0 1 1 0 0 0 0 0 0 1 0 0 0 0          not an ASCII letter
    then        0 0 0 0 0 0 0 0 0 0 1 0 0 0 0          nor a letter that `pages` has cleared
    ends        0 0 0 0 0 0 1 0 0 0 0 1 0 0 0          after five characters, or after a doubt

Marks are moved along by additions, whose carries run through a row of ones, as in Robert Cameron's
Parabix. A bitmap has block i at i + 1, after an empty one.
"""

from typing import NamedTuple

import numpy as np

from unriddle.native import Array, Text, helper
from unriddle.native.bits import (
    bit_length,
    has_bit,
    i8,
    popcount,
    shift_down,
    trailing_zeros,
    without_lowest_bit,
)
from unriddle.native.hints import scratch
from unriddle.native.vectors import Vector, VectorType, bitmask, load, splat, store, sum_lanes
from unriddle.words.reading.scanners.ascii import first_letters, letter_number
from unriddle.words.reading.scanners.chunks import (
    BITMAP,
    BLOCK,
    FULL,
    MARKED_BLOCKS,
    NEWLINE,
    line_ends,
    list_marked,
)

_BITMAPS = VectorType(np.uint64)
_PIECE = VectorType(np.uint8, 32)
_FIRST_LEAD = -64  # as a signed byte. Those below it continue a character
_ZERO, _POINT, _APOSTROPHE = b"0.'"


class Bitmaps(NamedTuple):
    """The bitmaps of one chunk."""

    entry: Array[np.int64]
    within: Array[np.int64]
    doubt: Array[np.int64]
    ends: Array[np.int64]


@helper
def map_bytes(text: Text, blocks: int, maps: Bitmaps) -> bool:
    """Fill all but `ends`. Returns whether any character has several bytes."""
    maps.entry[0] = maps.within[0] = maps.ends[0] = any_within = 0
    for i in range(blocks):
        block = load(BLOCK, text, 64 * i)
        entry, within = ~bitmask(line_ends(block)), bitmask(i8(block) < _FIRST_LEAD)
        maps.entry[i + 1], maps.within[i + 1], any_within = entry, within, any_within | within
        maps.doubt[i + 1] = entry & bitmask(letter_number(block) > 25)
    return any_within != 0


@helper
def remove_counts(text: Text, blocks: int, separator: int, entry: Array[np.int64]) -> bool:
    """Take the separators and counts out of `entry`. False if a line has another shape."""
    wrong = after_separator = after_entry = carry = 0
    for i in range(blocks):
        block, line = load(BLOCK, text, 64 * i), entry[i + 1]
        separators = bitmask(block == separator)
        digits = bitmask((block - _ZERO < 10) | (block == _POINT))
        starts = (separators << 1) | after_separator
        total, carry = _add(digits, starts & digits, carry)
        entry[i + 1] = word = line & ~separators & (total | ~digits)
        wrong |= (starts | (total & line)) & ~digits
        wrong |= separators ^ (((word << 1) | after_entry) & ~word)
        after_separator, after_entry = shift_down(separators, 63), shift_down(word, 63)
    return not wrong


@helper
def _add(ones: int, marks: int, carry: int) -> tuple[int, int]:
    """One word of a long sum, and its carry. `marks` are among the `ones`."""
    total = ones + marks + carry
    return total, shift_down(marks | (ones & ~total), 63)


@helper
def mark_lengths(blocks: int, lengths: int, maps: Bitmaps) -> int:
    """Mark the ends of the entries of n characters, for each bit n - 1. Returns all the entries."""
    marks, moved, entries = scratch(BITMAP), scratch(BITMAP), splat(_BITMAPS, 0)
    marks[0] = moved[0] = 0
    for i in range(0, blocks, _BITMAPS.lanes):
        firsts = first_letters(load(_BITMAPS, maps.entry, i), load(_BITMAPS, maps.entry, i + 1))
        store(marks, i + 1, firsts)
        store(maps.ends, i + 1, splat(_BITMAPS, 0))
        entries += popcount(firsts)
    for step in range(bit_length(lengths)):
        is_wanted = has_bit(lengths, step)
        for i in range(0, blocks, _BITMAPS.lanes):
            reached = _one_character_on(marks, maps.within, i)
            inside = load(_BITMAPS, maps.entry, i + 1)
            store(moved, i + 1, reached & inside)
            if is_wanted:
                store(maps.ends, i + 1, load(_BITMAPS, maps.ends, i + 1) | (reached & ~inside))
        marks, moved = moved, marks
    return sum_lanes(entries)


@helper
def _one_character_on(marks: Array[np.int64], within: Array[np.int64], block: int) -> Vector:
    """The marks of some blocks, each moved to the next character, which is never a block away."""
    before, ones = load(_BITMAPS, marks, block), load(_BITMAPS, within, block)
    carry = (before | (ones & ~((ones | before) + before))) >> 63
    here, ones = load(_BITMAPS, marks, block + 1), load(_BITMAPS, within, block + 1)
    return ((ones | here) + here + carry) & ~ones


@helper
def mark_doubts(text: Text, blocks: int, maps: Bitmaps) -> int:
    """Mark the end of each entry that has a doubt, unless that is only an inner apostrophe.

    Returns the number of those that are left unmarked.
    """
    any_doubt = 0
    for i in range(1, blocks + 1):
        fills_block = maps.entry[i] == -1  # and so may be too long to count
        maps.doubt[i] = (maps.doubt[i] & maps.entry[i]) | -fills_block
        any_doubt |= maps.doubt[i]
    unmarked = carry = apostrophe_carry = 0
    for i in range(blocks if any_doubt else 0):
        entry = maps.entry[i + 1]
        inner = bitmask(load(BLOCK, text, 64 * i) == _APOSTROPHE) & ones_before(maps.entry, i + 1)
        doubted, carry = _add(entry, maps.doubt[i + 1] & ~inner, carry)
        having, apostrophe_carry = _add(entry, inner & entry, apostrophe_carry)
        maps.ends[i + 1] |= doubted & ~entry
        unmarked += popcount(having & ~entry & ~maps.ends[i + 1])
    return unmarked


@helper
def ones_before(bitmap: Array[np.int64], at: int) -> int:
    """The bits of `bitmap[at]` that follow a one."""
    return (bitmap[at] << 1) | shift_down(bitmap[at - 1], 63)


@helper
def copy_marked(text: Text, blocks: int, maps: Bitmaps, out: Array[np.uint8], size: int) -> int:
    """Append the entries whose ends are marked, each with a newline. Returns the size, or FULL."""
    marked, ends = scratch(MARKED_BLOCKS), maps.ends[1:]
    count = list_marked(ends, blocks, marked)
    while count:  # a round takes one entry from each block, so that no branch depends on how many
        left = 0
        for block in marked[:count]:
            bit, ends[block] = trailing_zeros(ends[block]), without_lowest_bit(ends[block])
            marked[left], left = block, left + (ends[block] != 0)
            start, stop = _entry_start(maps.entry, block + 0, bit), 64 * block + bit
            if size + stop - start + _PIECE.lanes > len(out):
                return FULL
            store(out, size, load(_PIECE, text, start))
            for done in range(_PIECE.lanes, stop - start, _PIECE.lanes):
                store(out, size + done, load(_PIECE, text, start + done))
            size += stop - start + 1
            out[size - 1] = NEWLINE
        count = left
    return size


@helper
def _entry_start(entry: Array[np.int64], block: int, end: int) -> int:
    """The place of the entry that stops at the bit `end` of a block."""
    last_64 = shift_down(entry[block], end) | ((entry[block + 1] << 1) << (63 - end))
    if last_64 != -1:
        return 64 * (block - 1) + end + bit_length(~last_64)
    while entry[block] == -1:
        block -= 1
    return 64 * (block - 1) + bit_length(~entry[block])
