"""The kernel that does to a shortlist what `filtering` does, for all but its irregular entries."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from unriddle.compute.memory import Memory, require
from unriddle.native import Array, Array2D, Text, helper, kernel
from unriddle.native.bits import has_bit, popcount
from unriddle.native.hints import scratch, unlikely
from unriddle.native.vectors import VectorType
from unriddle.words.letters import FINAL_FORMS, LONGEST_ENTRY, MAX_LETTERS
from unriddle.words.question import Question
from unriddle.words.reading.scanners import characters as are
from unriddle.words.reading.scanners.characters import Characters, decode, learn
from unriddle.words.reading.scanners.chunks import NEWLINE, UNCLEAN
from unriddle.words.word_list import Words, row_bytes

_ENTRY = VectorType(np.int64, LONGEST_ENTRY)
_FINAL = 0x80  # added to the number of a letter in its final form
_FINAL_CODES = {letter: code for code, letter in enumerate(FINAL_FORMS.values(), MAX_LETTERS + 1)}
_BY_NUMBER = VectorType(np.int64, 2 * _FINAL)
_BANNED = _FINAL - 1
_PLACE, _WORDS, _LETTERS, _IRREGULAR_BYTES, _APOSTROPHES, _HYPHENS = _TALLIES = range(6)
_FLAWS = are.APOSTROPHE | are.HYPHEN


class Sifted(NamedTuple):
    """A shortlist's usable words, spelled with numbers that letters get as they turn up."""

    spellings: Array2D[np.uint8]
    letters: list[str]  # from number 1 on
    skipped: dict[str, int]
    irregular: bytes  # entries, each with a newline

    def words(self, alphabet: tuple[str, ...]) -> Words:
        """The words in the codes of `alphabet`. This overwrites `spellings`."""
        code_of = {letter: code for code, letter in enumerate(alphabet, 1)}
        codes = bytes([0, *map(code_of.__getitem__, self.letters)])
        finals = bytes([0, *map(_FINAL_CODES.get, self.letters, codes[1:])])
        words = Words(np.empty(len(self.spellings), np.int64), self.spellings)
        _recode(words, codes.ljust(_FINAL, b"\0") + finals)
        return words


class _Job(NamedTuple):
    lengths: int  # bit n - 1 for each wanted length n
    is_closed: bool  # whether the letters that have numbers are the only ones allowed
    numbers: Array[np.uint8]  # by code point: 0 for a letter that has none yet, or _BANNED
    letters: Array[np.int64]  # by number
    spellings: Array2D[np.uint8]
    irregular: Array[np.uint8]
    tallies: Array[np.int64]


def sift(text: bytes, question: Question, memory: Memory) -> Sifted | None:
    """Sort out a shortlist. None if it has an overlong entry, or far too many letters."""
    width = row_bytes(min(max(question.usable), len(question.letters or ()) or MAX_LETTERS))
    room = int(np.count_nonzero(np.frombuffer(text, np.uint8) == NEWLINE))
    require(room * (8 + width) + len(text), "reading this word list", memory)
    job = _Job(
        question.length_bits(),
        question.letters is not None,
        np.zeros(are.CODE_POINTS, np.uint8),
        np.empty(_BANNED, np.int64),
        np.zeros((room, width), np.uint8),
        np.empty(len(text), np.uint8),
        np.zeros(len(_TALLIES), np.int64),
    )
    for letter in _code_points(question.banned):
        job.numbers[letter] = _BANNED
    for number, letter in enumerate(_code_points(question.letters or ()), 1):
        job.numbers[letter], job.letters[number], job.tallies[_LETTERS] = number, letter, number
    unknown = 0
    while (unknown := _sift(text, learn(question.spelling, unknown), job)) > 0:
        pass
    if unknown == UNCLEAN:
        return None
    _, words, letters, irregular, apostrophes, hyphens = job.tallies.tolist()
    return Sifted(
        job.spellings[:words],
        list(map(chr, job.letters[1 : letters + 1].tolist())),
        {"an apostrophe": apostrophes, "a hyphen": hyphens},
        job.irregular[:irregular].tobytes(),
    )


def _code_points(letters: Iterable[str]) -> list[int]:
    """Those of the letters that the tables have."""
    return [ord(each) for each in letters if len(each) == 1 and ord(each) < are.CODE_POINTS]


@kernel
def _sift(text: Text, characters: Characters, job: _Job) -> int:
    """Go on through the entries. Returns 0 at the end, a character to be learnt, or UNCLEAN."""
    entry, tallies, start = scratch(_ENTRY), job.tallies, job.tallies[_PLACE]
    while start < len(text):
        place, length, found, low_bits = start, 0, 0, 0
        while text[place] != NEWLINE:
            character, size = decode(text, place)
            traits = characters.traits[character]
            if unlikely(not traits or length == LONGEST_ENTRY):
                tallies[_PLACE] = start
                return UNCLEAN if traits else character
            entry[length], found, low_bits = traits, found | traits, low_bits | (1 << (traits & 63))
            place, length = place + size, length + 1
        if found & are.IRREGULAR or not _is_regular(entry, length, found):
            for i in range(place + 1 - start):
                job.irregular[tallies[_IRREGULAR_BYTES] + i] = text[start + i]
            tallies[_IRREGULAR_BYTES] += place + 1 - start
        elif found & _FLAWS:
            tallies[_APOSTROPHES if found & are.APOSTROPHE else _HYPHENS] += 1
        elif length <= MAX_LETTERS and has_bit(job.lengths, length - 1):
            are_different = popcount(low_bits) == length or not _repeats(entry, length)
            if are_different and not _keep_if_allowed(entry, length, job):
                return UNCLEAN
        start = place + 1
    return 0


@helper
def _is_regular(entry: Array[np.int64], length: int, found: int) -> bool:
    """Whether each character means what it does alone. `found` has the traits of them all."""
    if not entry[0] & are.PLAIN:
        return False
    if found & are.CAPITAL_SIGMA and found & are.MODIFIER:
        return False
    clash = 0
    for i in range(1, length if found & are.MARK else 0):
        clash |= entry[i] & ((entry[i - 1] & are.STACKS) | ((entry[i - 1] & are.JOINS_AFTER) >> 2))
    return not clash


@helper
def _repeats(entry: Array[np.int64], length: int) -> bool:
    same = False
    for i in range(1, length):
        for j in range(i):
            same |= (entry[i] ^ entry[j]) & are.LETTER == 0
    return same


@helper
def _keep_if_allowed(entry: Array[np.int64], length: int, job: _Job) -> bool:
    """Keep a word unless a letter is ruled out. False if its letters are too many to number."""
    tallies, has_new = job.tallies, False
    for i in range(length):
        number = job.numbers[entry[i] & are.LETTER]
        if unlikely(number == 0 or number == _BANNED):
            if number or job.is_closed:
                return True
            has_new = True
    if has_new and tallies[_LETTERS] + length >= _BANNED:
        return False
    spelling = job.spellings[tallies[_WORDS]]
    for i in range(length):
        letter = entry[i] & are.LETTER
        if unlikely(not job.numbers[letter]):
            tallies[_LETTERS] += 1
            job.numbers[letter], job.letters[tallies[_LETTERS]] = tallies[_LETTERS], letter
        spelling[i] = job.numbers[letter]
    last = entry[length - 1]
    if last & are.FINAL or (
        last & are.CAPITAL_SIGMA and length > 1 and entry[length - 2] & are.CASED
    ):
        spelling[length - 1] += _FINAL
    tallies[_WORDS] += 1
    return True


@kernel
def _recode(words: Words, codes: Text) -> None:
    """Replace each letter's number by its code, and work out the sets."""
    bits = scratch(_BY_NUMBER)
    for number in range(len(codes)):
        code = codes[number & (_FINAL - 1)]
        bits[number] = (1 << (code - 1)) if code else 0
    for word in range(len(words.sets)):
        letters, spelling = 0, words.spellings[word]
        for i in range(len(spelling)):
            if not spelling[i]:
                break
            letters |= bits[spelling[i]]
            spelling[i] = codes[spelling[i]]
        words.sets[word] = letters
