"""Writing to the user: answers to standard output, everything else to standard error."""

import errno
import os
import sys
import threading
from typing import Any, TextIO

from unriddle._text import printable

_ERASE_LINE = "\r\x1b[K"


class _Screen:
    """Keeps a status line, such as a progress bar, from mixing with the text above it."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._has_status = False

    def show_status(self, line: str) -> None:
        with self._lock:
            if line or self._has_status:
                print(_ERASE_LINE + line, end="", file=sys.stderr, flush=True)
            self._has_status = bool(line)

    def write(self, text: str, stream: TextIO | None) -> None:
        with self._lock:
            self.show_status("")
            if stream is not None:
                print(text, file=stream, flush=True)


screen = _Screen()


def prepare_streams() -> None:
    """Escape letters that a stream cannot encode, and write UTF-8 with LF line ends on Windows."""
    would_be_code_page = os.name == "nt" and not os.environ.get("PYTHONIOENCODING")
    encoding = "utf-8" if would_be_code_page else None
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")


def is_closed_pipe(error: OSError) -> bool:
    """Whether the error says that standard output's reader has gone."""
    if os.name == "nt" and error.errno == errno.EINVAL:  # which has other causes too
        try:
            os.write(sys.stdout.fileno(), b"\n")
        except OSError:
            return True
    return isinstance(error, BrokenPipeError)


def say(text: str = "") -> None:
    """Print a line or more of the answer. Pass what came from a user through `printable` first."""
    screen.write(text, sys.stdout)


def say_json(answer: dict[str, Any]) -> None:
    """Print one answer as one line of JSON."""
    import json

    say(json.dumps(answer))


def complain(text: str, prefix: str = "unriddle: ") -> None:
    """Print an error, a warning or a remark, which may quote the user's input."""
    screen.write(prefix + printable(text), sys.stderr)


def wants_colour() -> bool:
    """Whether standard output is a terminal whose user has not asked for no colour."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not plain


def format_seconds(seconds: float) -> str:
    """A time with three figures or so, in the unit that suits it."""
    for unit, size in (("h", 3600), ("min", 60), ("s", 1), ("ms", 1e-3)):
        if seconds >= (size if size <= 1 else 2 * size):
            return f"{_three_figures(seconds / size)} {unit}"
    return f"{_three_figures(seconds * 1e6)} µs"


def _three_figures(value: float) -> str:
    return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"
