"""A word list and a question about it: read once, then listed, counted or nearly solved."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypedDict

from unriddle._errors import one_of, whole_number
from unriddle._text import suggesting_path
from unriddle.compute.memory import Memory, budget, out_of_memory_is_a_limit
from unriddle.compute.progress import Reporter, phase, supervised, supervised_items
from unriddle.compute.threads import choose_threads
from unriddle.words.engines.walk import SolutionBatch
from unriddle.words.index import build_index
from unriddle.words.output import lines, objects
from unriddle.words.output.objects import Solution
from unriddle.words.question import check_lengths, letter_options, make_question
from unriddle.words.reading import Source, make_hints, read_list
from unriddle.words.runs.counting import Count, count_batch, total
from unriddle.words.runs.listing import at_most
from unriddle.words.runs.near_miss import find_near_miss
from unriddle.words.runs.solver import ENGINES, Solver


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
    column: str | int | None
    encoding: str | None
    engine: str | None
    threads: int | None
    memory: Memory
    progress: Reporter
    max_seconds: float | None


class Puzzle:
    """Which words of `source` share no letter?

    Ask for `count` words of `length` letters, for words of the given `lengths`, or for a perfect
    `pangram` of words with at least `min_length` letters. `with_words` are part of every solution,
    whether or not the list has them. `without` bans letters, and `letters` sets the alphabet, which
    otherwise is the letters of the usable words. `input_format`, `header`, `column` and `encoding`
    overrule what is detected of the list. `progress` and `max_seconds` apply to each search.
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
        column: str | int | None = None,
        encoding: str | None = None,
        engine: str | None = None,
        threads: int | None = None,
        memory: Memory = None,
        progress: Reporter = None,
        max_seconds: float | None = None,
    ) -> None:
        self._engine = one_of("engine", engine or ENGINES[0], ENGINES)
        self._threads = choose_threads(threads)
        self._memory = None if memory is None else budget(memory)
        self._supervision = progress, max_seconds
        supervised(progress, max_seconds)  # which checks them
        usable, wanted = check_lengths(length, count, lengths, pangram, min_length)
        typed = letter_options(with_words, letters, without, fold_accents)
        question = make_question(usable, wanted, typed)
        hints = make_hints(source, input_format, header, column, encoding)
        with phase("load"), suggesting_path(source):
            self._list = read_list(source, hints, question, self._threads, self._memory)
        self.reading = self._list.reading
        """How the list was read, and what was skipped."""

    @property
    def alphabet(self) -> tuple[str, ...]:
        """The letters that solutions draw on."""
        return self._list.alphabet()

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

        def counted(batch: SolutionBatch) -> SolutionBatch:
            nonlocal written
            written = total([written, count_batch(batch, index)])
            return batch

        batches = map(counted, self._batches(limit))
        if expand:
            texts = lines.expanded(self._spelled(batches), style)
        else:
            texts = lines.grouped(batches, index, self._list, style)
        for text in texts:
            write(text)
        return written

    @out_of_memory_is_a_limit
    def count(self, client: Any = None) -> Count:
        """The exact number of solutions, counted here or by the workers of a Dask `client`."""
        with supervised(*self._supervision):
            return self._solver.count(client)

    @out_of_memory_is_a_limit
    def near_miss(self) -> NearMiss | None:
        """The most words that fit, short of the number asked for, or None if no word does.

        For a pangram, it is words that leave as few letters as can be, but at least one. The work
        is limited, so the result says whether it is `proven` to be the best.
        """
        with supervised(*self._supervision):
            batch, proven = find_near_miss(self._solver)
        return batch and NearMiss(next(self._spelled([batch])), proven)

    @cached_property
    def _solver(self) -> Solver:
        with phase("index"):
            index = build_index(self._list, self._memory)
        return Solver(index, self._list.question, self._engine, self._threads, self._memory)

    def _batches(self, limit: int | None) -> Iterator[SolutionBatch]:
        batches = supervised_items(self._solver.batches(), *self._supervision)
        return batches if limit is None else at_most(whole_number("limit", limit), batches)

    def _spelled(self, batches: Iterable[SolutionBatch]) -> Iterator[Solution]:
        return objects.solutions(batches, self._solver.index, self._list)
