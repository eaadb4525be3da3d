"""The fast path gives what the general reader does."""

import random

import pytest

from unriddle import words
from unriddle.words import reading
from unriddle.words.reading import scanners


@pytest.mark.shipped
@pytest.mark.parametrize("seed", range(12))
def test_the_scanner_agrees_with_the_parser(seed, monkeypatch):
    monkeypatch.setattr(scanners, "_TASK_BYTES", scanners.STRIP)
    rng = random.Random(seed)
    letters = "abcdefghijklmnopqrstuvwxyZ"
    entries = ["".join(rng.sample(letters, rng.randint(1, 26))) for _ in range(2000)]
    entries += ["".join(rng.choices(letters, k=rng.choice([1, 2, 5, 70]))) for _ in range(2000)]
    rng.shuffle(entries)
    text = "".join(entry + rng.choice(["\n", "\r\n", "\n\n"]) for entry in entries).strip()
    length, without = rng.choice([1, 2, 5, 8, 25, 26]), rng.choice(["", "qe"])
    scanned = words.Puzzle(text, length, 1, without=without, threads=1 + seed % 2)
    parsed = words.Puzzle(entries, length, 1, without=without)
    assert list(scanned.solutions()) == list(parsed.solutions())
    assert scanned.reading[1:] == parsed.reading[1:]


def test_the_scanner_takes_crlf_and_more_words_than_one_part(monkeypatch):
    monkeypatch.delattr(reading, "usable_words")
    assert words.Puzzle("\ufeff" + "A\r\nb\n" * 30_000, 1, 2).reading.usable == 60_000
