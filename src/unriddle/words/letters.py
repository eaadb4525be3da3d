"""What counts as a letter and as a word, in any script.

Text is put in NFC and in lower case. A letter is then one code point, alphabetic or a mark (the
vowel signs of Indic scripts are marks), together with any accents that Unicode cannot compose with
it: Yoruba's ẹ́ is one letter, as é is. The final forms of Greek and Hebrew count as their letters.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

MAX_LETTERS = 64  # in an alphabet: a set of letters is one int
LONGEST_ENTRY = 4 * MAX_LETTERS  # code points, since a letter may be decomposed

FINAL_FORMS = dict(zip("ςךםןףץ", "σכמנפצ", strict=True))
"""Each final form, and its letter. In a spelling, their codes follow those of the letters."""

_ACCENT = re.compile("[\u0300-\u036f]")
_LETTER = re.compile("(?s).[\u0300-\u036f]*")
_NOT_ASCII = re.compile("[^\0-\x7f]")
_INVISIBLE = "\ufeff\u200b\u00ad\u200e\u200f"  # stray BOM, zero-width space, soft hyphen, direction
_APOSTROPHES = frozenset("'`\u00b4\u2018\u2019")
_PRIVATE_USE = 0x10FF00  # code points that stand in for the spared letters while others are folded


class Spelling(NamedTuple):
    """How text is brought to one form."""

    turkish: bool = False  # I is the capital of ı
    fold_accents: bool = False
    spared: tuple[str, ...] = ()  # letters that keep their accents, longest first

    def normalise(self, text: str) -> str:
        """`text` in NFC and lower case, without invisible characters and, if asked, accents."""
        if text.isascii() and not self.turkish:
            return text.lower()
        text = _visible(text).replace("\u02bc", "'")  # an apostrophe that Unicode calls a letter
        text = unicodedata.normalize("NFC", text)
        if self.turkish:
            text = text.replace("I", "ı")
        text = text.lower().replace("i\u0307", "i")  # which is what `lower` makes of İ
        text = unicodedata.normalize("NFC", text)  # some accents compose with the small letter only
        return self._folded(text) if self.fold_accents else text

    def normalise_all(self, entries: list[str]) -> list[str]:
        """Each entry normalised, which is much quicker in one piece."""
        normalised = self.normalise("\0".join(entries)).split("\0")
        return normalised if len(normalised) == len(entries) else list(map(self.normalise, entries))

    def _folded(self, text: str) -> str:
        for stand_in, letter in enumerate(self.spared, _PRIVATE_USE):
            text = text.replace(letter, chr(stand_in))
        text = unicodedata.normalize("NFD", text)
        for mark in filter(unicodedata.combining, set(_NOT_ASCII.findall(text))):
            text = text.replace(mark, "")
        for stand_in, letter in enumerate(self.spared, _PRIVATE_USE):
            text = text.replace(chr(stand_in), letter)
        return unicodedata.normalize("NFC", text)


def without_final_forms(text: str) -> str:
    """Normalised `text` with each final form replaced by its letter."""
    for final, letter in FINAL_FORMS.items():
        text = text.replace(final, letter)
    return text


def plain_words(entries: list[str], spelling: Spelling) -> list[str]:
    """Each entry normalised and without final forms, or "" if it is no word."""
    words = spelling.normalise_all([e if len(e) <= LONGEST_ENTRY else "" for e in entries])
    return [without_final_forms(w) if w.isalpha() or not flaw(w) else "" for w in words]


def as_shown(entry: str) -> str:
    """A word with its own capitals and accents, in NFC and without invisible characters."""
    return entry if entry.isascii() else unicodedata.normalize("NFC", _visible(entry))


def _visible(text: str) -> str:
    for invisible in _INVISIBLE:
        text = text.replace(invisible, "")
    return text


def text_by_code(letters: Sequence[str]) -> tuple[str, ...]:
    """What each code in a spelling stands for, from code 1 on."""
    return (*letters, *[""] * (MAX_LETTERS - len(letters)), *FINAL_FORMS)


def letters_of(word: str) -> Sequence[str]:
    """The letters of a normalised word that has no final forms."""
    return _LETTER.findall(word) if _ACCENT.search(word) else word


def flaw(entry: str) -> str | None:
    """What keeps a normalised entry from being a word, or None if it is one."""
    if not _APOSTROPHES.isdisjoint(entry):
        return "an apostrophe"
    kinds = {unicodedata.category(character) for character in set(entry)}
    if "Pd" in kinds:
        return "a hyphen"
    if any(kind[0] == "N" for kind in kinds):
        return "a digit"
    if "Zs" in kinds:
        return "a space"
    if any(kind[0] not in "LM" for kind in kinds) or not entry[:1].isalpha():
        return "a symbol"
    return None
