"""Writing files safely: atomic replacement, and checksummed records.

A record is one line of ASCII and then the payload:

    unriddle <kind> <format version> <payload's length> <payload's CRC-32, 8 hex digits>\\n
"""

import codecs
import errno
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from unriddle._errors import InputError, LimitExceeded

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LARGEST_PAYLOAD = 256 << 20
_MOST_LINKS = 40


@contextmanager
def replacing(path: str | os.PathLike[str], source: Any = None) -> Iterator[BinaryIO]:
    """A file that takes `path`'s place once the block has written all of it.

    A pipe, a device or an open descriptor such as /dev/stdout is written to as it is.
    `source` is what the job reads; if that is the same file, nothing is written.
    """
    path = Path(path)
    try:
        refuse_overwriting(path, source)
        with _stream_at(path) if _is_stream(path) else _draft_of(path) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        kind = LimitExceeded if error.errno in _FULL else InputError
        raise kind(f"cannot write {path}: {error.strerror or error}") from None


def refuse_overwriting(path: str | os.PathLike[str], source: Any) -> None:
    """Raise if `path` is the file that `source`, a path or an open file, reads."""
    try:
        status = (
            Path(source).stat() if isinstance(source, os.PathLike) else os.fstat(source.fileno())
        )
        same = Path(path).is_file() and os.path.samestat(status, Path(path).stat())
    except (OSError, ValueError, AttributeError):  # the source is no file
        return
    if same:
        raise InputError(f"{path} is also the input; choose another name for the output")


def refuse_unwritable(path: Path) -> None:
    """Raise before a long job if `path` is a folder, or its folder is missing or read-only."""
    folder = Path(os.path.realpath(path)).parent
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on an overlong name
        raise InputError(f"cannot write {path}: it is a folder")
    if not _is_stream(path) and not (os.access(folder, os.W_OK) and folder.is_dir()):
        cause = "is read-only" if os.path.isdir(folder) else "does not exist"  # noqa: PTH112
        raise InputError(f"cannot write {path}: its folder {cause}")


def _is_stream(path: Path) -> bool:
    """Whether `path` is anything but the name of a regular file, present or to come."""
    is_special = os.path.exists(path) and not path.is_file()  # noqa: PTH110
    return is_special or _descriptor_at(path) is not None


def _descriptor_at(path: Path) -> Path | None:
    """The entry such as /proc/7/fd/1 that `path` leads to, as /dev/stdout does, if any."""
    for _ in range(_MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if re.fullmatch(r"/(dev|proc/.+)/fd/\d{1,9}", str(path)):
            return path
        if not os.path.islink(path):  # noqa: PTH114
            break
        path = path.parent / path.readlink()
    return None


def _stream_at(path: Path) -> BinaryIO:
    entry = _descriptor_at(path)
    if entry and entry.parent == Path("/dev/fd").resolve():  # ours: write on from where it stands
        return os.fdopen(os.dup(int(entry.name)), "wb")
    return path.open("ab") if entry else path.open("wb")


@contextmanager
def _draft_of(path: Path) -> Iterator[BinaryIO]:
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{path.name[:100]}.{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                draft.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_record(path: str | os.PathLike[str], kind: str, version: int, payload: bytes) -> None:
    """Store `payload` atomically, as format `version` of `kind`, which is one word."""
    with replacing(path) as file:
        file.write(_header(kind, version, payload))
        file.write(payload)


def read_record(
    source: str | os.PathLike[str] | BinaryIO, kind: str, newest: int, is_line: bool = False
) -> tuple[int, bytes]:
    """The format version and payload of a whole record of this `kind`, in a path or open file.

    If the payload `is_line` of text, an editor or mail may have changed the ends of the lines.
    """
    if not isinstance(source, str | os.PathLike):
        return _record_in(source, "the input", kind, newest, is_line)
    try:
        with Path(source).open("rb") as file:
            return _record_in(file, str(source), kind, newest, is_line)
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from None


def _record_in(
    file: BinaryIO, name: str, kind: str, newest: int, is_line: bool
) -> tuple[int, bytes]:
    header = file.readline(200)
    fields = header.removeprefix(codecs.BOM_UTF8).split()
    if len(fields) != 5 or fields[:2] != [b"unriddle", kind.encode()]:
        raise InputError(f"{name} is not an unriddle {kind} file")
    version, length = (int(field) if field.isdigit() else 0 for field in fields[2:4])
    if version > newest:
        raise InputError(f"{name} has format {version}, which needs a newer unriddle")
    if length > _LARGEST_PAYLOAD:
        raise InputError(f"{name} is damaged: it declares over {_LARGEST_PAYLOAD >> 20} MiB")
    payload = file.read(length + (200 if is_line else 1))  # to notice anything after the end
    if is_line:
        header, payload = b" ".join(fields) + b"\n", payload.strip() + b"\n"
    if version < 1 or header != _header(kind, version, payload):
        raise InputError(f"{name} is damaged: its length or checksum is wrong")
    return version, payload


def _header(kind: str, version: int, payload: bytes) -> bytes:
    return f"unriddle {kind} {version} {len(payload)} {zlib.crc32(payload):08x}\n".encode()
