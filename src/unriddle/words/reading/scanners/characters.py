"""What each character is to the general reader, as tables for the scanners.

A table holds only what is true of a character wherever it stands, or what a glance at the one
before settles. It is filled from `letters` itself, 256 characters at a time, as they turn up.
"""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from unriddle.native import Array, Array3D, Text, helper
from unriddle.words.letters import FINAL_FORMS, Spelling, without_final_forms

CODE_POINTS = 0x20000  # beyond these lie no alphabets
PAGE = 7  # bits of a code point
LETTER = (1 << 21) - 1
"""The low bits of a character's traits: the letter that it is read as. The flags follow."""

PLAIN, MARK, APOSTROPHE, HYPHEN, IRREGULAR = (1 << bit for bit in range(21, 26))
"""A character is one of these. A plain one is a letter, and changes nothing around it."""

FINAL, CAPITAL_SIGMA, CASED, MODIFIER = (1 << bit for bit in range(26, 30))
"""Σ ends a word as ς, if a cased letter comes before it, modifiers aside."""

JOINS_BEFORE, STACKS = 1 << 30, 1 << 31
JOINS_AFTER = JOINS_BEFORE << 2
"""Normalising may compose a pair that joins, and may swap two marks that stack."""

LETTERS, MARKS, STACKING = range(3)
"""The sets that a page has: its plain letters, its marks that never join, and those that stack."""

MALFORMED = 1  # stands for a byte that starts none of those characters
_BLOCK = 256
_JAMO = range(0x1100, 0x1200)  # which compose by a formula
_ACCENTS = range(0x300, 0x370)  # which are part of the letter before them


class Characters(NamedTuple):
    """The characters that have been learnt."""

    traits: Array[np.int64]  # by code point; 0 if it is not yet known
    pages: Array3D[np.uint8]  # [page, set, a code point's low four bits]: a bit for the other three


def learn(spelling: Spelling, character: int) -> Characters:
    """The tables for a spelling, once they have this character. Any thread may call it."""
    characters = _tables(spelling)
    if not characters.traits[character]:
        block = range(first := character & -_BLOCK, first + _BLOCK)
        pairs = [unicodedata.decomposition(chr(each)).split() for each in block]
        pairs = [pair for pair in pairs if len(pair) == 2 and pair[0][0] != "<"]
        firsts, seconds = ({chr(int(pair[i], 16)) for pair in pairs} for i in (0, 1))
        traits = np.array([_traits(chr(each), spelling, firsts, seconds) for each in block])
        is_harmless_mark = traits & (MARK | JOINS_BEFORE) == MARK
        sets = np.array([traits & PLAIN != 0, is_harmless_mark, traits & STACKS != 0])
        pages = np.packbits(sets.reshape(3, -1, 8, 16), 2, "little")[:, :, 0]
        characters.pages[first >> PAGE :][: _BLOCK >> PAGE] = pages.swapaxes(0, 1)
        characters.traits[first : first + _BLOCK] = traits
    return characters


@lru_cache(maxsize=4)
def _tables(spelling: Spelling) -> Characters:
    return Characters(
        np.zeros(CODE_POINTS, np.int64), np.zeros((CODE_POINTS >> PAGE, 3, 16), np.uint8)
    )


def _traits(character: str, spelling: Spelling, firsts: set[str], seconds: set[str]) -> int:
    """`firsts` and `seconds` are the halves of its block's composed characters."""
    if character in "'\u2019-":
        return HYPHEN if character == "-" else APOSTROPHE
    kind, read = unicodedata.category(character), spelling.normalise(character)
    if len(read) != 1 or ord(character) in _JAMO or ord(character) in _ACCENTS:
        return IRREGULAR
    traits = ord(without_final_forms(read)) | FINAL * (read in FINAL_FORMS)
    if firsts & {character, read} or not unicodedata.is_normalized("NFD", character):
        traits |= JOINS_AFTER
    if kind[0] == "M" and read == character:
        traits |= STACKS * bool(unicodedata.combining(character))
        return traits | MARK | MODIFIER | JOINS_BEFORE * (character in seconds)
    if not (character.isalpha() and read.isalpha()) or character in seconds:
        return IRREGULAR
    traits |= CASED * (character + "Σ").lower().endswith("ς") | MODIFIER * (kind == "Lm")
    return traits | PLAIN | CAPITAL_SIGMA * (character == "Σ")


@helper
def decode(text: Text, place: int) -> tuple[int, int]:
    """The character of UTF-8 at `place`, or MALFORMED, and its size. A line end must follow it."""
    lead = text[place] + 0
    if lead < 0x80:
        return lead, 1
    if text[place + 1] >> 6 != 2:
        return MALFORMED, 1
    character = ((lead & 63) << 6) | (text[place + 1] & 63)
    if lead < 0xE0:
        return (character, 2) if lead >= 0xC2 else (MALFORMED, 1)
    if text[place + 2] >> 6 != 2:
        return MALFORMED, 1
    character = ((character & 0x7FF) << 6) | (text[place + 2] & 63)
    if lead < 0xF0:
        return (character, 3) if character >= 0x800 else (MALFORMED, 1)
    character = ((character & 0xFFFF) << 6) | (text[place + 3] & 63)
    is_whole = text[place + 3] >> 6 == 2
    return (character, 4) if is_whole and 0x10000 <= character < CODE_POINTS else (MALFORMED, 1)
