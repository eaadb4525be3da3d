"""A question put to an index, and the engine that answers it, in batches or as a count."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from unriddle._errors import InputError
from unriddle.native.bits import has_bit, i64, low_bits
from unriddle.words import reference
from unriddle.words.counting import Count, count_batch, count_solutions, total
from unriddle.words.index import Index
from unriddle.words.listing import list_solutions
from unriddle.words.plan import Plan, for_cover, for_lengths
from unriddle.words.rules import Rules
from unriddle.words.walk import Batch
from unriddle.words.walker import Search

ENGINES = ("simd", "scalar", "split", "reference")
"""The names for `engine=`. The first is the default, and the fastest."""


class Solver:
    """Finds the words of `index` that complete the fixed ones of `rules`."""

    def __init__(
        self, index: Index, rules: Rules, engine: str, threads: int, memory: int | None
    ) -> None:
        self.index, self.rules = index, rules
        self._engine, self._threads, self._memory = engine, threads, memory
        self.plan: Plan | None  # None if the fixed words leave nothing to find
        self.width: int  # the most words that a search could have to find
        if rules.wanted is None:
            lengths = self.lengths()
            self.plan = for_cover(index.letters, lengths) if index.letters else None
            self.width = max(1, index.letters // min(lengths, default=1))
        else:
            self.width = len(rules.wanted)
            self.plan = for_lengths(rules.wanted, self.width) if rules.wanted else None

    def lengths(self) -> list[int]:
        """The lengths that the indexed words have."""
        return np.flatnonzero(np.bincount(self.index.pieces.lengths[: self.index.size])).tolist()

    def search(self, plan: Plan) -> Search:
        """The compiled search for a plan, which may be another than the question's own."""
        engine = "scalar" if self._engine == "scalar" else "simd"
        return Search(self.index, plan, engine, self._memory)

    def batches(self) -> Iterator[Batch]:
        """Every solution."""
        if self.plan is None:
            yield from [self.only_fixed_words()] if self.rules.fixed else []
        elif self._engine == "reference":
            yield from _by_reference(self.index, self.rules.wanted)
        elif self._engine == "split":
            from unriddle.words import split

            yield from split.batches(self.index, self.plan, self.width, self._threads, self._memory)
        else:
            yield from list_solutions(self.search(self.plan), self.width, self._threads)

    def count(self, client: Any) -> Count:
        """The number of solutions, counted here or by the workers of a Dask `client`."""
        merges_states = self._engine in ("simd", "scalar")
        if client is not None and not merges_states:
            raise InputError(f"the {self._engine} engine cannot use a cluster; simd and scalar can")
        if not (merges_states and self.plan):
            return total(count_batch(batch, self.index) for batch in self.batches())
        if client is None:
            return count_solutions(self.search(self.plan), self._threads)
        from unriddle.words.cluster import count_on_cluster

        return count_on_cluster(self.search(self.plan), client)

    def only_fixed_words(self) -> Batch:
        """The choice of no further word."""
        return Batch(np.empty((1, 0), np.int32), np.array([low_bits(self.index.letters)], np.int64))


def _by_reference(index: Index, wanted: tuple[int, ...] | None) -> Iterator[Batch]:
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
        yield Batch(np.array([row], np.int32), np.array([unused], np.int64))
