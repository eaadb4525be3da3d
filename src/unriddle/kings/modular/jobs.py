"""A count as independent tasks, one for each modulus.

A `Job` is a count that can be worked out modulo any of the moduli in `primes`.
It is a small, picklable value, and `job.residue(modulus, Workspace())` needs nothing else, so any
thread or machine can run it.
"""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np

from unriddle.compute.memory import NEGLIGIBLE, Memory, allocate, budget
from unriddle.compute.threads import choose_threads, run_all, stop_if_cancelled
from unriddle.kings.modular.primes import PRIME_BITS
from unriddle.native import Array
from unriddle.native.bits import ceil_div

_CALL_SECONDS = 0.005  # a kernel is given about this much work at a time
_SHARE_SECONDS = 2e-4  # a pass shorter than this gains nothing from more threads
_THREAD_SECONDS = 2e-3  # nor does a job shorter than this
_SHARE_BYTES = 256 << 20  # with this much memory each, threads lose little by sharing a residue

_T = TypeVar("_T")

RangeTask: TypeAlias = Callable[[int, int], Any]


class Needs(NamedTuple):
    """What one residue takes."""

    memory: int  # in bytes
    seconds: float  # roughly, on one core
    shareable: bool = True  # whether threads can work on it together
    gpu_memory: int = 0
    modulus_bits: int = PRIME_BITS


class Workspace:
    """What residues are computed with, one after another: threads, a buffer and a progress bar."""

    def __init__(self, threads: int = 1, advance: Callable[[float], None] | None = None) -> None:
        self.threads, self.advance = threads, advance
        self._buffer: Array[np.uint32] | None = None
        self._kept: dict[Hashable, Any] = {}

    def kept(self, key: Hashable, make: Callable[[], _T]) -> _T:
        """What `make` gives, unless the last residue left it here under the same key."""
        if key not in self._kept:
            self._kept.clear()  # never hold two
            self._kept[key] = make()
        return self._kept[key]

    def buffer(self, entries: int) -> Array[np.uint32]:
        """An uninitialised array. The next residue reuses it, since fresh pages are slow."""
        if self._buffer is None or len(self._buffer) != entries:
            self._buffer = None  # never hold two
            self._buffer = allocate(entries, np.uint32, zeroed=False)
        return self._buffer

    def report(self, seconds: float) -> None:
        """Count this much of the estimated time as done, and stop if the job was cancelled."""
        stop_if_cancelled()
        if self.advance:
            self.advance(seconds)

    def run(self, work: RangeTask, parts: int, seconds: float, parallel: bool = True) -> list[Any]:
        """Call `work(first, stop)` on ranges that cover `parts`, which take `seconds` in all.

        Unless the parts are independent, `parallel` must be false. They then run in order.
        """
        if parts and seconds <= _SHARE_SECONDS:
            results = [work(0, parts)]
            self.report(seconds)
            return results
        threads = self.threads if parallel else 1
        calls = min(parts, max(int(seconds / _CALL_SECONDS), 1 if threads == 1 else 4 * threads))

        def call(number: int) -> Any:
            result = work(parts * number // calls, parts * (number + 1) // calls)
            self.report(seconds / calls)
            return result

        if threads == 1:
            return list(map(call, range(calls)))
        return run_all(call, range(calls), threads)


class Job(Protocol):
    """A count that can be worked out modulo a prime, or a narrower modulus if it says so."""

    def name(self) -> str:
        """What is counted. Checkpoints are filed under it, so it never changes."""

    def bound(self) -> int:
        """A proved upper bound on the count."""

    def needs(self) -> Needs:
        """What one residue takes."""

    def residue(self, modulus: int, workspace: Workspace, /) -> int:
        """The count modulo one of the moduli in `primes`, of the size that `needs` gives."""


class Schedule(NamedTuple):
    """How many residues run at once, and on how many threads each."""

    at_once: int
    threads_each: int


def schedule(needs: Needs, residues: int, threads: int | None, memory: Memory) -> Schedule:
    """Give each thread a residue of its own, unless residues are large or memory is short."""
    if needs.gpu_memory:
        return Schedule(1, 1)
    threads = choose_threads(threads, worthwhile=residues * needs.seconds > _THREAD_SECONDS)
    most_each = max(needs.memory // _SHARE_BYTES, 1) if needs.shareable else 1
    at_once = min(ceil_div(threads, most_each), max(residues, 1))
    if memory is not None or at_once * needs.memory > NEGLIGIBLE:
        at_once = min(at_once, max(budget(memory) // needs.memory, 1))
    return Schedule(at_once, threads // at_once if needs.shareable else 1)
