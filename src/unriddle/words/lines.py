"""Solutions as text, a batch at a time, with no Python object made for each solution."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from unriddle.words.render import Labels, Speller
from unriddle.words.walk import Batch

_LINES_AT_ONCE = 1 << 13


class Style(NamedTuple):
    """How a solution is written: `opening`, its groups, and its unused letters or `bare` end."""

    opening: str
    group: Callable[[list[str]], str]
    between: str
    unused: tuple[str, str] | None  # before and after them; None leaves them out
    bare: str


STYLES = {
    "text": Style("", "/".join, " ", ("  (unused: ", ")\n"), "\n"),
    "v25": Style("", min, "\t", None, "  \n"),
    # A word is all letters, so nothing in it needs an escape.
    "jsonl": Style(
        '{"words": [',
        lambda words: '["' + '", "'.join(words) + '"]',
        ", ",
        ('], "unused": "', '"}\n'),
        '], "unused": ""}\n',
    ),
}


def grouped(speller: Speller, style: Style, batches: Iterable[Batch]) -> Iterator[str]:
    """A line for each solution."""
    fixed = [style.group([word]) for word in speller.fixed]
    firsts = Labels(speller, partial(_labels, _start(style, [*fixed, ""]), style), "")
    others = Labels(speller, partial(_labels, style.between, style), "")
    for rows, unused in batches:
        parts = np.empty((len(rows), max(1, rows.shape[1]) + 1), object)
        parts[:, 0] = firsts[rows[:, 0]] if rows.size else _start(style, fixed)
        parts[:, 1:-1] = others[rows[:, 1:]]
        different, which = np.unique(unused, return_inverse=True)
        ends = [_end(style, letters) for letters in speller.spell_sets(different)]
        parts[:, -1] = np.array(ends, object)[which]
        yield "".join(parts.ravel().tolist())


def expanded(speller: Speller, style: Style, batches: Iterable[Batch]) -> Iterator[str]:
    """A line for each choice of anagrams in each solution."""
    for solutions in speller.solutions(batches):
        lines = (
            _start(style, [style.group([word]) for word in words]) + _end(style, solution.unused)
            for solution in solutions
            for words in solution.expanded()
        )
        while text := "".join(islice(lines, _LINES_AT_ONCE)):
            yield text


def _labels(before: str, style: Style, spelled: list[str]) -> list[str]:
    return [before + style.group(words.split()) for words in spelled]


def _start(style: Style, groups: list[str]) -> str:
    return style.opening + style.between.join(groups)


def _end(style: Style, unused: str) -> str:
    return unused.join(style.unused) if unused and style.unused else style.bare
