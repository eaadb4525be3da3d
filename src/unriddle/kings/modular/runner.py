"""Computing the residues of some jobs, on threads or a cluster, with checkpoints and a bar."""

import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple

from unriddle.compute.memory import Memory, format_size
from unriddle.compute.progress import Meter, note
from unriddle.compute.threads import run_all
from unriddle.kings.modular.jobs import Job, Workspace, schedule
from unriddle.kings.modular.primes import MODULUS_BITS, are_enough, moduli_for, rebuild
from unriddle.kings.modular.series import Series, SeriesResidues

if TYPE_CHECKING:
    from unriddle.compute.checkpoints import Checkpoints


class Resources(NamedTuple):
    """What a count may use, as the public functions take it."""

    threads: int | None = None
    memory: Memory = None
    checkpoint: str | os.PathLike[str] | None = None
    client: Any = None


class _Residues:
    """A job's moduli, and the residues that are known so far. Saved ones count, of any size."""

    def __init__(self, job: Job, saved: "Checkpoints | None") -> None:
        self.job, self.needs, self._saved, self._bound = job, job.needs(), saved, job.bound()
        self._known = dict(self._saved_in(saved)) if saved else {}
        self._moduli = moduli_for(self._bound, self.needs.modulus_bits, self._known)
        note(
            f"{job.name()}: {len(self._known) + len(self.waiting())} residues "
            f"({len(self._known)} from checkpoints) of {self.needs.modulus_bits} bits, "
            f"in {format_size(self.needs.gpu_memory or self.needs.memory)} each"
        )

    def waiting(self) -> list[int]:
        return [modulus for modulus in self._moduli if modulus not in self._known]

    def record(self, modulus: int, residue: int) -> None:
        self._known[modulus] = residue
        if self._saved:
            self._saved.save(self.job.name(), str(modulus), residue)

    def count(self) -> int:
        return rebuild(list(self._known), list(self._known.values()), self._bound)

    def _saved_in(self, saved: "Checkpoints") -> Iterator[tuple[int, int]]:
        for bits in MODULUS_BITS:
            for modulus in moduli_for(self._bound, bits) if are_enough(self._bound, bits) else ():
                if (residue := saved.load(self.job.name(), str(modulus))) is not None:
                    yield modulus, residue


class Runner:
    """Gives the counts of some jobs, each when it is asked for. Checkpoints are read at once."""

    def __init__(self, jobs: Iterable[Job | Series], resources: Resources) -> None:
        by_name, saved = {job.name(): job for job in jobs}, None
        if resources.checkpoint is not None:
            from unriddle.compute.checkpoints import Checkpoints

            saved = Checkpoints(resources.checkpoint, by_name)
        self._residues: dict[str, Any] = {
            name: SeriesResidues(job, saved) if isinstance(job, Series) else _Residues(job, saved)
            for name, job in by_name.items()
        }
        self._resources = resources
        self._from_cluster: Generator[None, None, None] | None = None

    def seconds_left(self) -> float:
        """The estimated time of the residues still to compute, which is the bar's unit."""
        return sum(len(each.waiting()) * each.needs.seconds for each in self._residues.values())

    def count(self, job: Job | Series, bar: Meter) -> Any:
        """A job's count, or a series' list of counts."""
        residues = self._residues[job.name()]
        if self._resources.client is None:
            self._run_here(residues, bar)
        while residues.waiting():
            self._from_cluster = self._from_cluster or self._run_on_cluster(bar)
            next(self._from_cluster)
        return residues.count()

    def close(self) -> None:
        """Cancel whatever is still on the cluster."""
        if self._from_cluster:
            self._from_cluster.close()

    def _run_here(self, residues: _Residues, bar: Meter) -> None:
        waiting, (threads, memory, *_) = residues.waiting(), self._resources
        at_once, threads_each = schedule(residues.needs, len(waiting), threads, memory)
        note(f"residues at once: {at_once}; threads for each: {threads_each}")
        idle = [Workspace(threads_each, bar.advance) for _ in range(at_once)]

        def task(prime: int) -> None:
            workspace = idle.pop()
            residues.record(prime, residues.job.residue(prime, workspace))
            idle.append(workspace)

        run_all(task, waiting, at_once)

    def _run_on_cluster(self, bar: Meter) -> Generator[None, None, None]:
        """Send out the residues of all the jobs together, and pause as each one comes back."""
        from unriddle.compute.cluster import as_finished
        from unriddle.kings.modular.worker import residue_on_worker

        tasks = [(each, prime) for each in self._residues.values() for prime in each.waiting()]
        results = as_finished(
            residue_on_worker,
            [(each.job, prime) for each, prime in tasks],
            self._resources.client,
            bar,
            memory_each=max(each.needs.memory for each, _ in tasks),
            one_per_worker=any(each.needs.gpu_memory for each, _ in tasks),
        )
        with closing(results):
            for number, residue in results:
                residues, prime = tasks[number]
                residues.record(prime, residue)
                yield
