"""A thread pool for kernels, which hold no GIL.

Threads are kept between jobs, and a job that finds none idle starts more. So jobs may nest, and
may come from many threads at once, without waiting for each other. When a task fails or Ctrl-C
arrives, the job's other tasks end at their next `stop_if_cancelled()`, and only then does the
error leave the job: no kernel outlives the call that started it.

`ThreadPoolExecutor` does not survive a fork, and takes no work once the main thread has ended.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from contextvars import ContextVar, copy_context
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from unriddle._errors import LimitExceeded, whole_number
from unriddle.compute.machine import usable_cores
from unriddle.compute.progress import check_in

if TYPE_CHECKING:
    from concurrent.futures import Future

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

MOST_THREADS = 1024


class Share(NamedTuple):
    """What an independent task is given: threads of its own, and a way to report work done."""

    threads: int
    advance: Callable[[float], None]


def choose_threads(threads: int | None, worthwhile: bool = True) -> int:
    """The user's choice, checked; else every usable core, or one for a job too small to gain."""
    if threads is not None:
        return whole_number("threads", threads, 1, MOST_THREADS)
    return usable_cores() if worthwhile else 1


def run_all(
    task: Callable[[_Item], _Result], items: Iterable[_Item], threads: int
) -> list[_Result]:
    """`task(item)` for every item, in order. The caller is one of the threads."""
    waiting = deque(enumerate(items))
    results: dict[int, _Result] = {}

    def work() -> None:
        while True:
            stop_if_cancelled()
            try:
                number, item = waiting.popleft()
            except IndexError:
                return
            results[number] = task(item)

    if min(threads, len(waiting)) <= 1:
        work()
    else:
        with _Job() as job:
            others = [job.start(work) for _ in range(min(threads, len(waiting)) - 1)]
            job.run(work)
            for other in others:
                job.result(other)
    return [results[number] for number in range(len(results))]


def stream(
    task: Callable[[_Item], _Result], items: Iterable[_Item], threads: int
) -> Generator[_Result, None, None]:
    """`task(item)` for every item, in order and lazily: at most `2 * threads` results are ahead."""
    if threads <= 1:
        for item in items:
            stop_if_cancelled()
            yield task(item)
        return
    turns = threading.Semaphore(threads)

    def in_turn(item: _Item) -> _Result:
        with turns:
            stop_if_cancelled()
            return task(item)

    with _Job() as job:
        ahead: deque[Future[_Result]] = deque()
        for item in items:
            ahead.append(job.start(partial(in_turn, item)))
            if len(ahead) == 2 * threads:
                yield job.result(ahead.popleft())
        while ahead:
            yield job.result(ahead.popleft())


def stop_if_cancelled() -> None:
    """End this task if its job was interrupted, has failed or is out of time.

    Call it between slices of work.
    """
    check_in()
    job = _current_job.get()
    while job is not None:
        if job.cancelled:
            raise _Cancelled
        job = job.parent


class _Cancelled(BaseException):
    """Unwinds a task whose result nobody wants."""


class _Job:
    """Calls that succeed or fail together."""

    def __init__(self) -> None:
        self.parent = _current_job.get()
        self.cancelled = False
        self._failure: BaseException | None = None
        self._running: set[Future[Any]] = set()
        self._process = os.getpid()

    def __enter__(self) -> "_Job":
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.cancelled = True
        if self._process == os.getpid():  # a forked child has none of the threads
            for future in list(self._running):
                self._wait(future)
        if isinstance(error, _Cancelled) and self._failure is not None:
            raise self._failure from None

    def run(self, function: Callable[[], _Result]) -> _Result:
        """Call `function` here, as part of this job."""
        token = _current_job.set(self)
        try:
            return function()
        except BaseException as failure:
            if not isinstance(failure, _Cancelled):
                self._failure, self.cancelled = self._failure or failure, True
            raise
        finally:
            _current_job.reset(token)

    def start(self, function: Callable[[], _Result]) -> "Future[_Result]":
        """Call `function` on another thread, as part of this job."""
        from concurrent.futures import Future  # only here: it imports `logging`, which is slow

        future: Future[_Result] = Future()
        _idle_worker().put((future, partial(copy_context().run, self.run, function)))
        self._running.add(future)
        return future

    def result(self, future: "Future[_Result]") -> _Result:
        """What a started call returns."""
        self._wait(future)
        return future.result()

    def _wait(self, future: "Future[Any]") -> None:
        while not future.done():
            with suppress(TimeoutError):  # on Windows, Ctrl-C does not end an endless wait
                future.exception(timeout=0.2)
        self._running.discard(future)


_Inbox: TypeAlias = "SimpleQueue[tuple[Future[Any], Callable[[], Any]]]"

_current_job: ContextVar[_Job | None] = ContextVar("job", default=None)
_idle: list[_Inbox] = []

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def _idle_worker() -> _Inbox:
    try:
        return _idle.pop()
    except IndexError:
        inbox: _Inbox = SimpleQueue()
    try:
        threading.Thread(target=_serve, args=(inbox,), name="unriddle", daemon=True).start()
    except RuntimeError:
        raise LimitExceeded("the system would not start another thread; ask for fewer") from None
    return inbox


def _serve(inbox: _Inbox) -> None:
    while True:
        future, function = inbox.get()
        try:
            finish = partial(future.set_result, function())
        except BaseException as failure:
            finish = partial(future.set_exception, failure)
        _idle.append(inbox)  # before the caller wakes, so that its next job finds this thread
        finish()
        del future, function, finish  # or the call's arrays would live until the next one
