"""From entries in any script to the words that pass the filters, in plain Python."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, filterfalse
from typing import NamedTuple

import numpy as np

from unriddle._errors import InputError, LimitExceeded, argument, warn
from unriddle.words import letters
from unriddle.words.letters import FINAL_FORMS, LONGEST_ENTRY, MAX_LETTERS, flaw, letters_of
from unriddle.words.question import Question
from unriddle.words.reading.entries import Entries, listed
from unriddle.words.reading.selection import EVERY_WORD, Selection, Selector
from unriddle.words.word_list import Reading, WordList, Words, check_entries, letter_uses, row_bytes

Flaws = dict[str | None, list[str]]

_HAS_LETTER = re.compile(r"[^\W\d_]").search
_LOANWORDS = 200  # a foreign letter is a loan if at most one word in so many has it
_LIKELY_MISREAD = ("a digit", "a symbol")  # unlike the apostrophes and hyphens of any dictionary


class Is(NamedTuple):
    """How often a list has each form of the letter i."""

    turkish: int  # ı and İ
    small: int
    capital: int

    def are_turkish(self) -> bool:
        """Whether ı and İ are among the list's own letters, and not only in a few foreign names."""
        return self.turkish > 0 and 10 * self.turkish >= self.small + self.capital


def usable_words(found: Entries, question: Question, selection: Selection) -> WordList:
    """The usable words among entries in any script."""
    entries = _of_possible_length(found)
    if question.letters is None and (counts := _count_is("".join(entries))).are_turkish():
        question = question.in_turkish()
        warn_of_turkish(counts)
    words, finals = with_plain_endings(question.spelling.normalise_all(entries))
    flaws = flaws_of(words)
    reading = _reading(found, flaws)
    selector = None if selection == EVERY_WORD else Selector(selection, found, question)
    usable = fitting(selector.chosen(entries, words) if selector else words, flaws, question)
    alphabet = checked_alphabet(set().union(*usable), question)
    reading = reading._replace(usable=len(usable))
    word_list = WordList(encode(usable, alphabet, finals), alphabet, question, reading)
    warn_of_loanwords(word_list)
    if selector:
        return word_list._replace(annotations=selector.annotations(list(map("".join, usable))))
    return word_list


def fitting(words: list[str], flaws: Flaws, question: Question) -> list[Sequence[str]]:
    """The letters of each of the normalised `words` that passes the question's filters."""
    fit: list[Sequence[str]] = [w for w in words if len(w) in question.usable and w.isalpha()]
    if marked := set(flaws[None]):
        spelled = map(letters_of, filter(marked.__contains__, words))
        fit += [word for word in spelled if len(word) in question.usable]
    return [word for word in fit if len(set(word)) == len(word) and question.allows(word)]


def checked_alphabet(used: Iterable[str], question: Question) -> tuple[str, ...]:
    """The letters that usable words have or the question names, if they are not too many."""
    alphabet = tuple(sorted(question.named_letters().union(used)))
    if len(alphabet) > MAX_LETTERS:
        folding = "" if question.spelling.fold_accents else f"{argument('fold_accents', True)}, "
        raise LimitExceeded(
            f"the usable words have {len(alphabet)} different letters, and the most is "
            f"{MAX_LETTERS}: narrow them with {folding}{argument('letters')} or "
            + argument("without")
        )
    return alphabet


def all_words(found: Entries) -> list[str]:
    """The entries that are words, as the list spells them."""
    entries = _of_possible_length(found)
    normalised = letters.Spelling().normalise_all(entries)
    flaws = flaws_of(normalised)
    _reading(found, flaws)
    skipped = {entry for cause in flaws if cause for entry in flaws[cause]}
    return [entry for entry, word in zip(entries, normalised, strict=True) if word not in skipped]


def _of_possible_length(found: Entries) -> list[str]:
    """Besides being too long, an entry could take hours to normalise, if it is all accents."""
    check_entries(len(found.entries))
    return [entry for entry in found.entries if len(entry) <= LONGEST_ENTRY]


def _count_is(text: str) -> Is:
    turkish = 0 if text.isascii() else text.count("ı") + text.count("İ") + text.count("I\u0307")
    return Is(turkish, text.count("i"), text.count("I")) if turkish else Is(0, 0, 0)


def warn_of_turkish(counts: Is) -> None:
    """Say that a list is read as Turkish, if that changes any of its letters."""
    if counts.capital:
        warn(f"the list looks Turkish, so I is read as ı; {argument('letters')} overrules that")


def with_plain_endings(entries: list[str]) -> tuple[list[str], dict[str, str]]:
    """The entries without final forms, and for those that ended in one, that form."""
    text = "\0".join(entries)
    if not any(final in text for final in FINAL_FORMS):
        return entries, {}
    plain = list(map(letters.without_final_forms, entries))
    pairs = zip(plain, entries, strict=True)
    return plain, {word: entry[-1] for word, entry in pairs if entry[-1:] in FINAL_FORMS}


def flaws_of(entries: list[str]) -> Flaws:
    """The entries that are not plainly letters, by their flaw. Words with marks are under None."""
    flaws: Flaws = defaultdict(list)
    for entry, times in Counter(filterfalse(str.isalpha, entries)).items():
        flaws[flaw(entry)] += [entry] * times
    return flaws


def _reading(found: Entries, flaws: Flaws) -> Reading:
    """The tally of the skipped entries, with a warning if they are many, or an error if all."""
    causes = Counter({cause: len(flaws[cause]) for cause in flaws if cause})
    entries, skipped = len(found.entries), by_number(causes)
    read_as = f"read as {found.form}"
    faults = f"{' or '.join(skipped)}; if it is in another form, name that with "
    faults += argument("input_format")
    if not entries:
        raise InputError(f"{read_as}, the list is empty: give a file that has words in it")
    if causes.total() == entries:
        raise InputError(f"{read_as}, the list has no words: each entry has {faults}")
    lost = {cause: list(filter(_HAS_LETTER, flaws[cause])) for cause in skipped}  # no bullets
    if is_much(Counter({cause: len(lost[cause]) for cause in lost}), entries):
        example = listed(max(lost.values(), key=len)[:1])
        share = f"{causes.total():,} of the {entries:,} entries, such as {example},"
        warn(f"{read_as}, {share} are skipped for {faults}")
    return Reading(found.form, entries, skipped, 0)


def by_number(causes: Counter[str]) -> dict[str, int]:
    """The causes for skipping entries, the commonest first."""
    return dict(sorted(causes.items(), key=lambda cause: (-cause[1], cause[0])))


def is_much(skipped: Counter[str], entries: int) -> bool:
    """Whether so many skipped entries suggest that the list has been misread."""
    odd = sum(skipped[cause] for cause in _LIKELY_MISREAD)
    return 3 * skipped.total() >= entries or 20 * odd >= entries


def warn_of_loanwords(word_list: WordList) -> None:
    """Name the letters of a few loanwords: a pangram must use them, and others may."""
    sets, question, alphabet = word_list.words.sets, word_list.question, word_list.letters
    if not len(sets) or question.letters is not None or "".join(alphabet).isascii():
        return
    scripts = {each: _script(each) for each in alphabet}
    if len({*scripts.values()}) == 1 and scripts[alphabet[0]] != "LATIN":
        return
    uses = dict(zip(alphabet, letter_uses(sets), strict=False))
    script, fixed = scripts[max(uses, key=uses.__getitem__)], question.fixed_letters()
    few = max(len(sets) / _LOANWORDS, 2 * (question.wanted is None))
    rare = [each for each in alphabet if uses[each] <= few and each not in fixed]
    loans = [c for c in rare if scripts[c] != script or (script == "LATIN" and not c.isascii())]
    loanwords = np.count_nonzero(sets & word_list.set_of(loans))
    if loans and 4 * loanwords <= len(sets):
        own = "".join(each for each in alphabet if each not in loans)
        choice = argument("letters", own.replace("abcdefghijklmnopqrstuvwxyz", "a-z"))
        cause = f"only {loanwords:,} of the {len(sets):,} usable words have any of {''.join(loans)}"
        warn(f"{cause}, which make the alphabet {len(alphabet)} letters; {choice} leaves them out")


@cache
def _script(letter: str) -> str:
    return unicodedata.name(letter[0], "").partition(" ")[0]


def encode(
    words: list[Sequence[str]], alphabet: tuple[str, ...], final_forms: dict[str, str]
) -> Words:
    code_of = {letter: code for code, letter in enumerate(alphabet, 1)}
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    spellings = np.zeros((len(words), row_bytes(lengths.max(initial=1))), np.uint8)
    codes = bytes(map(code_of.__getitem__, chain.from_iterable(words)))
    spellings[np.arange(spellings.shape[1]) < lengths[:, None]] = np.frombuffer(codes, np.uint8)
    bit_of = np.concatenate([[0], np.left_shift(1, np.arange(MAX_LETTERS, dtype=np.int64))])
    sets = np.zeros(len(words), np.int64)
    for column in spellings.T:
        sets |= bit_of[column]
    for row, word in enumerate(words if final_forms else ()):
        if final := final_forms.get("".join(word)):
            spellings[row, len(word) - 1] = MAX_LETTERS + 1 + list(FINAL_FORMS).index(final)
    return Words(sets, spellings)
