"""Words that share no letter, in any list and any language.

Matt Parker asked for five five-letter words with 25 different letters: fjord, gucks, nymph, vibex,
waltz. Here the lengths, the number of words and the alphabet are free.

- A word's *letter set* is all that matters to the search, so a word that repeats a letter is out.
- A *group* is the words that have one letter set: anagrams.
- A *solution* is a choice of groups that share no letter. Their order makes no difference.
- A *perfect pangram* is a solution that leaves no letter unused.

A `Puzzle` passes a list one way through the folders: `reading` makes a `WordList` of it, `index`
arranges that, `runs` puts one of the `engines` to work, and `output` spells what it finds.
"""

from collections.abc import Iterator
from os import PathLike
from typing import Any, Unpack

from unriddle._text import suggesting_path
from unriddle.compute.memory import out_of_memory_is_a_limit
from unriddle.words.generator import Generated, generate
from unriddle.words.output.lines import render
from unriddle.words.output.objects import ScoredSolution, Solution
from unriddle.words.puzzle import NearMiss, Options, Puzzle
from unriddle.words.reading import Source, make_hints, read_entries
from unriddle.words.runs.counting import Count
from unriddle.words.runs.solver import ENGINES
from unriddle.words.word_list import Reading

__all__ = [
    "ENGINES",
    "Count",
    "Generated",
    "NearMiss",
    "Puzzle",
    "Reading",
    "ScoredSolution",
    "Solution",
    "count",
    "find",
    "generate",
    "parse",
    "render",
]


def find(
    source: Source,
    length: int = 5,
    count: int | None = None,
    fold_accents: bool = False,
    *,
    limit: int | None = None,
    **options: Unpack[Options],
) -> Iterator[Solution]:
    """The ways to choose `count` words of `length` letters that share no letter, lazily.

    `source` is a `Path`, an open file, the list's text, or an iterable of words. It is read at
    once, and searched as the solutions are asked for. `Puzzle` describes the options.
    """
    return Puzzle(source, length, count, fold_accents, **options).solutions(limit)


def count(
    source: Source,
    length: int = 5,
    count: int | None = None,
    fold_accents: bool = False,
    *,
    client: Any = None,
    checkpoint: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Count:
    """How many solutions `find` would give, exactly, and far sooner than it could give them.

    With a Dask `client`, its workers do the counting. A `checkpoint` folder lets an interrupted
    count go on.
    """
    puzzle = Puzzle(source, length, count, fold_accents, **options)
    return puzzle.count(client, checkpoint=checkpoint)


@out_of_memory_is_a_limit
def parse(
    source: Source,
    *,
    encoding: str | None = None,
    input_format: str = "auto",
    header: bool | None = None,
    column: str | int | None = None,
) -> list[str]:
    """The words of a list in any form, in its order and as it spells them, ready for `find`."""
    from unriddle.words.reading.filtering import all_words

    hints = make_hints(source, input_format, header, column, encoding)
    with suggesting_path(source):
        return all_words(read_entries(source, hints, None))
