"""What is skipped, and the limits."""

import itertools

import pytest

from tests.words.support import usable
from unriddle import LimitExceeded, words
from unriddle.words import word_list


def test_skipped_entries_are_tallied():
    reading = words.Puzzle("fjord it's x-ray x–ray b2b c++ hello cat").reading
    assert reading.skipped == {"a hyphen": 2, "an apostrophe": 1, "a digit": 1, "a symbol": 1}
    assert (reading.entries, reading.usable) == (8, 1)


def test_an_endless_list_is_refused(monkeypatch):
    monkeypatch.setattr(word_list, "ENTRY_LIMIT", 100)
    for source in (itertools.repeat("fjord"), "fjord\n" * 101, "fjord " * 101):
        with pytest.raises(LimitExceeded, match="100 entries"):
            words.find(source)


def test_an_endless_run_of_accents_is_passed_over():
    assert usable("fjord a" + "\u0301\u0316" * 1_000_000) == ["fjord"]


def test_too_many_letters_names_the_way_out():
    many = [chr(0x4E00 + i) for i in range(65)]
    with pytest.raises(LimitExceeded, match=r"65 different letters.*letters or without"):
        words.find(many, 1, 1)
    assert words.count(many, 1, 1, without=many[0]).letter_sets == 64
    assert words.count(many, 1, 1, letters="".join(many[:9])).letter_sets == 9
    assert words.count([*many, "ab"], 2, 1).letter_sets == 1  # only usable words bring letters
