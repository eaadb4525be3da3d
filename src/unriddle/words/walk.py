"""The search under the compiled engines: depth first, rarest letter first.

A *state* is the set of free letters and a stage of the plan. Its rarest free letter is either in
the next word, which must then come from that letter's bucket, or is skipped, if there are letters
to spare. So every solution is met once. An engine only has to say which words of a bucket fit.

The walk keeps its whole stack in a `Trail`, so it can stop after any step and go on later:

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
from unriddle.words.capacity import Capacity, most_words, table_after
from unriddle.words.index import Pieces, skip_of
from unriddle.words.memo import UNKNOWN, Slots, expect, recall, remember
from unriddle.words.plan import DONE, LENGTHS, Plan
from unriddle.words.ranks import MAX_LETTERS

SATURATED = (1 << 62) - 1
"""Counts stop here, and the caller splits the state to get an exact one."""

FREE, STAGE, BASE, PIECE, SETS, ANAGRAMS = FIELDS = range(6)
"""A frame's fields. BASE is where its pending pieces begin, and PIECE the one being tried."""

DEPTH, TOP, FLOOR = range(3)
MAX_DEPTH = MAX_LETTERS + 2
FINISHED = -1
SLACK = 8  # spare places at the end of `pending`


class Problem(NamedTuple):
    """All that a walk reads, apart from its engine's own table."""

    pieces: Pieces
    plan: Plan
    capacity: Capacity


class Trail(NamedTuple):
    """Where a walk has got to."""

    frames: Array2D[np.int64]
    pending: Array[np.int32]
    place: Array[np.int64]  # DEPTH (or FINISHED), the TOP of `pending`, the first frame (FLOOR)


class Batch(NamedTuple):
    """Solutions in bulk. A walk that is given no rows only counts."""

    rows: Array2D[np.int32]  # the groups of each solution, padded with the piece NOTHING
    unused: Array[np.int64]


def walk_with(table_type: Any, push_fitting: Callable[..., int]) -> Kernel[..., tuple[int, int]]:
    """The walk for an engine.

    `push_fitting(table, pieces, free, pending, top)` must push, in rising order, the words of the
    rarest free letter's bucket that have only free letters, and give the new top. It may scribble
    on SLACK places above that.
    """

    @helper
    def push_children(
        table: Any, problem: Problem, free: int, stage: int, pending: Any, base: int
    ) -> int:
        """Push the pieces that a state may go on with, its skip lowest. The new top."""
        spare = popcount(free) - problem.plan.letters[stage]
        if spare < 0:
            return base
        pending[base] = skip_of(problem.pieces, free)
        top = push_fitting(table, problem.pieces, free, pending, base + (spare > 0))
        return _prune(problem, free, stage, pending, base, top)

    @kernel
    def walk(
        table: table_type, problem: Problem, slots: Slots, trail: Trail, batch: Batch, fuel: int
    ) -> tuple[int, int]:
        """Go on until the fuel or the batch runs out. The solutions listed and states stored."""
        frames, pending, listing = trail.frames, trail.pending, len(batch.unused) > 0
        depth, top, listed, stored = trail.place[DEPTH], trail.place[TOP], 0, 0
        while fuel > 0 and depth != FINISHED:
            fuel -= 1
            if top == frames[depth, BASE]:
                if depth == trail.place[FLOOR]:
                    depth = FINISHED
                else:
                    _close(problem.pieces, slots, frames, depth)
                    depth, stored = depth - 1, stored + 1
                continue

            top -= 1
            frames[depth, PIECE] = pending[top]
            free, stage = _after(problem, frames[depth, FREE], frames[depth, STAGE], pending[top])
            if stage == DONE:
                _add(problem.pieces, frames, depth, 1, 1)
                if listing:
                    _write(problem.pieces, frames, depth, batch, listed, free)
                    listed += 1
                    if listed == len(batch.unused):
                        break
                continue

            sets, anagrams = recall(slots, free, stage)
            if sets != UNKNOWN and not (listing and sets):
                _add(problem.pieces, frames, depth, sets, anagrams)
                continue

            base, top = top, push_children(table, problem, free, stage, pending, top)
            fuel -= _bucket_size(problem.pieces, free) >> 6
            if top == base:  # as for most states, which so need no frame
                remember(slots, free, stage, 0, 0)
                stored += 1
            else:
                depth += 1
                _open(frames, depth, free, stage, base)
                _expect_all(problem, slots, free, stage, pending, base, top)
        trail.place[DEPTH], trail.place[TOP] = depth, top
        return listed, stored

    return walk


@helper
def _after(problem: Problem, free: int, stage: int, piece: int) -> tuple[int, int]:
    """The state that `piece` leads to."""
    following = problem.plan.after[stage * LENGTHS + problem.pieces.lengths[piece]]
    return free ^ problem.pieces.sets[piece], following


@helper
def _prune(problem: Problem, free: int, stage: int, pending: Any, base: int, top: int) -> int:
    """Drop the pieces above `base` that leave no room for the other words. The new top."""
    kept, table = base, table_after(problem.capacity, free)
    for first in range(base, top, 64):
        # Deciding first and moving afterwards keeps each test from waiting for the one before.
        hopeful = 0
        for i in range(min(first + 64, top) - 1, first - 1, -1):
            rest, following = _after(problem, free, stage, pending[i])
            fits = most_words(problem.capacity, table, rest) >= problem.plan.words[following]
            hopeful = 2 * hopeful + fits
        while hopeful:
            pending[kept] = pending[first + trailing_zeros(hopeful)]
            kept, hopeful = kept + 1, without_lowest_bit(hopeful)
    return kept


@helper
def _bucket_size(pieces: Pieces, free: int) -> int:
    return pieces.buckets[bit_length(free) + 1] - pieces.buckets[bit_length(free)]


@helper
def _open(frames: Array2D[np.int64], depth: int, free: int, stage: int, base: int) -> None:
    frames[depth, FREE], frames[depth, STAGE], frames[depth, BASE] = free, stage, base
    frames[depth, SETS] = frames[depth, ANAGRAMS] = 0


@helper
def _close(pieces: Pieces, slots: Slots, frames: Array2D[np.int64], depth: int) -> None:
    sets, anagrams = frames[depth, SETS], frames[depth, ANAGRAMS]
    remember(slots, frames[depth, FREE], frames[depth, STAGE], sets, anagrams)
    _add(pieces, frames, depth - 1, sets, anagrams)


@helper
def _add(pieces: Pieces, frames: Array2D[np.int64], depth: int, sets: int, anagrams: int) -> None:
    """Credit a frame with the solutions that follow the piece it is trying."""
    weight = pieces.weights[frames[depth, PIECE]]  # below 2**30, as a list is shorter than that
    if unlikely(anagrams >> 32 != 0) and anagrams > SATURATED // weight:
        anagrams, weight = SATURATED, 1
    frames[depth, SETS] = min(frames[depth, SETS] + sets, SATURATED)
    frames[depth, ANAGRAMS] = min(frames[depth, ANAGRAMS] + anagrams * weight, SATURATED)


@helper
def _expect_all(
    problem: Problem, slots: Slots, free: int, stage: int, pending: Any, base: int, top: int
) -> None:
    """Fetch the memo's slots for all of a state's children at once, if it is too big to cache."""
    if len(slots) > 1 << 16:
        for piece in pending[base:top]:
            child, following = _after(problem, free, stage, piece)
            expect(slots, child, following)


@helper
def _write(
    pieces: Pieces, frames: Array2D[np.int64], depth: int, batch: Batch, row: int, free: int
) -> None:
    """Write down the solution that the frames have reached. Its last piece is always a word."""
    column = 0
    for level in range(depth + 1):
        piece = frames[level, PIECE]
        is_word = pieces.lengths[piece] != 0
        batch.rows[row, column] = piece
        column, free = column + is_word, free | pieces.sets[piece] * (not is_word)
    for rest in range(column, batch.rows.shape[1]):
        batch.rows[row, rest] = skip_of(pieces, 0)
    batch.unused[row] = free
