"""The `simd` engine: a vector tests as many words as it has bits.

A bucket is cut into blocks of one word to a bit, 256 words with AVX2. The alphabet is cut into
runs of five letters. For each run, and each choice of which of its letters are free, a block has a
row that marks the words needing no others:

                            fjord  foxed  faces  …
    run e a i o s = 11111     1      1      1
                  = 01110     1      0      0         without e and s
                  = 11101     0      0      1         without o

The words that fit a state are then the AND of one row for each run: five loads for a whole block
of English, and the answer is exact. This is the tiers of the scalar engine, taken to every letter.
"""

from typing import Any, NamedTuple

import numpy as np

from unriddle.compute.memory import Memory, require
from unriddle.compute.team import Team, share_out
from unriddle.native import Array, helper, kernel
from unriddle.native.bits import (
    bit_length,
    ceil_div,
    low_bits,
    popcount,
    trailing_zeros,
    u8,
    without_lowest_bit,
)
from unriddle.native.calls import first_aligned
from unriddle.native.hints import scratch
from unriddle.native.vectors import Vector, VectorType, bitmask, load, splat, store
from unriddle.words.engines.walk import walk_with
from unriddle.words.index import Index, Pieces
from unriddle.words.letters import MAX_LETTERS

_ROW = VectorType(np.int64)
LANES = _ROW.lanes
BLOCK = 64 * LANES  # words
_MARKS = VectorType(np.int64, 64)
_AT_A_TIME = 6
_RUN = 5  # letters
_FEWEST_RUNS = 5
_ALL_FREE = (1 << _RUN) - 1
_RUN_SIZE = LANES << _RUN  # ints
_COLUMNS = VectorType(np.int64, (MAX_LETTERS + 8) * LANES)
_SETS = VectorType(np.int64, 64)


class Sieve(NamedTuple):
    """The rows of every block."""

    rows: Array[np.int64]  # [block, run, free letters of the run, lane]
    blocks: Array[np.int64]  # where each bucket's first block begins in `rows`
    runs: int


def build(index: Index, team: Team, memory: Memory) -> Sieve:
    """The sieve for `index`."""
    runs = max(_FEWEST_RUNS, ceil_div(index.letters - 1, _RUN))  # the rarest letter needs no test
    size = (index.size // BLOCK + index.letters) * runs * _RUN_SIZE
    require(8 * size, "the index of this word list", memory)
    sieve = Sieve(np.empty(size + 8, np.int64), np.empty(MAX_LETTERS + 1, np.int64), runs)
    fill_sieve(team, index.pieces, index.letters, sieve)
    return sieve


@kernel
def fill_sieve(team: Team, pieces: Pieces, letters: int, sieve: Sieve) -> None:
    at = first_aligned(sieve.rows)
    for bucket in range(MAX_LETTERS + 1):
        sieve.blocks[bucket] = at
        blocks = ceil_div(pieces.buckets[bucket + 1] - pieces.buckets[bucket], BLOCK)
        at += blocks * sieve.runs * _RUN_SIZE
    share_out(team, letters + 1, _fill_bucket, (pieces, sieve))


@helper
def _fill_bucket(shared: tuple[Pieces, Sieve], bucket: int, member: int) -> None:
    (pieces, sieve), columns = shared, scratch(_COLUMNS)
    at, stop = sieve.blocks[bucket], pieces.buckets[bucket + 1]
    columns[:] = 0
    for first in range(pieces.buckets[bucket], stop, BLOCK):
        for lane in range(min(LANES, ceil_div(stop - first, 64))):
            _transpose(load(_SETS, pieces.sets, first + 64 * lane), bucket, columns[lane:])
        for run in range(sieve.runs):
            rows = sieve.rows[at + run * _RUN_SIZE :]
            _fill_run(stop - first, columns[run * _RUN * LANES :], rows)
        at = next_block(sieve, at)


@helper
def _transpose(sets: Vector, letters: int, columns: Array[np.int64]) -> None:
    """For each of the first `letters`, mark the sets that have it."""
    for lowest in range(0, letters, 8):
        eight = u8(sets >> lowest)
        for bit in range(8):
            columns[(lowest + bit) * LANES] = bitmask(eight << (7 - bit))


@helper
def _fill_run(words: int, columns: Array[np.int64], rows: Array[np.int64]) -> None:
    """Make each row from the one with another letter free, by dropping the words that have it."""
    for lane in range(LANES):
        rows[_ALL_FREE * LANES + lane] = low_bits(max(0, words - 64 * lane))
    for free in range(_ALL_FREE - 1, -1, -1):
        letter = trailing_zeros(~free)
        looser = load(_ROW, rows, (free | (1 << letter)) * LANES)
        store(rows, free * LANES, looser & ~load(_ROW, columns, letter * LANES))


@helper
def push_fitting(sieve: Sieve, pieces: Pieces, free: int, pending: Any, top: int) -> int:
    bucket, marks = bit_length(free), scratch(_MARKS)
    at, stop = sieve.blocks[bucket], pieces.buckets[bucket + 1]
    first = pieces.buckets[bucket]
    while first < stop:
        # Many blocks are tested before any word is pushed, so that their loads overlap.
        marked_lanes = lane = 0
        while lane < _MARKS.lanes and first + 64 * lane < stop:
            fitting = fitting_in_block(sieve, at, free)
            store(marks, lane, fitting)
            marked_lanes |= bitmask(fitting != 0) << lane
            at, lane = next_block(sieve, at), lane + LANES
        while marked_lanes:
            lane, marked_lanes = trailing_zeros(marked_lanes), without_lowest_bit(marked_lanes)
            top = push_marked(marks[lane], first + 64 * lane, pending, top)
        first += 64 * _MARKS.lanes
    return top


@helper
def next_block(sieve: Sieve, at: int) -> int:
    """Where the block after the one `at` begins."""
    return at + sieve.runs * _RUN_SIZE


@helper
def fitting_in_block(sieve: Sieve, at: int, free: int) -> Vector:
    """A mark for each word of the block `at` that has only free letters."""
    fitting = splat(_ROW, -1)
    for run in range(_FEWEST_RUNS):  # a fixed number, which is unrolled
        fitting &= _row(sieve, at, run, free)
    for run in range(_FEWEST_RUNS, sieve.runs):
        fitting &= _row(sieve, at, run, free)
    return fitting


@helper
def _row(sieve: Sieve, at: int, run: int, free: int) -> Vector:
    free_in_run = (free >> (_RUN * run)) & _ALL_FREE
    return load(_ROW, sieve.rows, at + run * _RUN_SIZE + free_in_run * LANES)


@helper
def push_marked(marks: int, first: int, pending: Any, top: int) -> int:
    """Push `first` plus the place of each one in `marks`. Returns the new top.

    It writes several at a time, even past the end, which is cheaper than a mispredicted branch.
    """
    end = top + popcount(marks)
    while top < end:
        for i in range(_AT_A_TIME):
            pending[top + i], marks = first + trailing_zeros(marks), without_lowest_bit(marks)
        top += _AT_A_TIME
    return end


walk = walk_with(Sieve, push_fitting)
