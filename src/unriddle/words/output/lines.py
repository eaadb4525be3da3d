"""Solutions as lines of text, written by a kernel: Python would take longer to write one than
the search does to find it, and would hold the GIL, which the searching threads need between slices.

Every line has one shape, and a style is only its punctuation:

    OPENING word ANAGRAM word BETWEEN word PADDING  UNUSED letters CLOSING  SCORE 123 SCORED  END

PADDING stands for each word that a solution lacks. BARE replaces the part from UNUSED to CLOSING
if no letter is unused, and the part from SCORE to SCORED is there only if the lines have scores.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from unriddle.native import Array, Array2D, Const, helper, kernel
from unriddle.words.engines.walk import SolutionBatch
from unriddle.words.index import Index
from unriddle.words.index.scores import Scores
from unriddle.words.output.objects import ScoredSolution, Solution, SolutionMaker
from unriddle.words.output.spelling import (
    SLACK,
    Glyphs,
    Lexicon,
    glyphs_of,
    lexicon_of,
    put,
    put_letters,
    put_text,
    put_word,
)
from unriddle.words.word_list import WordList

_BUFFER_BYTES = 1 << 20
_LINES_AT_ONCE = 1 << 13
_MOST_DIGITS = 19
_ZERO = ord("0")
_NO_SCORES = np.empty(0, np.int64)


class Style(NamedTuple):
    """The punctuation of a line. An empty `anagram`, `unused` or `score` leaves those out."""

    opening: str = ""
    anagram: str = ""
    between: str = ""
    padding: str = ""
    unused: str = ""
    closing: str = ""
    bare: str = ""
    score: str = ""
    scored: str = ""
    end: str = "\n"

    def line(
        self, groups: Sequence[str], unused: str, score: int | None = None, width: int = 0
    ) -> str:
        """The line for groups that are already joined, and are padded to `width`."""
        words = self.between.join(groups) + self.padding * (width - len(groups))
        letters = self.unused + unused + self.closing if unused and self.unused else self.bare
        number = f"{self.score}{score}{self.scored}" if score is not None and self.score else ""
        return self.opening + words + letters + number + self.end


# A word is all letters, so nothing in it needs an escape, and no cell starts as a formula does.
STYLES = {
    "text": Style("", "/", " ", unused="  (unused: ", closing=")", score="  (score: ", scored=")"),
    "v25": Style(between="\t", end="  \n"),
    "jsonl": Style(
        '{"words": [["',
        '", "',
        '"], ["',
        unused='"]], "unused": "',
        closing='"',
        bare='"]], "unused": ""',
        score=', "score": ',
        end="}\n",
    ),
    "csv": Style("", "/", ",", padding=",", unused=",", bare=",", score=",", end="\r\n"),
}

_OPENING, _ANAGRAM, _BETWEEN, _PADDING, _UNUSED, _CLOSING, _BARE, _SCORE, _SCORED, _END = range(10)


class _Texts(NamedTuple):
    """All that a line is put together from."""

    punctuation: Glyphs
    lexicon: Lexicon
    spans: Array2D[np.int32]  # where each group lies in `spelled`, once it has turned up
    spelled: Array[np.uint8]
    most_besides_words: int  # bytes in a line


def render(solution: Solution | ScoredSolution) -> str:
    """A solution as the command shows it: `bat/tab low/owl  (unused: x)`."""
    return STYLES["text"].line([*map("/".join, solution.words)], *solution[1:]).rstrip()


def csv_header(word_list: WordList, width: int) -> str:
    """The titles for `width` words. Without a byte order mark, Excel would misread accents."""
    listed, fixed = word_list.annotations.listed, word_list.fixed_words()
    is_ascii = "".join([*word_list.alphabet(), *fixed]).isascii()
    is_ascii &= listed is None or listed.tobytes().isascii()
    titles = [f"word{number + 1}" for number in range(len(fixed) + width)]
    return "\ufeff" * (not is_ascii) + ",".join([*titles, "unused", "score"]) + STYLES["csv"].end


class LineWriter:
    """Turns batches into text, many lines at a time."""

    def __init__(
        self, index: Index, word_list: WordList, style: Style, scores: Scores | None
    ) -> None:
        self._lexicon, self._fixed = lexicon_of(index, word_list), word_list.fixed_words()
        self._pieces, self._style = index.size + 1, style
        self._make = SolutionMaker(index, word_list)
        self._scores = scores if style.score else None

    def grouped(self, batch: SolutionBatch) -> Iterator[str]:
        """A line for each solution. The thread that calls this writes the first megabyte."""
        texts = self._grouped(batch)
        return chain([*islice(texts, 1)], texts)

    def expanded(self, batch: SolutionBatch) -> Iterator[str]:
        """A line for each choice of anagrams in each solution, written as it is read."""
        scores = self._scores_of(batch).tolist() or [None] * len(batch.unused)
        width = len(self._fixed) + batch.rows.shape[1]
        lines = (
            self._style.line(words, solution.unused, score, width)
            for solution, score in zip(self._make(batch), scores, strict=True)
            for words in solution.expanded()
        )
        while text := "".join(islice(lines, _LINES_AT_ONCE)):
            yield text

    def _scores_of(self, batch: SolutionBatch) -> Array[np.int64]:
        return self._scores.of_rows(batch.rows) if self._scores else _NO_SCORES

    def _grouped(self, batch: SolutionBatch) -> Iterator[str]:
        lexicon, (count, width) = self._lexicon, batch.rows.shape
        marks = _punctuation(self._style, (*self._fixed, "") if width else self._fixed)
        besides = (width + 1) * len(marks.text) + len(lexicon.letters.text) + _MOST_DIGITS
        spelled = np.empty(lexicon.most_bytes(len(self._style.anagram)) + SLACK, np.uint8)
        texts = _Texts(marks, lexicon, np.zeros((self._pieces, 2), np.int32), spelled, besides)
        row, room, scores = 0, min(_BUFFER_BYTES, count * besides), self._scores_of(batch)
        while row < count:
            out = np.empty(room, np.uint8)
            row, size = write_rows(batch, scores, row, texts, out)
            if size:
                yield str(out.data[:size], "utf-8")
            else:
                room *= 2


@lru_cache(maxsize=8)
def _punctuation(style: Style, lead: tuple[str, ...]) -> Glyphs:
    style = style._replace(opening=style.opening + style.between.join(lead))
    return glyphs_of(map(str.encode, style))


@helper
def _spell(batch: SolutionBatch, texts: _Texts) -> None:
    """Spell each group of a batch once."""
    marks, lexicon, size = texts.punctuation, texts.lexicon, 0
    for row in range(len(batch.rows)):
        for group in batch.rows[row]:
            if not texts.spans[group, 1] and lexicon.lengths[group]:
                texts.spans[group, 0], size = size, put_word(lexicon, group, 0, texts.spelled, size)
                for anagram in range(1, lexicon.weights[group] if _has(marks, _ANAGRAM) else 0):
                    size = put(marks, _ANAGRAM, texts.spelled, size)
                    size = put_word(lexicon, group, anagram, texts.spelled, size)
                texts.spans[group, 1] = size


@helper
def _has(marks: Glyphs, glyph: int) -> bool:
    return marks.starts[glyph + 1] > marks.starts[glyph]


@kernel
def write_rows(
    batch: SolutionBatch,
    scores: Const[Array[np.int64]],
    row: int,
    texts: _Texts,
    out: Array[np.uint8],
) -> tuple[int, int]:
    """Write lines from `row` on, while they surely fit. Returns the next row and the size."""
    marks, spans, size = texts.punctuation, texts.spans, 0
    if row == 0:
        _spell(batch, texts)
    while row < len(batch.unused):
        needed = texts.most_besides_words
        for group in batch.rows[row]:
            needed += spans[group, 1] - spans[group, 0]
        if size + needed > len(out):
            break
        size = put(marks, _OPENING, out, size)
        for column in range(batch.rows.shape[1]):
            start, stop = spans[batch.rows[row, column], 0], spans[batch.rows[row, column], 1]
            if column:
                size = put(marks, _BETWEEN if stop else _PADDING, out, size)
            size = put_text(texts.spelled, start, stop, out, size)
        size = _put_unused(texts, batch.unused[row], out, size)
        if len(scores):
            size = _put_number(scores[row], out, put(marks, _SCORE, out, size))
            size = put(marks, _SCORED, out, size)
        size, row = put(marks, _END, out, size), row + 1
    return row, size


@helper
def _put_unused(texts: _Texts, unused: int, out: Array[np.uint8], size: int) -> int:
    marks = texts.punctuation
    if not (unused and _has(marks, _UNUSED)):
        return put(marks, _BARE, out, size)
    size = put_letters(texts.lexicon, unused, out, put(marks, _UNUSED, out, size))
    return put(marks, _CLOSING, out, size)


@helper
def _put_number(number: int, out: Array[np.uint8], size: int) -> int:
    end, rest = size + 1, number // 10
    while rest:
        end, rest = end + 1, rest // 10
    for place in range(end - 1, size - 1, -1):
        out[place], number = _ZERO + number % 10, number // 10
    return end
