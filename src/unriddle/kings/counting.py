"""Carrying out a plan: what it would cost, whether it fits, and its answer."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from unriddle.compute.memory import out_of_memory_is_a_limit, require
from unriddle.compute.progress import Meter, phase
from unriddle.kings.modular.jobs import schedule
from unriddle.kings.modular.primes import CheckFailed, primes_for
from unriddle.kings.modular.runner import Resources, Runner
from unriddle.kings.plain import PlainCount
from unriddle.kings.plans import Term
from unriddle.native.bits import ceil_div


class Estimate(NamedTuple):
    """What a count would take."""

    memory: int  # bytes at the peak; on the card, if it runs on one
    seconds: float  # roughly, on a desktop's cores or a data centre's GPU
    residues: int  # the independent tasks, checks included


def estimate_plan(terms: list[Term], resources: Resources) -> Estimate:
    """The cost of a plan, with the threads and memory that it would get."""
    peak, seconds, tasks = 0, 0.0, 0
    for method, _ in terms:
        if isinstance(method, PlainCount):
            peak, seconds = max(peak, method.needs().memory), seconds + method.needs().seconds
        elif not isinstance(method, int):
            needs, residues = method.needs(), len(primes_for(method.bound()))
            at_once, threads_each = schedule(needs, residues, resources.threads, resources.memory)
            peak, tasks = max(peak, needs.gpu_memory or at_once * needs.memory), tasks + residues
            seconds += ceil_div(residues, at_once) * needs.seconds / threads_each
    return Estimate(peak, seconds, tasks)


def check_memory(terms: list[Term], board: str, resources: Resources) -> None:
    """Refuse a plan if a part of it that runs on this machine doesn't fit."""
    here = [
        method.needs()
        for method, _ in terms
        if not isinstance(method, int)
        and (resources.client is None or isinstance(method, PlainCount))
    ]
    require(max((needs.memory for needs in here), default=0), board, resources.memory)
    if on_gpu := max((needs.gpu_memory for needs in here), default=0):
        from unriddle.compute.gpu import open_gpu

        open_gpu().require(on_gpu, board)


def answers(plans: list[list[Term]], resources: Resources) -> Iterator[int]:
    """Each plan's answer, as it is ready. The checkpoints are opened at once."""
    methods = [method for terms in plans for method, _ in terms]
    runner = Runner((m for m in methods if not isinstance(m, int | PlainCount)), resources)
    is_measured = not any(isinstance(method, PlainCount) for method in methods)

    def lazily() -> Iterator[int]:
        seconds = runner.seconds_left() if is_measured else None
        with Meter("Counting kings", seconds) as bar, closing(runner):
            yield from (_answer(terms, runner, bar) for terms in plans)

    return lazily()


@out_of_memory_is_a_limit
def _answer(terms: list[Term], runner: Runner, bar: Meter) -> int:
    total = 0
    with phase("count"):
        for method, weight in terms:
            if isinstance(method, PlainCount):
                total += weight * method.evaluate()
            else:
                total += weight * (method if isinstance(method, int) else runner.count(method, bar))
    mean, remainder = divmod(total, sum(term.weight for term in terms))
    if remainder:
        raise CheckFailed("the symmetries' counts contradict each other; report this bug")
    return mean
