"""A cluster task's life on its worker: run it, report its progress, and stop when told to."""

import pickle
import threading
from typing import Any

from distributed import get_worker

from unriddle.compute.progress import Meter
from unriddle.compute.threads import Share, run_all

_REPORT_SECONDS = 0.25


class _Unwanted(Exception):
    """The client has cancelled the task, or has gone."""


def perform(payload: bytes) -> tuple[bool, Any, float]:
    """Whether the task succeeded, its result or its error, and the units of work that it did."""
    worker = get_worker()
    key = worker.get_current_task()
    task, item, threads, topic = pickle.loads(payload)
    tally, finished = Meter(""), threading.Event()

    def work() -> Any:
        try:
            return task(item, Share(threads, tally.advance))
        finally:
            finished.set()

    def watch() -> None:
        while not finished.wait(_REPORT_SECONDS):
            # Dask cannot stop a thread, and only marks its task. Failing here cancels `work`.
            if getattr(worker.state.tasks.get(key), "state", "cancelled") == "cancelled":
                raise _Unwanted
            worker.log_event(topic, (key, tally.done))

    try:
        return True, run_all(lambda part: part(), [work, watch], 2)[0], tally.done
    except Exception as error:
        return False, error, tally.done
