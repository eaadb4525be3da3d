"""A count on a Dask cluster: the same top-level branches as on threads, dealt out into tasks.

Most of a count's speed comes from its memo, so a worker takes one task at a time, on all its
threads, and keeps its memo from one task to the next.
"""

import os
from dataclasses import dataclass

import numpy as np

from unriddle.compute.cluster import Client, KeepAlive, as_finished, workers_of
from unriddle.compute.progress import Meter
from unriddle.compute.threads import Share
from unriddle.words.engines.plan import Plan
from unriddle.words.engines.walker import Branch, Search
from unriddle.words.index import Groups, Index
from unriddle.words.runs.counting import BranchCounter, Count, Tally
from unriddle.words.runs.saved import SavedCounts

_TASKS = 32
_UNKNOWN_WORKER_BYTES = 1 << 30
_NO_WORDS = Groups(
    np.empty(0, np.int32), np.empty(0, np.int32), np.empty((0, 0), np.uint8), np.empty(0, np.uint8)
)

_counters = KeepAlive[BranchCounter](seconds=5)


@dataclass
class _Task:
    """What a worker needs. It builds the engine's tables itself, as their layout suits its CPU."""

    job: bytes
    index: Index
    plan: Plan
    engine: str
    memory: int

    def __call__(self, branches: list[Branch], share: Share) -> dict[Branch, Count]:
        counter = _counters.take(self.job)
        if counter is None:
            search = Search(self.index, self.plan, self.engine, 1, self.memory)
            search.prepare_for_long_run()
            counter = BranchCounter(search)
        counts: dict[Branch, Count] = {}
        counter.count_all(branches, share, counts.__setitem__)
        _counters.put(counter, self.job)
        return counts


def count_on_cluster(search: Search, client: Client, saved: SavedCounts | None) -> Count:
    """How many solutions `search` has. Its memory budget, if it has one, is each worker's."""
    memory = search.memory or _smallest_budget(client)
    index = search.index._replace(groups=_NO_WORDS)
    task = _Task(os.urandom(16), index, search.plan, search.engine, memory)
    tally = Tally(search, saved)
    dealt = [tally.left[first::_TASKS] for first in range(min(_TASKS, len(tally.left)))]
    with Meter("counting", len(tally.left)) as meter:
        for _, counts in as_finished(task, dealt, client, meter, memory, one_per_worker=True):
            for branch, count in counts.items():
                tally.keep(branch, count)
    return tally.total()


def _smallest_budget(client: Client) -> int:
    """Half the memory of the smallest worker."""
    workers = (workers_of(client) or {}).values()
    limits = (worker["memory_limit"] for worker in workers if worker["memory_limit"])
    return min(limits, default=_UNKNOWN_WORKER_BYTES) // 2
