"""A question put to an index, and the engine that answers it, in batches or as a count."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from unriddle._errors import InputError
from unriddle.native.bits import has_bit, i64, low_bits
from unriddle.words import reference
from unriddle.words.engines.plan import Plan, for_cover, for_lengths
from unriddle.words.engines.walk import SolutionBatch
from unriddle.words.engines.walker import Search, State
from unriddle.words.index import Index
from unriddle.words.question import Question
from unriddle.words.runs.counting import Count, count_batch, count_solutions, total
from unriddle.words.runs.listing import list_solutions

ENGINES = ("simd", "scalar", "split", "reference")
"""The names for `engine=`. The first is the default, and the fastest."""


class Solver:
    """Finds the words of `index` that complete the fixed ones of `question`."""

    def __init__(
        self, index: Index, question: Question, engine: str, threads: int, memory: int | None
    ) -> None:
        self.index, self.question = index, question
        self._engine, self._threads, self._memory = engine, threads, memory
        self.plan: Plan | None  # None if the fixed words leave nothing to find
        self.width: int  # the most words that a search could have to find
        if question.wanted is None:
            lengths = self.lengths()
            self.plan = for_cover(index.letters, lengths) if index.letters else None
            self.width = max(1, index.letters // min(lengths, default=1))
        else:
            self.width = len(question.wanted)
            self.plan = for_lengths(question.wanted, self.width) if question.wanted else None

    def lengths(self) -> list[int]:
        """The lengths that the indexed words have."""
        return np.flatnonzero(np.bincount(self.index.pieces.lengths[: self.index.size])).tolist()

    def search(self, plan: Plan, start: State | None = None) -> Search:
        """The compiled search for a plan, which may be another than the question's own."""
        engine = "scalar" if self._engine == "scalar" else "simd"
        return Search(self.index, plan, engine, self._memory, start)

    def batches(self) -> Iterator[SolutionBatch]:
        """Every solution."""
        if self.plan is None:
            yield from [self.only_fixed_words()] if self.question.fixed else []
        elif self._engine == "reference":
            yield from _by_reference(self.index, self.question.wanted)
        elif self._engine == "split":
            from unriddle.words.engines import split

            yield from split.batches(
                self.index, self.plan, self.width, partial(self._list, self.plan)
            )
        else:
            yield from self._list(self.plan)

    def _list(self, plan: Plan, start: State | None = None) -> Iterator[SolutionBatch]:
        return list_solutions(self.search(plan, start), self.width, self._threads)

    def count(self, client: Any) -> Count:
        """The number of solutions, counted here or by the workers of a Dask `client`."""
        merges_states = self._engine in ("simd", "scalar")
        if client is not None and not merges_states:
            raise InputError(f"the {self._engine} engine cannot use a cluster; simd and scalar can")
        if not (merges_states and self.plan):
            return total(count_batch(batch, self.index) for batch in self.batches())
        if client is None:
            return count_solutions(self.search(self.plan), self._threads)
        from unriddle.words.runs.cluster import count_on_cluster

        return count_on_cluster(self.search(self.plan), client)

    def only_fixed_words(self) -> SolutionBatch:
        """The one solution that adds nothing to the fixed words."""
        unused = np.array([low_bits(self.index.letters)], np.int64)
        return SolutionBatch(np.empty((1, 0), np.int32), unused)


def _by_reference(index: Index, wanted: tuple[int, ...] | None) -> Iterator[SolutionBatch]:
    """The reference's solutions, each as a batch of its own."""
    ranks, sets = range(index.letters), index.pieces.sets[: index.size].tolist()
    group_of = {frozenset(r for r in ranks if has_bit(s, r)): i for i, s in enumerate(sets)}
    if wanted is None:
        choices = reference.covers(list(group_of), frozenset(ranks))
    else:
        choices = reference.disjoint(list(group_of), wanted)
    for choice in choices:
        row = [group_of[letters] for letters in choice]
        unused = low_bits(index.letters) ^ i64(sum(sets[group] for group in row))
        yield SolutionBatch(np.array([row], np.int32), np.array([unused], np.int64))
