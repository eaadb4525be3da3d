"""Carrying out plans: the checkpoints, the bar, and the mean over the symmetries."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from unriddle._errors import LimitExceeded
from unriddle.compute.memory import Memory
from unriddle.compute.progress import phase, progress
from unriddle.kings.moduli import CheckFailed, primes_for
from unriddle.kings.plans import Plain, Term, check_size, described, trivial_count
from unriddle.kings.problem import Problem, upper_bound
from unriddle.kings.residues import Job, count_by_residues, staff

if TYPE_CHECKING:
    from unriddle.compute.checkpoints import Checkpoints

MOST_ENUMERATED = 10**10


class Estimate(NamedTuple):
    """What a count would take."""

    memory: int  # bytes, at the peak
    seconds: float  # roughly, on a desktop's cores
    residues: int  # the independent tasks, checks included


def estimate_plan(terms: list[Term], threads: int | None, memory: Memory) -> Estimate:
    """The cost of a plan, with the threads and memory that it would get."""
    peak, seconds, tasks = 0, 0.0, 0
    for method, _ in terms:
        if isinstance(method, Plain):
            peak, seconds = max(peak, method.needs().memory), seconds + method.needs().seconds
        elif not isinstance(method, int):
            needs, residues = method.needs(), len(primes_for(method.bound()))
            at_once, threads_each = staff(needs, residues, threads, memory)
            peak, tasks = max(peak, at_once * needs.memory), tasks + residues
            seconds += -(-residues // at_once) * needs.seconds / threads_each
    return Estimate(peak, seconds, tasks)


def open_checkpoints(
    folder: str | os.PathLike[str] | None, plans: Iterable[list[Term]]
) -> "Checkpoints | None":
    """The checkpoints for these plans, if a folder is given."""
    if folder is None:
        return None
    from unriddle.compute.checkpoints import Checkpoints

    return Checkpoints(folder, (job.name() for terms in plans for job in _jobs(terms)))


def carry_out(
    terms: list[Term], threads: int | None, memory: Memory, saved: "Checkpoints | None"
) -> int:
    """The answer to a plan."""
    primes = {job.name(): primes_for(job.bound()) for job in _jobs(terms)}
    seconds = sum(len(primes[job.name()]) * job.needs().seconds for job in _jobs(terms))
    is_measured = not any(isinstance(method, Plain) for method, _ in terms)
    total = 0
    with phase("count"), progress("Counting kings", seconds if is_measured else None) as bar:
        for method, times in terms:
            if isinstance(method, int):
                total += times * method
            elif isinstance(method, Plain):
                total += times * method.evaluate()
            else:
                its_primes = primes[method.name()]
                total += times * count_by_residues(method, its_primes, threads, memory, saved, bar)
    mean, remainder = divmod(total, sum(times for _, times in terms))
    if remainder:
        raise CheckFailed("the counts for the symmetries contradict each other; report this bug")
    return mean


def check_enumerable(problem: Problem, memory: Memory) -> None:
    """Refuse a problem whose placements the naive engine could not all visit."""
    if trivial_count(problem) is None:
        check_size(problem, False, memory)
        if upper_bound(problem) > MOST_ENUMERATED:
            raise LimitExceeded(
                f"{described(problem)} may have over {MOST_ENUMERATED:,} placements, "
                "too many for the naive engine"
            )


def count_naively(problem: Problem, distinct: bool) -> int:
    """The count, by visiting every placement."""
    from unriddle.kings.naive import placements

    if (trivial := trivial_count(problem)) is not None:
        return trivial
    with phase("count"), progress("Enumerating placements"):
        return sum(1 for _ in placements(problem, distinct))


def _jobs(terms: list[Term]) -> list[Job]:
    return [method for method, _ in terms if not isinstance(method, int | Plain)]
