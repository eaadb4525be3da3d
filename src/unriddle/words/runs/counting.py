"""Exact counts. A large one is a sum over top-level branches, each a task of its own.

Tasks in one process share a memo, but need nothing from each other, so they can run anywhere and in
any order. A kernel counts in 64 bits and saturates. The few states near the top of the search whose
counts are larger than that are split here, and their children summed as Python integers.
"""

from collections.abc import Callable, Iterable
from math import prod
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from unriddle.compute.progress import Meter
from unriddle.compute.threads import Share, run_all, stop_if_cancelled
from unriddle.native import Array, Array2D, Const, kernel
from unriddle.words.engines.memo import Memo
from unriddle.words.engines.plan import DONE
from unriddle.words.engines.walk import SATURATED, SolutionBatch
from unriddle.words.engines.walker import TRIAL_SLICES, Branch, Search, State, Walker
from unriddle.words.index import Index

if TYPE_CHECKING:
    from unriddle.words.runs.saved import SavedCounts

_BRANCHES = 64


class Count(NamedTuple):
    """The number of solutions, with each group of anagrams taken as one word and as many."""

    letter_sets: int
    with_anagrams: int


class Tally:
    """A search's top-level branches: the counts of some, and the others that are `left`."""

    def __init__(self, search: Search, saved: "SavedCounts | None") -> None:
        branches = list(search.cut(search.whole, _BRANCHES))
        self._saved, self._counts = saved, saved.load(branches) if saved else {}
        self.left = [branch for branch in branches if branch not in self._counts]

    def keep(self, branch: Branch, count: Count) -> None:
        self._counts[branch] = count
        if self._saved:
            self._saved.save(branch, count)

    def total(self) -> Count:
        return total(self._counts.values())


def count_solutions(search: Search, width: int, threads: int, saved: "SavedCounts | None") -> Count:
    """How many solutions `search` has, none of them of more than `width` words."""
    if (swept := search.swept(width)) is not None:
        return count_batch(swept, search.index)
    counter = BranchCounter(search)
    trial = Walker(search, counter.memo, search.whole)
    for _ in range(TRIAL_SLICES):
        trial.advance()
        if trial.finished:
            if SATURATED not in trial.counts():
                return Count(*trial.counts())
            break

    search.prepare_for_long_run()
    tally = Tally(search, saved)
    with Meter("counting", len(tally.left)) as meter:
        counter.count_all(tally.left, Share(threads, meter.advance), tally.keep)
    return tally.total()


class BranchCounter:
    """Counts the branches of one search, with one memo."""

    def __init__(self, search: Search) -> None:
        self.search, self.memo = search, Memo(search.memory)
        self._too_large: dict[State, Count] = {}

    def count_all(
        self, branches: list[Branch], share: Share, keep: Callable[[Branch, Count], None]
    ) -> None:
        """Give `keep` the count of each branch, which is a task and a unit of progress."""

        def task(branch: Branch) -> None:
            sets, anagrams = self._count_branch(branch)
            keep(branch, Count(sets, anagrams * prod(map(self._weight, branch.path))))
            share.advance(1)

        run_all(task, branches, share.threads)

    def _weight(self, piece: int) -> int:
        return int(self.search.index.pieces.weights[piece])

    def _count_branch(self, branch: Branch) -> Count:
        walker = Walker(self.search, self.memo, branch)
        while not walker.finished:
            stop_if_cancelled()
            walker.advance()
        if SATURATED not in walker.counts():
            return Count(*walker.counts())
        return total(self._count_piece(branch.path, piece) for piece in branch.choices)

    def _count_piece(self, path: tuple[int, ...], piece: int) -> Count:
        """The count after `path`, of the solutions that go on with `piece`."""
        state = self.search.state_at((*path, piece))
        if state.stage == DONE:
            return Count(1, self._weight(piece))
        if (count := self._too_large.get(state)) is None:
            count = self._count_branch(self.search.branch_at((*path, piece)))
            if count.with_anagrams >= SATURATED:
                self._too_large[state] = count
        return Count(count.letter_sets, count.with_anagrams * self._weight(piece))


def total(counts: Iterable[Count]) -> Count:
    """The sum of `counts`."""
    sets = anagrams = 0
    for count in counts:
        sets, anagrams = sets + count.letter_sets, anagrams + count.with_anagrams
    return Count(sets, anagrams)


def count_batch(batch: SolutionBatch, index: Index) -> Count:
    """The count of solutions that have been listed."""
    anagrams = _count_anagrams(batch.rows, index.pieces.weights)
    if anagrams == SATURATED:
        anagrams = sum(map(prod, index.pieces.weights[batch.rows].tolist()))
    return Count(len(batch.rows), anagrams)


@kernel
def _count_anagrams(rows: Const[Array2D[np.int32]], weights: Array[np.int64]) -> int:
    """The sum of the products of each row's weights, or SATURATED if that might not fit."""
    total = 0
    for row in range(len(rows)):
        product = 1
        for group in rows[row]:
            product *= weights[group]
            if product >> 32:
                return SATURATED
        total += product
    return total
