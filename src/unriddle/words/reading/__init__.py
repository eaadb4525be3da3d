"""From a word list as somebody saved it to the words that a question allows.

A clean list goes straight to `scanners`. Any other is decoded, cut into entries by `forms`, and
then passed through `filtering`, as is every list from which a `selection` is made.
"""

import os
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard

from unriddle import _text
from unriddle._errors import InputError, argument, one_of, whole_number
from unriddle.compute.memory import Memory, require
from unriddle.words import word_list
from unriddle.words.question import Question
from unriddle.words.reading import scanners
from unriddle.words.reading.entries import SCRIPT_SUFFIXES, Entries, Hints
from unriddle.words.reading.scanners import SIZE_LIMIT
from unriddle.words.reading.selection import EVERY_WORD, Selection
from unriddle.words.word_list import WordList

Source: TypeAlias = _text.Source | Iterable[str]

INPUT_FORMATS = ("auto", "words", "csv", "json", "hunspell", "headwords", "code")

_BYTES_PER_BYTE = 24  # what parsing in Python needs, for words of ordinary lengths


def make_hints(
    source: Source,
    input_format: str,
    header: bool | None,
    column: str | int | None,
    encoding: str | None,
) -> Hints:
    """The options about the form of `source`, checked, with what its name adds to them."""
    one_of("input_format", input_format, INPUT_FORMATS)
    one_of("header", header, (None, True, False))
    if column is not None:
        column = (
            column.strip() if isinstance(column, str) else str(whole_number("column", column, 1))
        )
        if input_format in ("words", "hunspell", "headwords") or not (column and _is_saved(source)):
            raise InputError(f"{argument('column')} must name a part of a table, JSON or code")
    name = source if isinstance(source, os.PathLike) else getattr(source, "name", "")
    name = os.fsdecode(name).removesuffix(".gz") if isinstance(name, str | os.PathLike) else ""
    suffix = os.path.splitext(name)[1].lower()  # noqa: PTH122 - a Path takes too long to make
    if encoding is None and suffix == ".dic":
        from unriddle.words.reading.forms.hunspell import declared_encoding

        encoding = declared_encoding(Path(name))
    codec = None if encoding is None else _text.codec_named(encoding)
    return Hints(input_format, header, column, codec, suffix)


def read_list(
    source: Source,
    hints: Hints,
    question: Question,
    selection: Selection,
    threads: int,
    memory: Memory,
) -> WordList:
    """The words of `source` that `question` allows."""
    if selection == EVERY_WORD and _is_saved(source) and scanners.may_apply(hints):
        if scanned := scanners.scan(source, hints, question, threads, memory):
            return scanned
        data = _text.read_bytes(source, SIZE_LIMIT)  # from a stream or a string, or unzipped
        if data is not source and (
            scanned := scanners.scan(data, hints, question, threads, memory)
        ):
            return scanned
        source = source if isinstance(source, str) else data
    from unriddle.words.reading.filtering import usable_words

    return usable_words(read_entries(source, hints, memory), question, selection)


def read_other(name: str, source: Source, encoding: str | None, memory: Memory) -> Entries:
    """The entries of the further list that the option `name` gives."""
    try:
        with _text.suggesting_path(source):
            return read_entries(source, make_hints(source, "auto", None, None, encoding), memory)
    except InputError as error:
        raise InputError(f"{argument(name)}: {error}") from None


def read_entries(source: Source, hints: Hints, memory: Memory) -> Entries:
    """All that stands in `source` where a word should."""
    if not _is_saved(source):
        return Entries(_items(source)[bool(hints.header) :], "a sequence of words")
    if isinstance(source, str) and "." in source and _text.looks_like_file_name(source):
        raise InputError(f"{source!r} is not a list of words")
    from unriddle.words.reading import forms

    data = source if isinstance(source, str) else _text.read_bytes(source, SIZE_LIMIT)
    require(_BYTES_PER_BYTE * len(data), "reading this word list", memory)
    may_quote = hints.suffix in (".csv", ".tsv", ".py", *SCRIPT_SUFFIXES)
    text = "\n".join(
        _text.read_lines(data, SIZE_LIMIT, encoding=hints.encoding, keep_fences=may_quote)
    )
    return forms.read_entries(text, hints)


def _is_saved(source: object) -> TypeGuard[_text.Source]:
    """Whether `source` is a list as it was saved, rather than words one by one."""
    return isinstance(source, str | bytes | os.PathLike) or hasattr(source, "read")


def _items(source: Any) -> list[str]:
    """The entries of an iterable, which may be the lines of a file."""
    if not isinstance(source, Iterable):
        raise InputError(f"expected text, a Path or words, not {type(source).__name__}")
    items = list(islice(source, word_list.ENTRY_LIMIT + 1))
    word_list.check_entries(len(items))
    try:
        return [entry for entry in map(str.strip, items) if entry and entry[0] != "#"]
    except TypeError:
        wrong = next(item for item in items if not isinstance(item, str))
        raise InputError(f"each word must be a string, not {type(wrong).__name__}") from None
