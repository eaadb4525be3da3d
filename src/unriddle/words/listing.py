"""Solutions as a stream of batches, in one order and in bounded memory, on any number of threads.

Most searches are over in a millisecond, or are asked for a few solutions only, so each begins on
the caller's thread. One that lasts is cut into branches. Threads walk the next few of those ahead
of the reader, and put one down when they hold as many solutions as they may.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing

import numpy as np

from unriddle.compute.progress import progress
from unriddle.compute.threads import stop_if_cancelled, stream
from unriddle.words.memo import Memo
from unriddle.words.walk import Batch
from unriddle.words.walker import TRIAL_SLICES, Branch, Search, Walker

_FIRST_ROWS = 1 << 10
_ROWS = 1 << 13
_BATCHES_AHEAD = 16  # full ones, in each branch
_BRANCHES = 256
_MEMO_BYTES = 64 << 20


def list_solutions(search: Search, width: int, threads: int) -> Iterator[Batch]:
    """The solutions of `search`, in rows `width` wide. No batch is empty."""
    memo = Memo(search.memory, _MEMO_BYTES)
    trial, listed = Walker(search, memo, search.whole), 0
    for _ in range(TRIAL_SLICES):
        batch = trial.advance(_room(_FIRST_ROWS, width))
        if len(batch.unused):
            listed += len(batch.unused)
            yield batch
        if trial.finished:
            return
    search.prepare_for_long_run()
    yield from _after_first(listed, _by_branches(search, memo, width, threads))


def _room(rows: int, width: int) -> Batch:
    return Batch(np.empty((rows, width), np.int32), np.empty(rows, np.int64))


def _by_branches(search: Search, memo: Memo, width: int, threads: int) -> Iterator[Batch]:
    def rest_of(walker: Walker) -> Iterator[Batch]:
        room = _room(_ROWS, width)
        while not walker.finished:
            stop_if_cancelled()
            rows, unused = walker.advance(room)
            if len(rows):
                yield Batch(rows.copy(), unused.copy())

    def head_start(branch: Branch) -> tuple[list[Batch], Iterator[Batch]]:
        batches, held, rest = [], 0, rest_of(Walker(search, memo, branch))
        while threads > 1 and held < _BATCHES_AHEAD * _ROWS and (batch := next(rest, None)):
            batches.append(batch)
            held += len(batch.unused)
        return batches, rest

    branches = list(search.branches(_BRANCHES))
    started = stream(head_start, branches, threads)
    with progress("searching", len(branches)) as done, closing(started):
        for batches, rest in started:
            yield from batches
            yield from rest
            done.advance()


def _after_first(count: int, batches: Iterable[Batch]) -> Iterator[Batch]:
    """`batches`, less their first `count` solutions."""
    for rows, unused in batches:
        if count < len(rows):
            yield Batch(rows[count:], unused[count:])
        count = max(0, count - len(rows))


def at_most(limit: int, batches: Iterator[Batch]) -> Iterator[Batch]:
    """The first `limit` solutions of `batches`, which is not asked for more."""
    while limit and (batch := next(batches, None)):
        yield Batch(batch.rows[:limit], batch.unused[:limit])
        limit -= min(limit, len(batch.unused))
