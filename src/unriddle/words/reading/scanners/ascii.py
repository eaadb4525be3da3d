"""The kernel that picks the usable words out of ASCII letters and line ends.

Most of a dictionary is words of the wrong length, so they are never looked at one by one. A strip
of text becomes a bitmap of its letters, and runs of the wanted lengths are found by shifting it:

    text       c a t ⏎ f j o r d ⏎ q u a r t z ⏎
    letters    1 1 1 0 1 1 1 1 1 0 1 1 1 1 1 1 0
    firsts     1 0 0 0 1 0 0 0 0 0 1 0 0 0 0 0 0     a letter that follows no letter
    lasts      0 0 1 0 0 0 0 0 1 0 0 0 0 0 0 1 0     a letter that no letter follows
    five?      0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0     a first, with a last four places on

The bitmap has an int for each block of 64 bytes, whose lowest bit is the block's first byte. Two
short words can pass for one, so each marked word is measured before it is kept. A letter's code is
its low five bits, whatever its case: a is 1 and z is 26.
"""

from typing import Any

import numpy as np

from unriddle.native import Array, Text, helper, kernel, vectors
from unriddle.native.bits import (
    has_bit,
    low_bits,
    popcount,
    shift_down,
    trailing_zeros,
    u32,
    without_lowest_bit,
)
from unriddle.native.hints import scratch
from unriddle.native.vectors import Vector, VectorType, bitmask, load, shuffle, splat, store
from unriddle.words.word_list import Words

STRIP = 64 * 64  # bytes: 64 ints of bitmap, so that one more can say which of them have a mark
MOST_IN_STRIP = STRIP // 2  # words
NOT_PLAIN = -1

_BLOCK = VectorType(np.uint8, 64)
_BITMAPS = VectorType(np.uint64)
_EIGHT_BYTES = VectorType(np.int64, 1)
_EIGHT_CODES = VectorType(np.uint8, 8)
_SETS = VectorType(np.uint32, 8)
_STRIP_BITMAP = VectorType(np.int64, 1 + 64 + 1)  # with the block before and the block after
_STRIP_MARKS = VectorType(np.int64, 64)
_LF, _CR, _CASE_BIT, _A = b"\n\r a"
_Z = 25  # counted from a
_LOW_FIVE_BITS = 0x1F1F1F1F1F1F1F1F  # of each byte


@kernel
def scan_strips(
    text: Text, start: int, stop: int, lengths: int, allowed: int, out: Words, kept: int
) -> tuple[int, int, int]:
    """Append the usable words to the `kept` ones in `out`, until `stop` or until it may overflow.

    A word is usable if `lengths` has the bit for its length, and its letters are different and
    `allowed`. Returns the place reached (or NOT_PLAIN), the words seen, and the new `kept`.
    """
    letters, marks, seen = scratch(_STRIP_BITMAP), scratch(_STRIP_MARKS), 0
    while start < stop and kept + MOST_IN_STRIP < len(out.sets):
        if not _map_letters(text, start, letters):
            return NOT_PLAIN, 0, 0
        words, marked_blocks = _mark_words(letters, lengths, marks)
        while marked_blocks:
            block, marked_blocks = trailing_zeros(marked_blocks), without_lowest_bit(marked_blocks)
            firsts = marks[block]
            while firsts:
                bit, firsts = trailing_zeros(firsts), without_lowest_bit(firsts)
                length = _run_length(letters[block + 1], letters[block + 2], bit)
                used = _copy_word(text, start + 64 * block + bit, length, out.spellings[kept])
                out.sets[kept] = used
                kept += (popcount(used & allowed) == length) & has_bit(lengths, length)
        start, seen = start + STRIP, seen + words
    return start, seen, kept


@helper
def _map_letters(text: Text, start: int, letters: Array[np.int64]) -> bool:
    """Fill the bitmap of the strip at `start`. False if it has more than letters and line ends."""
    highest = splat(_BLOCK, 0)
    for i in range(_STRIP_BITMAP.lanes):
        block = load(_BLOCK, text, start + 64 * (i - 1))
        as_letter = _letter_number(block)
        letters[i] = ~bitmask(as_letter)
        highest = vectors.maximum(highest, vectors.minimum(as_letter, _line_end_number(block)))
    return not vectors.any_lane(highest > _Z)


@helper
def _letter_number(block: Vector) -> Vector:
    """0 to 25 for a letter, and more for any other byte. A line end gets its top bit set."""
    return (block | _CASE_BIT) - _A


@helper
def _line_end_number(block: Vector) -> Vector:
    """22 to 25 for LF, VT, FF and CR, and more for any other byte."""
    return vectors.add_saturated(block - _LF, _Z - (_CR - _LF))


@helper
def _mark_words(letters: Array[np.int64], lengths: int, marks: Array[np.int64]) -> tuple[int, int]:
    """Mark the words that may have a wanted length. Returns a word count and the marked blocks."""
    words, marked_blocks = splat(_BITMAPS, 0), 0
    for i in range(0, 64, _BITMAPS.lanes):
        here, after = load(_BITMAPS, letters, i + 1), load(_BITMAPS, letters, i + 2)
        firsts = _first_letters(load(_BITMAPS, letters, i), here)
        words += popcount(firsts)
        lasts, next_lasts = _last_letters(here, after), _last_letters(after, splat(_BITMAPS, 0))
        wanted, gaps = splat(_BITMAPS, 0), lengths >> 1  # from a word's first letter to its last
        while gaps:
            gap, gaps = trailing_zeros(gaps), without_lowest_bit(gaps)
            wanted |= firsts & _look_ahead(lasts, next_lasts, gap)
        store(marks, i, wanted)
        marked_blocks |= bitmask(wanted != 0) << i
    return vectors.sum_lanes(words), marked_blocks


@helper
def _first_letters(before: Vector, here: Vector) -> Vector:
    return here & ~((here << 1) | (before >> 63))


@helper
def _last_letters(here: Vector, after: Vector) -> Vector:
    return here & ~_look_ahead(here, after, 1)


@helper
def _look_ahead(here: Vector, after: Vector, places: int) -> Vector:
    """For each bit of `here`, the bit 0 to 63 `places` on, which may be in the block `after`."""
    return (here >> places) | _carried_in(after, places)


@helper
def _carried_in(after: Any, places: int) -> Any:
    """`after << (64 - places)`, in two steps because a shift by 64 is undefined."""
    return (after << 1) << (63 - places)


@helper
def _run_length(here: int, after: int, bit: int) -> int:
    """The number of ones in a row from `bit` of `here` on, which may go on into `after`."""
    return trailing_zeros(~(shift_down(here, bit) | _carried_in(after, bit)))


@helper
def _copy_word(text: Text, place: int, length: int, spelling: Array[np.uint8]) -> int:
    """Write a word's codes, eight at a time. Returns its letter set."""
    used = done = 0
    while True:
        in_word = low_bits(8 * (length - done))
        codes = load(_EIGHT_BYTES, text, place + done)[0] & _LOW_FIVE_BITS & in_word
        store(spelling, done, splat(_EIGHT_BYTES, codes))
        used, done = used | _set_of(codes), done + 8
        if done >= length:
            return used >> 1  # code 0 is padding


@helper
def _set_of(codes: int) -> int:
    """A bit for each of the eight codes in an int."""
    bits = splat(_SETS, 1) << u32(vectors.reinterpret(_EIGHT_CODES, splat(_EIGHT_BYTES, codes)))
    bits |= shuffle(bits, (4, 5, 6, 7, 0, 1, 2, 3))
    bits |= shuffle(bits, (2, 3, 0, 1, 6, 7, 4, 5))
    return bits[0] | bits[1]
