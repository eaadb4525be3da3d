"""The 4×4 table as CSV: a line for each chunk, such as `#.L#L#..L###..##,#.#L`.

The whole file is nearly a gigabyte, so it is written and read a block at a time.
"""

import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from unriddle._errors import InputError, LimitExceeded
from unriddle._text import encoding_of
from unriddle.compute.memory import allocate
from unriddle.compute.progress import Meter
from unriddle.native import Array, Text, helper, kernel
from unriddle.native.bits import i64
from unriddle.seats.layout import SYMBOLS
from unriddle.seats.tables.building import HALVES, Entries, chunks

_SYMBOLS = np.frombuffer((SYMBOLS + "?").encode(), np.uint8)
_FILLERS = ',;" \t\r'  # what may lie around the two fields
_NOT_A_STATE, _FILLER = 4, 5
_STATES = np.full(256, _NOT_A_STATE, np.uint8)
_STATES[_SYMBOLS] = range(len(_SYMBOLS))
_STATES[list(_FILLERS.encode())] = _FILLER

_LINE = np.dtype([("upper", "u8"), ("lower", "u8"), ("comma", "u1"), ("next", "u4"), ("end", "u1")])
_COMMA, _LF = b",\n"
_BLOCK = 1 << 20
_SAMPLE = 1 << 12  # the bytes that tell the encoding
_LONGEST_LINE = 1000
_MOST_ODD_LINES = 10_000  # each is read by Python


def csv_blocks(entries: Entries) -> Iterator[bytes]:
    """The table's text, in pieces."""
    halves = np.ascontiguousarray(_SYMBOLS[chunks(8)]).view("u8").ravel()
    results = _SYMBOLS[(np.arange(256)[:, None] >> np.arange(0, 8, 2)) & 3].view("u4").ravel()
    lines = np.empty(HALVES, _LINE)
    lines["lower"], lines["comma"], lines["end"] = halves, _COMMA, _LF
    with Meter("writing the table", HALVES) as meter:
        for upper, row in zip(halves, entries.reshape(HALVES, HALVES), strict=True):
            lines["upper"], lines["next"] = upper, results.take(row)
            yield lines.tobytes()
            meter.advance()


def read_csv(source: str | os.PathLike[str] | BinaryIO, encoding: str | None) -> Entries:
    """The table in a file, whose lines may come in any order but must name every chunk once."""
    entries, listed = allocate(HALVES**2, np.uint8), allocate(HALVES**2, np.uint8)
    number = 0
    with Meter("reading the table", HALVES**2) as meter:
        for block in _blocks(source, encoding):
            at = 0
            while at < len(block):
                at, lines = _read_lines(block, at, entries, listed)
                number += lines
                meter.advance(lines)
                if at < len(block):
                    end = block.index(b"\n", at)
                    number += 1
                    _check_skippable(
                        block[at:end].decode("utf-8", "replace"), number, int(meter.done)
                    )
                    at = end + 1
    if missing := HALVES**2 - int(meter.done):
        first = (
            np.base_repr(int(listed.argmin()), 3).zfill(16).translate(str.maketrans("012", SYMBOLS))
        )
        raise InputError(
            f"the table lacks {missing:,} of the {HALVES**2:,} chunks, such as {first}"
        )
    return entries


def _check_skippable(line: str, number: int, entries_so_far: int) -> None:
    """Raise unless a line that the kernel stopped at is blank, a code fence or a heading."""
    if number - entries_so_far > _MOST_ODD_LINES:
        raise LimitExceeded(f"the table has more than {_MOST_ODD_LINES:,} lines without an entry")
    text = line.strip(_FILLERS)
    heading = not entries_so_far and not re.search(r"[.L#]{8}", text)
    if not text or text.startswith("```") or heading:
        return
    gap = f"[{_FILLERS}]"
    if re.fullmatch(rf"[.L#]{{16}}{gap}+[.L#?]{{4}}", text):
        raise InputError(f"the chunk {text[:16]} is listed a second time", number, 1)
    fitting = re.match(rf"{gap}*(?:[.L#]{{16}}{gap}+[.L#?]{{0,4}}|[.L#]*)", line)
    cause = "a line of the table is 16 cells, a comma and 4 cells, as in #.L#L#..L###..##,#.#L"
    raise InputError(cause, number, fitting.end() + 1 if fitting else 1)


def _blocks(source: str | os.PathLike[str] | BinaryIO, encoding: str | None) -> Iterator[bytes]:
    """The file's text, unzipped and as UTF-8, in blocks of whole lines."""
    if isinstance(source, io.TextIOBase) or not (
        isinstance(source, str | os.PathLike) or hasattr(source, "read")
    ):
        raise InputError(f"expected a path or a file opened for bytes, not {type(source).__name__}")
    try:
        with ExitStack() as stack:
            file: Any = source
            if isinstance(source, str | os.PathLike):
                file = stack.enter_context(Path(source).open("rb"))
            elif not hasattr(file, "peek"):
                file = io.BufferedReader(file)
                stack.callback(file.detach)  # or it would close the caller's file
            if file.peek(2).startswith(b"\x1f\x8b"):
                file = stack.enter_context(gzip.open(file))
            encoding = encoding_of(file.peek(_SAMPLE)[:_SAMPLE], encoding)
            text = io.TextIOWrapper(file, encoding, "replace")
            stack.callback(text.detach)
            while block := text.read(_BLOCK).removeprefix("\ufeff"):
                block += text.readline(_LONGEST_LINE)
                if len(block) - block.rfind("\n") > _LONGEST_LINE:
                    raise InputError(
                        f"this is not a table: a line is over {_LONGEST_LINE} bytes long"
                    )
                yield (block.removesuffix("\n") + "\n").encode()
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read the table: {cause}") from None


@kernel
def _read_lines(
    text: Text, at: int, entries: Array[np.uint8], listed: Array[np.uint8]
) -> tuple[int, int]:
    """Enter lines until one is not a new entry. Gives where that starts, and the lines entered."""
    lines = 0
    while at < len(text):
        first = _past_filler(text, at)
        second = _past_filler(text, min(first + 16, len(text) - 1))
        if second + 4 >= len(text) or second == first + 16:
            break
        chunk, entry = _number(text, first, 1, 16, 3), _number(text, second + 3, -1, 4, 4)
        end = _past_filler(text, second + 4)
        if chunk < 0 or entry < 0 or text[end] != _LF or listed[chunk]:
            break
        entries[chunk], listed[chunk] = entry, 1
        at, lines = end + 1, lines + 1
    return at, lines


@helper
def _past_filler(text: Text, at: int) -> int:
    """The text ends with a newline, which is no filler."""
    while _STATES[text[at]] == _FILLER:
        at += 1
    return at


@helper
def _number(text: Text, first: int, step: int, digits: int, base: int) -> int:
    """These symbols read as digits, or -1 if one is not below `base`."""
    number = highest = 0
    for i in range(digits):
        state = i64(_STATES[text[first + i * step]])
        number, highest = base * number + state, max(highest, state)
    return number if highest < base else -1
