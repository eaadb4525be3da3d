"""The highest-scoring solutions. One thread walks, so equal scores always come in one order."""

import numpy as np

from unriddle.compute.memory import require
from unriddle.compute.progress import Meter
from unriddle.compute.threads import stop_if_cancelled
from unriddle.words.engines import walker
from unriddle.words.engines.bounded_walk import Bounds, walk_above
from unriddle.words.engines.memo import Memo
from unriddle.words.engines.walk import DEPTH, FINISHED, SolutionBatch, empty_batch
from unriddle.words.index.scores import Scores
from unriddle.words.runs.solver import Solver

_ROWS = (64, 1 << 16)  # the fewest and the most solutions in a slice
_COPIES = 4  # of the solutions that are held, while they are merged


def find_best(solver: Solver, scores: Scores, wanted: int) -> SolutionBatch:
    """The `wanted` best solutions, or all if there are fewer, best first."""
    if solver.plan is None or not wanted:
        return _best_of([*solver.batches()] if wanted else [], scores, wanted)
    search = solver.search(solver.plan, engine="simd")
    lightest_first = np.lexsort((-np.arange(len(scores.worth)), scores.worth))
    bounds = Bounds(scores, lightest_first, int(scores.values.max()) * solver.has_fixed_width)
    memo, stack = Memo(search.memory), search.stack_for(search.whole)
    held, size, floor, slices = [], 0, -1, 0
    with Meter("searching"):
        while stack.place[DEPTH] != FINISHED:
            stop_if_cancelled()
            if (slices := slices + 1) == walker.TRIAL_SLICES:
                search.prepare_for_long_run()
            out = empty_batch(min(max(wanted, _ROWS[0]), _ROWS[1]), solver.width)
            listed, stored = walk_above(
                floor,
                bounds,
                search.table,
                search.tables,
                memo.slots,
                stack,
                out,
                walker.SLICE_STEPS,
            )
            memo.note_stored(stored)
            held.append(SolutionBatch(out.rows[:listed].copy(), out.unused[:listed].copy()))
            size += listed
            require(
                _COPIES * size * (4 * solver.width + 8), "keeping so many solutions", search.memory
            )
            if size >= wanted + (0 if floor < 0 else 1 + wanted // 4):
                held, size = [_best_of(held, scores, wanted)], wanted
                floor = int(scores.of_rows(held[0].rows[-1:])[0]) - scores.fixed
    return _best_of(held, scores, wanted)


def _best_of(batches: list[SolutionBatch], scores: Scores, wanted: int) -> SolutionBatch:
    rows, unused = map(np.concatenate, zip(*batches or [empty_batch(0, 0)], strict=True))
    order = np.argsort(-scores.of_rows(rows), kind="stable")[:wanted]
    return SolutionBatch(rows[order], unused[order])
