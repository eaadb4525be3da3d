"""What a solver tells whoever is watching: phases, remarks, and how far a long job has got.

From Python nobody watches, and these cost next to nothing. The command installs an `Observer`.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import perf_counter


class Observer:
    """Hears from solvers, on any thread. This one ignores it all."""

    def phase_ended(self, name: str, seconds: float) -> None:
        """A `phase` block has finished."""

    def noted(self, remark: str) -> None:
        """`note` was called."""

    def progress_started(self, job: "progress") -> None:
        """A `progress` block has begun. Its `done` can be read at any time."""

    def progress_ended(self, job: "progress") -> None:
        """That block has been left."""


_observer: ContextVar[Observer | None] = ContextVar("observer", default=None)


@contextmanager
def observed_by(observer: Observer) -> Iterator[None]:
    """Send this block's news, and that of the tasks it starts, to `observer`."""
    token = _observer.set(observer)
    try:
        yield
    finally:
        _observer.reset(token)


def note(remark: str) -> None:
    """Say something that `-v` shows."""
    if observer := _observer.get():
        observer.noted(remark)


class phase:
    """A block whose time `-v` shows under this name."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __enter__(self) -> None:
        self._start = perf_counter()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if error is None and (observer := _observer.get()):
            observer.phase_ended(self._name, perf_counter() - self._start)


class progress:
    """A block of `total` units of work, or of an unknown number, of which `done` are behind it."""

    def __init__(self, description: str, total: float | None = None, done: float = 0) -> None:
        self.description, self.total, self.done = description, total, done
        self._observer = _observer.get()
        self._lock = threading.Lock()

    def advance(self, units: float = 1) -> None:
        """Count more work as done. Any thread may."""
        with self._lock:
            self.done += units

    def __enter__(self) -> "progress":
        if self._observer:
            self._observer.progress_started(self)
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._observer:
            self._observer.progress_ended(self)
