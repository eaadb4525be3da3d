"""A count as independent tasks, one for each prime.

A `Job` is a count that can be worked out modulo any prime. It is a small, picklable value,
and `job.residue(prime, Crew())` needs nothing else, so any thread or machine can run it.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

import numpy as np

from unriddle.compute.memory import Memory, allocate, budget
from unriddle.compute.threads import Share, choose_threads, run_all, stop_if_cancelled
from unriddle.native import Array

_CALL_SECONDS = 0.005  # a kernel is given about this much work at a time
_SHARE_SECONDS = 2e-4  # a pass shorter than this gains nothing from more threads
_THREAD_SECONDS = 2e-3  # nor does a job shorter than this
_SHARE_BYTES = 256 << 20  # with this much table each, threads lose little by sharing one
_SLIGHT_BYTES = 32 << 20  # not worth asking the system about
_LINGER_SECONDS = 1.0

_lingering: dict[object, Array[np.uint32]] = {}


class Needs(NamedTuple):
    """What one residue takes."""

    memory: int  # in bytes
    seconds: float  # roughly, on one core
    shareable: bool = True  # whether threads can work on it together
    gpu_memory: int = 0


class Crew:
    """The threads that work on one residue, and where they report the seconds' worth done."""

    def __init__(self, threads: int = 1, advance: Callable[[float], None] | None = None) -> None:
        self.threads = threads
        self._advance = advance
        self.last_room: Array[np.uint32] | None = None

    def room(self, entries: int) -> Array[np.uint32]:
        """An array that holds anything. The next residue gets it too: new pages are slow."""
        if self.last_room is None or len(self.last_room) != entries:
            self.last_room = None  # never hold two
            self.last_room = allocate(entries, np.uint32)
        return self.last_room

    def report(self, seconds: float) -> None:
        """Count this much of the estimated work as done, and give Ctrl-C its turn."""
        stop_if_cancelled()
        if self._advance:
            self._advance(seconds)

    def share(self, work: Callable[[int, int], Any], parts: int, seconds: float) -> list[Any]:
        """Call `work(first, stop)` on ranges that cover the independent parts of one pass."""
        threads = self.threads if seconds > _SHARE_SECONDS else 1
        return self._run(work, parts, seconds, threads)

    def in_order(self, work: Callable[[int, int], Any], parts: int, seconds: float) -> None:
        """Like `share`, for parts that must follow each other."""
        self._run(work, parts, seconds, 1)

    def _run(
        self, work: Callable[[int, int], Any], parts: int, seconds: float, threads: int
    ) -> list[Any]:
        calls = min(parts, max(int(seconds / _CALL_SECONDS), 1 if threads == 1 else 4 * threads))

        def call(number: int) -> Any:
            result = work(parts * number // calls, parts * (number + 1) // calls)
            self.report(seconds / calls)
            return result

        if threads == 1:
            return list(map(call, range(calls)))
        return run_all(call, range(calls), threads)


class Job(Protocol):
    """A count that can be worked out modulo a prime."""

    def name(self) -> str:
        """What is counted. Checkpoints are filed under it, so it never changes."""

    def bound(self) -> int:
        """A number that the count provably doesn't exceed."""

    def needs(self) -> Needs:
        """What one residue takes."""

    def residue(self, prime: int, crew: Crew) -> int:
        """The count modulo a prime between 2^30 and 2^31."""


class Staffing(NamedTuple):
    """How many residues run at once, and on how many threads each."""

    at_once: int
    threads_each: int


def staff(needs: Needs, residues: int, threads: int | None, memory: Memory) -> Staffing:
    """Give each thread a residue of its own, unless the tables are large or memory is short."""
    if needs.gpu_memory:
        return Staffing(1, 1)
    threads = choose_threads(threads, worthwhile=residues * needs.seconds > _THREAD_SECONDS)
    most_each = max(needs.memory // _SHARE_BYTES, 1) if needs.shareable else 1
    at_once = min(-(-threads // most_each), max(residues, 1))
    if memory is not None or at_once * needs.memory > _SLIGHT_BYTES:
        at_once = min(at_once, max(budget(memory) // needs.memory, 1))
    return Staffing(at_once, threads // at_once if needs.shareable else 1)


def remote_residue(task: tuple[Job, int], share: Share) -> int:
    """A job's residue for a prime, on a cluster's worker."""
    job, prime = task
    crew = Crew(share.threads, share.advance)
    with suppress(KeyError):
        _, crew.last_room = _lingering.popitem()
    residue = job.residue(prime, crew)
    if crew.last_room is not None:
        _let_linger(crew.last_room)
    return residue


def _let_linger(room: Array[np.uint32]) -> None:
    """Keep a table's memory for a moment, in case this worker is sent another residue."""
    key = object()
    _lingering[key] = room
    release = threading.Timer(_LINGER_SECONDS, _lingering.pop, (key, None))
    release.daemon = True
    release.start()
