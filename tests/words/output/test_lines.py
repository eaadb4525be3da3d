"""The lines that the kernel writes are the solutions."""

import pytest

from tests.words.support import random_case
from unriddle import words
from unriddle.words.output import lines


@pytest.mark.shipped(vectors=False)
@pytest.mark.parametrize("style", lines.STYLES)
def test_written_lines_are_the_solutions(style, monkeypatch):
    monkeypatch.setattr(lines, "_BUFFER_BYTES", 100)
    for seed in range(12):
        entries, question = random_case(seed)
        puzzle, written = words.Puzzle(entries + [w[::-1] for w in entries], **question), []
        assert puzzle.write(written.append, style) == puzzle.count()
        punctuation = lines.STYLES[style]
        join = punctuation.anagram.join if punctuation.anagram else min
        expected = [punctuation.line(map(join, s.words), s.unused) for s in puzzle.solutions()]
        assert "".join(written) == "".join(expected)


def test_render_gives_the_line_of_the_text_format():
    (solution,) = words.find("tab bat owl", 3, 2, letters="abtowlx", with_words="owl")
    assert words.render(solution) == "owl bat/tab  (unused: x)"
