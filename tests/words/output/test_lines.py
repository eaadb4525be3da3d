"""The lines that the kernel writes are the solutions."""

import csv
import io

import pytest

from tests.words.support import random_case
from unriddle import words
from unriddle.words.output import lines


@pytest.mark.shipped(vectors=False)
@pytest.mark.parametrize("style", ["text", "v25", "jsonl"])
def test_written_lines_are_the_solutions(style, monkeypatch):
    monkeypatch.setattr(lines, "_BUFFER_BYTES", 100)
    for seed in range(12):
        entries, question = random_case(seed)
        puzzle, written = words.Puzzle(entries + [w[::-1] for w in entries], **question), []
        assert puzzle.write(written.append, style) == puzzle.count()
        punctuation = lines.STYLES[style]
        join = punctuation.anagram.join if punctuation.anagram else min
        expected = [punctuation.line([*map(join, s.words)], s.unused) for s in puzzle.solutions()]
        assert "".join(written) == "".join(expected)


@pytest.mark.parametrize("expand", [False, True])
@pytest.mark.parametrize("engine", ["simd", "reference"])
def test_csv_has_a_cell_for_each_title(engine, expand, small_slices):
    for seed in range(8):
        entries, question = random_case(seed)
        entries = entries[:20] + [word[::-1] for word in entries[:3]]
        puzzle, written = words.Puzzle(entries, engine=engine, threads=2, **question), []
        count = puzzle.write(written.append, "csv", expand=expand)
        text = "".join(written)
        assert text.startswith("\ufeff") == (not text.isascii())
        titles, *rows = csv.reader(io.StringIO(text.lstrip("\ufeff")))
        assert titles == [f"word{n}" for n in range(1, len(titles) - 1)] + ["unused", "score"]
        assert {len(row) for row in rows} <= {len(titles)}
        expected = [
            (sorted(cells), s.unused, s.score)
            for s in puzzle.best(count.letter_sets)
            for cells in (s.expanded() if expand else [map("/".join, s.words)])
        ]
        found = [(sorted(filter(None, row[:-2])), row[-2], int(row[-1])) for row in rows]
        assert sorted(found) == sorted(expected)


def test_render_gives_the_line_of_the_text_format():
    (solution,) = words.find("tab bat owl", 3, 2, letters="abtowlx", with_words="owl")
    assert words.render(solution) == "owl bat/tab  (unused: x)"
