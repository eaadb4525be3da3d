"""The scanner for the usual list, which has nothing but ASCII letters and line ends.

Most of a dictionary is words of the wrong length, so they are never looked at one by one. A chunk
of text becomes a bitmap of its letters, and runs of the wanted lengths are found by shifting it:

    text       c a t ⏎ f j o r d ⏎ q u a r t z ⏎
    letters    1 1 1 0 1 1 1 1 1 0 1 1 1 1 1 1 0
    firsts     1 0 0 0 1 0 0 0 0 0 1 0 0 0 0 0 0     a letter that follows no letter
    five?      0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0     a first, with a word's end five places on

Two short words can pass for one, so each marked word is measured before it is kept. A letter's code
is its low five bits, whatever its case: a is 1 and z is 26.
"""

from typing import NamedTuple

import numpy as np

from unriddle.compute.memory import Memory, require
from unriddle.compute.team import Team, share_out
from unriddle.native import Array, Array2D, Array3D, Text, helper, kernel, vectors
from unriddle.native.bits import (
    i64,
    low_bits,
    lowest_bit,
    popcount,
    trailing_zeros,
    without_lowest_bit,
)
from unriddle.native.hints import scratch
from unriddle.native.vectors import (
    Vector,
    VectorType,
    bitmask,
    load,
    reinterpret,
    splat,
    store,
    with_lane,
)
from unriddle.words.question import Question
from unriddle.words.reading.scanners.chunks import (
    BITMAP,
    BLOCK,
    ENTRIES,
    FULL,
    KEPT,
    MARKED_BLOCKS,
    UNCLEAN,
    Chunks,
    Saved,
    Scan,
    line_ends,
    list_marked,
    scan_chunk,
)
from unriddle.words.word_list import Reading, WordList, Words, check_entries, row_bytes

LETTERS = tuple("abcdefghijklmnopqrstuvwxyz")

_FIRST_ROOM = 1 << 14  # words for each member, and one more for every 128 bytes
_BITMAPS = VectorType(np.uint64)
_EIGHT_BYTES = VectorType(np.int64, 1)
_WORDS, _HALVES = VectorType(np.uint64), VectorType(np.uint32)
_PLACES = VectorType(np.int64, 512)
_SETS_AT_ONCE = VectorType(np.int64, 64)
_CASE_BIT, _A = b" a"
_Z = 25  # counted from a
_LOW_FIVE_BITS = 0x1F1F1F1F1F1F1F1F  # of each byte
_LETTER_BITS = 0x4040404040404040  # which a line end lacks


class _Job(NamedTuple):
    """A usable word has one of the `lengths`, by their bits, and different `allowed` letters."""

    chunks: Chunks
    lengths: int
    allowed: int
    sets: Array2D[np.int64]  # each member's words
    spellings: Array3D[np.uint8]


def scan_ascii(saved: Saved, question: Question, threads: int, memory: Memory) -> WordList | None:
    """The usable words, or None if the list has anything but ASCII letters and line ends."""
    lengths = sum(1 << length for length in question.usable if length <= len(LETTERS))
    allowed = (_set_of(question.letters) if question.letters else -1) & ~_set_of(question.banned)
    if not lengths:
        return None
    scan, room = Scan(saved, threads), _FIRST_ROOM + saved.size // 128
    members, width = scan.team.members, row_bytes(lengths.bit_length() - 1)
    parts: list[Words] = []
    halted = FULL
    while halted == FULL:
        if parts:
            room *= 4
            require(2 * room * (8 + width), "reading this word list", memory)
        sets, spellings = (
            np.empty((members, room), np.int64),
            np.empty((members, room, width), "u1"),
        )
        _scan(scan.team, scan.count, _Job(scan.chunks, lengths, allowed, sets, spellings))
        parts += [Words(sets[i, :n], spellings[i, :n]) for i, n in enumerate(scan.take_kept())]
        halted = scan.take_halt()
    if halted or not (entries := scan.total(ENTRIES)):
        return None
    check_entries(entries)
    words = Words(*map(np.concatenate, zip(*parts, strict=True))) if parts[1:] else parts[0]
    return WordList(words, LETTERS, question, Reading("plain words", entries, {}, len(words.sets)))


def _set_of(letters: frozenset[str]) -> int:
    return sum(1 << LETTERS.index(letter) for letter in letters if letter in LETTERS)


@kernel
def _scan(team: Team, count: int, job: _Job) -> None:
    share_out(team, count, _task, job)


@helper
def _task(job: _Job, number: int, member: int) -> None:
    scan_chunk(_scan_text, job, number, member)


@helper
def _scan_text(job: _Job, text: Text, blocks: int, member: int) -> int:
    tallies = job.chunks.tallies[member]
    letters, marks, marked = scratch(BITMAP), scratch(BITMAP), scratch(MARKED_BLOCKS)
    if not _map_letters(text, blocks, letters):
        return UNCLEAN
    entries = _mark_words(letters, blocks, job.lengths, marks)
    out, kept, places = (
        Words(job.sets[member], job.spellings[member]),
        tallies[KEPT],
        scratch(_PLACES),
    )
    done, marked_count = 0, list_marked(marks, blocks, marked)
    while done < marked_count:
        count = 0
        while done < marked_count and count <= _PLACES.lanes - 64:
            count, done = (
                _list_places(marks[marked[done]], 64 * marked[done], places, count),
                done + 1,
            )
        if kept + count + _SETS_AT_ONCE.lanes > len(out.sets):
            return FULL
        places[count : count + _WORDS.lanes] = 0
        for i in range(0, count, _WORDS.lanes):
            sets, lengths = _copy_words(text, load(_WORDS, places, i), out.spellings, kept + i)
            is_usable = (popcount(sets & job.allowed) == lengths) & -((job.lengths >> lengths) & 1)
            store(out.sets, kept + i, sets & is_usable)
        kept = _close_up(out, kept, kept + count)
    tallies[KEPT], tallies[ENTRIES] = kept, tallies[ENTRIES] + entries
    return 0


@helper
def _list_places(marks: int, first: int, places: Array[np.int64], count: int) -> int:
    """Append `first` plus the place of each one in `marks`, two at a time. Returns the count."""
    end = count + popcount(marks)
    while True:
        for i in range(2):
            places[count + i], marks = first + trailing_zeros(marks), without_lowest_bit(marks)
        if not marks:
            return end
        count += 2


@helper
def _copy_words(
    text: Text, places: Vector, spellings: Array2D[np.uint8], row: int
) -> tuple[Vector, Vector]:
    """Write the codes of a word for each lane, from `row` on. Returns their sets and lengths."""
    bits, lengths, goes_on = splat(_HALVES, 0), splat(_WORDS, 0), splat(_WORDS, -1)
    for done in range(0, spellings.shape[1], 8):
        eight = places
        for lane in range(_WORDS.lanes):
            eight = with_lane(eight, lane, load(_EIGHT_BYTES, text, i64(places[lane]) + done)[0])
        ends = ~eight & _LETTER_BITS
        in_word = ((lowest_bit(ends) >> 6) - 1) & goes_on
        codes, goes_on = eight & in_word & _LOW_FIVE_BITS, goes_on & (ends == 0)
        for lane in range(_WORDS.lanes):
            store(spellings[row + lane], done, splat(_EIGHT_BYTES, codes[lane]))
        for byte in range(4):
            bits |= splat(_HALVES, 1) << ((reinterpret(_HALVES, codes) >> (8 * byte)) & 31)
        lengths += popcount(in_word & _LETTER_BITS)
    halves = reinterpret(_WORDS, bits)
    return ((halves | (halves >> 32)) & 0xFFFFFFFF) >> 1, lengths  # code 0 is padding


@helper
def _close_up(words: Words, kept: int, count: int) -> int:
    """Drop the words from `kept` to `count` whose sets are empty. Returns how many are left."""
    for first in range(kept, count, _SETS_AT_ONCE.lanes):
        usable = bitmask(load(_SETS_AT_ONCE, words.sets, first) != 0) & low_bits(count - first)
        while usable:
            word, usable = first + trailing_zeros(usable), without_lowest_bit(usable)
            words.sets[kept], done = words.sets[word], 0
            while True:
                store(words.spellings[kept], done, load(_EIGHT_BYTES, words.spellings[word], done))
                if (done := done + 8) >= words.spellings.shape[1]:
                    break
            kept += 1
    return kept


@helper
def _map_letters(text: Text, blocks: int, letters: Array[np.int64]) -> bool:
    """Fill the bitmap, between empty blocks. False if there is more than letters and line ends."""
    highest, letters[0], letters[blocks + 1] = splat(BLOCK, 0), 0, 0
    for i in range(blocks):
        block = load(BLOCK, text, 64 * i)
        as_letter = letter_number(block)
        letters[i + 1] = ~bitmask(as_letter)
        highest = vectors.maximum(highest, vectors.subtract_saturated(as_letter, line_ends(block)))
    return not vectors.any_lane(highest > _Z)


@helper
def letter_number(block: Vector) -> Vector:
    """0 to 25 for a letter, and more for any other byte. A line end gets its top bit set."""
    return (block | _CASE_BIT) - _A


@helper
def _mark_words(letters: Array[np.int64], blocks: int, lengths: int, marks: Array[np.int64]) -> int:
    """Mark the words that may have a wanted length. Returns the number of all words."""
    words, shortest = splat(_BITMAPS, 0), trailing_zeros(lengths)
    for i in range(0, blocks, _BITMAPS.lanes):
        here, after = load(_BITMAPS, letters, i + 1), load(_BITMAPS, letters, i + 2)
        firsts, longer = (
            first_letters(load(_BITMAPS, letters, i), here),
            without_lowest_bit(lengths),
        )
        wanted = _before_end(here, after, shortest)
        while longer:
            wanted |= _before_end(here, after, trailing_zeros(longer))
            longer = without_lowest_bit(longer)
        words += popcount(firsts)
        store(marks, i, firsts & wanted)
    return vectors.sum_lanes(words)


@helper
def first_letters(before: Vector, here: Vector) -> Vector:
    """The ones of a bitmap that follow a zero."""
    return here & ~((here << 1) | (before >> 63))


@helper
def _before_end(here: Vector, after: Vector, length: int) -> Vector:
    """The bits of `here` that are `length` before a word's end, which may be in `after`."""
    return _look_ahead(here, after, length - 1) & ~_look_ahead(here, after, length)


@helper
def _look_ahead(here: Vector, after: Vector, places: int) -> Vector:
    """For each bit of `here`, the bit 0 to 63 `places` on. A shift by 64 would be undefined."""
    return (here >> places) | ((after << 1) << (63 - places))
