"""A word list and a question about it: read once, then listed, counted or nearly solved."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from os import PathLike
from typing import Any, NamedTuple, TypedDict

import numpy as np

from unriddle._errors import InputError, argument, one_of, whole_number
from unriddle._text import suggesting_path
from unriddle.compute.memory import Memory, budget, out_of_memory_is_a_limit
from unriddle.compute.progress import Reporter, phase, supervised, supervised_items
from unriddle.compute.threads import choose_threads
from unriddle.words.engines.walk import SolutionBatch
from unriddle.words.index import build_index
from unriddle.words.index.scores import SCORES, Scores, Weights, commonness_scores, letter_scores
from unriddle.words.letters import letters_of
from unriddle.words.output import lines, objects
from unriddle.words.output.objects import ScoredSolution, Solution
from unriddle.words.question import check_lengths, letter_options, make_question
from unriddle.words.reading import Source, make_hints, read_list, read_other
from unriddle.words.reading.entries import Entries
from unriddle.words.reading.selection import Selection
from unriddle.words.runs.counting import Count, count_batch, total
from unriddle.words.runs.listing import at_most
from unriddle.words.runs.near_miss import find_near_miss
from unriddle.words.runs.solver import ENGINES, Solver

# A solve's arrays come to a few megabytes, which glibc would hand back to the system, and then
# fault in again, for each solve. Freeing one larger block makes it keep that much.
np.empty(8 << 20, np.uint8)


class NearMiss(NamedTuple):
    """The closest thing to a solution that was found."""

    solution: Solution
    proven: bool  # that there is none closer; False if the search for one reached its limit


class Options(TypedDict, total=False):
    """The keyword arguments of `Puzzle`."""

    lengths: Iterable[int] | None
    pangram: bool
    min_length: int
    pangram_words: int | None
    fewest: bool
    with_words: str | Iterable[str]
    without: str
    letters: str | None
    top: int | None
    frequencies: Source | None
    exclude: Source | None
    proper_nouns: bool
    as_listed: bool
    score: str
    weights: Source | Mapping[str, int] | None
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

    Ask for `count` words of `length` letters (5 and 5), for words of the given `lengths`, or for a
    perfect `pangram`: of words with at least `min_length` letters, and of any number of them, or
    `pangram_words`, or the `fewest`. `with_words` are part of every solution, whether or not the
    list has them. `without` bans letters, and `letters` sets the alphabet, which otherwise is the
    letters of the usable words.

    `top` keeps only so many of the commonest words, going by `frequencies` or else by the list
    itself. `exclude` is a list of words to leave out, and `proper_nouns=False` leaves out those
    with a capital. `as_listed` gives the words as the list spells them. `score` is what `best` goes
    by: "common" words, or "letters", which are counted in the list `weights` or the usable words.

    `input_format`, `header`, `column` and `encoding` overrule what is detected of the list.
    `progress` and `max_seconds` apply to each search.
    """

    @out_of_memory_is_a_limit
    def __init__(
        self,
        source: Source,
        length: int = 5,
        count: int | None = None,
        fold_accents: bool = False,
        *,
        lengths: Iterable[int] | None = None,
        pangram: bool = False,
        min_length: int = 1,
        pangram_words: int | None = None,
        fewest: bool = False,
        with_words: str | Iterable[str] = (),
        without: str = "",
        letters: str | None = None,
        top: int | None = None,
        frequencies: Source | None = None,
        exclude: Source | None = None,
        proper_nouns: bool = True,
        as_listed: bool = False,
        score: str = SCORES[0],
        weights: Source | Mapping[str, int] | None = None,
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
        question = make_question(usable, wanted, typed).with_pangram_size(pangram_words, fewest)
        hints = make_hints(source, input_format, header, column, encoding)
        self._by_commonness = _check_scoring(score, weights, top, frequencies)

        def other(name: str, source: Source) -> Entries:
            return read_other(name, source, encoding, self._memory)

        with phase("load"):
            self._weights = _weights(weights, other)
            selection = Selection(
                None if top is None else whole_number("top", top, 1),
                None if frequencies is None else other("frequencies", frequencies),
                () if exclude is None else tuple(other("exclude", exclude).entries),
                bool(proper_nouns),
                bool(as_listed),
                self._by_commonness,
            )
            with suggesting_path(source):
                self._list = read_list(
                    source, hints, question, selection, self._threads, self._memory
                )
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
    def best(self, n: int = 10) -> list[ScoredSolution]:
        """The `n` highest-scoring solutions, best first, found without listing the others."""
        batch = self._best(whole_number("n", n))
        scores = self._scores.of_rows(batch.rows).tolist()
        scored = zip(self._spelled([batch]), scores, strict=True)
        return [ScoredSolution(*solution, score) for solution, score in scored]

    @out_of_memory_is_a_limit
    def write(
        self,
        write: Callable[[str], object],
        format: str = "text",
        *,
        expand: bool = False,
        limit: int | None = None,
        best: int | None = None,
    ) -> Count:
        """Pass the solutions to `write` as text, many whole lines at a time, and count them.

        This is several times as fast as printing `solutions()`. With `expand`, each choice of
        anagrams has a line of its own. With `best`, the solutions are those of `best(best)`.
        """
        style, solver = lines.STYLES[one_of("format", format, lines.STYLES)], self._solver
        if best is not None and limit is not None:
            raise InputError(f"{argument('best')} and {argument('limit')} do not go together")
        scores = self._scores if best is not None or format == "csv" else None
        writer = lines.LineWriter(solver.index, self._list, style, scores)

        def as_text(batch: SolutionBatch) -> tuple[Count, Iterator[str]]:
            texts = writer.expanded(batch) if expand else writer.grouped(batch)
            return count_batch(batch, solver.index), texts

        parts: Iterable[tuple[Count, Iterator[str]]]
        if best is not None:
            parts = [as_text(self._best(whole_number("best", best)))]
        elif limit is not None:
            parts = map(as_text, self._batches(limit))
        else:
            parts = supervised_items(solver.each(as_text), *self._supervision)
        if format == "csv":
            with supervised(*self._supervision):  # the fewest words of a pangram take a search
                write(lines.csv_header(self._list, solver.width))
        written = Count(0, 0)
        for count, texts in parts:
            written = total([written, count])
            for text in texts:
                write(text)
        return written

    @out_of_memory_is_a_limit
    def count(self, client: Any = None, *, checkpoint: str | PathLike[str] | None = None) -> Count:
        """The exact number of solutions, counted here or by the workers of a Dask `client`.

        A `checkpoint` folder lets an interrupted count go on.
        """
        with supervised(*self._supervision):
            return self._solver.count(client, checkpoint)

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
            index = build_index(self._list, self._threads, self._memory)
        return Solver(index, self._list.question, self._engine, self._threads, self._memory)

    @cached_property
    def _scores(self) -> Scores:
        if self._by_commonness:
            return commonness_scores(self._solver.index, self._list)
        return letter_scores(self._solver.index, self._list, self._weights)

    def _best(self, wanted: int) -> SolutionBatch:
        from unriddle.words.runs.best import find_best

        with supervised(*self._supervision):
            return find_best(self._solver, self._scores, wanted)

    def _batches(self, limit: int | None) -> Iterator[SolutionBatch]:
        batches = supervised_items(self._solver.batches(), *self._supervision)
        return batches if limit is None else at_most(whole_number("limit", limit), batches)

    def _spelled(self, batches: Iterable[SolutionBatch]) -> Iterator[Solution]:
        return objects.solutions(batches, self._solver.index, self._list)


def _check_scoring(score: str, weights: object, top: object, frequencies: object) -> bool:
    """Whether solutions are scored by the commonness of their words."""
    by_commonness = one_of("score", score, SCORES) == "common"
    if by_commonness and weights is not None:
        raise InputError(f"{argument('weights')} goes with {argument('score', 'letters')}")
    if frequencies is not None and top is None and not by_commonness:
        uses = f"{argument('top')} or {argument('score', 'common')}"
        raise InputError(f"{argument('frequencies')} goes with {uses}")
    return by_commonness


def _weights(
    given: Source | Mapping[str, int] | None, read: Callable[[str, Source], Entries]
) -> Weights:
    if given is None:
        return None
    if not isinstance(given, Mapping):
        return read("weights", given).entries
    for letter in given:
        if not (isinstance(letter, str) and len(letters_of(letter)) == 1):
            raise InputError(f"the keys of weights must be letters, not {letter!r}")
    return {letter: whole_number("a weight", given[letter], 0, 1 << 48) for letter in given}
