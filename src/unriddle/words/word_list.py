"""A list that has been read: what `reading` makes, and what `index` starts from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from unriddle._errors import LimitExceeded
from unriddle.native import Array, Array2D, helper, kernel
from unriddle.native.bits import has_bit, i64, round_up, shift_down
from unriddle.words.letters import MAX_LETTERS
from unriddle.words.question import Question

ENTRY_LIMIT = 20_000_000

_SETS_PER_TALLY = 240  # few enough to count in a byte, and a whole number of vectors
_EVERY_BYTE = 0x0101010101010101


class Words(NamedTuple):
    """Words that have passed the filters, in the list's order. They may repeat."""

    sets: Array[np.int64]  # bit i stands for the letter whose code is i + 1
    spellings: Array2D[np.uint8]  # a row for each word: its codes, and then zeros


class Reading(NamedTuple):
    """How a list was read."""

    form: str  # such as "plain words" or "JSON"
    entries: int
    skipped: dict[str, int]  # entries that are not words, by what they have: {"a hyphen": 12}
    usable: int  # entries that passed the filters, repeats included


class Annotations(NamedTuple):
    """What is known of the words only if it is asked for. Each array has a row for each word."""

    listed: Array2D[np.uint8] | None = None  # the list's own spelling, in UTF-8, and then zeros
    listed_fixed: tuple[str, ...] = ()
    commonness: Array[np.int64] | None = None
    fixed_commonness: int = 0


class WordList(NamedTuple):
    """The words of a list that a question allows."""

    words: Words
    letters: tuple[str, ...]  # in the order of their codes
    question: Question
    reading: Reading
    annotations: Annotations = Annotations()

    def fixed_words(self) -> tuple[str, ...]:
        """The fixed words, as they are shown."""
        return self.annotations.listed_fixed or self.question.fixed

    def set_of(self, letters: Iterable[str]) -> int:
        """The letter set of some different letters."""
        return i64(sum(1 << self.letters.index(letter) for letter in letters))

    def alphabet_set(self) -> int:
        """The set of the letters that the words have or the question names."""
        in_words = int(np.bitwise_or.reduce(self.words.sets))
        return in_words | self.set_of(self.question.named_letters())

    def alphabet(self) -> tuple[str, ...]:
        """The letters of `alphabet_set`."""
        letters = self.alphabet_set()
        return tuple(letter for i, letter in enumerate(self.letters) if has_bit(letters, i))


def row_bytes(longest: int) -> int:
    """The width of `spellings` for words of up to `longest` letters."""
    return max(8, round_up(longest, 8))


def letter_uses(sets: Array[np.int64]) -> list[int]:
    """For each of the 64 bits, how many of the sets have it."""
    uses = np.empty(MAX_LETTERS, np.int64)
    _count_uses(sets, uses)
    return uses.tolist()


@helper
def count_uses(sets: Array[np.int64], uses: Array[np.int64]) -> None:
    """Count the sets that have each letter, eight letters at a time in the bytes of an int."""
    for letter in range(MAX_LETTERS):
        uses[letter] = 0
    for first in range(0, len(sets), _SETS_PER_TALLY):
        some = sets[first : first + _SETS_PER_TALLY]
        for bit in range(8):
            tallies = 0
            for word in range(len(some)):
                tallies += shift_down(some[word], bit) & _EVERY_BYTE
            for byte in range(8):
                uses[8 * byte + bit] += (tallies >> (8 * byte)) & 255


@kernel
def _count_uses(sets: Array[np.int64], uses: Array[np.int64]) -> None:
    count_uses(sets, uses)


def as_rows(spellings: list[bytes]) -> Array2D[np.uint8]:
    """A row for each spelling, padded with zeros."""
    width = row_bytes(max(map(len, spellings), default=0))
    return np.array(spellings, f"S{width}").view(np.uint8).reshape(-1, width)


def check_entries(count: int) -> None:
    """Refuse a list of `count` entries, if that is over the limit."""
    if count > ENTRY_LIMIT:
        raise LimitExceeded(f"the list has more than the limit of {ENTRY_LIMIT:,} entries")
