"""The question that is asked of a word list, checked and put in one form."""

from collections import Counter
from collections.abc import Iterable
from math import prod
from typing import NamedTuple

from unriddle._errors import InputError, LimitExceeded, whole_number
from unriddle.words.letters import MAX_LETTERS, flaw, letters_of, normalise

_DEFAULT_SHAPE = (5, 5)
_MOST_STAGES = 1 << 15  # more than any lengths need that sum to MAX_LETTERS or less


class Question(NamedTuple):
    """Which words may be used, and which are wanted."""

    usable: frozenset[int]  # the lengths that pass the filter
    wanted: tuple[int, ...] | None  # the lengths to find besides the fixed words; None: a pangram
    fixed: tuple[str, ...]
    letters: frozenset[str] | None  # the alphabet, if it was given
    banned: frozenset[str]
    fold_accents: bool

    def allows(self, letters: Iterable[str]) -> bool:
        """Whether all of `letters` may be used."""
        return (
            self.banned.isdisjoint(letters) if self.letters is None else self.letters >= {*letters}
        )

    def fixed_letters(self) -> frozenset[str]:
        """The letters of the fixed words."""
        return frozenset().union(*map(letters_of, self.fixed))

    def named_letters(self) -> frozenset[str]:
        """The letters that are in the alphabet even if no word of the list has them."""
        return self.fixed_letters().union(self.letters or ())


def check_lengths(
    length: int, count: int, lengths: Iterable[int] | None, pangram: bool, min_length: int
) -> tuple[frozenset[int], list[int] | None]:
    """The lengths that words may have, and those of a solution's words, or None for a pangram."""
    shape = whole_number("length", length, 1, MAX_LETTERS), whole_number("count", count, 1, 64)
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


def make_question(
    usable: frozenset[int],
    wanted: list[int] | None,
    with_words: str | Iterable[str],
    letters: str | None,
    without: str,
    fold_accents: bool,
) -> Question:
    """The question for these options. Each fixed word fills one of the wanted lengths."""
    banned = _letter_set("without", without, fold_accents)
    alphabet = None if letters is None else _letter_set("letters", letters, fold_accents) - banned
    if alphabet is not None and not alphabet:
        raise InputError("no letters are left to make words from")
    if alphabet and len(alphabet) > MAX_LETTERS:
        raise LimitExceeded(f"{len(alphabet)} letters were given; the most is {MAX_LETTERS}")
    question = Question(usable, None, (), alphabet, banned, bool(fold_accents))
    if isinstance(with_words, str) or not isinstance(with_words, Iterable):
        with_words = [with_words]
    for word in with_words:
        word = normalise(_text("a fixed word", word).strip(), fold_accents)
        _check_fixed(word, question)
        question = question._replace(fixed=(*question.fixed, word))
        if wanted is not None:
            if (length := len(letters_of(word))) not in wanted:
                raise InputError(f"no place is left for {word!r}, which has {length} letters")
            wanted.remove(length)
    return question if wanted is None else question._replace(wanted=tuple(sorted(wanted)))


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be a string, not {value!r}")
    return value


def _letter_set(name: str, given: str, fold_accents: bool) -> frozenset[str]:
    """The letters of "abc", "a,b,c" or "a b c"."""
    text = "".join(_text(name, given).replace(",", " ").split())
    # One by one, or the last of several capital sigmas would turn into a final one.
    text = normalise("".join(map(str.lower, text)), fold_accents)
    if text and (cause := flaw(text)):
        raise InputError(f"{name} takes letters only, but {given!r} has {cause}")
    return frozenset(letters_of(text))


def _check_fixed(word: str, question: Question) -> None:
    if cause := flaw(word):
        raise InputError(f"{word!r} is not a word" + (f": it has {cause}" if word else ""))
    taken = {letter: other for other in question.fixed for letter in letters_of(other)}
    for letter, times in Counter(letters_of(word)).items():
        if times > 1:
            raise InputError(f"{word!r} repeats the letter {letter}")
        if letter in taken:
            raise InputError(f"{taken[letter]!r} and {word!r} share the letter {letter}")
        if not question.allows([letter]):
            raise InputError(f"{word!r} has the letter {letter}, which is ruled out")
