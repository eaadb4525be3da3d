"""Carrying out plans: what they would cost, whether they fit, and their answers."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

from unriddle.compute.memory import out_of_memory_is_a_limit, require
from unriddle.compute.progress import Meter, phase
from unriddle.kings.full.moduli import with_moduli
from unriddle.kings.modular.jobs import Job, schedule
from unriddle.kings.modular.primes import CheckFailed, moduli_for
from unriddle.kings.modular.runner import Resources, Runner
from unriddle.kings.modular.series import Series, tasks_for
from unriddle.kings.plain import PlainCount
from unriddle.kings.plans import Entry, Method, Term
from unriddle.native.bits import ceil_div


class Estimate(NamedTuple):
    """What a count would take."""

    memory: int  # bytes at the peak; on the card, if it runs on one
    seconds: float  # roughly, on a desktop's cores or a data centre's GPU
    residues: int  # the independent tasks, checks included


class _Work(NamedTuple):
    """Something to compute, which one term or many need."""

    job: PlainCount | Job | Series
    board: str  # the first that needs it
    readings: tuple[Any, ...]  # if it is a series


class Agenda:
    """The work that some plans need. All the entries of one series become a single job."""

    def __init__(self, plans: list[list[Term]], boards: list[str], resources: Resources) -> None:
        self._plans, self._resources = plans, resources
        firsts: dict[Hashable, tuple[Any, str]] = {}
        readings = defaultdict(set)
        for terms, board in zip(plans, boards, strict=True):
            for method, _ in terms:
                if not isinstance(method, int):
                    firsts.setdefault(_key(method), (method, board))
                if isinstance(method, Entry):
                    readings[_key(method)].add(method.reading)
        self._work: dict[Hashable, _Work] = {}
        for key, (method, board) in firsts.items():
            in_order = tuple(sorted(readings[key]))
            job = method.series(*method.shared, in_order) if in_order else method
            job = with_moduli(job, resources.memory, on_cluster=resources.client is not None)
            self._work[key] = _Work(job, board, in_order)
        self._read: dict[Hashable, dict[Any, int]] = {}  # each finished series, by its readings

    def estimate(self) -> Estimate:
        """The cost, with the threads and memory that it would get."""
        (threads, memory, *_), peak, seconds, residues = self._resources, 0, 0.0, 0
        for job, _, _ in self._work.values():
            needs = job.needs()
            if isinstance(job, PlainCount):
                peak, seconds = max(peak, needs.memory), seconds + needs.seconds
                continue
            moduli = moduli_for(job.bound(), needs.modulus_bits)
            tasks = len(tasks_for(job, moduli) if isinstance(job, Series) else moduli)
            at_once, threads_each = schedule(needs, tasks, threads, memory)
            peak = max(peak, needs.gpu_memory or at_once * needs.memory)
            residues += len(moduli)
            seconds += ceil_div(tasks, at_once) * needs.seconds / threads_each
        return Estimate(peak, seconds, residues)

    def check_memory(self) -> None:
        """Refuse it if a part that runs on this machine doesn't fit."""
        most: dict[str, tuple[int, int]] = {}  # for each board, here and on a GPU
        for job, board, _ in self._work.values():
            if self._resources.client is None or isinstance(job, PlainCount):
                needs, (here, on_gpu) = job.needs(), most.get(board, (0, 0))
                most[board] = max(here, needs.memory), max(on_gpu, needs.gpu_memory)
        for board, (here, on_gpu) in most.items():
            require(here, board, self._resources.memory)
            if on_gpu:
                from unriddle.compute.gpu import open_gpu

                open_gpu().require(on_gpu, board)

    def answers(self) -> Iterator[int]:
        """Each plan's answer, as it is ready. The checkpoints are opened at once."""
        jobs = [job for job, _, _ in self._work.values() if not isinstance(job, PlainCount)]
        runner = Runner(jobs, self._resources)

        def lazily() -> Iterator[int]:
            seconds = runner.seconds_left() if len(jobs) == len(self._work) else None
            with Meter("Counting kings", seconds) as bar, closing(runner):
                yield from (self._answer(terms, runner, bar) for terms in self._plans)

        return lazily()

    @out_of_memory_is_a_limit
    def _answer(self, terms: list[Term], runner: Runner, bar: Meter) -> int:
        total = sum(weight * self._count(method, runner, bar) for method, weight in terms)
        mean, remainder = divmod(total, sum(term.weight for term in terms))
        if remainder:
            raise CheckFailed("the symmetries' counts contradict each other; report this bug")
        return mean

    def _count(self, method: Method, runner: Runner, bar: Meter) -> int:
        if isinstance(method, int):
            return method
        if (key := _key(method)) not in self._read:
            job, _, readings = self._work[key]
            with phase("count"):
                found: Any = (
                    job.evaluate() if isinstance(job, PlainCount) else runner.count(job, bar)
                )
            self._read[key] = dict(zip(readings, found, strict=True)) if readings else {None: found}
        return self._read[key][method.reading if isinstance(method, Entry) else None]


def _key(method: Method) -> Any:
    """What methods that share their work have in common. Tuples of two kinds may be equal."""
    return (method.series, method.shared) if isinstance(method, Entry) else (type(method), method)
