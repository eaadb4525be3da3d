"""Solutions as lines of text, written by a kernel: Python would take longer to write one than
the search does to find it, and would hold the GIL, which the searching threads need between slices.

Every line has one shape, and a style is only its punctuation:

    opening  word ANAGRAM word  BETWEEN  word  BETWEEN  word  UNUSED letters CLOSING
    opening  word ANAGRAM word  BETWEEN  word  BETWEEN  word  BARE           if none is unused
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from unriddle.native import Array, Text, helper, kernel
from unriddle.native.bits import has_bit
from unriddle.native.vectors import VectorType, load, select, store
from unriddle.words.engines.walk import SolutionBatch
from unriddle.words.index import Groups, Index, Pieces
from unriddle.words.letters import LAST_CODE, text_by_code
from unriddle.words.output.objects import Solution
from unriddle.words.word_list import WordList

_CHUNK = VectorType(np.uint8, 16)
_BUFFER_BYTES = 1 << 19
_LINES_AT_ONCE = 1 << 13


class Style(NamedTuple):
    """The punctuation of a line. An empty `anagram` or `unused` leaves those out."""

    opening: str
    anagram: str
    between: str
    unused: str
    closing: str
    bare: str

    def line(self, groups: Iterable[str], unused: str) -> str:
        """The line for groups that are already joined."""
        end = self.unused + unused + self.closing if unused and self.unused else self.bare
        return self.opening + self.between.join(groups) + end


STYLES = {
    "text": Style("", "/", " ", "  (unused: ", ")\n", "\n"),
    "v25": Style("", "", "\t", "", "", "  \n"),
    # A word is all letters, so nothing in it needs an escape.
    "jsonl": Style(
        '{"words": [["', '", "', '"], ["', '"]], "unused": "', '"}\n', '"]], "unused": ""}\n'
    ),
}

_OPENING, _ANAGRAM, _BETWEEN, _UNUSED, _CLOSING, _BARE = range(LAST_CODE + 1, LAST_CODE + 7)


class _Glyphs(NamedTuple):
    """The UTF-8 of each *glyph*: a letter, by its code, or a piece of punctuation."""

    text: Text
    starts: Array[np.int64]
    in_order: Array[np.int64]  # the ranks of the letters, in alphabetical order
    longest_line: int


def render(solution: Solution) -> str:
    """A solution as the command shows it: `bat/tab low/owl  (unused: x)`."""
    return STYLES["text"].line(map("/".join, solution.words), solution.unused).rstrip()


def grouped(
    batches: Iterable[SolutionBatch], index: Index, word_list: WordList, style: Style
) -> Iterator[str]:
    """A line for each solution, many lines at a time."""
    letters, fixed, out = word_list.letters, word_list.question.fixed, np.empty(0, np.uint8)
    for batch in batches:
        if not len(out):
            lead = style.between.join([*fixed, ""] if batch.rows.size else fixed)
            glyphs = _glyph_table(index, letters, style._replace(opening=style.opening + lead))
            out = np.empty(_BUFFER_BYTES + glyphs.longest_line, np.uint8)
        row = 0
        while row < len(batch.unused):
            row, size = _write(batch, row, index.pieces, index.groups, glyphs, out)
            yield str(out.data[:size], "utf-8")


def expanded(solutions: Iterable[Solution], style: Style) -> Iterator[str]:
    """A line for each choice of anagrams in each solution, many lines at a time."""
    lines = (style.line(words, each.unused) for each in solutions for words in each.expanded())
    while text := "".join(islice(lines, _LINES_AT_ONCE)):
        yield text


def _glyph_table(index: Index, letters: Sequence[str], style: Style) -> _Glyphs:
    encoded = [glyph.encode() for glyph in ("", *text_by_code(letters), *style)]
    sizes = list(map(len, encoded))
    # Each letter stands in one group, once for each of its anagrams, and before some punctuation.
    most_anagrams = int(index.pieces.weights[: index.size + 1].max())
    longest = sum(sizes[_OPENING:]) + _CHUNK.lanes
    longest += most_anagrams * sum(size + _CHUNK.lanes for size in sizes[1 : 1 + len(letters)])
    text = b"".join(encoded) + bytes(_CHUNK.lanes)
    return _Glyphs(
        text, np.cumsum([0, *sizes]), index.groups.codes[: index.letters].argsort(), longest
    )


@kernel
def _write(
    batch: SolutionBatch,
    row: int,
    pieces: Pieces,
    groups: Groups,
    glyphs: _Glyphs,
    out: Array[np.uint8],
) -> tuple[int, int]:
    """Write lines from `row` on, while they surely fit. Returns the next row and the size."""
    size = 0
    while row < len(batch.unused) and size + glyphs.longest_line <= len(out):
        before = _OPENING
        if batch.rows.shape[1] == 0:
            size = _put(glyphs, before, out, size)
        for group in batch.rows[row]:
            if pieces.lengths[group]:
                size = _put(glyphs, before, out, size)
                size = _put_group(glyphs, pieces, groups, group, out, size)
                before = _BETWEEN
        size = _put_ending(glyphs, groups, batch.unused[row], out, size)
        row += 1
    return row, size


@helper
def _put(glyphs: _Glyphs, glyph: int, out: Array[np.uint8], size: int) -> int:
    """Append a glyph, a whole chunk at a time. Returns the new size."""
    start, done = glyphs.starts[glyph], 0
    length = glyphs.starts[glyph + 1] - start
    while True:
        store(out, size + done, load(_CHUNK, glyphs.text, start + done))
        done += _CHUNK.lanes
        if done >= length:
            return size + length


@helper
def _has(glyphs: _Glyphs, glyph: int) -> bool:
    return glyphs.starts[glyph + 1] > glyphs.starts[glyph]


@helper
def _put_group(
    glyphs: _Glyphs, pieces: Pieces, groups: Groups, group: int, out: Array[np.uint8], size: int
) -> int:
    for anagram in range(pieces.weights[group] if _has(glyphs, _ANAGRAM) else 1):
        if anagram:
            size = _put(glyphs, _ANAGRAM, out, size)
        word = groups.members[groups.starts[group] + anagram]
        for i in range(pieces.lengths[group]):
            size = _put(glyphs, groups.spellings[word, i], out, size)
    return size


@helper
def _put_ending(
    glyphs: _Glyphs, groups: Groups, unused: int, out: Array[np.uint8], size: int
) -> int:
    if not (unused and _has(glyphs, _UNUSED)):
        return _put(glyphs, _BARE, out, size)
    size = _put(glyphs, _UNUSED, out, size)
    for rank in glyphs.in_order:
        size = select(has_bit(unused, rank), _put(glyphs, groups.codes[rank], out, size), size)
    return _put(glyphs, _CLOSING, out, size)
