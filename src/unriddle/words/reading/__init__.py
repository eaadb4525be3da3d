"""From a word list as somebody saved it to the words that a question allows.

A file of ASCII letters and line ends goes straight to `plain_ascii`. Any other is decoded, cut into
entries by `forms`, and then passed through `filtering`.
"""

import os
from collections.abc import Iterable
from itertools import islice
from typing import Any, TypeAlias, TypeGuard

from unriddle import _text
from unriddle._errors import InputError, one_of
from unriddle.compute.memory import Memory, require
from unriddle.words import word_list
from unriddle.words.question import Question
from unriddle.words.reading import plain_ascii
from unriddle.words.reading.filtering import usable_words
from unriddle.words.reading.plain_ascii import SIZE_LIMIT
from unriddle.words.word_list import WordList

Source: TypeAlias = _text.Source | Iterable[str]

INPUT_FORMATS = ("auto", "words", "csv", "json", "hunspell")

_BYTES_PER_BYTE = 24  # what parsing in Python needs, for words of ordinary lengths


def read_list(
    source: Source,
    question: Question,
    input_format: str,
    header: bool | None,
    threads: int,
    memory: Memory,
) -> WordList:
    """The words of `source` that `question` allows."""
    one_of("input_format", input_format, INPUT_FORMATS)
    one_of("header", header, (None, True, False))
    if not _is_saved(source):
        return usable_words(_items(source)[bool(header) :], "a sequence of words", question)
    if isinstance(source, str) and "." in source and _text.looks_like_file_name(source):
        raise InputError(f"{source!r} is not a list of words")

    suffix = _suffix(source)
    plain = input_format == "words" or (input_format == "auto" and suffix not in (".csv", ".tsv"))
    plain = plain and not header and question.named_letters().issubset(plain_ascii.LETTERS)
    if plain and (scanned := plain_ascii.scan(source, question, threads, memory)):
        return scanned
    data = _text.read_bytes(source, SIZE_LIMIT)  # from a stream, or unzipped
    if plain and (scanned := plain_ascii.scan(data, question, threads, memory)):
        return scanned

    from unriddle.words.reading.forms import read_entries

    require(_BYTES_PER_BYTE * len(data), "reading this word list", memory)
    text = _text.read_text(source if isinstance(source, str) else data, SIZE_LIMIT)
    return usable_words(*read_entries(text, suffix, input_format, header), question)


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
    items = list(islice(source, word_list.ENTRY_LIMIT + 1))
    word_list.check_entries(len(items))
    try:
        return [entry for entry in map(str.strip, items) if entry and entry[0] != "#"]
    except TypeError:
        wrong = next(item for item in items if not isinstance(item, str))
        raise InputError(f"each word must be a string, not {type(wrong).__name__}") from None
