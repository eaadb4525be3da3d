"""The question that is asked of a word list, checked and put in one form."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from math import prod
from typing import NamedTuple

from unriddle._errors import InputError, LimitExceeded, argument, warn, whole_number
from unriddle.native.bits import i64
from unriddle.words.letters import MAX_LETTERS, Spelling, flaw, letters_of, without_final_forms

_DEFAULT_SHAPE = (5, 5)
_MOST_STAGES = 1 << 15  # more than any lengths need that sum to MAX_LETTERS or less


class LetterOptions(NamedTuple):
    """The options that name letters, as they were typed: their capitals depend on the language."""

    with_words: tuple[str, ...]
    letters: str | None
    without: str
    fold_accents: bool


class Question(NamedTuple):
    """Which words may be used, and which are wanted."""

    usable: frozenset[int]  # the lengths that pass the filter
    wanted: tuple[int, ...] | None  # the lengths to find besides the fixed words; None: a pangram
    fixed: tuple[str, ...]
    letters: frozenset[str] | None  # the alphabet, if it was given
    banned: frozenset[str]
    spelling: Spelling
    typed: LetterOptions
    pangram_words: int | None = None  # besides the fixed ones; None: any number
    fewest: bool = False

    def allows(self, letters: Iterable[str]) -> bool:
        """Whether all of `letters` may be used."""
        return (
            self.banned.isdisjoint(letters) if self.letters is None else self.letters >= {*letters}
        )

    def length_bits(self) -> int:
        """Bit n - 1 for each usable length n, as a signed word."""
        return i64(sum(1 << (length - 1) for length in self.usable))

    def fixed_letters(self) -> frozenset[str]:
        """The letters of the fixed words."""
        return frozenset(letters_of(without_final_forms("".join(self.fixed))) if self.fixed else ())

    def named_letters(self) -> frozenset[str]:
        """The letters that are in the alphabet even if no word of the list has them."""
        return self.fixed_letters().union(self.letters or ())

    def in_turkish(self) -> "Question":
        """The same question, with I as the capital of ı."""
        lengths = [len(letters_of(word)) for word in self.fixed]
        wanted = None if self.wanted is None else [*self.wanted, *lengths]
        turkish = make_question(self.usable, wanted, self.typed, turkish=True)
        return turkish._replace(pangram_words=self.pangram_words, fewest=self.fewest)

    def with_pangram_size(self, count: int | None, fewest: bool) -> "Question":
        """The same question, for pangrams of `count` words or of the `fewest`."""
        if fewest and (self.wanted is not None or count is not None):
            raise InputError(f"{argument('fewest')} goes with a pangram of any number of words")
        if count is None:
            return self._replace(fewest=bool(fewest))
        if self.wanted is not None:
            raise InputError("pangram_words goes with a pangram only")
        if (count := whole_number("pangram_words", count, 1, MAX_LETTERS)) < len(self.fixed):
            raise InputError(f"{len(self.fixed)} words are fixed, but the pangram has only {count}")
        return self._replace(pangram_words=count - len(self.fixed))


def check_lengths(
    length: int, count: int | None, lengths: Iterable[int] | None, pangram: bool, min_length: int
) -> tuple[frozenset[int], list[int] | None]:
    """The lengths that words may have, and those of a solution's words, or None for a pangram."""
    if pangram and count is not None:
        advice = "count is not for a pangram, whose number of words is pangram_words"
        if count != _DEFAULT_SHAPE[1]:
            raise InputError(advice)
        warn(advice)  # only, since a program may pass on the default
    count = _DEFAULT_SHAPE[1] if count is None else whole_number("count", count, 1, MAX_LETTERS)
    shape = whole_number("length", length, 1, MAX_LETTERS), count
    min_length = whole_number("min_length", min_length, 1, MAX_LETTERS)
    if (shape != _DEFAULT_SHAPE) + (lengths is not None) + bool(pangram) > 1:
        raise InputError("ask for a length and count, or a list of lengths, or a pangram: only one")
    if pangram:
        return frozenset(range(min_length, MAX_LETTERS + 1)), None
    if min_length > 1:
        raise InputError("a minimum length goes with a pangram only")
    if lengths is None:
        return frozenset(shape[:1]), [shape[0]] * shape[1]
    if isinstance(lengths, str) or not isinstance(lengths, Iterable):
        raise InputError(f"lengths must be a list of whole numbers, not {lengths!r}")
    wanted = [whole_number("each length", each, 1, MAX_LETTERS) for each in lengths]
    whole_number("the number of lengths", len(wanted), 1, MAX_LETTERS)
    if prod(times + 1 for times in Counter(wanted).values()) > _MOST_STAGES:
        raise InputError(f"these lengths need {sum(wanted)} letters; the most is {MAX_LETTERS}")
    return frozenset(wanted), wanted


def letter_options(
    with_words: str | Iterable[str], letters: str | None, without: str, fold_accents: bool
) -> LetterOptions:
    """These options with their types checked, and their ranges such as a-z written out."""
    if isinstance(with_words, str) or not isinstance(with_words, Iterable):
        with_words = [with_words]
    return LetterOptions(
        tuple(_text("a fixed word", word).strip() for word in with_words),
        None if letters is None else _written_out("letters", letters),
        _written_out("without", without),
        bool(fold_accents),
    )


def make_question(
    usable: frozenset[int], wanted: list[int] | None, typed: LetterOptions, turkish: bool = False
) -> Question:
    """The question for these options. Each fixed word fills one of the wanted lengths."""
    spelling, alphabet = Spelling(turkish, typed.fold_accents), None
    if typed.letters is not None:
        turkish = "ı" in typed.letters or "İ" in typed.letters
        alphabet = _letter_set(typed.letters, Spelling(turkish))
        spared = sorted((letter for letter in alphabet if not letter.isascii()), key=len)
        spelling = Spelling(turkish, typed.fold_accents, tuple(spared[::-1]))
    banned = _letter_set(typed.without, spelling)
    if alphabet is not None:
        if not (alphabet := alphabet - banned):
            raise InputError("no letters are left to make words from")
        if len(alphabet) > MAX_LETTERS:
            raise LimitExceeded(f"{len(alphabet)} letters were given; the most is {MAX_LETTERS}")
    question = Question(usable, None, (), alphabet, banned, spelling, typed)
    for word in map(spelling.normalise, typed.with_words):
        _check_fixed(word, question)
        question = question._replace(fixed=(*question.fixed, word))
        if wanted is not None:
            if (length := len(letters_of(word))) not in wanted:
                raise InputError(f"no place is left for {word!r}, which has {length} letters")
            wanted.remove(length)
    return question if wanted is None else question._replace(wanted=tuple(sorted(wanted)))


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{argument(name)} must be a string, not {value!r}")
    return value


def _written_out(name: str, given: str) -> str:
    """The letters of "abc", "a,b,c", "a b c" or "a-c"."""
    if not _text(name, given):
        return ""

    def letters_in(span: re.Match[str]) -> str:
        first, last = ord(span[1]), ord(span[2])
        if not 0 <= last - first < 4 * MAX_LETTERS:
            raise InputError(f"{argument(name)} has {span[0]}, which is no range of an alphabet")
        return "".join(filter(str.isalpha, map(chr, range(first, last + 1))))

    text = unicodedata.normalize("NFC", "".join(given.replace(",", " ").split()))
    text = re.sub(r"([^\W\d_])[-–]([^\W\d_])", letters_in, text)
    if text and (cause := flaw(Spelling().normalise(text))):
        expected = "takes letters only, or ranges such as a-z"
        raise InputError(f"{argument(name)} {expected}, but {given!r} has {cause}")
    return text


def _letter_set(text: str, spelling: Spelling) -> frozenset[str]:
    return frozenset(letters_of(without_final_forms(spelling.normalise(text))) if text else ())


def _check_fixed(word: str, question: Question) -> None:
    if cause := flaw(word):
        raise InputError(f"{word!r} is not a word" + (f": it has {cause}" if word else ""))
    spelled = {each: letters_of(without_final_forms(each)) for each in (*question.fixed, word)}
    taken = {letter: other for other in question.fixed for letter in spelled[other]}
    for letter, times in Counter(spelled[word]).items():
        if times > 1:
            raise InputError(f"{word!r} repeats the letter {letter}")
        if letter in taken:
            raise InputError(f"{taken[letter]!r} and {word!r} share the letter {letter}")
        if not question.allows([letter]):
            raise InputError(f"{word!r} has the letter {letter}, which is ruled out")
