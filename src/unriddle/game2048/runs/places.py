"""Where independent tasks run: on this machine's threads or a cluster's, on CPUs or GPUs."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any, NamedTuple, TypeVar

from unriddle._errors import InputError
from unriddle.compute.progress import Meter
from unriddle.compute.threads import Share, choose_threads, run_all

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


class Place(NamedTuple):
    threads: int
    gpu: bool
    client: Any  # A Dask client, or None.


def choose_place(threads: int | None, device: str, client: Any, size: int) -> Place:
    gpu = False
    if device != "cpu":
        from unriddle.compute.gpu import wants_gpu

        gpu = wants_gpu(device)
    if gpu and size != 4:
        raise InputError(f"the GPU plays only 4x4, not {size}x{size}")
    return Place(choose_threads(threads), gpu, client)


def this_machine(threads: int | None) -> Place:
    return Place(choose_threads(threads), False, None)


def run_tasks(
    work: Callable[[_Task, Share], _Result],
    tasks: Sequence[_Task],
    keep: Callable[[_Task, _Result], None],
    place: Place,
    bar: Meter,
) -> None:
    """`keep(task, work(task, share))` for every task, in any order and maybe on several threads."""
    if place.client is None:
        share = Share(max(1, place.threads // max(1, len(tasks))), bar.advance)
        run_all(
            lambda task: keep(task, work(task, share)), tasks, 1 if place.gpu else place.threads
        )
        return
    from unriddle.compute.cluster import as_finished

    with closing(as_finished(work, tasks, place.client, bar, one_per_worker=place.gpu)) as results:
        for number, result in results:
            keep(tasks[number], result)
