"""From a word list as somebody saved it to the words that pass the filters."""

import io
import os
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, filterfalse, islice
from typing import Any, NamedTuple, TypeAlias, TypeGuard

import numpy as np

from unriddle import _text
from unriddle._errors import InputError, LimitExceeded, one_of
from unriddle.compute.memory import Memory, require
from unriddle.compute.threads import run_all
from unriddle.words.index import MAX_LETTERS, Words, row_bytes
from unriddle.words.rules import Rules
from unriddle.words.scanner import STRIP, scan
from unriddle.words.spelling import flaw, letters_of, normalise_all

Source: TypeAlias = _text.Source | Iterable[str]

INPUT_FORMATS = ("auto", "words", "csv", "json", "hunspell")
SIZE_LIMIT = 128 << 20
ENTRY_LIMIT = 20_000_000
LONGEST_ENTRY = 4 * MAX_LETTERS  # code points, since a letter may be decomposed

_ASCII = tuple("abcdefghijklmnopqrstuvwxyz")
_TASK_BYTES = 1 << 20  # the least that is worth a thread
_BYTES_PER_BYTE = 24  # what parsing in Python needs, for words of ordinary lengths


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


def load(
    source: Source,
    rules: Rules,
    input_format: str,
    header: bool | None,
    threads: int,
    memory: Memory,
) -> Loaded:
    """The words of `source` that `rules` allow."""
    one_of("input_format", input_format, INPUT_FORMATS)
    one_of("header", header, (None, True, False))
    if not _is_saved(source):
        return _sift(_items(source)[bool(header) :], "a sequence of words", rules)
    if isinstance(source, str) and "." in source and _text.looks_like_file_name(source):
        raise InputError(f"{source!r} is not a list of words")

    suffix = _suffix(source)
    plain = input_format == "words" or (input_format == "auto" and suffix not in (".csv", ".tsv"))
    plain = plain and not header and rules.named_letters().issubset(_ASCII)
    if plain and (loaded := _scan_file(source, rules, threads, memory)):
        return loaded
    data = _text.read_bytes(source, SIZE_LIMIT)
    if plain and (loaded := _scan(partial(io.BytesIO, data), len(data), rules, threads, memory)):
        return loaded

    from unriddle.words.formats import read_entries

    require(_BYTES_PER_BYTE * len(data), "reading this word list", memory)
    text = _text.read_text(source if isinstance(source, str) else data, SIZE_LIMIT)
    return _sift(*read_entries(text, suffix, input_format, header), rules)


def _is_saved(source: object) -> TypeGuard[_text.Source]:
    """Whether `source` is a list as it was saved, rather than words one by one."""
    return isinstance(source, str | bytes | os.PathLike) or hasattr(source, "read")


def _suffix(source: Any) -> str:
    name = source if isinstance(source, os.PathLike) else getattr(source, "name", "")
    if not isinstance(name, str | os.PathLike):
        return ""
    return os.path.splitext(os.fsdecode(name).lower().removesuffix(".gz"))[1]  # noqa: PTH122


def _check_entries(count: int) -> None:
    if count > ENTRY_LIMIT:
        raise LimitExceeded(f"the list has more than the limit of {ENTRY_LIMIT:,} entries")


def _items(source: Any) -> list[str]:
    """The entries of an iterable, which may be the lines of a file."""
    if not isinstance(source, Iterable):
        raise InputError(f"expected text, a Path or words, not {type(source).__name__}")
    items = list(islice(source, ENTRY_LIMIT + 1))
    _check_entries(len(items))
    try:
        return [entry for entry in map(str.strip, items) if entry and entry[0] != "#"]
    except TypeError:
        wrong = next(item for item in items if not isinstance(item, str))
        raise InputError(f"each word must be a string, not {type(wrong).__name__}") from None


def _scan_file(source: object, rules: Rules, threads: int, memory: Memory) -> Loaded | None:
    """`_scan`, if the source is an ordinary file, which then need not be held in memory."""
    if isinstance(source, os.PathLike):
        with suppress(OSError):  # the shared reader will say what is wrong
            status = os.stat(source)  # noqa: PTH116 - any PathLike
            if stat.S_ISREG(status.st_mode) and status.st_size <= SIZE_LIMIT:
                return _scan(partial(io.FileIO, source), status.st_size, rules, threads, memory)
    return None


def _scan(
    opened: Callable[[], Any], size: int, rules: Rules, threads: int, memory: Memory
) -> Loaded | None:
    """The usable words of `size` bytes of plain ASCII, or None if they are something else."""
    lengths = sum(1 << length for length in rules.usable if length <= len(_ASCII))
    allowed = (_ascii_set(rules.letters) if rules.letters else -1) & ~_ascii_set(rules.banned)

    def task(span: range) -> tuple[int, list[Words]] | None:
        with opened() as file:
            return scan(file, span, lengths, allowed, memory)

    shares = max(1, min(threads, size // _TASK_BYTES))
    step = STRIP * max(1, -(-size // (shares * STRIP)))
    spans = [range(start, min(start + step, size)) for start in range(0, size, step)]
    scanned = list(filter(None, run_all(task, spans, threads)))
    entries = sum(seen for seen, _ in scanned)
    if len(scanned) < len(spans) or not entries:
        return None
    _check_entries(entries)
    words, *more = (part for _, parts in scanned for part in parts)
    if more:
        words = Words(*map(np.concatenate, zip(words, *more, strict=True)))
    return Loaded(words, _ASCII, Reading("plain words", entries, {}, len(words.sets)))


def _ascii_set(letters: frozenset[str]) -> int:
    return sum(1 << _ASCII.index(letter) for letter in letters if letter in _ASCII)


def _sift(entries: list[str], form: str, rules: Rules) -> Loaded:
    """The usable words among entries in any script."""
    _check_entries(len(entries))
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
