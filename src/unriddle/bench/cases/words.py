"""Words: five words of five letters, from the list's bytes to the last solution, on one thread."""

from collections.abc import Iterator
from functools import partial

from unriddle import words
from unriddle._text import Source, read_bytes
from unriddle.bench.runner import Case
from unriddle.words.reading.scanners import SIZE_LIMIT

SIZES = (500, 8_000)
MOST_FOR_REFERENCE = 1_000  # usable words; it takes many seconds over a dictionary
MOST_LISTED = 100_000


def cases(source: Source | None) -> Iterator[Case]:
    if source is None:
        lists = ["\n".join(words.generate(size, seed=1).words).encode() for size in SIZES]
    else:
        lists = [read_bytes(source, SIZE_LIMIT)]
    for data in lists:
        puzzle = words.Puzzle(data)
        reading, solutions = puzzle.reading, puzzle.count().letter_sets
        engines = list(reversed(words.ENGINES))
        if solutions > MOST_LISTED:  # only the engines that count without listing
            entrants = {e: partial(words.count, data, engine=e, threads=1) for e in engines[2:]}
            yield Case(f"words: counting in a list of {reading.entries:,}", entrants)
            continue
        if reading.usable > MOST_FOR_REFERENCE:
            engines = engines[1:]
        yield Case(
            title=f"words: {solutions:,} solutions in a list of {reading.entries:,}",
            entrants={engine: partial(_find, data, engine) for engine in engines},
            answer=lambda found: sorted((sorted(each.words), each.unused) for each in found),
        )


def _find(data: bytes, engine: str) -> list[words.Solution]:
    return list(words.find(data, engine=engine, threads=1))
