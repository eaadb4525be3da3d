"""From entries in any script to the words that pass the filters, in plain Python."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, filterfalse
from typing import NamedTuple

import numpy as np

from unriddle._errors import InputError, LimitExceeded
from unriddle.words.index import Words, row_bytes
from unriddle.words.ranks import MAX_LETTERS
from unriddle.words.rules import Rules
from unriddle.words.spelling import flaw, letters_of, normalise_all

ENTRY_LIMIT = 20_000_000
LONGEST_ENTRY = 4 * MAX_LETTERS  # code points, since a letter may be decomposed


class Reading(NamedTuple):
    """How a list was read."""

    form: str  # such as "plain words" or "JSON"
    entries: int
    skipped: dict[str, int]  # entries that are not words, by what they have: {"a hyphen": 12}
    usable: int  # entries that passed the filters, repeats included


class Loaded(NamedTuple):
    """The usable words of a list."""

    words: Words
    letters: tuple[str, ...]  # in the order of their codes
    reading: Reading


def check_entries(count: int) -> None:
    """Refuse a list of so many entries, if that is too many."""
    if count > ENTRY_LIMIT:
        raise LimitExceeded(f"the list has more than the limit of {ENTRY_LIMIT:,} entries")


def sift(entries: list[str], form: str, rules: Rules) -> Loaded:
    """The usable words among entries in any script."""
    check_entries(len(entries))
    fitting, skipped = _of_usable_length(entries, rules)
    if skipped.total() == len(entries):
        raise InputError(_no_words(form, skipped))
    usable = [word for word in fitting if len(set(word)) == len(word) and rules.allows(word)]
    alphabet = tuple(sorted(rules.named_letters().union(*usable)))
    if len(alphabet) > MAX_LETTERS:
        folding = "" if rules.fold_accents else "--fold-accents, "
        raise LimitExceeded(
            f"the usable words have {len(alphabet)} different letters, and the most is "
            f"{MAX_LETTERS}: narrow them with {folding}--letters or --without"
        )
    reading = Reading(form, len(entries), dict(skipped.most_common()), len(usable))
    return Loaded(_encode(usable, alphabet), alphabet, reading)


def _of_usable_length(entries: list[str], rules: Rules) -> tuple[list[Sequence[str]], Counter[str]]:
    """The letters of each word of a usable length, and a tally of the entries that are no words."""
    # Besides being too long, such an entry could take hours to normalise, if it is all accents.
    entries = [entry for entry in entries if len(entry) <= LONGEST_ENTRY]
    entries = normalise_all(entries, rules.fold_accents) if entries else []
    fitting: list[Sequence[str]] = [e for e in entries if len(e) in rules.usable and e.isalpha()]
    skipped: Counter[str] = Counter()
    for entry, times in Counter(filterfalse(str.isalpha, entries)).items():
        if cause := flaw(entry):
            skipped[cause] += times
        elif len(letters := letters_of(entry)) in rules.usable:
            fitting += [letters] * times
    return fitting, skipped


def _no_words(form: str, skipped: Counter[str]) -> str:
    if not skipped:
        return f"read as {form}, the list is empty: give a file that has words in it"
    causes = " or ".join(cause for cause, _ in skipped.most_common())
    return (
        f"read as {form}, the list has no words: each entry has {causes}; "
        "if it is in another form, name that with --input-format"
    )


def _encode(words: list[Sequence[str]], alphabet: tuple[str, ...]) -> Words:
    code_of = {letter: code for code, letter in enumerate(alphabet, 1)}
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    spellings = np.zeros((len(words), row_bytes(lengths.max(initial=1))), np.uint8)
    codes = bytes(map(code_of.__getitem__, chain.from_iterable(words)))
    spellings[np.arange(spellings.shape[1]) < lengths[:, None]] = np.frombuffer(codes, np.uint8)
    bit_of = np.concatenate([[0], np.left_shift(1, np.arange(MAX_LETTERS, dtype=np.int64))])
    sets = np.zeros(len(words), np.int64)
    for column in spellings.T:
        sets |= bit_of[column]
    return Words(sets, spellings)
