"""Headwords, marks and phrases: a guess gives the headwords, and is said in one line."""

from itertools import islice, permutations

import pytest

from tests.words.support import THREE, read

HEADWORDS = {
    "all of one length": "FJORD inlet\nNYMPH larva\nWALTZ dance\n",
    "capitals": "FJORD a long, deep arm [n -S]\nNYMPH young insect [n]\nWALTZ dance, spin [v]\n",
    "capitals under a title": "Some Scrabble words\n\nFJORD sea arm\nNYMPH larva\nWALTZ dance\n",
    "all capitals": "FJORD A LONG INLET\nNYMPH A LARVA\nWALTZ TO DANCE\n",
    "prose": "fjord a long inlet\nnymph young insect\nwaltz kind of dance\n",
    "part of speech": "Fjord n. long inlet\nNymph n. larva\nWaltz v. dance\n",
    "colons": "fjord: long inlet\nnymph: larva\nice cream: cold dessert\nwaltz:dance\n",
    "colons and commas": "fjord: a long, deep arm\nnymph: a sprite, larva\nwaltz: to dance, spin\n",
    "synonyms": "fjord: inlet, bay\nnymph: larva, sprite\nwaltz: dance, spin\n",
    "dashes": "fjord - long inlet\nnymph – larva\nwaltz — dance\n",
    "equals": "fjord = long inlet\nnymph=larva\nwaltz = dance\n",
    "brackets": "fjord (noun)\nnymph [noun] larva\nwaltz (verb) dance\n",
    "gaps": "fjord    long inlet\nnymph    young insect\nwaltz    slow dance\n",
    "optional": "fjord: long inlet\nnymph\nwaltz: dance\n",
    "only one": "fjord: a long inlet\nnymph\nwaltz\n",
    "header": "Word: Meaning\nfjord: long inlet\nnymph: larva\nwaltz: dance\n",
    "numbered": "1. fjord - long inlet\n2. nymph - larva\n3. waltz - dance\n",
    "bullets": "- fjord: long inlet\n- nymph: larva\n- waltz: dance\n",
    "wrapped": "fjord: a long arm of\n  the sea\nnymph: a young\n  water bug\nwaltz: a dance\n",
    "indented": "fjord\n  long inlet\nnymph\n  young insect\nwaltz\n  slow dance\n",
}


@pytest.mark.parametrize("form", HEADWORDS)
def test_definitions_are_not_words(form):
    found, warning = read(HEADWORDS[form])
    assert found == THREE
    assert "headwords" in warning
    assert "\n" not in warning
    assert read(HEADWORDS[form], input_format="headwords") == (THREE, "")


def test_lines_that_could_be_either_are_read_whole_but_not_in_silence():
    text = "fjord long inlet\nnymph larva\nwaltz dance\n"
    found, warning = read(text)
    assert found == sorted(text.split())
    assert "headwords" in warning
    assert read(text, input_format="words") == (found, "")


@pytest.mark.parametrize(
    "text", ["am an as\nof or to\nup to us\n", "a an ant\nof off or\nto toe\n"]
)
def test_small_words_in_a_list_are_not_prose(text):
    assert read(text) == (sorted(text.split()), "")


@pytest.mark.parametrize(
    "text",
    [
        "FJORD\nNYMPH#\nWALTZ+\n",
        "fjord*12\nnymph*3\nwaltz\n",
        "fjord% nymph$ waltz!",
        "fjord: 3\nnymph: 900\nwaltz: 1\n",
        "*fjord\n**nymph**\nwaltz†\n",
        "word,count\nFJORD#,1\nNYMPH,2\nWALTZ,3\n",
        "FJORD# sea arm\nNYMPH+ larva\nWALTZ dance\n",
    ],
)
def test_marks_are_dropped_and_that_is_said(text):
    found, warning = read(text)
    assert found == THREE
    assert "without their marks" in warning


def test_a_phrase_in_a_list_of_one_word_to_a_line_is_split_and_that_is_said():
    text = "fjord\n" * 1000 + "ice cream\nwaltz\n"
    found, warning = read(text)
    assert set(found) == {"fjord", "ice", "cream", "waltz"}
    assert "'ice cream'" in warning
    assert "input_format='csv'" in warning
    assert read(text, input_format="csv") == (["fjord"] * 1000 + ["waltz"], "")


def test_two_words_on_one_line_of_a_list_are_both_words():
    assert read("waltz\n" * 9 + "nymph fjord\n") == (THREE + ["waltz"] * 8, "")


def test_a_heading_in_brackets_is_skipped_and_that_is_said():
    found, warning = read("[easy]\nfjord\nnymph\n\n[very hard]\nwaltz\n")
    assert found == THREE
    assert "'[easy]'" in warning
    assert read("[fjord]\n[nymph]\n[waltz]\n") == (THREE, "")


def test_a_word_after_a_numbered_mark_is_not_lost_in_silence():
    text = "Jan 1 2022 #12 FJORD\nJan 2 2022 #13 NYMPH\nJan 3 2022 #14 WALTZ\n"
    assert "column" in read(text)[1]
    assert read(text, column=5) == (THREE, "")
    assert "'#12 CRANE' is skipped as a comment" in read("Jan 1 2022 #12 CRANE")[1]


def test_an_underlined_title_is_skipped_and_that_is_said():
    found, warning = read("Words\n=====\nfjord\nnymph\nwaltz\n")
    assert (found, "skipped as headings" in warning) == (THREE, True)


@pytest.mark.parametrize("title", ["Words:", "Five letter words:"])
def test_a_title_with_a_colon_is_skipped_and_that_is_said(title):
    found, warning = read(f"{title}\nfjord\nnymph\nwaltz\n")
    assert (found, "skipped as headings" in warning) == (THREE, True)


def test_a_word_above_a_dividing_line_is_no_title():
    assert read("fjord\nnymph\n=====\nwaltz\n=====\n")[0] == THREE


def test_a_long_list_that_repeats_no_word_is_not_prose():
    others = iter(map("".join, permutations("stuvw", 3)))
    lines = [[*islice(others, 8), small, *islice(others, 7)] for small in ("the", "of", "to", "an")]
    assert len(read("\n".join(map(" ".join, lines)))[0]) == 64
