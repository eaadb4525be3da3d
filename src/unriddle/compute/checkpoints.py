"""Checkpoints: the results of a job's finished tasks, kept in a folder, a file for each.

A file is written once, atomically, and never touched again. So neither a kill nor a full disk
can spoil earlier results, damage to one file costs one task, and jobs and processes can share
a folder. The name, `<digest of the job>-<task>.checkpoint`, only finds the file: its
checksummed content names the job and the task again, and that is what is believed.
"""

import json
import os
import tempfile
import warnings
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

from unriddle._errors import InputError, InputWarning, UnriddleError
from unriddle._files import read_record, write_record

Folder: TypeAlias = str | os.PathLike[str]

_KIND = "checkpoint"
_VERSION = 1


class Checkpoints:
    """A folder of results for the `jobs` of one run. A job's name must determine its results.

    A task's name becomes part of a file's name. A result is a whole number or a list of them.
    """

    def __init__(self, folder: Folder, jobs: Iterable[str]) -> None:
        self.folder = _writable_folder(folder)
        self._has_complained = False
        ours = set(map(_digest, jobs))
        names = (path.name for path in self.folder.glob(f"*.{_KIND}"))
        if any(name.partition("-")[0] not in ours for name in names):
            _warn(f"{self.folder} holds checkpoints of another job; they are kept, and not used")

    def tasks(self, job: str) -> list[str]:
        """The tasks that have a file, which may yet prove damaged."""
        paths = self.folder.glob(self._path(job, "*").name)
        return sorted(path.stem.partition("-")[2] for path in paths)

    def load(self, job: str, task: str) -> Any:
        """The task's result, if it was saved and is whole."""
        path = self._path(job, task)
        if not path.exists():
            return None
        try:
            return _result_in(path, job, task)
        except InputError as error:
            _warn(f"{error}; its work will be done again")
            return None

    def save(self, job: str, task: str, result: int | list[int]) -> None:
        """Keep a result. If that fails, warn once: the run itself can still finish."""
        payload = json.dumps({"job": job, "task": task, "result": result})
        try:
            write_record(self._path(job, task), _KIND, _VERSION, f"{payload}\n".encode())
        except UnriddleError as error:
            if not self._has_complained:
                self._has_complained = True
                _warn(f"{error}; going on, with the earlier checkpoints unharmed")

    def load_numbers(self, job: str, task: str) -> list[int]:
        """A result that is a list of whole numbers, or else an empty one."""
        result = self.load(job, task)
        return result if isinstance(result, list) and set(map(type, result)) == {int} else []

    def _path(self, job: str, task: str) -> Path:
        return self.folder / f"{_digest(job)}-{task}.{_KIND}"


def _result_in(path: Path, job: str, task: str) -> int | list[int]:
    _, payload = read_record(path, _KIND, _VERSION)
    try:
        content = json.loads(payload)
    except (ValueError, RecursionError):
        content = None
    match content:
        case {"job": str(its_job), "task": str(its_task), "result": int() | list() as result}:
            if (its_job, its_task) != (job, task):
                raise InputError(f"{path} is from another job ({its_job}, task {its_task})")
            return result
    raise InputError(f"{path} is damaged: it holds no result")


def _writable_folder(folder: Folder) -> Path:
    """The folder, made if need be, and tried now rather than after the first long task."""
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise InputError(f"checkpoint must be the path of a folder, not {folder!r}")
    path = Path(folder)
    try:
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except FileExistsError:
        raise InputError(f"cannot keep checkpoints in {path}: it is not a folder") from None
    except OSError as error:
        if not any(path.glob(f"*.{_KIND}")):  # otherwise there is still work to resume
            raise InputError(f"cannot keep checkpoints in {path}: {error.strerror}") from None
    return path


def _digest(job: str) -> str:
    return f"{zlib.crc32(job.encode()):08x}"


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)
