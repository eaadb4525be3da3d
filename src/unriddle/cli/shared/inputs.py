"""Where a command's input comes from: a file, a pipe, or a paste into the terminal."""

import io
import os
import sys
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import click

from unriddle.cli.shared.output import complain

_T = TypeVar("_T")

_END_KEY = "Ctrl-Z and Enter" if os.name == "nt" else "Ctrl-D"


class _InputFile(click.Path):
    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        return standard_input() if value == "-" else Path(value)


INPUT_FILE = _InputFile(dir_okay=False)
"""A parameter type that gives a `Path`, or standard input for `-`."""


def standard_input() -> BinaryIO:
    """Standard input, as a source for a reader. On a terminal, reading it shows a prompt."""
    if sys.stdin is None:
        raise click.UsageError("standard input is closed")
    return io.BufferedReader(_Paste()) if sys.stdin.isatty() else sys.stdin.buffer


def named_or_piped(file: _T | None, missing: str = "") -> _T | BinaryIO:
    """`file`, or else what is piped or redirected in. With neither, `missing` is the error."""
    if file is not None:
        return file
    if sys.stdin is None or sys.stdin.isatty() or _is_empty(sys.stdin.buffer):
        raise click.UsageError(missing or "give a FILE, or - to paste the input")
    return sys.stdin.buffer


def _is_empty(stream: Any) -> bool:
    if not stream.seekable():
        return not stream.peek(1)
    first = stream.read(1)
    stream.seek(-len(first), os.SEEK_CUR)
    return not first


class _Paste(io.RawIOBase):
    """What is typed into the terminal up to the first Ctrl-D, even one in the middle of a line."""

    _prompted = _ended = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._ended:
            return 0
        if not self._prompted:
            complain(f"Paste the input, then press {_END_KEY}.", prefix="")
            self._prompted = True
        typed = sys.stdin.buffer.read1(len(buffer))  # type: ignore[union-attr]
        # A terminal hands over whole lines, and part of one only at Ctrl-D.
        self._ended = len(typed) < len(buffer) and not typed.endswith(b"\n")
        if self._ended and typed:
            complain("", prefix="")  # the answer starts on a line of its own
        buffer[: len(typed)] = typed
        return len(typed)
