"""What is skipped, and the limits."""

import itertools
import warnings

import pytest

from tests.words.support import LINES, PARKER, THREE, read, usable
from unriddle import InputError, InputWarning, LimitExceeded, words
from unriddle.words import word_list


@pytest.mark.filterwarnings("ignore::unriddle.InputWarning")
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


def test_a_large_share_of_skipped_entries_is_said():
    assert "2 of the 3 entries, such as 'nymph_1'" in read("fjord\nnymph_1\nwaltz_2\n")[1]
    assert "a hyphen" in read("fjord\nx-ray\n")[1]
    assert read("fjord\nfjord's\nnymph\nwaltz\n---\n===\n") == (THREE, "")


def test_a_few_loanwords_that_swell_the_alphabet_are_said():
    english = [*words.generate(2000).words, "cafés", "señor"]
    with pytest.warns(InputWarning, match="only 2 of .* éñ, .* 28 letters; letters='a-z'"):
        words.Puzzle(english)
    with pytest.warns(InputWarning, match="letters="):
        words.Puzzle(f"{PARKER} café", pangram=True)
    with pytest.warns(InputWarning, match="letters='аблмнорстуы'"):
        words.Puzzle("сон мы лоб рот ум на баум сыр q", pangram=True)
    with warnings.catch_warnings(action="error"):
        words.Puzzle(english, letters="a-z")
        words.Puzzle(english, fold_accents=True)
        words.Puzzle([word.replace("u", "ü") for word in english[:-2]], pangram=True)


def test_parse_gives_the_words_as_the_list_spells_them():
    assert words.parse("Fjord\nit's\nélève\nWALTZ\n") == ["Fjord", "élève", "WALTZ"]
    assert words.count(words.parse(LINES)) == words.count(LINES) == (2, 2)


def test_encoding_names_a_code_page():
    assert usable("снег\n".encode("cp1251"), 4, encoding="cp1251") == ["снег"]
    assert usable(b"abcdefgh", 4, encoding="utf-16-le") == ["扡摣晥桧"]
    with pytest.raises(InputError, match="must name an encoding"):
        words.find(LINES, encoding="latin-99")
