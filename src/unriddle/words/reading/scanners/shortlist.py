"""The scanner for any script: it copies out the entries that may be usable or may be no words.

The others, nearly all, are proved by `bitmaps` and `pages` to be words of an unwanted length.
"""

from typing import NamedTuple

import numpy as np

from unriddle.compute.memory import Memory, require
from unriddle.compute.team import Team, share_out
from unriddle.native import Array, Array2D, Text, helper, kernel
from unriddle.native.hints import scratch
from unriddle.native.vectors import VectorType, load, splat, sum_lanes
from unriddle.words.question import Question
from unriddle.words.reading.filtering import Is
from unriddle.words.reading.scanners import bitmaps
from unriddle.words.reading.scanners.bitmaps import Bitmaps
from unriddle.words.reading.scanners.characters import Characters, learn
from unriddle.words.reading.scanners.chunks import (
    BITMAP,
    ENTRIES,
    FULL,
    KEPT,
    UNCLEAN,
    Chunks,
    Saved,
    Scan,
    scan_chunk,
)
from unriddle.words.reading.scanners.pages import clear_pages

_APOSTROPHES, _TURKISH_IS, _SMALL_IS, _CAPITAL_IS, _UNCOUNTED = range(ENTRIES + 1, ENTRIES + 6)
_BYTES = VectorType(np.uint8)
_MOST_IN_BYTE = 255
_SMALL_I, _CAPITAL_I = b"iI"
_TURKISH_LEAD, _DOTLESS_LAST = "ı".encode()  # İ is the character before


class Shortlist(NamedTuple):
    """What a scan has found."""

    text: bytes  # entries, each with a newline
    entries: int  # in the whole list
    apostrophes: int  # entries that are left out of `text` for one
    forms_of_i: Is


class _Job(NamedTuple):
    chunks: Chunks
    characters: Characters
    lengths: int  # bit n - 1 for each wanted length n
    separator: int  # the byte between an entry and its count, or 0
    counts_every_i: bool  # or only those of the chunks that may have ı or İ
    out: Array2D[np.uint8]  # by member


def make_shortlist(
    saved: Saved,
    separator: int,
    question: Question,
    threads: int,
    memory: Memory,
    counts_every_i: bool = False,
) -> Shortlist | None:
    """The shortlist, or None if a line lacks its `separator` and count, or is too long."""
    scan, room, parts, unknown = Scan(saved, threads), 1024 + saved.size // 16, [], 0
    while True:
        require(2 * room, "reading this word list", memory)
        out = np.empty((scan.team.members, room), np.uint8)
        characters = learn(question.spelling, unknown)
        job = _Job(scan.chunks, characters, question.length_bits(), separator, counts_every_i, out)
        _scan(scan.team, scan.count, job)
        parts += [out[member, :size].data for member, size in enumerate(scan.take_kept()) if size]
        if (halted := scan.take_halt()) == UNCLEAN:
            return None
        if not halted:
            break
        room, unknown = (4 * room, 0) if halted == FULL else (room, halted)
    text = b"".join(parts)
    turkish = scan.total(_TURKISH_IS) + (text.count("I\u0307".encode()) if b"\xcc" in text else 0)
    forms_of_i = Is(turkish, scan.total(_SMALL_IS), scan.total(_CAPITAL_IS))
    if question.letters is None and forms_of_i.are_turkish() and scan.total(_UNCOUNTED):
        return make_shortlist(saved, separator, question, threads, memory, counts_every_i=True)
    return Shortlist(text, scan.total(ENTRIES), scan.total(_APOSTROPHES), forms_of_i)


@kernel
def _scan(team: Team, count: int, job: _Job) -> None:
    share_out(team, count, _task, job)


@helper
def _task(job: _Job, number: int, member: int) -> None:
    scan_chunk(_scan_text, job, number, member)


@helper
def _scan_text(job: _Job, text: Text, blocks: int, member: int) -> int:
    tallies = job.chunks.tallies[member]
    maps = Bitmaps(scratch(BITMAP), scratch(BITMAP), scratch(BITMAP), scratch(BITMAP))
    is_wide = bitmaps.map_bytes(text, blocks, maps)
    unknown, may_be_turkish = clear_pages(text, blocks * is_wide, job.characters, maps)
    if unknown:
        return unknown
    if job.separator and not bitmaps.remove_counts(text, blocks, job.separator, maps.entry):
        return UNCLEAN
    entries = bitmaps.mark_lengths(blocks, job.lengths, maps)
    apostrophes = bitmaps.mark_doubts(text, blocks, maps)
    size = bitmaps.copy_marked(text, blocks, maps, job.out[member], tallies[KEPT])
    if size == FULL:
        return FULL
    tallies[KEPT] = size
    tallies[ENTRIES] += entries
    tallies[_APOSTROPHES] += apostrophes
    counts_is = may_be_turkish | job.counts_every_i
    tallies[_UNCOUNTED] += not counts_is
    for first in range(0, 64 * blocks if counts_is else 0, _MOST_IN_BYTE * _BYTES.lanes):
        _count_is(text, first, min(first + _MOST_IN_BYTE * _BYTES.lanes, 64 * blocks), tallies)
    return 0


@helper
def _count_is(text: Text, first: int, stop: int, tallies: Array[np.int64]) -> None:
    turkish, small, capital = splat(_BYTES, 0), splat(_BYTES, 0), splat(_BYTES, 0)
    for place in range(first, stop, _BYTES.lanes):
        here, after = load(_BYTES, text, place), load(_BYTES, text, place + 1)
        turkish -= (here == _TURKISH_LEAD) & ((after | 1) == _DOTLESS_LAST)
        small, capital = small - (here == _SMALL_I), capital - (here == _CAPITAL_I)
    tallies[_TURKISH_IS] += sum_lanes(turkish)
    tallies[_SMALL_IS] += sum_lanes(small)
    tallies[_CAPITAL_IS] += sum_lanes(capital)
