"""The fast path for the usual list: nothing but ASCII letters and line ends.

Most of a dictionary is words of the wrong length, so they are never looked at one by one. A strip
of text becomes a bitmap of its letters, and runs of the wanted lengths are found by shifting it:

    text       c a t ⏎ f j o r d ⏎ q u a r t z ⏎
    letters    1 1 1 0 1 1 1 1 1 0 1 1 1 1 1 1 0
    starts     1 0 0 0 1 0 0 0 0 0 1 0 0 0 0 0 0     a letter that follows no letter
    five       0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0     and four more letters, and then none

A letter's code is its low five bits, whatever its case: a is 1 and z is 26.
"""

from typing import NamedTuple

import numpy as np

from unriddle.native import Array, Array2D, Text, helper, kernel
from unriddle.native.bits import (
    bit_length,
    has_bit,
    popcount,
    shift_down,
    trailing_zeros,
    without_lowest_bit,
)
from unriddle.native.hints import scratch, unlikely
from unriddle.native.vectors import (
    Vector,
    VectorType,
    bitmask,
    load,
    splat,
    store,
    sum_lanes,
)

STRIP = 64 * 64  # bytes: 64 words of bitmap, so that one int can say which of them hold a find
MOST_IN_STRIP = STRIP // 2
NOT_PLAIN = -1

_BLOCK = VectorType(np.uint8, 64)
_BITMAPS = VectorType(np.uint64)
_STRIP_BITMAP = VectorType(np.int64, 1 + 64 + 1)  # with the block before and the block after
_STRIP_STARTS = VectorType(np.int64, 64)
_STRIP_PLACES = VectorType(np.int64, MOST_IN_STRIP + 1)
_LF, _CR, _SMALL, _A = 10, 13, 32, 97


class Harvest(NamedTuple):
    """Room for the words that a scan keeps."""

    sets: Array[np.int64]
    spellings: Array2D[np.uint8]  # zeros on entry


@kernel
def scan(
    text: Text, start: int, stop: int, lengths: int, allowed: int, harvest: Harvest
) -> tuple[int, int, int]:
    """Keep the words that start in text[start:stop], if they pass, until the harvest is full.

    A word passes if bit `n` of `lengths` is set for its length, at most 26, and its letters are
    different and all `allowed`. Gives where the scan ended (NOT_PLAIN if at anything but a letter
    or a line end), the words seen, and the words kept.
    """
    letters, starts = scratch(_STRIP_BITMAP), scratch(_STRIP_STARTS)
    places = scratch(_STRIP_PLACES)
    seen = kept = 0
    while start < stop and kept + MOST_IN_STRIP < len(harvest.sets):
        if not _map_letters(text, start, letters):
            return NOT_PLAIN, 0, 0
        words, busy = _find_runs(letters, lengths, starts)
        passed = _sift(text, start, letters, starts, busy, allowed, places, harvest.sets[kept:])
        for word in range(passed):
            for i in range(popcount(harvest.sets[kept + word])):
                harvest.spellings[kept + word, i] = text[places[word] + i] & 31
        start, seen, kept = start + STRIP, seen + words, kept + passed
    return start, seen, kept


@helper
def _is_letter(block: Vector) -> Vector:
    return (block | _SMALL) - _A < 26


@helper
def _block_at(text: Text, at: int) -> Vector:
    """64 bytes of the text, as if it lay between endless line ends."""
    if not unlikely(at < 0 or at + 64 > len(text)):
        return load(_BLOCK, text, at)
    padded = scratch(_BLOCK)
    for i in range(64):
        padded[i] = text[at + i] if 0 <= at + i < len(text) else _LF
    return load(_BLOCK, padded, 0)


@helper
def _map_letters(text: Text, start: int, letters: Array[np.int64]) -> bool:
    """Fill the bitmap of the strip at `start`. Whether all its other bytes are line ends."""
    plain = splat(_BLOCK, 255)
    for i in range(_STRIP_BITMAP.lanes):
        block = _block_at(text, start + 64 * (i - 1))
        letter = _is_letter(block)
        letters[i] = bitmask(letter)
        plain &= letter | (block == _LF) | (block == _CR)
    return bitmask(plain) == -1


@helper
def _find_runs(letters: Array[np.int64], lengths: int, starts: Array[np.int64]) -> tuple[int, int]:
    """Mark where runs of the wanted lengths start. The number of runs, and the marked blocks."""
    runs, busy = splat(_BITMAPS, 0), 0
    for i in range(0, 64, _BITMAPS.lanes):
        here, after = load(_BITMAPS, letters, i + 1), load(_BITMAPS, letters, i + 2)
        running = here & ~(here << 1 | load(_BITMAPS, letters, i) >> 63)
        runs += popcount(running)
        wanted = splat(_BITMAPS, 0)
        for length in range(1, bit_length(lengths)):
            goes_on = here >> length | after << 64 - length
            if has_bit(lengths, length):
                wanted |= running & ~goes_on
            running &= goes_on
        store(starts, i, wanted)
        busy |= bitmask(wanted != 0) << i
    return sum_lanes(runs), busy


@helper
def _sift(
    text: Text,
    start: int,
    letters: Array[np.int64],
    starts: Array[np.int64],
    busy: int,
    allowed: int,
    places: Array[np.int64],
    sets: Array[np.int64],
) -> int:
    """Write the place and letter set of each marked word that passes. How many did."""
    passed = 0
    while busy:
        block = trailing_zeros(busy)
        marks, busy = starts[block], without_lowest_bit(busy)
        while marks:
            bit, marks = trailing_zeros(marks), without_lowest_bit(marks)
            ahead = shift_down(letters[block + 1], bit) | letters[block + 2] << 1 << 63 - bit
            place, length, used = start + 64 * block + bit, trailing_zeros(~ahead), 0
            for i in range(length):
                used |= 1 << (text[place + i] & 31)
            places[passed], sets[passed] = place, used >> 1
            passed += popcount(used >> 1 & allowed) == length
    return passed
