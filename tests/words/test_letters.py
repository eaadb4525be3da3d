"""What counts as a letter, in any script."""

import unicodedata

import pytest

from tests.words.support import usable
from unriddle import InputWarning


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
