"""The scanner for the usual list, which has nothing but ASCII letters and line ends.

Most of a dictionary is words of the wrong length, so they are never looked at one by one. A chunk
of text becomes a bitmap of its letters, and runs of the wanted lengths are found by shifting it:

    text       c a t ⏎ f j o r d ⏎ q u a r t z ⏎
    letters    1 1 1 0 1 1 1 1 1 0 1 1 1 1 1 1 0
    firsts     1 0 0 0 1 0 0 0 0 0 1 0 0 0 0 0 0     a letter that follows no letter
    lasts      0 0 1 0 0 0 0 0 1 0 0 0 0 0 0 1 0     a letter that no letter follows
    five?      0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 0     a first, with a last four places on

Two short words can pass for one, so each marked word is measured before it is kept. A letter's code
is its low five bits, whatever its case: a is 1 and z is 26.
"""

from typing import Any, NamedTuple

import numpy as np

from unriddle.compute.memory import Memory, require
from unriddle.compute.team import Team, share_out
from unriddle.native import Array, Array2D, Array3D, Text, helper, kernel, vectors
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
from unriddle.words.question import Question
from unriddle.words.reading.scanners.chunks import (
    BITMAP,
    BLOCK,
    ENTRIES,
    FULL,
    KEPT,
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
_EIGHT_CODES = VectorType(np.uint8, 8)
_SETS = VectorType(np.uint32, 8)
_QUEUE_SIZE = 4096  # a power of two, and more than the blocks in a chunk
_QUEUE = VectorType(np.uint16, _QUEUE_SIZE)
_CASE_BIT, _A = b" a"
_Z = 25  # counted from a
_LOW_FIVE_BITS = 0x1F1F1F1F1F1F1F1F  # of each byte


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
    letters, marks, queue = scratch(BITMAP), scratch(BITMAP), scratch(_QUEUE)
    if not _map_letters(text, blocks, letters):
        return UNCLEAN
    entries = _mark_words(letters, blocks, job.lengths, marks)
    sets, spellings, kept = job.sets[member], job.spellings[member], tallies[KEPT]

    # A block that has more marks goes to the back of the queue, so that no branch depends on that.
    head, tail = 0, list_marked(marks, blocks, queue)
    while head < tail:
        if kept == len(sets):
            return FULL
        block = queue[head & (_QUEUE_SIZE - 1)]
        bit, rest = trailing_zeros(marks[block]), without_lowest_bit(marks[block])
        marks[block], queue[tail & (_QUEUE_SIZE - 1)] = rest, block
        head, tail = head + 1, tail + (rest != 0)
        length = _run_length(letters[block + 1], letters[block + 2], bit)
        used = sets[kept] = _copy_word(text, 64 * block + bit, length, spellings[kept])
        kept += (popcount(used & job.allowed) == length) & has_bit(job.lengths, length)
    tallies[KEPT], tallies[ENTRIES] = kept, tallies[ENTRIES] + entries
    return 0


@helper
def _map_letters(text: Text, blocks: int, letters: Array[np.int64]) -> bool:
    """Fill the bitmap, between empty blocks. False if there is more than letters and line ends."""
    highest, letters[0], letters[blocks + 1] = splat(BLOCK, 0), 0, 0
    for i in range(blocks):
        block = load(BLOCK, text, 64 * i)
        as_letter = letter_number(block)
        letters[i + 1] = ~bitmask(as_letter)
        highest = vectors.maximum(highest, as_letter & ~line_ends(block))
    return not vectors.any_lane(highest > _Z)


@helper
def letter_number(block: Vector) -> Vector:
    """0 to 25 for a letter, and more for any other byte. A line end gets its top bit set."""
    return (block | _CASE_BIT) - _A


@helper
def _mark_words(letters: Array[np.int64], blocks: int, lengths: int, marks: Array[np.int64]) -> int:
    """Mark the words that may have a wanted length. Returns the number of all words."""
    words = splat(_BITMAPS, 0)
    for i in range(0, blocks, _BITMAPS.lanes):
        here, after = load(_BITMAPS, letters, i + 1), load(_BITMAPS, letters, i + 2)
        firsts = first_letters(load(_BITMAPS, letters, i), here)
        words += popcount(firsts)
        lasts, next_lasts = _last_letters(here, after), _last_letters(after, splat(_BITMAPS, 0))
        wanted, gaps = splat(_BITMAPS, 0), lengths >> 1  # from a word's first letter to its last
        while gaps:
            gap, gaps = trailing_zeros(gaps), without_lowest_bit(gaps)
            wanted |= firsts & _look_ahead(lasts, next_lasts, gap)
        store(marks, i, wanted)
    return vectors.sum_lanes(words)


@helper
def first_letters(before: Vector, here: Vector) -> Vector:
    """The ones of a bitmap that follow a zero."""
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
    """Write a word's codes and then zeros, eight at a time. Returns its letter set."""
    used = done = 0
    while True:
        in_word = low_bits(8 * max(0, length - done))
        codes = load(_EIGHT_BYTES, text, place + done)[0] & _LOW_FIVE_BITS & in_word
        store(spelling, done, splat(_EIGHT_BYTES, codes))
        used, done = used | _bits_of(codes), done + 8
        if done >= len(spelling):
            return used >> 1  # code 0 is padding


@helper
def _bits_of(codes: int) -> int:
    """A bit for each of the eight codes in an int."""
    bits = splat(_SETS, 1) << u32(vectors.reinterpret(_EIGHT_CODES, splat(_EIGHT_BYTES, codes)))
    bits |= shuffle(bits, (4, 5, 6, 7, 0, 1, 2, 3))
    bits |= shuffle(bits, (2, 3, 0, 1, 6, 7, 4, 5))
    return bits[0] | bits[1]
