"""Common words, words to leave out, proper nouns, and the list's own spelling."""

import json

import pytest

from tests.words.support import CLEAN, LINES, usable
from unriddle import InputError, InputWarning, words

COUNTS = {"fjord": 900, "it's": 99_000, "nymph": 12_000, "the": 1_500_000, "waltz": 1_200}
RANKS = {"fjord": 5, "it's": 2, "nymph": 3, "the": 1, "waltz": 4}


def table(row, head=""):
    rows = (
        row.format(w=w, n=n, r=RANKS[w], i=i, f=n / 1e6)
        for i, (w, n) in enumerate(COUNTS.items(), 1)
    )
    return head + "\n".join(rows)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        table("{w} {n}"),
        table("{n} {w}"),
        table("{w}\t{f}"),
        table("{w}\t{f:.2e}"),
        table("{w};{f:.4f}%", "word;share\n").replace(".", ","),
        table("{w};{n:,}").replace(",", "."),
        table("{w}\t{n:,}").replace(",", " "),
        table('{w},"{n:,}"', "word,count\n"),
        table("{i},{w},{n}"),
        table("{w},{r}"),
        table("{w},{r}0", "Word,Rank\n"),
        table("{r},{w},5,{n}", "id,word,length,frequency\n"),
        "the\nit's\nnymph\nwaltz\nfjord",
        "fjord 7\nNymph 5\nnymph 5\nthe 90\nwaltz 8",
        table("{w},{r}", "word,freq_rank\n"),
        json.dumps(COUNTS),
        json.dumps(list(COUNTS.items())),
        json.dumps([{"word": w, "length": len(w), "count": n} for w, n in COUNTS.items()]),
        json.dumps({w: {"freq": n / 1000} for w, n in COUNTS.items()}),
    ],
)
def test_the_top_of_a_frequency_list_in_any_form(text):
    assert usable(text, top=2) == ["nymph"]
    assert usable(text, top=3) == usable(LINES, top=3, frequencies=text) == ["nymph", "waltz"]


@pytest.mark.parametrize(
    ("text", "warning", "top"),
    [
        ("fjord,30,7\nnymph,20,9\nwaltz,70,8", "ranked by 'column 2'", "waltz"),
        ("word,count\nfjord,\nnymph,20\nwaltz,7", "1 of the words have no number", "nymph"),
        ("fjord*1\nnymph*20", "no column of counts", "fjord"),
        ("id,word\n101,fjord\n205,nymph", "no column of counts", "fjord"),
        ("1. fjord\n2. nymph\n2. waltz\n4. chunk", "taken as ranks", "fjord"),
        ("2 fjord\n2 nymph\n70 waltz", "taken as counts", "waltz"),
        ("word,score\nfjord,30\nnymph,70\nwaltz,9", "under 'score' are taken as counts", "nymph"),
        ("word,count\nfjord,2.125\nnymph,4", "2.125 is read as thousands", "fjord"),
    ],
)
def test_a_doubtful_ranking_is_said(text, warning, top):
    with pytest.warns(InputWarning) as caught:
        assert usable(text, top=1) == [top]
    assert any(warning in str(each.message) for each in caught)


def test_an_alphabetical_list_cannot_say_what_is_common():
    with pytest.raises(InputError, match="alphabetical order"):
        usable(words.generate(50).words, top=5)


def test_excluded_words_are_matched_as_the_list_is_read():
    assert usable("café über thé", 4, exclude="CAFE\n# note", fold_accents=True) == ["uber"]
    assert usable("λογάς μήλος", exclude=["ΛΟΓΆΣ"]) == ["μήλος"]
    assert usable(LINES, exclude=[]) == usable(LINES, exclude="") == sorted(CLEAN[:7])
    with pytest.warns(InputWarning, match="none of the words that exclude"):
        usable(LINES, exclude="other")


def test_proper_nouns_are_the_words_with_a_capital():
    assert usable("Paris March march iPads NATOS fjord", proper_nouns=False) == ["fjord", "march"]
    with pytest.raises(InputError, match="every word of the list has a capital"):
        usable("FJORD Paris", proper_nouns=False)
    with pytest.warns(InputWarning, match="no word of the list has a capital"):
        assert usable("fjord paris", proper_nouns=False) == ["fjord", "paris"]


def test_words_as_the_list_spells_them():
    text = "March march Cafe\u0301s FACES iPo\u00adds Glyph"
    found = usable(text, fold_accents=True, as_listed=True)
    assert found == ["Cafés", "FACES", "Glyph", "iPods", "march"]
    for fixed, shown in [("glyph", "Glyph"), ("Lymph", "Lymph")]:
        puzzle, lines = words.Puzzle(text, 5, 2, True, with_words=fixed, as_listed=True), []
        puzzle.write(lines.append)
        assert lines == [words.render(next(puzzle.solutions())) + "\n"]
        assert lines[0].startswith(f"{shown} Cafés/FACES  (unused: ")
