"""Carrying out plans: on threads, a GPU or a cluster, with checkpoints and a bar."""

import os
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple

from unriddle.compute.memory import Memory, format_size, out_of_memory_is_a_limit, require
from unriddle.compute.progress import Meter, note, phase
from unriddle.compute.threads import run_all
from unriddle.kings.moduli import CheckFailed, primes_for, rebuild
from unriddle.kings.plans import Method, Plain, Term
from unriddle.kings.residues import Crew, Job, remote_residue, staff

if TYPE_CHECKING:
    from unriddle.compute.checkpoints import Checkpoints


class Resources(NamedTuple):
    """What a count may use, as the public functions take it."""

    threads: int | None = None
    memory: Memory = None
    checkpoint: str | os.PathLike[str] | None = None
    client: Any = None


class Estimate(NamedTuple):
    """What a count would take."""

    memory: int  # bytes at the peak; on the card, if it runs on one
    seconds: float  # roughly, on a desktop's cores or a data centre's GPU
    residues: int  # the independent tasks, checks included


def estimate_plan(terms: list[Term], resources: Resources) -> Estimate:
    """The cost of a plan, with the threads and memory that it would get."""
    peak, seconds, tasks = 0, 0.0, 0
    for method, _ in terms:
        if isinstance(method, Plain):
            peak, seconds = max(peak, method.needs().memory), seconds + method.needs().seconds
        elif not isinstance(method, int):
            needs, residues = method.needs(), len(primes_for(method.bound()))
            at_once, threads_each = staff(needs, residues, resources.threads, resources.memory)
            peak, tasks = max(peak, needs.gpu_memory or at_once * needs.memory), tasks + residues
            seconds += -(-residues // at_once) * needs.seconds / threads_each
    return Estimate(peak, seconds, tasks)


def check_memory(terms: list[Term], board: str, resources: Resources) -> None:
    """Refuse a plan if a part of it that runs on this machine doesn't fit."""
    here = [
        method.needs()
        for method, _ in terms
        if not isinstance(method, int) and (resources.client is None or isinstance(method, Plain))
    ]
    require(max((needs.memory for needs in here), default=0), board, resources.memory)
    if on_gpu := max((needs.gpu_memory for needs in here), default=0):
        from unriddle.compute.gpu import open_gpu

        open_gpu().require(on_gpu, board)


def answers(plans: list[list[Term]], resources: Resources) -> Iterator[int]:
    """Each plan's answer, as it is ready. The checkpoints are opened at once."""
    methods = [method for terms in plans for method, _ in terms]
    jobs = {job.name(): job for job in methods if not isinstance(job, int | Plain)}
    saved = None
    if resources.checkpoint is not None:
        from unriddle.compute.checkpoints import Checkpoints

        saved = Checkpoints(resources.checkpoint, jobs)
    run = _Run({name: _Tally(job, saved) for name, job in jobs.items()}, resources)
    return run.answers(plans, is_measured=not any(isinstance(m, Plain) for m in methods))


class _Tally:
    """A job's residues so far."""

    def __init__(self, job: Job, saved: "Checkpoints | None") -> None:
        self.job, self.needs, self._saved = job, job.needs(), saved
        self.primes = primes_for(job.bound())
        known = {p: saved.load(job.name(), str(p)) for p in self.primes} if saved else {}
        self.residues = {prime: residue for prime, residue in known.items() if residue is not None}
        note(
            f"{job.name()}: {len(self.primes)} residues ({len(self.residues)} from checkpoints) "
            f"of {format_size(self.needs.gpu_memory or self.needs.memory)} each"
        )

    def waiting(self) -> list[int]:
        return [prime for prime in self.primes if prime not in self.residues]

    def record(self, prime: int, residue: int) -> None:
        self.residues[prime] = residue
        if self._saved:
            self._saved.save(self.job.name(), str(prime), residue)

    def count(self) -> int:
        return rebuild(self.primes, [self.residues[prime] for prime in self.primes])


class _Run:
    """One call's jobs. The bar advances by the estimated seconds of their residues."""

    def __init__(self, tallies: dict[str, _Tally], resources: Resources) -> None:
        self._tallies, self._resources = tallies, resources
        self._bar = Meter("Counting kings")
        self._from_cluster = self._run_on_cluster()

    def answers(self, plans: list[list[Term]], is_measured: bool) -> Iterator[int]:
        if is_measured:
            tallies = self._tallies.values()
            self._bar.total = sum(len(tally.waiting()) * tally.needs.seconds for tally in tallies)
        with self._bar, closing(self._from_cluster):
            yield from map(self._answer, plans)

    @out_of_memory_is_a_limit
    def _answer(self, terms: list[Term]) -> int:
        with phase("count"):
            total = sum(times * self._count(method) for method, times in terms)
        mean, remainder = divmod(total, sum(times for _, times in terms))
        if remainder:
            raise CheckFailed("the symmetries' counts contradict each other; report this bug")
        return mean

    def _count(self, method: Method) -> int:
        if isinstance(method, int):
            return method
        if isinstance(method, Plain):
            return method.evaluate()
        tally = self._tallies[method.name()]
        if self._resources.client is None:
            self._run_here(tally)
        while len(tally.residues) < len(tally.primes):
            next(self._from_cluster)
        return tally.count()

    def _run_here(self, tally: _Tally) -> None:
        waiting, (threads, memory, *_) = tally.waiting(), self._resources
        at_once, threads_each = staff(tally.needs, len(waiting), threads, memory)
        note(f"residues at once: {at_once}; threads for each: {threads_each}")
        idle = [Crew(threads_each, self._bar.advance) for _ in range(at_once)]

        def task(prime: int) -> None:
            crew = idle.pop()
            tally.record(prime, tally.job.residue(prime, crew))
            idle.append(crew)

        run_all(task, waiting, at_once)

    def _run_on_cluster(self) -> Generator[None, None, None]:
        """Send out the residues of all the jobs together, and pause as each one comes back."""
        from unriddle.compute.cluster import as_finished

        owed = [(tally, prime) for tally in self._tallies.values() for prime in tally.waiting()]
        results = as_finished(
            remote_residue,
            [(tally.job, prime) for tally, prime in owed],
            self._resources.client,
            self._bar,
            memory_each=max(tally.needs.memory for tally, _ in owed),
            one_per_worker=any(tally.needs.gpu_memory for tally, _ in owed),
        )
        with closing(results):
            for number, residue in results:
                tally, prime = owed[number]
                tally.record(prime, residue)
                yield
