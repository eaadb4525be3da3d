"""What counts as a letter and as a word, in any script.

Text is put in NFC and in lower case. A letter is then one code point, alphabetic or a mark (the
vowel signs of Indic scripts are marks), together with any accents that Unicode cannot compose with
it: Yoruba's ẹ́ is one letter, as é is.
"""

import re
import unicodedata
from collections.abc import Sequence

MAX_LETTERS = 64  # in an alphabet: a set of letters is one int

_ACCENT = re.compile("[\u0300-\u036f]")
_LETTER = re.compile("(?s).[\u0300-\u036f]*")
_NOT_ASCII = re.compile("[^\0-\x7f]")
_INVISIBLE = "\ufeff\u200b\u00ad\u200e\u200f"  # stray BOM, zero-width space, soft hyphen, direction
_APOSTROPHES = frozenset("'`\u00b4\u2018\u2019")


def normalise(text: str, fold_accents: bool) -> str:
    """`text` in NFC and lower case, without invisible characters and, if asked, combining marks."""
    if text.isascii():
        return text.lower()
    for invisible in _INVISIBLE:
        text = text.replace(invisible, "")
    text = text.replace("\u02bc", "'")  # an apostrophe that Unicode calls a letter
    text = unicodedata.normalize("NFC", text).lower()
    if fold_accents:
        text = unicodedata.normalize("NFD", text)
        for mark in filter(unicodedata.combining, set(_NOT_ASCII.findall(text))):
            text = text.replace(mark, "")
    return unicodedata.normalize("NFC", text)  # some accents compose with the small letter only


def normalise_all(entries: list[str], fold_accents: bool) -> list[str]:
    """Each entry normalised, which is much quicker in one piece."""
    normalised = normalise("\0".join(entries), fold_accents).split("\0")
    if len(normalised) == len(entries):
        return normalised
    return [normalise(entry, fold_accents) for entry in entries]


def letters_of(word: str) -> Sequence[str]:
    """The letters of a normalised word."""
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
