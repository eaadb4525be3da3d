"""From a word list as somebody saved it to its usable words, by the scanner or the parsers."""

import io
import os
import stat
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, TypeAlias, TypeGuard

import numpy as np

from unriddle import _text
from unriddle._errors import InputError, one_of
from unriddle.compute.memory import Memory, require
from unriddle.compute.threads import run_all
from unriddle.words.index import Words
from unriddle.words.rules import Rules
from unriddle.words.scanner import STRIP, scan
from unriddle.words.sifting import ENTRY_LIMIT, Loaded, Reading, check_entries, sift

Source: TypeAlias = _text.Source | Iterable[str]

INPUT_FORMATS = ("auto", "words", "csv", "json", "hunspell")
SIZE_LIMIT = 128 << 20

_ASCII = tuple("abcdefghijklmnopqrstuvwxyz")
_TASK_BYTES = 1 << 20  # the least that is worth a thread
_BYTES_PER_BYTE = 24  # what parsing in Python needs, for words of ordinary lengths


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
        return sift(_items(source)[bool(header) :], "a sequence of words", rules)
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
    return sift(*read_entries(text, suffix, input_format, header), rules)


def _is_saved(source: object) -> TypeGuard[_text.Source]:
    """Whether `source` is a list as it was saved, rather than words one by one."""
    return isinstance(source, str | bytes | os.PathLike) or hasattr(source, "read")


def _suffix(source: Any) -> str:
    name = source if isinstance(source, os.PathLike) else getattr(source, "name", "")
    if not isinstance(name, str | os.PathLike):
        return ""
    return os.path.splitext(os.fsdecode(name).lower().removesuffix(".gz"))[1]  # noqa: PTH122


def _items(source: Any) -> list[str]:
    """The entries of an iterable, which may be the lines of a file."""
    if not isinstance(source, Iterable):
        raise InputError(f"expected text, a Path or words, not {type(source).__name__}")
    items = list(islice(source, ENTRY_LIMIT + 1))
    check_entries(len(items))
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
    check_entries(entries)
    words, *more = (part for _, parts in scanned for part in parts)
    if more:
        words = Words(*map(np.concatenate, zip(words, *more, strict=True)))
    return Loaded(words, _ASCII, Reading("plain words", entries, {}, len(words.sets)))


def _ascii_set(letters: frozenset[str]) -> int:
    return sum(1 << _ASCII.index(letter) for letter in letters if letter in _ASCII)
