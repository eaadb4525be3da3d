"""The `split` engine: solve without the commonest letter, then join the words that have it.

At most one word of a solution has the commonest letter. So a solution either does without it, or
is a partial solution that does without it, one word short, and a word that has it. The partial
solutions come from a much shorter list, and the join is one flat scan for each.
"""

from collections.abc import Callable, Iterator

import numpy as np

from unriddle.compute.threads import stop_if_cancelled
from unriddle.native import Array, Const, kernel
from unriddle.native.bits import low_bits
from unriddle.words.engines.plan import DEAD, DONE, LENGTHS, START, Plan
from unriddle.words.engines.walk import SolutionBatch
from unriddle.words.engines.walker import State
from unriddle.words.index import Index

_COMMONEST = 1  # the set of the letter of rank 0
_PAIRS_TO_A_SLICE = 1 << 22


def batches(
    index: Index, plan: Plan, width: int, list_from: Callable[[State], Iterator[SolutionBatch]]
) -> Iterator[SolutionBatch]:
    """Every solution, in rows `width` wide. `list_from` gives those that follow a state."""
    others = low_bits(index.letters) & ~_COMMONEST

    def partials(stage: int) -> Iterator[SolutionBatch]:
        if stage == DONE:
            no_words = np.full((1, width), index.size, np.int32)
            return iter([SolutionBatch(no_words, np.array([others]))])
        return list_from(State(others, stage))

    for rows, unused in partials(START):
        yield SolutionBatch(rows, unused | _COMMONEST)
    (having,) = (index.pieces.sets[: index.size] & _COMMONEST).nonzero()
    for length in np.unique(index.pieces.lengths[having]).tolist():
        if (stage := int(plan.after[START * LENGTHS + length])) != DEAD:
            last_words = having[index.pieces.lengths[having] == length]
            for batch in partials(stage):
                yield from _joined(index, batch, last_words)


def _joined(
    index: Index, partial: SolutionBatch, words: Array[np.int64]
) -> Iterator[SolutionBatch]:
    """Each partial solution with each of `words` that fits it."""
    sets, step = index.pieces.sets[words], max(1, _PAIRS_TO_A_SLICE // len(words))
    pairs = np.empty(min(step, len(partial.unused)) * len(words) + 1, np.int64)
    for first in range(0, len(partial.unused), step):
        stop_if_cancelled()
        free = partial.unused[first : first + step] | _COMMONEST
        which, word = np.divmod(pairs[: _fitting_pairs(free, sets, pairs)], len(words))
        rows = partial.rows[first + which]
        rows[np.arange(len(rows)), (rows != index.size).sum(axis=1)] = words[word]
        yield SolutionBatch(rows, free[which] ^ sets[word])


@kernel
def _fitting_pairs(
    free: Const[Array[np.int64]], sets: Const[Array[np.int64]], pairs: Array[np.int64]
) -> int:
    """Write `i * len(sets) + j` for each of `sets[j]` within `free[i]`. Returns their number."""
    found = 0
    for i in range(len(free)):
        fitting = 0
        for j in range(len(sets)):  # most partial solutions fit nothing, and this loop vectorises
            fitting += sets[j] & ~free[i] == 0
        for j in range(len(sets) if fitting else 0):
            pairs[found] = i * len(sets) + j
            found += sets[j] & ~free[i] == 0
    return found
