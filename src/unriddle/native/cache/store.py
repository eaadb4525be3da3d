"""Machine code on disk. The cache only saves time, so no failure here is an error."""

import os
from contextlib import suppress
from pathlib import Path

from unriddle._errors import UnriddleError
from unriddle._files import read_record, write_record

_KIND, _VERSION = "kernel", 1


def folder() -> Path:
    """Where machine code is kept."""
    if chosen := os.environ.get("UNRIDDLE_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("unriddle", appauthor=False)


def read(name: str) -> bytes | None:
    """The code stored under `name`, unless it is missing or damaged."""
    try:
        return read_record(folder() / name, _KIND, _VERSION)[1]
    except UnriddleError:
        return None


def is_writable() -> bool:
    """Whether the folder, which is made if need be, can take files."""
    with suppress(OSError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        return os.access(folder(), os.W_OK)
    return False


def write(name: str, code: bytes) -> None:
    """Store `code` under `name`, if the folder allows."""
    if is_writable():
        with suppress(OSError, UnriddleError):
            write_record(folder() / name, _KIND, _VERSION, code)
