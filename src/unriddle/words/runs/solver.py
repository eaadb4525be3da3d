"""A question put to an index, and the engine that answers it, in batches or as a count."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from os import PathLike
from typing import Any, TypeVar

import numpy as np

from unriddle._errors import InputError
from unriddle.native.bits import has_bit, i64, low_bits
from unriddle.words import reference
from unriddle.words.engines.plan import Plan, for_cover, for_lengths
from unriddle.words.engines.walk import SolutionBatch
from unriddle.words.engines.walker import Search, State
from unriddle.words.index import Index
from unriddle.words.letters import MAX_LETTERS
from unriddle.words.question import Question
from unriddle.words.runs.counting import Count, count_batch, count_solutions, total
from unriddle.words.runs.listing import list_solutions

_T = TypeVar("_T")

ENGINES = ("simd", "scalar", "split", "reference")
"""The names for `engine=`. The first is the default, and the fastest."""


class Solver:
    """Finds the words of `index` that complete the fixed ones of `question`."""

    def __init__(
        self, index: Index, question: Question, engine: str, threads: int, memory: int | None
    ) -> None:
        self.index, self.question = index, question
        self._engine, self._threads, self._memory = engine, threads, memory
        if (wanted := question.wanted) is not None:  # which leaves nothing to work out later
            self.plan, self.width = (
                for_lengths(wanted, len(wanted)) if wanted else None,
                len(wanted),
            )

    @cached_property
    def plan(self) -> Plan | None:
        """The question's plan, or None if the fixed words leave nothing to find."""
        words = self._pangram_words
        return self._cover(words) if self.index.letters or words else None

    @cached_property
    def width(self) -> int:
        """The most words that a search could have to find."""
        if self._pangram_words is not None:
            return self._pangram_words
        shortest_first = np.sort(self.index.pieces.lengths[: self.index.size])[:MAX_LETTERS]
        return int(np.count_nonzero(shortest_first.cumsum() <= self.index.letters))

    @property
    def has_fixed_width(self) -> bool:
        """Whether every solution has as many words as any other."""
        return self.question.wanted is not None or self._pangram_words is not None

    @cached_property
    def _pangram_words(self) -> int | None:
        """How many words a pangram is to have besides the fixed ones, or None for any number."""
        letters = self.index.letters
        if not (self.question.fewest and letters and self._has_solution(self._cover(None))):
            return self.question.pangram_words
        return next(n for n in range(1, letters + 1) if self._has_solution(self._cover(n)))

    def _cover(self, words: int | None) -> Plan:
        exactly = None if words is None else range(words, words + 1)
        return for_cover(self.index.letters, self.lengths(), exactly)

    def _has_solution(self, plan: Plan) -> bool:
        return any(list_solutions(self.search(plan), self.index.letters, self._threads, bool))

    def lengths(self) -> list[int]:
        """The lengths that the indexed words have."""
        return np.flatnonzero(np.bincount(self.index.pieces.lengths[: self.index.size])).tolist()

    def search(self, plan: Plan, start: State | None = None, engine: str | None = None) -> Search:
        """The compiled search for a plan, which may be another than the question's own."""
        engine = engine or ("scalar" if self._engine == "scalar" else "simd")
        return Search(self.index, plan, engine, self._threads, self._memory, start)

    def batches(self) -> Iterator[SolutionBatch]:
        """Every solution."""
        return self.each(lambda batch: batch)

    def each(self, use: Callable[[SolutionBatch], _T]) -> Iterator[_T]:
        """`use(batch)` for every batch of solutions, in order, on the thread that finds it."""
        if self.plan is None:
            yield from [use(self.only_fixed_words())] if self.question.fixed else []
        elif self._engine == "reference":
            yield from map(use, self._by_reference())
        elif self._engine == "split":
            from unriddle.words.engines import split

            list_from = partial(self._list, self.plan)
            yield from map(use, split.batches(self.index, self.plan, self.width, list_from))
        else:
            yield from list_solutions(self.search(self.plan), self.width, self._threads, use)

    def _list(self, plan: Plan, start: State) -> Iterator[SolutionBatch]:
        return list_solutions(self.search(plan, start), self.width, self._threads, lambda b: b)

    def count(self, client: Any, checkpoint: str | PathLike[str] | None) -> Count:
        """The number of solutions, counted here or by the workers of a Dask `client`."""
        merges_states = self._engine in ("simd", "scalar")
        if not merges_states and (client is not None or checkpoint is not None):
            wanted = "checkpoints" if client is None else "a cluster"
            raise InputError(f"the {self._engine} engine cannot use {wanted}; simd and scalar can")
        if not (merges_states and self.plan):
            return total(count_batch(batch, self.index) for batch in self.batches())
        search, saved = self.search(self.plan), None
        if checkpoint is not None:
            from unriddle.words.runs.saved import SavedCounts

            saved = SavedCounts(checkpoint, search)
        if client is None:
            return count_solutions(search, self.width, self._threads, saved)
        from unriddle.words.runs.cluster import count_on_cluster

        return count_on_cluster(search, client, saved)

    def only_fixed_words(self) -> SolutionBatch:
        """The one solution that adds nothing to the fixed words."""
        unused = np.array([low_bits(self.index.letters)], np.int64)
        return SolutionBatch(np.empty((1, 0), np.int32), unused)

    def _by_reference(self) -> Iterator[SolutionBatch]:
        """The reference's solutions, each as a batch of its own."""
        index, wanted = self.index, self.question.wanted
        ranks, sets = range(index.letters), index.pieces.sets[: index.size].tolist()
        group_of = {frozenset(r for r in ranks if has_bit(s, r)): i for i, s in enumerate(sets)}
        choices: Iterator[tuple[reference.Letters, ...]]
        if wanted is None:
            covers = reference.covers(list(group_of), frozenset(ranks))
            choices = (cover for cover in covers if self._pangram_words in (None, len(cover)))
        else:
            choices = reference.disjoint(list(group_of), wanted)
        for choice in choices:
            row = [group_of[letters] for letters in choice]
            unused = low_bits(index.letters) ^ i64(sum(sets[group] for group in row))
            row += [index.size] * (self.width - len(row))
            yield SolutionBatch(np.array([row], np.int32), np.array([unused], np.int64))
