"""The one decoder under every parser: from a file as somebody saved it to clean lines.

Lines and columns stay where they were in the file, so that a parser's errors point at them.
"""

import codecs
import os
import re
from contextlib import suppress
from types import TracebackType
from typing import BinaryIO, TypeAlias

from unriddle._errors import InputError, LimitExceeded, argument, warn

Source: TypeAlias = str | bytes | os.PathLike[str] | BinaryIO
"""The text itself (`str` or `bytes`), a path, or an open file."""

SIZE_LIMIT = 64 << 20
MOST_LINES = 10_000_000  # each is an object, and so takes far more memory than its bytes

_CHUNK = 1 << 24
_GZIP = b"\x1f\x8b"
_WINDOWS = "cp1252"
# Left to choose among all code pages, chardet misreads short Western lists.
_DETECTED = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", _WINDOWS)
_LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029")


def read_lines(
    source: Source,
    limit: int = SIZE_LIMIT,
    keep_tabs: bool = False,
    most_lines: int = MOST_LINES,
    *,
    encoding: str | None = None,
    keep_spaces: bool = False,
    keep_fences: bool = False,
) -> list[str]:
    """The source's lines without trailing spaces. A code fence, and prose around it, turn blank.

    `keep_tabs` is for tables, in which a tab at the end of a line opens an empty cell.
    `keep_spaces` is for drawings in which a space is a cell.
    """
    text = source if isinstance(source, str) else decode(read_bytes(source, limit), encoding)
    text = _with_newlines(text.removeprefix("\ufeff").removesuffix("\x1a"))
    if len(text) > most_lines and text.count("\n") > most_lines:
        raise LimitExceeded(f"the input is longer than the limit of {most_lines:,} lines")
    lines = text.split("\n")
    if keep_tabs:
        lines = [line[: max(len(line.rstrip()), line.rfind("\t") + 1)] for line in lines]
    elif not keep_spaces:
        lines = [line.rstrip() for line in lines]
    return _unfenced(lines) if not keep_fences and ("```" in text or "~~~" in text) else lines


def read_bytes(source: Source, limit: int = SIZE_LIMIT) -> bytes:
    """The source's bytes, unzipped but not decoded: where a fast path for clean files starts."""
    if isinstance(source, str):
        return source.encode("utf-8", "replace")
    if isinstance(source, bytes):
        data = source
    elif isinstance(source, os.PathLike):
        data = _read_file(source, limit)
    elif hasattr(source, "read"):
        data = _read_stream(source, limit)
    else:
        raise InputError(f"expected text, a Path or an open file, not {type(source).__name__}")
    return _unzipped(data, limit) if data.startswith(_GZIP) else data


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text in `data`: in `encoding`, or else in Unicode or, with a warning, Windows-1252."""
    data = data.removeprefix(codecs.BOM_UTF8)
    if encoding is not None:
        return _decoded(data, codec_named(encoding))
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):  # clean files need not wait for chardet to load
            return data.decode()
    return _decoded(data, _detected(data))


def encoding_of(start: bytes, encoding: str | None = None) -> str:
    """The codec that `decode` would use, for a stream too long to hold that has this `start`."""
    if encoding is not None:
        return codec_named(encoding)
    if b"\0" not in start:
        with suppress(UnicodeDecodeError):
            codecs.getincrementaldecoder("utf-8")().decode(start)  # it may end within a letter
            return "utf-8"
    return _detected(start[: len(start) - len(start) % 4] or start)  # whole units of UTF-32


def codec_named(encoding: str) -> str:
    """Python's name for this encoding of text."""
    try:
        "a".encode(encoding)  # unlike a lookup, this refuses codecs such as base64
    except (LookupError, TypeError, ValueError):
        expected = "must name an encoding, such as utf-8, cp1251 or iso-8859-2"
        raise InputError(f"{argument('encoding')} {expected}, not {encoding!r}") from None
    return codecs.lookup(encoding).name


def printable(text: str) -> str:
    """`text` with its control characters spelled out, so that it cannot drive a terminal."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def place_of(text: str, at: int) -> tuple[int, int]:
    """The line and the column of a character."""
    return text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)


class suggesting_path:
    """Within this block, an error about text that looks like a file's name suggests `Path`."""

    def __init__(self, source: object) -> None:
        self._source = source

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        if isinstance(error, InputError) and looks_like_file_name(self._source):
            error.cause += f" (a str is the text itself: for a file, pass Path({self._source!r}))"


def looks_like_file_name(source: object) -> bool:
    """Whether `source` is one short line that ends in an extension or names a file."""
    if not isinstance(source, str) or len(source) > 1000 or "\n" in source:
        return False
    is_file = os.path.isfile(source)  # noqa: PTH113 - Path.is_file raises on an overlong name
    return is_file or re.search(r"\w\.[a-z][a-z0-9]{0,4}$", source) is not None


def _read_file(path: os.PathLike[str], limit: int) -> bytes:
    try:
        with open(path, "rb") as file:  # noqa: PTH123 - any PathLike
            size = os.fstat(file.fileno()).st_size
            if size > limit:
                raise _too_large(limit)
            return file.read() if size else _read_stream(file, limit)  # a pipe has no size
    except OSError as error:
        raise InputError(f"cannot read {os.fspath(path)}: {error.strerror}") from None


def _read_stream(stream: BinaryIO, limit: int) -> bytes:
    chunks, size = [], 0
    while chunk := _read_chunk(stream):
        size += len(chunk)
        if size > limit:
            raise _too_large(limit)
        chunks.append(chunk.encode("utf-8", "replace") if isinstance(chunk, str) else chunk)
    return b"".join(chunks)


def _read_chunk(stream: BinaryIO) -> bytes:
    try:
        return stream.read(_CHUNK)
    except UnicodeDecodeError as error:
        raise InputError(
            f"the file was opened as {error.encoding}, which it is not; pass its Path instead"
        ) from None


def _unzipped(data: bytes, limit: int) -> bytes:
    import gzip
    import io
    import zlib

    try:
        with gzip.open(io.BytesIO(data)) as stream:
            return _read_stream(stream, limit)  # type: ignore[arg-type]
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the gzip file is damaged: {error}") from None


def _too_large(limit: int) -> LimitExceeded:
    return LimitExceeded(f"the input is larger than the limit of {limit / 2**20:,.0f} MiB")


def _detected(data: bytes) -> str:
    import chardet

    sample = data if len(data) >= 16 else data * 8  # it needs that much to see UTF-16 or UTF-32
    found = chardet.detect(
        sample, max_bytes=len(sample), include_encodings=_DETECTED, compat_names=False
    )
    encoding = found["encoding"] or _WINDOWS  # it takes a text with an escape in it for binary
    if encoding == _WINDOWS and b"\0" not in data:  # which is refused as binary
        cause = "the input is not UTF-8 or other valid Unicode, so it is read as Windows-1252"
        warn(f"{cause}; if that is wrong, {_naming_advice()}")
    return encoding


def _decoded(data: bytes, encoding: str) -> str:
    try:
        text, flaw = data.decode(encoding), None
    except UnicodeDecodeError as error:
        text, flaw = data[: error.start].decode(encoding), data[error.start]
    if "\0" in text:
        raise InputError("this is a binary file, not text: it holds zero bytes")
    if flaw is not None:
        lines = _with_newlines(text).split("\n")
        cause = f"the byte {flaw:#04x} is not {encoding} text; {_naming_advice()}"
        raise InputError(cause, len(lines), len(lines[-1]) + 1)
    return text.removeprefix("\ufeff")


def _naming_advice() -> str:
    return f"save the file as UTF-8, or name its encoding with {argument('encoding', 'NAME')}"


def _with_newlines(text: str) -> str:
    for line_end in _LINE_ENDS:
        if line_end[0] in text:
            text = text.replace(line_end, "\n")
    return text


def _unfenced(lines: list[str]) -> list[str]:
    fence = re.compile(r" {0,3}(```+|~~~+) ?[\w+-]*\s*").fullmatch
    fences = [number for number, line in enumerate(lines) if fence(line)]
    if not fences or len(fences) % 2:  # with half a fence, nothing tells inside from outside
        return ["" if fence(line) else line for line in lines]
    kept = [""] * len(lines)
    for opening, closing in zip(fences[::2], fences[1::2], strict=True):
        kept[opening + 1 : closing] = lines[opening + 1 : closing]
    inside = sum(map(bool, kept))
    if (outside := sum(map(bool, lines)) - len(fences) - inside) > max(inside, 2):
        warn(f"only what is in the code fence is read, and not the {outside:,} lines around it")
    return kept
