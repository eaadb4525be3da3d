"""From entries in any script to the words that pass the filters, in plain Python."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, filterfalse

import numpy as np

from unriddle._errors import InputError, LimitExceeded, argument
from unriddle.words.letters import MAX_LETTERS, flaw, letters_of, normalise_all
from unriddle.words.question import Question
from unriddle.words.word_list import Reading, WordList, Words, check_entries, row_bytes

LONGEST_ENTRY = 4 * MAX_LETTERS  # code points, since a letter may be decomposed


def usable_words(entries: list[str], form: str, question: Question) -> WordList:
    """The usable words among entries in any script."""
    check_entries(len(entries))
    fitting, skipped = _of_usable_length(entries, question)
    if skipped.total() == len(entries):
        raise InputError(_no_words(form, skipped))
    usable = [word for word in fitting if len(set(word)) == len(word) and question.allows(word)]
    alphabet = tuple(sorted(question.named_letters().union(*usable)))
    if len(alphabet) > MAX_LETTERS:
        folding = "" if question.fold_accents else f"{argument('fold_accents', True)}, "
        raise LimitExceeded(
            f"the usable words have {len(alphabet)} different letters, and the most is "
            f"{MAX_LETTERS}: narrow them with {folding}{argument('letters')} or "
            + argument("without")
        )
    reading = Reading(form, len(entries), dict(skipped.most_common()), len(usable))
    return WordList(_encode(usable, alphabet), alphabet, question, reading)


def _of_usable_length(
    entries: list[str], question: Question
) -> tuple[list[Sequence[str]], Counter[str]]:
    """The letters of each word of a usable length, and a tally of the entries that are no words."""
    # Besides being too long, such an entry could take hours to normalise, if it is all accents.
    entries = [entry for entry in entries if len(entry) <= LONGEST_ENTRY]
    entries = normalise_all(entries, question.fold_accents) if entries else []
    fitting: list[Sequence[str]] = [e for e in entries if len(e) in question.usable and e.isalpha()]
    skipped: Counter[str] = Counter()
    for entry, times in Counter(filterfalse(str.isalpha, entries)).items():
        if cause := flaw(entry):
            skipped[cause] += times
        elif len(letters := letters_of(entry)) in question.usable:
            fitting += [letters] * times
    return fitting, skipped


def _no_words(form: str, skipped: Counter[str]) -> str:
    if not skipped:
        return f"read as {form}, the list is empty: give a file that has words in it"
    causes = " or ".join(cause for cause, _ in skipped.most_common())
    return (
        f"read as {form}, the list has no words: each entry has {causes}; "
        f"if it is in another form, name that with {argument('input_format')}"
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
