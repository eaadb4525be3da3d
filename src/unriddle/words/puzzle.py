"""A word list and a question about it: read once, then listed, counted or nearly solved."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any, TypedDict

import numpy as np

from unriddle._errors import InputError, one_of, whole_number
from unriddle._text import suggesting_path
from unriddle.compute.memory import Memory, budget, out_of_memory_is_a_limit, require
from unriddle.compute.progress import phase
from unriddle.compute.threads import choose_threads
from unriddle.native.bits import has_bit, i64, low_bits
from unriddle.words import lines, plan, reference, render
from unriddle.words.counting import Count, count_batch, count_solutions, total
from unriddle.words.index import Index, Words, build_index
from unriddle.words.listing import at_most, list_solutions
from unriddle.words.loading import Source, load
from unriddle.words.render import Solution
from unriddle.words.rules import check_lengths, make_rules
from unriddle.words.spelling import letters_of
from unriddle.words.walk import Batch
from unriddle.words.walker import Search

ENGINES = ("simd", "scalar", "split", "reference")
FORMATS = tuple(lines.STYLES)

_INDEX_BYTES = 32  # for each word


class Options(TypedDict, total=False):
    """The keyword arguments of `Puzzle`."""

    lengths: Iterable[int] | None
    pangram: bool
    min_length: int
    with_words: str | Iterable[str]
    without: str
    letters: str | None
    input_format: str
    header: bool | None
    engine: str | None
    threads: int | None
    memory: Memory


class Puzzle:
    """Which words of `source` share no letter?

    Ask for `count` words of `length` letters, for words of the given `lengths`, or for a perfect
    `pangram` of words with at least `min_length` letters. `with_words` are part of every solution,
    whether or not the list has them. `without` bans letters, and `letters` sets the alphabet, which
    otherwise is the letters of the usable words. `input_format` and `header` overrule what is
    detected of the list's form.
    """

    @out_of_memory_is_a_limit
    def __init__(
        self,
        source: Source,
        length: int = 5,
        count: int = 5,
        fold_accents: bool = False,
        *,
        lengths: Iterable[int] | None = None,
        pangram: bool = False,
        min_length: int = 1,
        with_words: str | Iterable[str] = (),
        without: str = "",
        letters: str | None = None,
        input_format: str = "auto",
        header: bool | None = None,
        engine: str | None = None,
        threads: int | None = None,
        memory: Memory = None,
    ) -> None:
        self._engine = one_of("engine", engine or ENGINES[0], ENGINES)
        self._threads = choose_threads(threads)
        self._memory = None if memory is None else budget(memory)
        usable, wanted = check_lengths(length, count, lengths, pangram, min_length)
        self._rules = make_rules(usable, wanted, with_words, letters, without, fold_accents)
        with phase("load"), suggesting_path(source):
            loaded = load(source, self._rules, input_format, header, self._threads, self._memory)
        self._words, self._letters = loaded.words, loaded.letters
        self.reading = loaded.reading
        """How the list was read, and what was skipped."""
        in_words = int(np.bitwise_or.reduce(self._words.sets))
        self._alphabet = in_words | self._set_of(self._rules.named_letters())

    @property
    def alphabet(self) -> tuple[str, ...]:
        """The letters that solutions draw on."""
        return tuple(letter for i, letter in enumerate(self._letters) if has_bit(self._alphabet, i))

    @out_of_memory_is_a_limit
    def solutions(self, limit: int | None = None) -> Iterator[Solution]:
        """Every solution, or the first `limit`, in an order that threads do not change."""
        return self._spelled(self._batches(limit))

    @out_of_memory_is_a_limit
    def write(
        self,
        write: Callable[[str], object],
        format: str = "text",
        *,
        expand: bool = False,
        limit: int | None = None,
    ) -> Count:
        """Pass the solutions to `write` as text, many whole lines at a time, and count them.

        This is several times as fast as printing `solutions()`. With `expand`, each choice of
        anagrams has a line of its own.
        """
        style, written = lines.STYLES[one_of("format", format, FORMATS)], Count(0, 0)

        def counted(batch: Batch) -> Batch:
            nonlocal written
            written = total([written, count_batch(batch, self._index)])
            return batch

        batches = map(counted, self._batches(limit))
        if expand:
            texts = lines.expanded(self._spelled(batches), style)
        else:
            texts = lines.grouped(batches, self._index, self._letters, self._rules.fixed, style)
        for text in texts:
            write(text)
        return written

    @out_of_memory_is_a_limit
    def count(self, client: Any = None) -> Count:
        """The exact number of solutions, counted here or by the workers of a Dask `client`."""
        merges_states = self._engine in ("simd", "scalar")
        if client is not None and not merges_states:
            raise InputError(f"the {self._engine} engine cannot use a cluster; simd and scalar can")
        if not (merges_states and self._plan):
            return total(count_batch(batch, self._index) for batch in self._batches())
        if client is None:
            return count_solutions(self._search(self._plan), self._threads)
        from unriddle.words.cluster import count_on_cluster

        return count_on_cluster(self._search(self._plan), client)

    @out_of_memory_is_a_limit
    def near_miss(self) -> Solution | None:
        """The most words that fit, short of the number asked for, or None if no word does.

        For a pangram, it is words that leave as few letters as can be, but at least one.
        """
        wanted, best = self._rules.wanted, None
        if wanted is None:
            goals = range(self._index.letters - 1, 0, -1)
            firsts = (self._first(plan.for_cover(goal, self._lengths)) for goal in goals)
            best = next(filter(None, firsts), None)
        else:
            # Upwards, since a solution turns up quickly, and only the last search has to be whole.
            for goal in range(1, len(wanted)):
                if not (first := self._first(plan.for_lengths(wanted, goal))):
                    break
                best = first
        if best is None and self._rules.fixed and self._plan:
            return next(self._spelled([self._only_fixed_words()]))
        return best

    def _set_of(self, letters: Iterable[str]) -> int:
        return i64(sum(1 << self._letters.index(letter) for letter in letters))

    @cached_property
    def _index(self) -> Index:
        """The words that go with the fixed ones, over the letters that those leave."""
        words = self._words
        require(_INDEX_BYTES * len(words.sets), "the index of this word list", self._memory)
        if taken := self._set_of(chain.from_iterable(map(letters_of, self._rules.fixed))):
            apart = words.sets & taken == 0
            words = Words(words.sets[apart], words.spellings[apart])
        with phase("index"):
            return build_index(words, self._alphabet & ~taken)

    @property
    def _lengths(self) -> list[int]:
        """The lengths that the indexed words have."""
        return np.flatnonzero(np.bincount(self._index.pieces.lengths[: self._index.size])).tolist()

    @cached_property
    def _plan(self) -> plan.Plan | None:
        """None if the fixed words leave nothing to find."""
        if (wanted := self._rules.wanted) is not None:
            return plan.for_lengths(wanted, len(wanted)) if wanted else None
        return plan.for_cover(self._index.letters, self._lengths) if self._index.letters else None

    def _width(self) -> int:
        """The most words that a search could have to find."""
        if self._rules.wanted is not None:
            return len(self._rules.wanted)
        return max(1, self._index.letters // min(self._lengths, default=1))

    def _search(self, goal: plan.Plan) -> Search:
        engine = "scalar" if self._engine == "scalar" else "simd"
        return Search(self._index, goal, engine, self._memory)

    def _batches(self, limit: int | None = None) -> Iterator[Batch]:
        if limit is None:
            return self._every_batch()
        return at_most(whole_number("limit", limit), self._every_batch())

    def _every_batch(self) -> Iterator[Batch]:
        if self._plan is None:
            yield from [self._only_fixed_words()] if self._rules.fixed else []
        elif self._engine == "reference":
            yield from _by_reference(self._index, self._rules.wanted)
        elif self._engine == "split":
            from unriddle.words import split

            yield from split.batches(
                self._index, self._plan, self._width(), self._threads, self._memory
            )
        else:
            yield from list_solutions(self._search(self._plan), self._width(), self._threads)

    def _only_fixed_words(self) -> Batch:
        return Batch(np.empty((1, 0), np.int32), np.array([low_bits(self._index.letters)]))

    def _first(self, goal: plan.Plan) -> Solution | None:
        batches = list_solutions(self._search(goal), self._width(), self._threads)
        return next(self._spelled(at_most(1, batches)), None)

    def _spelled(self, batches: Iterable[Batch]) -> Iterator[Solution]:
        return render.solutions(batches, self._index, self._letters, self._rules.fixed)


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
