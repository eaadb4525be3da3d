"""The search under the compiled engines: depth first, rarest letter first.

A *state* is the set of free letters and a stage of the plan. Its rarest free letter is either in
the next word, which must then come from that letter's bucket, or is skipped, if there are letters
to spare. So every solution is met once. An engine only has to say which words of a bucket fit.

The walk keeps its whole stack in a `Stack`, so it can stop after any step and go on later:

    frames    [ the start | after one piece | after two | … ]      a state and its counts so far
    pending   [ pieces yet to try in frame 0 | in frame 1 | … ]    tried from the right

A finished state's counts go to the memo. Counting adds them when the state comes up again;
listing can't, but passes over the states that led nowhere.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from unriddle.native import Array, Array2D, Kernel, helper, kernel
from unriddle.native.bits import bit_length, popcount, trailing_zeros, without_lowest_bit
from unriddle.native.hints import unlikely
from unriddle.words.engines.capacity import Capacity, most_words, table_after
from unriddle.words.engines.memo import UNKNOWN, Slots, look_up, prefetch_slot, record
from unriddle.words.engines.plan import DONE, LENGTHS, Plan
from unriddle.words.index import Pieces, skip_of
from unriddle.words.letters import MAX_LETTERS

SATURATED = (1 << 62) - 1
"""Counts stop here, and the caller splits the state to get an exact one."""

FREE, STAGE, BASE, PIECE, SETS, ANAGRAMS = FIELDS = range(6)
"""A frame's fields. BASE is where its pending pieces begin, and PIECE the one being tried."""

DEPTH, TOP, FLOOR = range(3)
MAX_DEPTH = MAX_LETTERS + 2
FINISHED = -1
SLACK = 8  # spare places at the end of `pending`


class SearchTables(NamedTuple):
    """All that a walk reads, apart from its engine's own table."""

    pieces: Pieces
    plan: Plan
    capacity: Capacity


class Stack(NamedTuple):
    """Where a walk has got to."""

    frames: Array2D[np.int64]
    pending: Array[np.int32]
    place: Array[np.int64]  # DEPTH (or FINISHED), the TOP of `pending`, the first frame (FLOOR)


class SolutionBatch(NamedTuple):
    """Solutions as arrays. A walk that is given no rows only counts."""

    rows: Array2D[np.int32]  # the groups of each solution, padded with the piece NOTHING
    unused: Array[np.int64]


def empty_batch(rows: int, width: int) -> SolutionBatch:
    """Room for so many solutions."""
    return SolutionBatch(np.empty((rows, width), np.int32), np.empty(rows, np.int64))


def walk_with(table_type: Any, push_fitting: Callable[..., int]) -> Kernel[..., tuple[int, int]]:
    """The walk for an engine.

    `push_fitting(table, pieces, free, pending, top)` must push, in rising order, the words of the
    rarest free letter's bucket that have only free letters, and give the new top. It may overwrite
    SLACK places above that.
    """

    @kernel
    def walk(
        table: table_type,
        tables: SearchTables,
        slots: Slots,
        stack: Stack,
        batch: SolutionBatch,
        steps: int,
    ) -> tuple[int, int]:
        """Walk until the steps or the rows run out. Returns solutions listed and states stored."""
        frames, pending, listing = stack.frames, stack.pending, len(batch.unused) > 0
        depth, top, listed, stored = stack.place[DEPTH], stack.place[TOP], 0, 0
        while steps > 0 and depth != FINISHED:
            steps -= 1
            if top == frames[depth, BASE]:
                if depth == stack.place[FLOOR]:
                    depth = FINISHED
                else:
                    _close(tables.pieces, slots, frames, depth)
                    depth, stored = depth - 1, stored + 1
                continue

            top -= 1
            frames[depth, PIECE] = pending[top]
            free, stage = state_after(
                tables, frames[depth, FREE], frames[depth, STAGE], pending[top]
            )
            if stage == DONE:
                _add(tables.pieces, frames, depth, 1, 1)
                if listing:
                    write_row(tables.pieces, frames, depth, batch, listed, free)
                    listed += 1
                    if listed == len(batch.unused):
                        break
                continue

            sets, anagrams = look_up(slots, free, stage)
            if sets != UNKNOWN and not (listing and sets):
                _add(tables.pieces, frames, depth, sets, anagrams)
                continue

            base, top = top, push_children(push_fitting, table, tables, free, stage, pending, top)
            steps -= scan_steps(tables.pieces, free)
            if top == base:  # as for most states, which so need no frame
                record(slots, free, stage, 0, 0)
                stored += 1
            else:
                depth += 1
                open_frame(frames, depth, free, stage, base)
                _prefetch_children(tables, slots, free, stage, pending, base, top)
        stack.place[DEPTH], stack.place[TOP] = depth, top
        return listed, stored

    return walk


@helper
def state_after(tables: SearchTables, free: int, stage: int, piece: int) -> tuple[int, int]:
    """The state that `piece` leads to."""
    following = tables.plan.after[stage * LENGTHS + tables.pieces.lengths[piece]]
    return free ^ tables.pieces.sets[piece], following


@helper
def push_children(
    push_fitting: Any,
    table: Any,
    tables: SearchTables,
    free: int,
    stage: int,
    pending: Any,
    base: int,
) -> int:
    """Push the pieces that a state may go on with, its skip lowest. Returns the new top."""
    spare = popcount(free) - tables.plan.letters[stage]
    if spare < 0:
        return base
    pending[base] = skip_of(tables.pieces, free)
    top = push_fitting(table, tables.pieces, free, pending, base + (spare > 0))
    return _prune(tables, free, stage, pending, base, top)


@helper
def _prune(tables: SearchTables, free: int, stage: int, pending: Any, base: int, top: int) -> int:
    """Drop the pieces above `base` that leave no room for the other words. Returns the top."""
    kept, table = base, table_after(tables.capacity, free)
    for first in range(base, top, 64):
        # Deciding first and moving afterwards keeps each test from waiting for the one before.
        viable = 0
        for i in range(min(first + 64, top) - 1, first - 1, -1):
            rest, following = state_after(tables, free, stage, pending[i])
            fits = most_words(tables.capacity, table, rest) >= tables.plan.words[following]
            viable = 2 * viable + fits
        while viable:
            pending[kept] = pending[first + trailing_zeros(viable)]
            kept, viable = kept + 1, without_lowest_bit(viable)
    return kept


@helper
def scan_steps(pieces: Pieces, free: int) -> int:
    """The steps that looking through a state's bucket counts for."""
    return (pieces.buckets[bit_length(free) + 1] - pieces.buckets[bit_length(free)]) >> 6


@helper
def open_frame(frames: Array2D[np.int64], depth: int, free: int, stage: int, base: int) -> None:
    frames[depth, FREE], frames[depth, STAGE], frames[depth, BASE] = free, stage, base
    frames[depth, SETS] = frames[depth, ANAGRAMS] = 0


@helper
def _close(pieces: Pieces, slots: Slots, frames: Array2D[np.int64], depth: int) -> None:
    sets, anagrams = frames[depth, SETS], frames[depth, ANAGRAMS]
    record(slots, frames[depth, FREE], frames[depth, STAGE], sets, anagrams)
    _add(pieces, frames, depth - 1, sets, anagrams)


@helper
def _add(pieces: Pieces, frames: Array2D[np.int64], depth: int, sets: int, anagrams: int) -> None:
    """Add to a frame's counts the solutions that follow the piece it is trying."""
    weight = pieces.weights[frames[depth, PIECE]]  # below 2**30, as a list is shorter than that
    if unlikely(anagrams >> 32 != 0) and anagrams > SATURATED // weight:
        anagrams, weight = SATURATED, 1
    frames[depth, SETS] = min(frames[depth, SETS] + sets, SATURATED)
    frames[depth, ANAGRAMS] = min(frames[depth, ANAGRAMS] + anagrams * weight, SATURATED)


@helper
def _prefetch_children(
    tables: SearchTables, slots: Slots, free: int, stage: int, pending: Any, base: int, top: int
) -> None:
    """Fetch the memo's slots for all of a state's children at once, if it is too big to cache."""
    if len(slots) > 1 << 16:
        for piece in pending[base:top]:
            child, following = state_after(tables, free, stage, piece)
            prefetch_slot(slots, child, following)


@helper
def write_row(
    pieces: Pieces, frames: Array2D[np.int64], depth: int, batch: SolutionBatch, row: int, free: int
) -> None:
    """Write down the solution that the frames have reached. Its last piece is always a word."""
    column = 0
    for level in range(depth + 1):
        piece = frames[level, PIECE]
        is_word = pieces.lengths[piece] != 0
        batch.rows[row, column] = piece
        column, free = column + is_word, free | (pieces.sets[piece] * (not is_word))
    for rest in range(column, batch.rows.shape[1]):
        batch.rows[row, rest] = skip_of(pieces, 0)
    batch.unused[row] = free
