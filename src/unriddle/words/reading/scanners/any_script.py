"""A clean list in any script: its `shortlist` is sifted, and the irregular entries go to Python."""

import re
from collections import Counter

import numpy as np

from unriddle.compute.memory import Memory
from unriddle.words.letters import FINAL_FORMS, MAX_LETTERS, flaw
from unriddle.words.question import Question
from unriddle.words.reading import filtering
from unriddle.words.reading.entries import SAMPLE, is_wordlike
from unriddle.words.reading.scanners.chunks import LONGEST_LINE, Saved
from unriddle.words.reading.scanners.shortlist import make_shortlist
from unriddle.words.reading.scanners.sifting import sift
from unriddle.words.word_list import Reading, WordList, Words, check_entries

_HARMLESS = frozenset("\n0123456789'\u2019-.")  # in an entry, these suggest no other form
_QUOTED = re.compile(r"(?m)^'.*['\u2019]$")
_FEWEST_SAMPLED = 100  # lines that detection sees, however long they are


def scan_any_script(
    saved: Saved, separator: int, form: str, question: Question, threads: int, memory: Memory
) -> WordList | None:
    """The usable words, or None if the general reader might read the list in another way."""
    if not (shortlist := make_shortlist(saved, separator, question, threads, memory)):
        return None
    is_turkish = question.letters is None and shortlist.forms_of_i.are_turkish()
    question = question.in_turkish() if is_turkish else question
    sifted = sift(shortlist.text, question, memory)
    if not sifted or (irregular := _harmless_entries(sifted.irregular, saved, separator)) is None:
        return None
    words, finals = filtering.with_plain_endings(question.spelling.normalise_all(irregular))
    flaws = filtering.flaws_of(words)
    skipped = Counter(sifted.skipped) + Counter({c: len(flaws[c]) for c in flaws if c})
    skipped += Counter({"an apostrophe": shortlist.apostrophes})
    if filtering.is_much(skipped, shortlist.entries):  # the general reader has the words for that
        return None

    check_entries(shortlist.entries)
    if is_turkish:
        filtering.warn_of_turkish(shortlist.forms_of_i)
    more = filtering.fitting(words, flaws, question)
    alphabet = filtering.checked_alphabet(set(sifted.letters).union(*more), question)
    usable = sifted.words(alphabet)
    if more:
        usable = _joined(usable, filtering.encode(more, alphabet, finals))
    _share_final_forms(usable, alphabet)
    reading = Reading(form, shortlist.entries, filtering.by_number(skipped), len(usable.sets))
    word_list = WordList(usable, alphabet, question, reading)
    filtering.warn_of_loanwords(word_list)
    return word_list


def _harmless_entries(irregular: bytes, saved: Saved, separator: int) -> list[str] | None:
    """The irregular entries, unless one of them could be a sign of another form or encoding."""
    try:
        text = irregular.decode()
    except UnicodeDecodeError:
        return None
    if any(flaw("a" + each) and each != "\u02bc" for each in set(text) - _HARMLESS):
        return None
    entries = text.split("\n")[:-1]
    if _QUOTED.search(text) or not _starts_with_words(saved, separator, entries):
        return None
    return entries


def _starts_with_words(saved: Saved, separator: int, irregular: list[str]) -> bool:
    """Whether most entries that detection looks at are like words. Only an irregular one is not."""
    if all(map(is_wordlike, irregular)):
        return True
    lines = saved.part(saved.start, 32 * SAMPLE + _FEWEST_SAMPLED * LONGEST_LINE).splitlines()
    entries = [line.partition(bytes([separator]))[0] for line in lines[: 2 * SAMPLE] if line]
    odd = sum(not is_wordlike(entry.decode(errors="replace")) for entry in entries[:SAMPLE])
    return len(entries) >= SAMPLE and 2 * odd < _FEWEST_SAMPLED


def _joined(words: Words, more: Words) -> Words:
    """`more` may have narrower rows."""
    spellings = np.zeros((len(more.sets), words.spellings.shape[1]), np.uint8)
    spellings[:, : more.spellings.shape[1]] = more.spellings
    return Words(np.concatenate([words.sets, more.sets]), np.vstack([words.spellings, spellings]))


def _share_final_forms(words: Words, alphabet: tuple[str, ...]) -> None:
    """Give a word its final form wherever it is listed, if it has one anywhere."""
    for final, letter in enumerate(FINAL_FORMS.values(), MAX_LETTERS + 1):
        if letter not in alphabet:
            continue
        code, text = alphabet.index(letter) + 1, words.spellings.tobytes()
        width = words.spellings.shape[1]
        may_end_bare = bytes([code, 0]) in text or code in text[width - 1 :: width]
        if may_end_bare and final in text:
            rows = words.spellings.view(f"S{width}").ravel()
            have_it = np.flatnonzero(words.spellings.ravel() == final) // width
            twins = {row[:-1] + bytes([code]): row for row in rows[have_it].tolist()}
            have_letter = np.flatnonzero(words.spellings.ravel() == code) // width
            rows[have_letter] = [twins.get(row, row) for row in rows[have_letter].tolist()]
