"""Published answers, where the lists are at hand."""

import csv
from pathlib import Path

import pytest

from unriddle import words


def answers(shared_data, folder):
    with (shared_data / "words" / "answers.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    return [(folder / row["list"], row) for row in rows if (folder / row["list"]).exists()]


@pytest.mark.parametrize("folder", ["shared", "/usr/share/dict"])
def test_every_known_count(shared_data, folder):
    cases = answers(shared_data, shared_data / "words" if folder == "shared" else Path(folder))
    if not cases:
        pytest.skip(f"no lists in {folder}")
    for path, row in cases:
        count = words.count(path, int(row["length"]), int(row["count"]), row["accents"] == "fold")
        assert count == (int(row["letter_sets"]), int(row["with_anagrams"])), row


@pytest.mark.parametrize("engine", ["simd", "scalar", "split"])
def test_parkers_solutions(shared_data, engine):
    path = shared_data / "words" / "words_alpha.txt"
    known, solutions = set(path.read_text().split()), list(words.find(path, engine=engine))
    choices = {frozenset(choice) for solution in solutions for choice in solution.expanded()}
    assert (len(solutions), len(choices)) == (538, 831)
    assert all(choice <= known and len(set("".join(choice))) == 25 for choice in choices)
