"""The client's side: placing tasks on workers, and collecting their results.

Dask cannot know how much memory a task will take, so tasks are placed from here: each worker gets
as many at once as fit its memory and threads, and those tasks divide its threads among them.
Workers may come and go. A task whose worker is lost goes back in the queue, and costs nothing else.
"""

import os
import pickle
import time
import warnings
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from unriddle._errors import LimitExceeded
from unriddle.compute.cluster.members import Client, check_client, compatible, workers_of
from unriddle.compute.memory import format_size
from unriddle.compute.progress import Meter, note
from unriddle.compute.threads import Share, stop_if_cancelled

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_RESULT_SECONDS = 30
_POLL_SECONDS = 0.5
_QUIET_WAIT_SECONDS = 5
_TRIES = 3
_USABLE_MEMORY = 0.75  # of a worker's limit: by default Dask pauses it at 0.8, and kills it at 0.95


def as_finished(
    task: Callable[[_Item, Share], _Result],
    items: Iterable[_Item],
    client: Client,
    bar: Meter | None = None,
    memory_each: int = 0,
    one_per_worker: bool = False,
) -> Generator[tuple[int, _Result], None, None]:
    """Each item's number with `task(item, share)`, as the workers finish them. Both must pickle.

    What a task passes to `share.advance` reaches `bar`. Closing the generator stops the tasks.
    """
    check_client(client)
    dispatch = _Dispatcher(task, items, client, bar or Meter(""), memory_each, one_per_worker)
    try:
        yield from dispatch.results()
    except OSError as error:
        raise _scheduler_lost(str(error)) from None
    finally:
        dispatch.stop()


def _scheduler_lost(how: str) -> LimitExceeded:
    return LimitExceeded(f"the connection to the Dask scheduler was lost: {how}")


class _Capacity(NamedTuple):
    threads: int
    memory: float
    slots: int


class _Attempt(NamedTuple):
    number: int
    worker: str
    future: Any


class _Dispatcher(Generic[_Item, _Result]):
    def __init__(
        self,
        task: Callable[[_Item, Share], _Result],
        items: Iterable[_Item],
        client: Client,
        bar: Meter,
        memory_each: int,
        one_per_worker: bool,
    ) -> None:
        self._task, self._items, self._client, self._bar = task, list(items), client, bar
        self._memory_each, self._one_per_worker = memory_each, one_per_worker
        self._name = f"unriddle-{os.urandom(8).hex()}"
        self._waiting = deque(range(len(self._items)))
        self._workers: dict[str, _Capacity] = {}
        self._running: dict[str, _Attempt] = {}
        self._tries: Counter[int] = Counter()
        self._reported: dict[str, float] = {}
        self._last_poll = -_POLL_SECONDS
        self._last_saw_workers = time.monotonic()

    def results(self) -> Iterator[tuple[int, _Result]]:
        events: deque[tuple[str, float]] = deque()  # a task's key, and its work done so far
        self._client.subscribe_topic(self._name, lambda event: events.append(event[1]))
        while self._waiting or self._running:
            stop_if_cancelled()
            if self._client.status != "running":
                raise _scheduler_lost(f"the client is {self._client.status}")
            if time.monotonic() - self._last_poll >= _POLL_SECONDS:
                self._poll_workers()
            self._place_tasks()
            yield from self._collect()
            while events:
                self._advance_to(*events.popleft())

    def stop(self) -> None:
        if self._client.status == "running":
            self._client.cancel([attempt.future for attempt in self._running.values()])
            self._client.unsubscribe_topic(self._name)

    def _poll_workers(self) -> None:
        """Admit the workers that have joined, and take back the tasks of those that have gone."""
        present = workers_of(self._client)
        self._last_poll = now = time.monotonic()
        if present is None:
            return
        self._workers = {name: w for name, w in self._workers.items() if name in present}
        for name in compatible(self._client, [n for n in present if n not in self._workers]):
            self._workers[name] = self._capacity(present[name])
        for key in [key for key, a in self._running.items() if a.worker not in present]:
            self._retry(key)
        if self._workers:
            self._last_saw_workers = now
            if not any(worker.slots for worker in self._workers.values()):
                most = int(max(worker.memory for worker in self._workers.values()))
                raise LimitExceeded(
                    f"each task needs {format_size(self._memory_each)} of memory, and the largest "
                    f"worker can give {format_size(most)}; raise its --memory-limit"
                )
        elif now - self._last_saw_workers > _QUIET_WAIT_SECONDS:
            warnings.warn("the cluster has no workers; waiting for some to join", stacklevel=1)
            self._last_saw_workers = float("inf")

    def _capacity(self, details: dict[str, Any]) -> _Capacity:
        threads = details["nthreads"]
        memory = _USABLE_MEMORY * (details["memory_limit"] or 2**63)
        fitting = int(memory // max(1, self._memory_each))
        return _Capacity(threads, memory, min(fitting, 1 if self._one_per_worker else threads))

    def _place_tasks(self) -> None:
        busy = Counter(attempt.worker for attempt in self._running.values())
        free = [(n, name) for name, w in self._workers.items() for n in range(busy[name], w.slots)]
        for _, name in sorted(free)[: len(self._waiting)]:  # the emptiest workers first
            number, worker = self._waiting.popleft(), self._workers[name]
            self._tries[number] += 1
            key = f"{self._name}-{number}-{self._tries[number]}"
            work = (self._task, self._items[number], worker.threads // worker.slots, self._name)
            call = pickle.dumps(_Call(pickle.dumps(work)))
            future = self._client.submit(pickle.loads, call, key=key, workers=[name])
            self._running[key] = _Attempt(number, name, future)

    def _collect(self) -> Iterator[tuple[int, _Result]]:
        finished = [key for key, attempt in self._running.items() if attempt.future.done()]
        if not finished:
            time.sleep(0.005)
        for key in finished:
            number, _, future = self._running[key]
            try:
                succeeded, outcome, units = future.result(timeout=_RESULT_SECONDS)
            except Exception:  # the task's own errors come back as values, so this one is Dask's
                self._last_poll = -_POLL_SECONDS
                self._retry(key)
                continue
            if not succeeded:
                raise outcome
            self._advance_to(key, units)
            del self._running[key]
            yield number, outcome

    def _retry(self, key: str) -> None:
        self._bar.advance(-self._reported.pop(key, 0))
        number, worker, future = self._running.pop(key)
        future.cancel()
        if self._tries[number] >= _TRIES:
            raise LimitExceeded(f"a task was lost {_TRIES} times with its worker, last on {worker}")
        note(f"{worker} was lost; its task will run again")
        self._waiting.appendleft(number)

    def _advance_to(self, key: str, units: float) -> None:
        """Bring the bar up to a running task's total so far."""
        if key in self._running:
            self._bar.advance(units - self._reported.get(key, 0))
            self._reported[key] = units


class _Call(NamedTuple):
    """A task that runs when it is unpickled, so that Dask is handed only bytes and `pickle.loads`.

    The scheduler unpacks what it is handed, and it may lack unriddle, or have another Python.
    """

    work: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        from unriddle.compute.cluster.worker import perform

        return perform, (self.work,)
