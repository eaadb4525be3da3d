"""The first try at any search: breadth first, on the team, and given up if the search is large.

The walk spends most of a small search on mispredicted branches, since each of its loops runs a few
times, and never the same few. Here three long loops take turns, with many states in each:

    states  --sieve-->  marks of the words that fit  --capacity-->  fewer marks  -->  more states

It has a sieve of the `viable` words only, and no memo. Each task takes a share of the first words,
and the solutions are sorted at the end into the walk's order, that of falling group numbers.
"""

from typing import NamedTuple

import numpy as np

from unriddle.compute.memory import Memory
from unriddle.compute.team import Team, share_out
from unriddle.native import Array, Array2D, helper, kernel
from unriddle.native.atomics import compare_and_swap, load_acquire
from unriddle.native.bits import (
    bit_length,
    low_bits,
    popcount,
    trailing_zeros,
    u16,
    without_lowest_bit,
)
from unriddle.native.hints import scratch, unlikely
from unriddle.native.vectors import VectorType, bitmask, lane_numbers, load, store
from unriddle.words.engines import simd
from unriddle.words.engines.capacity import table_after
from unriddle.words.engines.plan import DONE
from unriddle.words.engines.simd import Sieve
from unriddle.words.engines.viable import viable_part
from unriddle.words.engines.walk import SLACK, SearchTables, SolutionBatch, empty_batch, state_after
from unriddle.words.index import Index, skip_of
from unriddle.words.index.sorting import KEY, row_of, sort_by_digit

MOST_GROUPS = 32_000
_MOST_STAGES = 1 << 16
MOST_SOLUTIONS = 1 << 11
_MOST_STATES = 1 << 12  # in a task
_MOST_STEPS = 1 << 18  # in all tasks: words and blocks tested
_TASKS_EACH = 4

_LANES_AT_ONCE = 512

_BY_STATE = VectorType(np.int64, _MOST_STATES)
_SHORT_BY_STATE = VectorType(np.uint16, _MOST_STATES)
_BY_LANE = VectorType(np.int64, _LANES_AT_ONCE + MOST_GROUPS // 64 + 128)
_SIXTY_FOUR_LANES = VectorType(np.int64, 64)
_MOVES = VectorType(np.int64, 64 * 64 + SLACK)
_ROW = VectorType(np.int64, simd.LANES)
_BY_SOLUTION = VectorType(np.int64, MOST_SOLUTIONS)
_BYTE_TALLIES = VectorType(np.int32, 256)
_STATE, _ENTRY, _OTHERS = 16, 32, 56  # in a note
_LISTED, _GAVE_UP = range(2)


class _Job(NamedTuple):
    sieve: Sieve
    tables: SearchTables  # of the viable words
    originals: Array[np.int32]
    free: int
    stage: int
    tasks: int  # a power of two, up to 64
    found: SolutionBatch
    progress: Array[np.int64]


class _States(NamedTuple):
    """A task's states, in the order in which they were met."""

    free: Array[np.int64]
    stages: Array[np.uint16]
    parents: Array[np.uint16]
    pieces: Array[np.uint16]  # that led to each


class _Marks(NamedTuple):
    """The lanes of the blocks that some states have been through.

    a note:  [ other words needed : 8 | the state's entry in the capacity tables : 24 |
               the state : 16 | the lane's first word : 16 ]

    Adding a bit's place to its lane's note makes a *move*: the same, with that word.
    """

    words: Array[np.int64]  # a bit for each
    notes: Array[np.int64]


def sweep(
    team: Team,
    index: Index,
    tables: SearchTables,
    free: int,
    stage: int,
    width: int,
    memory: Memory,
) -> SolutionBatch | None:
    """Every solution that follows a state, or None if the search is not small.

    The capacity table must be one of 16 letters, or of all.
    """
    if index.size > MOST_GROUPS or len(tables.plan.words) > _MOST_STAGES:
        return None
    viable, originals = viable_part(index, tables, free, stage)
    sieve, tables = simd.build(viable, team, memory), SearchTables(viable.pieces, *tables[1:])
    tasks = 1 << (_TASKS_EACH * team.members - 1).bit_length()
    rows, unused = found = empty_batch(2 * MOST_SOLUTIONS, width)
    job = _Job(sieve, tables, originals, free, stage, tasks, found, np.zeros(2, np.int64))
    if (listed := run_sweep(team, job)) < 0:
        return None
    return SolutionBatch(rows[listed : 2 * listed], unused[listed : 2 * listed])


@kernel
def run_sweep(team: Team, job: _Job) -> int:
    """Returns the number of solutions, which stand in order after as many rows, or else -1."""
    share_out(team, job.tasks, _task, job)
    if job.progress[_GAVE_UP]:
        return -1
    _sort(job.found, job.originals, job.progress[_LISTED])
    return job.progress[_LISTED]


@helper
def _task(job: _Job, number: int, member: int) -> None:
    states = _States(
        scratch(_BY_STATE),
        scratch(_SHORT_BY_STATE),
        scratch(_SHORT_BY_STATE),
        scratch(_SHORT_BY_STATE),
    )
    marks, solved = _Marks(scratch(_BY_LANE), scratch(_BY_LANE)), scratch(_SHORT_BY_STATE)
    states.free[0], states.stages[0] = job.free, job.stage
    share, moves = 0, scratch(_MOVES)
    for bit in range(number, 64, job.tasks):
        share |= 1 << bit
    done, count, solutions, steps = 0, 1, 0, _MOST_STEPS // job.tasks
    while done < count:
        lanes = 0
        while done < count < _MOST_STATES and lanes < _LANES_AT_ONCE:
            if unlikely(states.stages[done] == DONE):
                solved[solutions], solutions = done, solutions + 1
            else:
                first_words = share if states.stages[done] == job.stage else -1
                lanes, count = _expand(job, states, done, count, first_words, marks, lanes)
            done += 1
        for first in range(0, lanes, 64):
            listed = _list_moves(marks, first, lanes, moves)
            count, steps = (
                _try_moves(job.tables, states, count, moves[:listed]),
                steps - listed - 64,
            )
        if count >= _MOST_STATES or steps < 0 or load_acquire(job.progress, _GAVE_UP):
            job.progress[_GAVE_UP] = 1
            return
    _list(job, states, solved[:solutions])


@helper
def _expand(
    job: _Job, states: _States, state: int, count: int, share: int, marks: _Marks, lanes: int
) -> tuple[int, int]:
    """Mark a state's fitting words that are in `share`, and queue its skip. Returns both counts."""
    tables, sieve, free = job.tables, job.sieve, states.free[state]
    bucket, spare = bit_length(free), popcount(free) - tables.plan.letters[states.stages[state]]
    if unlikely(spare < 0):
        return lanes, count
    others, table = tables.plan.words[states.stages[state]] - 1, table_after(tables.capacity, free)
    note = (others << _OTHERS) | ((table + u16(free)) << _ENTRY) | (state << _STATE)
    at, buckets = sieve.blocks[bucket], tables.pieces.buckets
    for first in range(buckets[bucket], buckets[bucket + 1], simd.BLOCK):
        store(marks.words, lanes, simd.fitting_in_block(sieve, at, free) & share)
        store(marks.notes, lanes, 64 * lane_numbers(_ROW) + (note + first))
        at, lanes = simd.next_block(sieve, at), lanes + simd.LANES
    if spare:
        count = _queue(tables, states, count, note + skip_of(tables.pieces, free))
    return lanes, count


@helper
def _list_moves(marks: _Marks, first: int, lanes: int, moves: Array[np.int64]) -> int:
    """List the moves of 64 lanes, or of those that are left. Returns their number."""
    marked = bitmask(load(_SIXTY_FOUR_LANES, marks.words, first) != 0) & low_bits(lanes - first)
    listed = 0
    while marked:
        lane, marked = first + trailing_zeros(marked), without_lowest_bit(marked)
        listed = simd.push_marked(marks.words[lane], marks.notes[lane], moves, listed)
    return listed


@helper
def _try_moves(tables: SearchTables, states: _States, count: int, moves: Array[np.int64]) -> int:
    """Queue the states after the few moves that leave room for the other words."""
    for first in range(0, len(moves), 64):
        viable, last = 0, min(first + 64, len(moves)) - 1
        for i in range(first, last + 1):
            viable = 2 * viable + (_room_after(tables, moves[i]) >= moves[i] >> _OTHERS)
        while viable:
            move, viable = moves[last - trailing_zeros(viable)], without_lowest_bit(viable)
            count = _queue(tables, states, count, move)
    return count


@helper
def _room_after(tables: SearchTables, move: int) -> int:
    """An upper bound on the words that fit after a move."""
    return tables.capacity.tables[
        ((move >> _ENTRY) & 0xFFFFFF) - u16(tables.pieces.sets[u16(move)])
    ]


@helper
def _queue(tables: SearchTables, states: _States, count: int, move: int) -> int:
    """Add the state that a move leads to, if that leaves room. Returns the number of states."""
    parent, piece = u16(move >> _STATE), u16(move)
    free, stage = state_after(tables, states.free[parent], states.stages[parent], piece)
    if _room_after(tables, move) < tables.plan.words[stage] or count == _MOST_STATES:
        return count
    states.free[count], states.stages[count] = free, stage
    states.parents[count], states.pieces[count] = parent, piece
    return count + 1


@helper
def _list(job: _Job, states: _States, solved: Array[np.uint16]) -> None:
    """Add the solutions that end in these states to the job's."""
    pieces, rows = job.tables.pieces, job.found.rows
    row = load_acquire(job.progress, _LISTED)
    while not compare_and_swap(job.progress, _LISTED, row, row + len(solved)):
        row = load_acquire(job.progress, _LISTED)
    if row + len(solved) > MOST_SOLUTIONS:
        job.progress[_GAVE_UP] = 1
        return
    path = scratch(_SHORT_BY_STATE)
    for last in solved:
        state, words, unused = last + 0, 0, job.free
        while state:
            piece = path[words] = states.pieces[state]
            is_word = pieces.lengths[piece] != 0
            state, words = states.parents[state] + 0, words + is_word
            unused ^= pieces.sets[piece] * is_word
        for column in range(rows.shape[1]):
            rows[row, column] = path[words - 1 - column] if column < words else skip_of(pieces, 0)
        job.found.unused[row], row = unused, row + 1


@helper
def _sort(found: SolutionBatch, originals: Array[np.int32], count: int) -> None:
    """Copy the first `count` solutions after themselves, by falling numbers in the whole index."""
    rows: Array2D[np.int32] = found.rows
    items, spare = scratch(_BY_SOLUTION)[:count], scratch(_BY_SOLUTION)[:count]
    tallies = scratch(_BYTE_TALLIES)
    for i in range(count):
        items[i] = i
    for column in range(rows.shape[1] - 1, -1, -1):
        for i in range(count):
            items[i] = (~rows[row_of(items[i]), column] << KEY) | row_of(items[i])
        sort_by_digit(KEY, tallies, items, spare)
        sort_by_digit(KEY + 8, tallies, spare, items)
    for i in range(count):
        found.unused[count + i] = found.unused[row_of(items[i])]
        for column in range(rows.shape[1]):
            rows[count + i, column] = originals[rows[row_of(items[i]), column]]
