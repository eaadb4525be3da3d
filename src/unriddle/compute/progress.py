"""What a solver reports while it works: phases, remarks, and how far a long job has got.

The command installs an `Observer`. In Python, a solver's `progress=` and `max_seconds=` make a
`Supervisor`. With neither, all this costs next to nothing.
"""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from time import perf_counter
from typing import NamedTuple, TypeAlias, TypeVar

from unriddle._errors import InputError, LimitExceeded, argument, limit

_T = TypeVar("_T")

_SECONDS_BETWEEN_REPORTS = 0.1


class Progress(NamedTuple):
    """How far a job has got: what a solver's `progress=` function receives."""

    description: str
    done: float
    total: float | None
    """None where the amount of work is not known ahead."""


Progress.__module__ = "unriddle"

Reporter: TypeAlias = Callable[[Progress], object] | None
"""A solver's `progress=`."""


class Observer:
    """Receives what solvers report, on any thread. This base class ignores it all."""

    def phase_ended(self, name: str, seconds: float) -> None:
        """A `phase` block has finished."""

    def noted(self, remark: str) -> None:
        """`note` was called."""

    def progress_started(self, job: "Meter") -> None:
        """A `Meter` block has begun. Its `done` can be read at any time."""

    def progress_ended(self, job: "Meter") -> None:
        """That block has been left."""


_observer: ContextVar[Observer | None] = ContextVar("observer", default=None)


@contextmanager
def _setting(variable: ContextVar[_T], value: _T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def observed_by(observer: Observer) -> AbstractContextManager[None]:
    """Send this block's phases, notes and meters, and those of its tasks, to `observer`."""
    return _setting(_observer, observer)


def is_observed() -> bool:
    """Whether anybody receives phases and notes."""
    return _observer.get() is not None


def note(remark: str) -> None:
    """Report a remark, which `-v` shows."""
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


class Meter:
    """A block that counts the units of work `done`, out of `total` if that is known."""

    def __init__(self, description: str, total: float | None = None, done: float = 0) -> None:
        self.description, self.total, self.done = description, total, done
        self._observer = _observer.get()
        self._supervisor = _supervisor.get()
        self._lock = threading.Lock()

    def advance(self, units: float = 1) -> None:
        """Count more work as done. Any thread may."""
        with self._lock:
            self.done += units
        if self._supervisor:
            self._supervisor.check()

    def __enter__(self) -> "Meter":
        if self._observer:
            self._observer.progress_started(self)
        if self._supervisor:
            self._supervisor.follow(self)
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._observer:
            self._observer.progress_ended(self)
        if self._supervisor:
            self._supervisor.leave(self, finished=error is None)


class Supervisor:
    """Enforces one call's `max_seconds`, and reports its outermost `Meter` to its `progress`."""

    def __init__(self, progress: Reporter, max_seconds: float | None) -> None:
        if progress is not None and not callable(progress):
            raise InputError(f"progress must be a function, not {progress!r}")
        self._progress, self._max_seconds = progress, max_seconds
        self._deadline = perf_counter() + float(limit("max_seconds", max_seconds))
        self._meter: Meter | None = None
        self._next_report = 0.0
        self._reporting = threading.Lock()

    def check(self) -> None:
        """Report if a report is due, and raise `LimitExceeded` if the time is up."""
        now = perf_counter()
        if now > self._deadline:
            raise LimitExceeded(f"the work stopped at {argument('max_seconds', self._max_seconds)}")
        if now >= self._next_report:
            self._report()

    def follow(self, meter: Meter) -> None:
        self._meter = self._meter or meter

    def leave(self, meter: Meter, finished: bool) -> None:
        if meter is self._meter:
            if finished:
                self._report()
            self._meter = None

    def _report(self) -> None:
        with self._reporting:
            if self._progress and (meter := self._meter):
                self._next_report = perf_counter() + _SECONDS_BETWEEN_REPORTS
                with _setting(_supervisor, None):  # the function may call a solver of its own
                    self._progress(Progress(meter.description, meter.done, meter.total))


_supervisor: ContextVar[Supervisor | None] = ContextVar("supervisor", default=None)


def supervised(progress: Reporter, max_seconds: float | None) -> AbstractContextManager[None]:
    """The block in which a public function does its work."""
    if progress is None and max_seconds is None:
        return nullcontext()
    return _setting(_supervisor, Supervisor(progress, max_seconds))


def supervised_items(
    items: Iterable[_T], progress: Reporter, max_seconds: float | None
) -> Iterator[_T]:
    """`supervised`, for work that is done lazily. The caller's code between items is left free."""
    if progress is None and max_seconds is None:
        return iter(items)
    return _each_under(Supervisor(progress, max_seconds), iter(items))


def _each_under(supervisor: Supervisor, items: Iterator[_T]) -> Generator[_T, None, None]:
    while True:
        with _setting(_supervisor, supervisor):
            supervisor.check()
            try:
                item = next(items)
            except StopIteration:
                return
        yield item


def check_in() -> None:
    """Let the supervisor, if there is one, report progress or stop the work."""
    if supervisor := _supervisor.get():
        supervisor.check()
