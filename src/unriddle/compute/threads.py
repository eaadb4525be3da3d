"""A thread pool for kernels, which hold no GIL.

Threads are kept between jobs, and a job that finds none idle starts more. So jobs may nest, and
may come from many threads at once, without waiting for each other. When a task fails or Ctrl-C
arrives, the job's other tasks end at their next `stop_if_cancelled()`, and only then does the
error leave the job: no kernel outlives the call that started it.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextvars import ContextVar, copy_context
from functools import partial
from queue import SimpleQueue
from typing import Generic, NamedTuple, TypeVar

from unriddle._errors import LimitExceeded, whole_number
from unriddle.compute.machine import usable_cores
from unriddle.compute.progress import check_in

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
                other.result()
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
        ahead: deque[_Call[_Result]] = deque()
        for item in items:
            ahead.append(job.start(partial(in_turn, item)))
            if len(ahead) == 2 * threads:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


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
        self.failure: BaseException | None = None
        self.running: set[_Call[object]] = set()
        self._process = os.getpid()

    def __enter__(self) -> "_Job":
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.cancelled = True
        if self._process == os.getpid():  # a forked child has none of the threads
            for call in list(self.running):
                call.wait()
        if isinstance(error, _Cancelled) and self.failure is not None:
            raise self.failure from None

    def run(self, function: Callable[[], _Result]) -> _Result:
        """Call `function` here, as part of this job."""
        token = _current_job.set(self)
        try:
            return function()
        finally:
            _current_job.reset(token)

    def start(self, function: Callable[[], _Result]) -> "_Call[_Result]":
        """Call `function` on another thread, as part of this job."""
        call = _Call(self, partial(copy_context().run, self.run, function))
        _idle_worker().put(call)
        self.running.add(call)
        return call


_Returned = TypeVar("_Returned", covariant=True)


class _Call(Generic[_Returned]):
    def __init__(self, job: _Job, function: Callable[[], _Returned]) -> None:
        self._job, self._function = job, function
        self._returned: list[_Returned] = []
        self._finished = False
        self._busy = threading.Lock()
        self._busy.acquire()

    def execute(self) -> None:
        try:
            self._returned.append(self._function())
        except _Cancelled:
            pass
        except BaseException as failure:
            self._job.failure = self._job.failure or failure
            self._job.cancelled = True

    def finish(self) -> None:
        self._finished = True
        self._busy.release()

    def wait(self) -> None:
        while not self._finished:
            self._busy.acquire(timeout=0.2)  # on Windows, Ctrl-C does not end an endless wait
        self._job.running.discard(self)

    def result(self) -> _Returned:
        self.wait()
        if not self._returned:
            raise _Cancelled
        return self._returned.pop()


_current_job: ContextVar[_Job | None] = ContextVar("job", default=None)
_idle: list[SimpleQueue[_Call[object]]] = []

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def _idle_worker() -> SimpleQueue[_Call[object]]:
    try:
        return _idle.pop()
    except IndexError:
        inbox: SimpleQueue[_Call[object]] = SimpleQueue()
    try:
        threading.Thread(target=_serve, args=(inbox,), name="unriddle", daemon=True).start()
    except RuntimeError:
        raise LimitExceeded("the system would not start another thread; ask for fewer") from None
    return inbox


def _serve(inbox: SimpleQueue[_Call[object]]) -> None:
    while True:
        call = inbox.get()
        call.execute()
        _idle.append(inbox)  # before the caller wakes, so that its next job finds this thread
        call.finish()
        del call  # or its arrays would live until the next one
