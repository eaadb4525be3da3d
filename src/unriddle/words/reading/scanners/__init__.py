"""The fast path for the usual list, which has nothing but ASCII letters and line ends.

Each thread passes a span of the file to the `scanner`, through a window that stays in the cache.
That is quicker than mapping the file or reading it whole.
"""

import io
import os
import stat
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from unriddle.compute.memory import Memory, allocate, require
from unriddle.compute.threads import run_all, stop_if_cancelled
from unriddle.native import Array
from unriddle.native.bits import ceil_div
from unriddle.words.question import Question
from unriddle.words.reading.entries import Hints
from unriddle.words.reading.scanners.ascii import MOST_IN_STRIP, NOT_PLAIN, STRIP, scan_strips
from unriddle.words.word_list import Reading, WordList, Words, check_entries, row_bytes

SIZE_LIMIT = 128 << 20

_LETTERS = tuple("abcdefghijklmnopqrstuvwxyz")
_TASK_BYTES = 1 << 20  # the least that is worth a thread
_WINDOW = 80 * STRIP
_MARGIN = 64  # bytes on either side of a window, where its first and last words may lie
_PART_WORDS = 7 * MOST_IN_STRIP  # the room in one part of the result
_BOM = b"\xef\xbb\xbf"


def may_apply(hints: Hints, question: Question) -> bool:
    """Whether the options leave ASCII letters and line ends their plain meaning."""
    as_words = hints.input_format == "words" or (
        hints.input_format == "auto" and not hints.suggests_table
    )
    in_ascii = question.named_letters().issubset(_LETTERS) and not question.spelling.turkish
    return as_words and in_ascii and not (hints.header or hints.encoding)


def scan(source: Any, question: Question, threads: int, memory: Memory) -> WordList | None:
    """The usable words of `bytes` or of a regular file, or None if it is not plain ASCII."""
    size = _size_of(source)
    lengths = sum(1 << length for length in question.usable if length <= len(_LETTERS))
    allowed = (_set_of(question.letters) if question.letters else -1) & ~_set_of(question.banned)
    task = partial(_scan_span, source, lengths, allowed, memory)

    shares = max(1, min(threads, size // _TASK_BYTES))
    step = STRIP * max(1, ceil_div(size, shares * STRIP))
    spans = [range(start, min(start + step, size)) for start in range(0, size, step)]
    scanned = list(filter(None, run_all(task, spans, threads)))
    entries = sum(seen for seen, _ in scanned)
    if len(scanned) < len(spans) or not entries:
        return None
    check_entries(entries)
    words, *more = (part for _, parts in scanned for part in parts)
    if more:
        words = Words(*map(np.concatenate, zip(words, *more, strict=True)))
    return WordList(words, _LETTERS, question, Reading("plain words", entries, {}, len(words.sets)))


def _size_of(source: object) -> int:
    """The bytes to scan: none for a stream or a faulty path, which the shared reader deals with."""
    if isinstance(source, os.PathLike):
        with suppress(OSError):
            status = os.stat(source)  # noqa: PTH116 - any PathLike
            if stat.S_ISREG(status.st_mode) and os.access(source, os.R_OK):
                return status.st_size if status.st_size <= SIZE_LIMIT else 0
    return len(source) if isinstance(source, bytes) else 0


def _set_of(letters: frozenset[str]) -> int:
    return sum(1 << _LETTERS.index(letter) for letter in letters if letter in _LETTERS)


def _scan_span(
    source: Any, lengths: int, allowed: int, memory: Memory, span: range
) -> tuple[int, list[Words]] | None:
    """How many words start in `span`, and the usable ones in parts. None if it is not plain."""
    window = allocate(_MARGIN + _WINDOW + _MARGIN, np.uint8, zeroed=False)
    width = row_bytes(lengths.bit_length() - 1)
    parts: list[Words] = []
    part, seen, kept = _empty_part(width), 0, 0
    with io.BytesIO(source) if isinstance(source, bytes) else io.FileIO(source) as file:
        for offset in span[::_WINDOW]:
            stop_if_cancelled()
            _read_window(file, offset, window)
            at, stop = _MARGIN, _MARGIN + min(_WINDOW, span.stop - offset)
            while at < stop:
                if kept + MOST_IN_STRIP >= _PART_WORDS:
                    parts.append(_first(kept, part))
                    part, kept = _empty_part(width), 0
                    if len(parts) % 64 == 0:  # as much again will be needed to join the parts
                        size = len(parts) * _PART_WORDS * (8 + width)
                        require(size, "reading this word list", memory)
                at, words, kept = scan_strips(window, at, stop, lengths, allowed, part, kept)
                if at == NOT_PLAIN:
                    return None
                seen += words
    return seen, [*parts, _first(kept, part)]


def _empty_part(width: int) -> Words:
    return Words(np.empty(_PART_WORDS, np.int64), np.empty((_PART_WORDS, width), np.uint8))


def _first(count: int, words: Words) -> Words:
    return Words(words.sets[:count], words.spellings[:count])


def _read_window(file: Any, offset: int, window: Array[np.uint8]) -> None:
    """Read the window at `offset` with its margins, as if the file lay between line ends."""
    filled = 0 if offset else _MARGIN
    file.seek(offset - _MARGIN + filled)
    while filled < len(window) and (size := file.readinto(window[filled:])):
        filled += size
    if filled < len(window):
        window[filled:] = ord("\n")
    if not offset:
        has_bom = window[_MARGIN : _MARGIN + len(_BOM)].tobytes() == _BOM
        window[: _MARGIN + has_bom * len(_BOM)] = ord("\n")
