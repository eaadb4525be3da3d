"""A word list and a question about it: read once, then listed, counted or nearly solved."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypedDict

import numpy as np

from unriddle._errors import one_of, whole_number
from unriddle._text import suggesting_path
from unriddle.compute.memory import Memory, budget, out_of_memory_is_a_limit, require
from unriddle.compute.progress import phase
from unriddle.compute.threads import choose_threads
from unriddle.native.bits import has_bit, i64
from unriddle.words import lines, render
from unriddle.words.counting import Count, count_batch, total
from unriddle.words.index import Index, Words, build_index
from unriddle.words.listing import at_most
from unriddle.words.loading import Source, load
from unriddle.words.near_miss import find_near_miss
from unriddle.words.render import Solution
from unriddle.words.rules import check_lengths, make_rules
from unriddle.words.solver import ENGINES, Solver
from unriddle.words.spelling import letters_of
from unriddle.words.walk import Batch

_INDEX_BYTES = 32  # for each word


class NearMiss(NamedTuple):
    """The closest thing to a solution that was found."""

    solution: Solution
    proven: bool  # that there is none closer; False if the search for one reached its limit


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

    @property
    def alphabet(self) -> tuple[str, ...]:
        """The letters that solutions draw on."""
        letters = self._alphabet()
        return tuple(letter for i, letter in enumerate(self._letters) if has_bit(letters, i))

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
        style, written = lines.STYLES[one_of("format", format, lines.STYLES)], Count(0, 0)
        index = self._solver.index

        def counted(batch: Batch) -> Batch:
            nonlocal written
            written = total([written, count_batch(batch, index)])
            return batch

        batches = map(counted, self._batches(limit))
        if expand:
            texts = lines.expanded(self._spelled(batches), style)
        else:
            texts = lines.grouped(batches, index, self._letters, self._rules.fixed, style)
        for text in texts:
            write(text)
        return written

    @out_of_memory_is_a_limit
    def count(self, client: Any = None) -> Count:
        """The exact number of solutions, counted here or by the workers of a Dask `client`."""
        return self._solver.count(client)

    @out_of_memory_is_a_limit
    def near_miss(self) -> NearMiss | None:
        """The most words that fit, short of the number asked for, or None if no word does.

        For a pangram, it is words that leave as few letters as can be, but at least one. The work
        is limited, so the result says whether it is `proven` to be the best.
        """
        batch, proven = find_near_miss(self._solver)
        return batch and NearMiss(next(self._spelled([batch])), proven)

    @cached_property
    def _solver(self) -> Solver:
        require(_INDEX_BYTES * len(self._words.sets), "the index of this word list", self._memory)
        with phase("index"):
            index = self._index()
        return Solver(index, self._rules, self._engine, self._threads, self._memory)

    def _index(self) -> Index:
        """The words that go with the fixed ones, over the letters that those leave."""
        sets, spellings = self._words
        if not (self._rules.fixed or self._rules.letters):
            return build_index(self._words, 0)
        taken = self._set_of(chain.from_iterable(map(letters_of, self._rules.fixed)))
        apart = sets & taken == 0
        return build_index(Words(sets[apart], spellings[apart]), self._alphabet() & ~taken)

    def _alphabet(self) -> int:
        in_words = int(np.bitwise_or.reduce(self._words.sets))
        return in_words | self._set_of(self._rules.named_letters())

    def _set_of(self, letters: Iterable[str]) -> int:
        return i64(sum(1 << self._letters.index(letter) for letter in letters))

    def _batches(self, limit: int | None) -> Iterator[Batch]:
        if limit is None:
            return self._solver.batches()
        return at_most(whole_number("limit", limit), self._solver.batches())

    def _spelled(self, batches: Iterable[Batch]) -> Iterator[Solution]:
        return render.solutions(batches, self._solver.index, self._letters, self._rules.fixed)
