"""The closest that a list comes to a solution, within a limit of work.

Ever easier goals are tried until one is met: a word fewer each time or, for a pangram, a letter.
To prove that a goal cannot be met may take far longer than the question itself did, so each gets a
number of slices, which halves whenever one is given up. One thread walks them, and so the result
depends on neither the threads nor the clock.
"""

from collections.abc import Iterator

from unriddle.compute.progress import Meter
from unriddle.compute.threads import stop_if_cancelled
from unriddle.words.engines.memo import Memo
from unriddle.words.engines.plan import Plan, for_cover, for_lengths
from unriddle.words.engines.walk import SolutionBatch, empty_batch
from unriddle.words.engines.walker import TRIAL_SLICES, Search, Walker
from unriddle.words.runs.listing import LISTING_MEMO_BYTES
from unriddle.words.runs.solver import Solver

MOST_SLICES = 256
_FEWEST_SLICES = 4  # more than it takes to find a single word, which is the last goal


def find_near_miss(solver: Solver) -> tuple[SolutionBatch | None, bool]:
    """The best near miss found, if any word fits, and whether every harder goal was disproved."""
    slices, proven = MOST_SLICES, True
    with Meter("looking for a near miss"):
        for goal in _easier_goals(solver):
            found, settled = _first_solution(solver.search(goal), solver.width, slices)
            if found:
                return found, proven
            if not settled:
                slices, proven = max(slices // 2, _FEWEST_SLICES), False
    return solver.only_fixed_words() if solver.question.fixed and solver.plan else None, proven


def _easier_goals(solver: Solver) -> Iterator[Plan]:
    """The hardest first, without those that need more letters than there are."""
    wanted, letters = solver.question.wanted, solver.index.letters
    if wanted is None:
        lengths, most = solver.lengths(), solver.question.pangram_words
        words = None if most is None else range(most + 1)
        return (for_cover(covered, lengths, words) for covered in range(letters - 1, 0, -1))
    counts = range(len(wanted) - 1, 0, -1)
    return (for_lengths(wanted, count) for count in counts if sum(wanted[:count]) <= letters)


def _first_solution(search: Search, width: int, slices: int) -> tuple[SolutionBatch | None, bool]:
    """A solution if one turns up within `slices`, and whether they settled the matter."""
    walker = Walker(search, Memo(search.memory, LISTING_MEMO_BYTES), search.whole)
    out = empty_batch(1, width)
    for done in range(slices):
        stop_if_cancelled()
        if done == TRIAL_SLICES:
            search.prepare_for_long_run()
        if len(walker.advance(out).unused):
            return out, True
        if walker.finished:
            return None, True
    return None, False
