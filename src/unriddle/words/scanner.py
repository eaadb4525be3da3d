"""The fast path for the usual list: nothing but ASCII letters and line ends.

Most of a dictionary is words of the wrong length, so they are never looked at one by one. A strip
of text becomes a bitmap of its letters, and runs of the wanted lengths are found by shifting it:

    text       c a t ⏎ f j o r d ⏎ q u a r t z ⏎
    letters    1 1 1 0 1 1 1 1 1 0 1 1 1 1 1 1 0
    starts     1 0 0 0 1 0 0 0 0 0 1 0 0 0 0 0 0     a letter that follows no letter
    five?      0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0     with a word's last letter four places on

Two short words can pass for one, so each marked word is measured before it is kept.
A letter's code is its low five bits, whatever its case: a is 1 and z is 26. The file passes
through a buffer that stays in the cache, which is quicker than mapping it or reading it whole.
"""

from typing import Any

import numpy as np

from unriddle.compute.memory import Memory, allocate, require
from unriddle.compute.threads import stop_if_cancelled
from unriddle.native import Array, Text, helper, kernel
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
from unriddle.native.vectors import (
    VectorType,
    add_saturated,
    any_lane,
    bitmask,
    load,
    maximum,
    minimum,
    reinterpret,
    shuffle,
    splat,
    store,
    sum_lanes,
)
from unriddle.words.index import Words, row_bytes

STRIP = 64 * 64  # bytes: 64 ints of bitmap, so that one more can say which of them hold a find

_WINDOW = 80 * STRIP
_MARGIN = 64  # bytes on either side of a window, where its first and last words may lie
_MOST_IN_STRIP = STRIP // 2
_ROOM = 7 * _MOST_IN_STRIP  # words in one part of the result
_NOT_PLAIN = -1

_BLOCK = VectorType(np.uint8, 64)
_BITMAPS = VectorType(np.uint64)
_EIGHT_BYTES = VectorType(np.int64, 1)
_EIGHT_CODES = VectorType(np.uint8, 8)
_SETS = VectorType(np.uint32, 8)
_STRIP_BITMAP = VectorType(np.int64, 1 + 64 + 1)  # with the block before and the block after
_STRIP_STARTS = VectorType(np.int64, 64)
_LF, _CR, _SMALL, _A = 10, 13, 32, 97
_Z = 25  # counted from a
_CODES = 0x1F1F1F1F1F1F1F1F
_BOM = b"\xef\xbb\xbf"


def scan(
    file: Any, span: range, lengths: int, allowed: int, memory: Memory
) -> tuple[int, list[Words]] | None:
    """The number of words that start in a `span` of the file, and those that pass, in parts.

    A word passes if `lengths` has the bit for its length, and its letters are different and all
    `allowed`. None, if the span holds anything but letters and line ends. It must end on a strip,
    or with the file.
    """
    buffer = allocate(_MARGIN + _WINDOW + _MARGIN, np.uint8, zeroed=False)
    width = row_bytes(lengths.bit_length() - 1)
    parts: list[Words] = []
    room, seen, kept = _room(width), 0, 0
    for offset in span[::_WINDOW]:
        stop_if_cancelled()
        _read_window(file, offset, buffer)
        at, stop = _MARGIN, _MARGIN + min(_WINDOW, span.stop - offset)
        while at < stop:
            if kept + _MOST_IN_STRIP >= _ROOM:
                parts.append(_first(kept, room))
                room, kept = _room(width), 0
                if len(parts) % 64 == 0:  # as much again will be needed to join the parts
                    require(len(parts) * _ROOM * (8 + width), "reading this word list", memory)
            at, words, kept = _scan_strips(buffer, at, stop, lengths, allowed, room, kept)
            if at == _NOT_PLAIN:
                return None
            seen += words
    return seen, [*parts, _first(kept, room)]


def _room(width: int) -> Words:
    return Words(np.empty(_ROOM, np.int64), np.empty((_ROOM, width), np.uint8))


def _first(count: int, words: Words) -> Words:
    return Words(words.sets[:count], words.spellings[:count])


def _read_window(file: Any, offset: int, buffer: Array[np.uint8]) -> None:
    """Read the window at `offset` with its margins, as if the file lay between line ends."""
    filled = 0 if offset else _MARGIN
    file.seek(offset - _MARGIN + filled)
    while filled < len(buffer) and (size := file.readinto(buffer[filled:])):
        filled += size
    if filled < len(buffer):
        buffer[filled:] = _LF
    if not offset:
        marked = buffer[_MARGIN : _MARGIN + len(_BOM)].tobytes() == _BOM
        buffer[: _MARGIN + marked * len(_BOM)] = _LF


@kernel
def _scan_strips(
    text: Text, start: int, stop: int, lengths: int, allowed: int, room: Words, kept: int
) -> tuple[int, int, int]:
    """Add to the `kept` words until `stop` or a full room. The place, words seen, and kept."""
    letters, starts, seen = scratch(_STRIP_BITMAP), scratch(_STRIP_STARTS), 0
    while start < stop and kept + _MOST_IN_STRIP < len(room.sets):
        if not _map_letters(text, start, letters):
            return _NOT_PLAIN, 0, 0
        words, busy = _find_runs(letters, lengths, starts)
        while busy:
            block, busy = trailing_zeros(busy), without_lowest_bit(busy)
            marks = starts[block]
            while marks:
                bit, marks = trailing_zeros(marks), without_lowest_bit(marks)
                length = _run_length(letters[block + 1], letters[block + 2], bit)
                used = _copy_word(text, start + 64 * block + bit, length, room.spellings[kept])
                room.sets[kept] = used
                kept += (popcount(used & allowed) == length) & has_bit(lengths, length)
        start, seen = start + STRIP, seen + words
    return start, seen, kept


@helper
def _map_letters(text: Text, start: int, letters: Array[np.int64]) -> bool:
    """Fill the bitmap of the strip at `start`. Whether all its other bytes are line ends."""
    strays = splat(_BLOCK, 0)
    for i in range(_STRIP_BITMAP.lanes):
        block = load(_BLOCK, text, start + 64 * (i - 1))
        letter = (block | _SMALL) - _A  # a to z are 0 to 25, and a line end has its top bit set
        line_end = add_saturated(block - _LF, _Z - (_CR - _LF))  # LF, VT, FF and CR: 22 to 25
        letters[i] = ~bitmask(letter)
        strays = maximum(strays, minimum(letter, line_end))
    return not any_lane(strays > _Z)


@helper
def _find_runs(letters: Array[np.int64], lengths: int, starts: Array[np.int64]) -> tuple[int, int]:
    """Mark the runs that may have a wanted length. The number of runs, and the marked blocks."""
    runs, busy = splat(_BITMAPS, 0), 0
    for i in range(0, 64, _BITMAPS.lanes):
        here, after = load(_BITMAPS, letters, i + 1), load(_BITMAPS, letters, i + 2)
        firsts = here & ~(here << 1 | load(_BITMAPS, letters, i) >> 63)
        runs += popcount(firsts)
        lasts, next_lasts = here & ~(here >> 1 | after << 63), after & ~(after >> 1)
        wanted, left = splat(_BITMAPS, 0), lengths >> 1
        while left:
            gap, left = trailing_zeros(left), without_lowest_bit(left)
            wanted |= firsts & (lasts >> gap | next_lasts << 1 << 63 - gap)
        store(starts, i, wanted)
        busy |= bitmask(wanted != 0) << i
    return sum_lanes(runs), busy


@helper
def _run_length(here: int, after: int, bit: int) -> int:
    """The number of ones from `bit` of the bitmap `here` on, going on into the one `after`."""
    return trailing_zeros(~(shift_down(here, bit) | after << 1 << 63 - bit))


@helper
def _copy_word(text: Text, place: int, length: int, spelling: Array[np.uint8]) -> int:
    """Write a word's codes, eight at a time. Its letter set."""
    used = done = 0
    while True:
        codes = load(_EIGHT_BYTES, text, place + done)[0] & _CODES & low_bits(8 * (length - done))
        store(spelling, done, splat(_EIGHT_BYTES, codes))
        used, done = used | _set_of(codes), done + 8
        if done >= length:
            return used >> 1


@helper
def _set_of(codes: int) -> int:
    """A bit for each of the eight codes in an int."""
    bits = splat(_SETS, 1) << u32(reinterpret(_EIGHT_CODES, splat(_EIGHT_BYTES, codes)))
    bits |= shuffle(bits, (4, 5, 6, 7, 0, 1, 2, 3))
    bits |= shuffle(bits, (2, 3, 0, 1, 6, 7, 4, 5))
    return bits[0] | bits[1]
