"""Keeping a table on a worker from one task to the next."""

import threading
from typing import Generic, TypeVar

_T = TypeVar("_T")


class KeepAlive(Generic[_T]):
    """Values that a task leaves for the next. They expire, since no worker hears a job end."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._kept: dict[object, tuple[object, _T]] = {}

    def put(self, value: _T, key: object = None) -> None:
        """Keep `value` until it is taken, or its time is up."""
        ticket = object()
        self._kept[ticket] = key, value
        expiry = threading.Timer(self._seconds, self._kept.pop, (ticket, None))
        expiry.daemon = True
        expiry.start()

    def take(self, key: object = None) -> _T | None:
        """Remove and return a value that was put under `key`, if one is left. Any thread may."""
        for ticket, (its_key, _) in self._kept.copy().items():
            if its_key == key and (kept := self._kept.pop(ticket, None)):
                return kept[1]
        return None
