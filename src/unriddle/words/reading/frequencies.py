"""Putting a frequency list in order: by the counts beside its words, or else as it stands."""

import re
from collections import Counter
from itertools import pairwise

from unriddle._errors import InputError, argument, warn
from unriddle.words.reading.entries import SAMPLE, Entries, listed, mostly

Numbers = list[float | None]

_NO_MEASURE = ("id", "length", "len")
_UNTITLED = re.compile(r"column \d+|value|n").fullmatch
_COUNT_TITLE = re.compile(r"count|freq|occurr|zipf|share|percent|häufig|fréq|frec|частот").search
_RANK_TITLE = re.compile(r"rank|rang").search
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([,.' \u00a0\u202f])\d{3}(?:\1\d{3})*)?|\d+").fullmatch
_DECIMAL = re.compile(r"[#+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)? ?%?").fullmatch


def commonest_first(found: Entries, words: list[str]) -> list[str]:
    """The different `words`, which are the entries normalised, or "" where one is no word."""
    columns = found.beside() if found.beside else {}
    numeric = {title: _numbers(cells) for title, cells in columns.items() if _is_numeric(cells)}
    numeric = {title: numbers for title, numbers in numeric.items() if title not in _NO_MEASURE}
    if not numeric:
        return _as_it_stands(found, words)
    titles = [*filter(_is_count_title, numeric)] or [*filter(_RANK_TITLE, numeric)]
    titles = titles or [title for title in numeric if not _are_ranks(numeric[title])] or [*numeric]
    if len(titles) > 1:
        warn(f"the words are ranked by {titles[0]!r}, and not by {listed(titles[1:])}")
    title, numbers = titles[0], numeric[titles[0]]
    pairs = zip(words, numbers, strict=True)
    numbered = [(word, number) for word, number in pairs if word and number is not None]
    if missing := sum(map(bool, words)) - len(numbered):
        warn(f"{missing:,} of the words have no number under {title!r}, and are ranked last")
    are_ranks = not _is_count_title(title) and bool(_RANK_TITLE(title) or _are_ranks(numbers))
    _warn_of_guesses(title, columns[title], numbers, are_ranks)
    if are_ranks:
        ranked = [word for word, _ in sorted(numbered, key=lambda pair: pair[1])]
    else:
        counts: dict[str, float] = Counter()  # type: ignore[assignment]
        for word, number in numbered:
            counts[word] += number
        ranked = sorted(counts, key=counts.__getitem__, reverse=True)
    return list(dict.fromkeys(filter(None, ranked + words)))


def _is_count_title(title: str) -> bool:
    return bool(_COUNT_TITLE(title)) and not _RANK_TITLE(title)


def _warn_of_guesses(title: str, cells: list[str], column: Numbers, are_ranks: bool) -> None:
    numbers = [number for number in column if number is not None]
    is_rising = numbers == sorted(numbers) and numbers[0] != numbers[-1]
    is_plain = _numbers_the_rows(numbers) or (_UNTITLED(title) and not is_rising)
    if not (is_plain or _COUNT_TITLE(title) or _RANK_TITLE(title)):
        meaning = "ranks, with the least" if are_ranks else "counts, with the greatest"
        warn(f"the numbers under {title!r} are taken as {meaning} for the commonest word")
    dots = {cell.count("."): (cell, number) for cell, number in zip(cells, column, strict=True)}
    if dots.keys() == {0, 1} and dots[1][1] != _decimal(dots[1][0]):
        warn(f"a number such as {dots[1][0]} is read as thousands, and not as a decimal")


def _as_it_stands(found: Entries, words: list[str]) -> list[str]:
    ranked = list(dict.fromkeys(filter(None, words)))
    rises = sum(one < other for one, other in pairwise(ranked))
    if len(ranked) > 10 and rises > 0.8 * len(ranked):  # a language may sort accents its own way
        raise InputError(
            "the list has no counts and is in alphabetical order, so it cannot tell which words "
            f"are common; name a list that can with {argument('frequencies')}"
        )
    if found.has_digits:
        warn("no column of counts was found, so the list's first word is taken as the commonest")
    return ranked


def _is_numeric(cells: list[str]) -> bool:
    filled = list(filter(None, cells[:SAMPLE]))
    return mostly(lambda cell: _GROUPED(cell) or _DECIMAL(cell), filled)


def _are_ranks(column: Numbers) -> bool:
    """Whether a column numbers the rows, or counts up from 1 with gaps or with shared places."""
    numbers = [number for number in column if number is not None]
    steps = enumerate(pairwise(numbers), 2)
    is_placing = numbers[-1] > 1 and all(other in (one, place) for place, (one, other) in steps)
    is_rising = all(one < other for one, other in pairwise(numbers))
    return _numbers_the_rows(numbers) or (numbers[0] == 1 and (is_rising or is_placing))


def _numbers_the_rows(numbers: list[float]) -> bool:
    return {*numbers} in ({*range(first, first + len(numbers))} for first in (0, 1))


def _numbers(cells: list[str]) -> Numbers:
    """A column's values. 1,234 and 1.234 are thousands, unless another cell is a decimal."""
    if all(map(str.isdecimal, cells)):
        return list(map(float, cells))
    if all(_GROUPED(cell) or not _DECIMAL(cell) for cell in cells):
        return [float(re.sub(r"\D", "", cell)) if _GROUPED(cell) else None for cell in cells]
    return [_decimal(cell) for cell in cells]


def _decimal(cell: str) -> float | None:
    return float(cell.strip("#% ").replace(",", ".")) if _DECIMAL(cell) else None
