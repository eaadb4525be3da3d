"""Passing a list through a scanner: a chunk at a time, on the team, until all are done.

Each member reads its chunks into a window that stays in the cache, which is quicker than mapping
the file or reading it whole. A line belongs to the chunk that has the line end before it.

A scanner that cannot finish a chunk leaves it undone, and halts the others with its reason.
"""

import ctypes
import os
import sys
from typing import Any, NamedTuple

import numpy as np

from unriddle.compute.team import team_for
from unriddle.native import CPU, Array, Array2D, Text, helper
from unriddle.native.bits import ceil_div, popcount, round_up, trailing_zeros, without_lowest_bit
from unriddle.native.calls import address_of, c_function, call, first_aligned
from unriddle.native.vectors import Vector, VectorType, bitmask, load, lookup, splat, store

CHUNK = 1 << 17
BLOCK = VectorType(np.uint8, 64)
"""A bitmap of text has an int for each block, whose lowest bit is the block's first byte."""

LONGEST_LINE = 448
BLOCKS_AT_A_TIME = 8  # a window's text is padded to a multiple of this many
MOST_BLOCKS = (CHUNK + LONGEST_LINE + 64) // 64 + BLOCKS_AT_A_TIME
BITMAP = VectorType(np.int64, MOST_BLOCKS + 2)
MARKED_BLOCKS = VectorType(np.uint16, MOST_BLOCKS + 64)
NEWLINE, _RETURN = b"\n\r"

UNCLEAN, FULL = -1, -2
"""Reasons to halt. A positive one is a character that the scanner needs to be told about."""

KEPT, ENTRIES = range(2)
"""The first of a member's tallies."""

PREAD = c_function(ctypes.CDLL(None), "pread") if hasattr(os, "pread") else 0

_BYTES_PER_MICROSECOND = 8_000
_NIBBLE_TABLE = VectorType(np.uint8, 16)
_LINE_ENDS = np.array([n if n in b"\n\r" else n ^ 1 for n in range(16)], np.uint8)
_BITMAPS = VectorType(np.int64)
_AT_A_TIME = 20
_LOW_NIBBLE = 15
_TAKES_ANY_INDEX = CPU.has("ssse3")  # its look-up ignores the upper bits of an index below 128


class Saved(NamedTuple):
    """A list as it was saved: an open file, or else `data`."""

    descriptor: int
    pread: int  # the C function, or 0 for data
    data: Text
    size: int
    start: int = 0  # after any byte order mark and header

    def part(self, offset: int, size: int) -> bytes:
        """So many bytes, or those up to the end."""
        if sys.platform != "win32" and self.pread:
            return os.pread(self.descriptor, size, offset)
        return self.data[offset : offset + size]


class Chunks(NamedTuple):
    """How far a scan has got."""

    saved: Saved
    chunk_bytes: int
    windows: Array2D[np.uint8]  # by member
    tallies: Array2D[np.int64]  # by member
    done: Array[np.int64]  # whether each chunk is, and last the reason for a halt


class Scan:
    """The team and the buffers for one scan of a list."""

    def __init__(self, saved: Saved, threads: int) -> None:
        self.count = ceil_div(saved.size, CHUNK)
        self.team = team_for(min(threads, self.count), saved.size / _BYTES_PER_MICROSECOND)
        windows = np.empty((self.team.members, 64 * (MOST_BLOCKS + 2)), np.uint8)
        tallies = np.zeros((self.team.members, 16), np.int64)
        self.chunks = Chunks(saved, CHUNK, windows, tallies, np.zeros(self.count + 1, np.int64))

    def take_halt(self) -> int:
        """Why the last round halted, or 0 if every chunk is done."""
        reason, self.chunks.done[-1] = self.chunks.done.item(-1), 0
        return reason

    def take_kept(self) -> list[int]:
        """How much each member has kept since the last call."""
        kept = self.chunks.tallies[:, KEPT].tolist()
        self.chunks.tallies[:, KEPT] = 0
        return kept

    def total(self, tally: int) -> int:
        """The sum of one tally over the members."""
        return sum(self.chunks.tallies[:, tally].tolist())


@helper
def scan_chunk(scanner: Any, job: Any, number: int, member: int) -> None:
    """Pass a chunk of `job.chunks` to `scanner(job, text, blocks, member)`: 0, or why it halts."""
    done, window = job.chunks.done, job.chunks.windows[member]
    window = window[first_aligned(window) :]
    if not (done[number] or done[len(done) - 1]):
        blocks = _read_lines(job.chunks, number, window)
        if reason := scanner(job, window, blocks, member) if blocks else UNCLEAN:
            done[len(done) - 1] = reason
        else:
            done[number] = 1


@helper
def _read_lines(chunks: Chunks, number: int, window: Array[np.uint8]) -> int:
    """Put a chunk's lines in `window`, among line ends. Returns its blocks, or 0 if it cannot."""
    saved, offset = chunks.saved, number * chunks.chunk_bytes
    size = min(chunks.chunk_bytes + LONGEST_LINE, saved.size - offset)
    if not _read(saved, offset, size, window):
        return 0
    window[size] = NEWLINE
    stop = _line_end_from(window, min(chunks.chunk_bytes, size))
    if stop == chunks.chunk_bytes + LONGEST_LINE:
        return 0
    for place in range(_line_end_from(window, 0) if number else saved.start):
        window[place] = NEWLINE
    end = round_up(stop + 1, 64 * BLOCKS_AT_A_TIME)
    for place in range(stop, end + 64, 64):
        store(window, place, splat(BLOCK, NEWLINE))
    return end >> 6


@helper
def _read(saved: Saved, offset: int, size: int, window: Array[np.uint8]) -> bool:
    """Whether all the bytes came. If not, the general reader will say what is wrong."""
    if saved.pread:
        return call(saved.pread, saved.descriptor, address_of(window, 0), size, offset) == size
    whole = size & -BLOCK.lanes
    for place in range(0, whole, BLOCK.lanes):
        store(window, place, load(BLOCK, saved.data, offset + place))
    for place in range(whole, size):
        window[place] = saved.data[offset + place]
    return True


@helper
def _line_end_from(window: Array[np.uint8], place: int) -> int:
    while window[place] != NEWLINE and window[place] != _RETURN:
        place += 1
    return place


@helper
def line_ends(block: Vector) -> Vector:
    """A mask of the bytes that are LF or CR."""
    return (
        lookup(
            load(_NIBBLE_TABLE, _LINE_ENDS, 0), block if _TAKES_ANY_INDEX else block & _LOW_NIBBLE
        )
        == block
    )


@helper
def list_marked(marks: Array[np.int64], blocks: int, queue: Array[np.uint16]) -> int:
    """List the blocks that have a mark. Returns their number."""
    count = 0
    for first in range(0, blocks, 64):
        marked = 0
        for i in range(0, min(64, blocks - first), _BITMAPS.lanes):
            marked |= bitmask(load(_BITMAPS, marks, first + i) != 0) << i
        end = count + popcount(marked)
        while count < end:  # writing past the end is cheaper than a mispredicted branch
            for i in range(_AT_A_TIME):
                queue[count + i], marked = (
                    first + trailing_zeros(marked),
                    without_lowest_bit(marked),
                )
            count += _AT_A_TIME
        count = end
    return count
