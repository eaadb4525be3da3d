"""The search for high scores: the walk's tree, cut by branch and bound.

It lists only the solutions that score more than a `floor`, which its caller raises as they come in.
A state is passed over if its score so far, and a *bound* on the rest, come to no more than that.
The first bound is the worth of the free letters, less the lightest of those that are to spare,
and no more than the best word's score for each word still wanted.
Searching a state gives a tighter one, the greatest over its children, and the memo keeps that.

A state's children are tried in an order that no floor changes, so equal scores keep one order too.
"""

from typing import NamedTuple

import numpy as np

from unriddle.native import Array, Array2D, helper, kernel
from unriddle.native.bits import bit_length, has_bit, popcount
from unriddle.words.engines import walk
from unriddle.words.engines.memo import UNKNOWN, Slots, look_up, record
from unriddle.words.engines.plan import DONE
from unriddle.words.engines.simd import Sieve, push_fitting
from unriddle.words.engines.walk import (
    BASE,
    DEPTH,
    FINISHED,
    FREE,
    PIECE,
    STAGE,
    TOP,
    SearchTables,
    SolutionBatch,
    Stack,
)
from unriddle.words.index.scores import Scores

SCORE, BOUND = walk.SETS, walk.ANAGRAMS
"""In place of its counts, a frame has the score so far and the bound from its children so far."""

_NO_SOLUTION = -(1 << 62)  # as a bound


class Bounds(NamedTuple):
    """What the bounds are worked out from."""

    scores: Scores
    lightest_first: Array[np.int64]  # the ranks, by their letters' worth
    per_word: int  # the highest score of a word, or 0 if the number of words is open


@kernel
def walk_above(
    floor: int,
    bounds: Bounds,
    sieve: Sieve,
    tables: SearchTables,
    slots: Slots,
    stack: Stack,
    batch: SolutionBatch,
    steps: int,
) -> tuple[int, int]:
    """Walk until the steps or the rows run out. Returns solutions listed and states stored."""
    frames, pending, values = stack.frames, stack.pending, bounds.scores.values
    depth, top, listed, stored = stack.place[DEPTH], stack.place[TOP], 0, 0
    while steps > 0 and listed < len(batch.unused) and depth != FINISHED:
        steps -= 1
        if top == frames[depth, BASE]:
            if depth:
                record(slots, frames[depth, FREE], frames[depth, STAGE], 1, frames[depth, BOUND])
                _raise_bound(frames, depth - 1, values, frames[depth, BOUND])
            depth, stored = depth - 1, stored + 1
            continue

        top -= 1
        piece = frames[depth, PIECE] = pending[top]
        free, stage = walk.state_after(tables, frames[depth, FREE], frames[depth, STAGE], piece)
        score = frames[depth, SCORE] + values[piece]
        if stage == DONE:
            _raise_bound(frames, depth, values, 0)
            if score > floor:
                walk.write_row(tables.pieces, frames, depth, batch, listed, free)
                listed += 1
            continue

        spare = popcount(free) - tables.plan.letters[stage]
        bound, skips_first = _letter_bound(bounds, free, spare)
        if bounds.per_word:
            bound = min(bound, bounds.per_word * tables.plan.words[stage])
        if score + bound > floor:
            known, tighter = look_up(slots, free, stage)
            bound = bound if known == UNKNOWN else min(bound, tighter)
        if score + bound <= floor:
            _raise_bound(frames, depth, values, bound)
            continue

        base, depth = top, depth + 1
        top = walk.push_children(push_fitting, sieve, tables, free, stage, pending, base)
        steps -= walk.scan_steps(tables.pieces, free)
        if skips_first and top > base:
            pending[base], pending[top - 1] = pending[top - 1], pending[base]
        walk.open_frame(frames, depth, free, stage, base)
        frames[depth, SCORE], frames[depth, BOUND] = score, _NO_SOLUTION
    stack.place[DEPTH], stack.place[TOP] = depth, top
    return listed, stored


@helper
def _letter_bound(bounds: Bounds, free: int, spare: int) -> tuple[int, bool]:
    """The worth of `free` without its `spare` lightest, and whether the rarest is one of those."""
    bound, rarest, is_light = 0, bit_length(free) - 1, False
    for rank in bounds.lightest_first:
        is_free = has_bit(free, rank)
        bound += bounds.scores.worth[rank] * (is_free & (spare <= 0))
        is_light |= (rank == rarest) & (spare > 0)
        spare -= is_free
    return bound, is_light


@helper
def _raise_bound(frames: Array2D[np.int64], depth: int, values: Array[np.int64], rest: int) -> None:
    """Take in the bound on what follows the piece that a frame is trying."""
    frames[depth, BOUND] = max(frames[depth, BOUND], values[frames[depth, PIECE]] + rest)
