"""What counts as a letter, in any script."""

import unicodedata

import pytest

from tests.words.support import usable
from unriddle import InputError, InputWarning, words


def test_accented_letters_are_letters_of_their_own_unless_folded():
    text = "ÉLÈVE\nforêt\ngröße\n"
    for form in ("NFC", "NFD"):
        saved = unicodedata.normalize(form, text)
        assert usable(saved) == ["forêt", "größe", "élève"]
        assert usable(saved, fold_accents=True) == ["foret", "große"]
    with pytest.warns(InputWarning, match="1252"):
        assert usable(text.encode("latin-1")) == usable(text)
    assert usable('["for\\u00CAt"]') == ["forêt"]


def test_an_accent_that_cannot_be_composed_stays_with_its_letter():
    assert usable("bẹ́ẹ̀ bẹ́ẹ́", 3) == ["bẹ́ẹ̀"]


@pytest.mark.parametrize("fold", [False, True])
@pytest.mark.parametrize("word", ["мир", "φως", "한국어", "नाम", "ねこや"])
def test_other_scripts_work_either_way(word, fold):
    assert usable(f"{word.upper()}\n", 3, fold_accents=fold) == [word]


TURKISH = "abcçdefgğhıijklmnoöprsştuüvyz"


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.filterwarnings("ignore:the list looks Turkish")
@pytest.mark.parametrize("letters", [TURKISH, "A-ZÇĞİÖŞÜ", None])
def test_turkish_capitals(letters, form):
    text = unicodedata.normalize(form, "KIRAÇ\nDÖVİZ\n")
    assert usable(text, letters=letters) == ["döviz", "kıraç"]
    (solution,) = words.find(text, 5, 2, letters=letters, with_words="KIRAÇ")
    assert solution.words == (("kıraç",), ("döviz",))
    assert usable(text, letters=letters, without="I") == ["döviz"]


def test_a_capital_i_is_dotless_only_where_the_alphabet_is_turkish():
    with pytest.warns(InputWarning, match="looks Turkish"):
        assert usable("Irmak\nkıraz\n") == ["kıraz", "ırmak"]
    assert usable("KIRAZ\n", letters=TURKISH) == ["kıraz"]
    assert usable("KIRAZ\nDÖVİZ\n", letters="a-zö") == ["döviz", "kiraz"]
    assert usable("Irene\nItaly\nİzmat\n" + "mississippi\n" * 3) == ["italy", "izmat"]


@pytest.mark.parametrize(
    ("text", "length", "spelled"),
    [("ΛΥΚΟΣ ΣΤΕΠΑ ΣΩΜΑΣ λυκοσ", 5, ["λυκος", "στεπα"]), ("מלך כפר מים", 3, ["כפר", "מלך"])],
)
def test_a_final_form_is_its_letter_but_is_still_written(text, length, spelled):
    assert usable(text, length) == spelled
    assert words.count(text, length, 2) == (0, 0)
    written = []
    words.Puzzle(text, length, 1).write(written.append, "v25")
    assert sorted("".join(written).split()) == spelled
    for fixed in spelled:
        assert not list(words.find(text, length, 2, with_words=fixed))


def test_a_final_form_in_an_option_is_its_letter():
    assert usable("λυκος στεπα", without="ς", letters="α-ω") == []
    assert len(words.Puzzle("λυκος", letters="α-ω").alphabet) == 24
    with pytest.raises(InputError, match="repeats the letter σ"):
        words.find("λυκος", with_words="σωμας")


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_folding_spares_the_letters_that_are_named(form):
    text = unicodedata.normalize(form, "SUEÑO\nlápiz\nniñón\n")
    assert usable(text, fold_accents=True, letters="a-zÑ") == ["lapiz", "sueño"]
    assert usable(text, fold_accents=True, letters="a-z") == ["lapiz", "sueno"]
    assert usable(text, fold_accents=True, letters="a-zñ", without="ñ") == ["lapiz"]
    assert usable("bẹ́à bẹá", 3, fold_accents=True, letters="abeẹ́") == ["bea", "bẹ́a"]


@pytest.mark.parametrize(
    ("letters", "alphabet"),
    [("a-e", "abcde"), ("A-C, x - z ñ", "abcxyzñ"), ("а-вё", "абвё"), ("ö-ø", "öø")],
)
def test_letters_take_ranges(letters, alphabet):
    assert "".join(words.Puzzle("fjord", letters=letters).alphabet) == alphabet
    assert usable("fjord waltz", without="x-z") == ["fjord"]
