"""Running a count as independent tasks, one for each prime.

A `Job` is a count that can be worked out modulo any prime. It is a small, picklable value,
and `job.residue(prime, Crew())` needs nothing else, so any thread or machine can run it.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from unriddle.compute.memory import Memory, allocate, budget, format_size
from unriddle.compute.progress import note, progress
from unriddle.compute.threads import choose_threads, run_all, stop_if_cancelled
from unriddle.kings.moduli import rebuild
from unriddle.native import Array

if TYPE_CHECKING:
    from unriddle.compute.checkpoints import Checkpoints

_CALL_SECONDS = 0.02  # a kernel is given about this much work at a time
_SHARE_SECONDS = 2e-4  # a pass shorter than this gains nothing from more threads
_THREAD_SECONDS = 2e-3  # nor does a job shorter than this
_SHARE_BYTES = 256 << 20  # with this much table each, threads lose little by sharing one
_SLIGHT_BYTES = 32 << 20  # not worth asking the system about


class Needs(NamedTuple):
    """What one residue takes."""

    memory: int  # in bytes
    seconds: float  # roughly, on one core
    shareable: bool = True  # whether threads can work on it together


class Crew:
    """The threads that work on one residue, and where they report the seconds' worth done."""

    def __init__(self, threads: int = 1, advance: Callable[[float], None] | None = None) -> None:
        self.threads = threads
        self._advance = advance
        self._room: Array[np.uint32] | None = None

    def room(self, entries: int) -> Array[np.uint32]:
        """An array that holds anything. The next residue gets it too: new pages are slow."""
        if self._room is None or len(self._room) != entries:
            self._room = allocate(entries, np.uint32)
        return self._room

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

        return [call(0)] if calls == 1 else run_all(call, range(calls), threads)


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
    threads = choose_threads(threads, worthwhile=residues * needs.seconds > _THREAD_SECONDS)
    most_each = max(needs.memory // _SHARE_BYTES, 1) if needs.shareable else 1
    at_once = min(-(-threads // most_each), max(residues, 1))
    if memory is not None or at_once * needs.memory > _SLIGHT_BYTES:
        at_once = min(at_once, max(budget(memory) // needs.memory, 1))
    return Staffing(at_once, threads // at_once if needs.shareable else 1)


def count_by_residues(
    job: Job,
    primes: list[int],
    threads: int | None,
    memory: Memory,
    saved: "Checkpoints | None",
    bar: progress,
) -> int:
    """The job's exact count. The bar advances by the estimated seconds of its residues."""
    needs, name = job.needs(), job.name()
    known = {prime: saved.load(name, str(prime)) for prime in primes} if saved else {}
    residues = {prime: residue for prime, residue in known.items() if residue is not None}
    waiting = [prime for prime in primes if prime not in residues]
    at_once, threads_each = staff(needs, len(waiting), threads, memory)
    note(
        f"{name}: {len(primes)} residues ({len(residues)} from checkpoints) of "
        f"{format_size(needs.memory)} each, {at_once} at once on {at_once * threads_each} threads"
    )
    if bar.total is not None:
        bar.total -= len(residues) * needs.seconds

    idle = [Crew(threads_each, bar.advance) for _ in range(at_once)]

    def task(prime: int) -> None:
        crew = idle.pop()
        residues[prime] = job.residue(prime, crew)
        idle.append(crew)
        if saved:
            saved.save(name, str(prime), residues[prime])

    run_all(task, waiting, at_once)
    return rebuild(primes, [residues[prime] for prime in primes])
