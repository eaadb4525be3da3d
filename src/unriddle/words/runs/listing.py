"""Solutions as a stream of batches, in one order and in bounded memory, on any number of threads.

Most searches are over in a millisecond, or are asked for a few solutions only, so each begins on
the caller's thread. If it lasts, the rest is cut into branches. Threads walk the next few of those
ahead of the reader, and pause in one when they hold as many solutions as they may. When the reader
reaches a paused branch, its rest is shared out in turn.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from unriddle.compute.progress import Meter
from unriddle.compute.threads import stop_if_cancelled, stream
from unriddle.words.engines.memo import Memo
from unriddle.words.engines.walk import SolutionBatch, empty_batch
from unriddle.words.engines.walker import TRIAL_SLICES, Branch, Search, Walker

_T = TypeVar("_T")

_FIRST_ROWS = 1 << 10
_ROWS = 1 << 13
_BATCHES_AHEAD = 16  # full ones, in each branch
_CUTS = (8, 2)  # a thread's parts of the whole search, and of a paused part
_MOST_SHARES = 8  # each part costs some work under the GIL, so further threads get none added
_PROGRESS_STEPS = 64  # the parts for a lone thread
LISTING_MEMO_BYTES = 64 << 20


def list_solutions(
    search: Search, width: int, threads: int, use: Callable[[SolutionBatch], _T]
) -> Iterator[_T]:
    """`use(batch)` for the solutions of `search`, in rows `width` wide. No batch is empty."""
    if (swept := search.swept(width)) is not None:
        yield from map(use, _not_empty([swept]))
        return
    listing = _Listing(search, Memo(search.memory, LISTING_MEMO_BYTES), width, threads, use)
    first = Walker(search, listing.memo, search.whole)
    yield from map(use, _not_empty(islice(listing.slices(first, _FIRST_ROWS), TRIAL_SLICES)))
    if not first.finished:
        search.prepare_for_long_run()
        cuts = tuple(parts * min(threads, _MOST_SHARES) for parts in _CUTS)
        yield from listing.shared_out(first, cuts if threads > 1 else (_PROGRESS_STEPS,))


class _Listing(NamedTuple):
    search: Search
    memo: Memo
    width: int
    threads: int
    use: Callable[[SolutionBatch], Any]

    def slices(self, walker: Walker, rows: int) -> Iterator[SolutionBatch]:
        """What each further slice of a walk finds, up to `rows` solutions."""
        out = empty_batch(rows, self.width)
        while not walker.finished:
            stop_if_cancelled()
            found = walker.advance(out)
            yield SolutionBatch(found.rows.copy(), found.unused.copy())

    def shared_out(self, walker: Walker, cuts: tuple[int, ...]) -> Iterator[Any]:
        """The rest of a walk's solutions, found by the threads while `cuts` remain."""
        if not cuts or walker.finished:
            yield from map(self.use, _not_empty(self.slices(walker, _ROWS)))
            return
        branches = [part for rest in walker.remainder() for part in self.search.cut(rest, cuts[0])]
        started = stream(self._head_start, branches, self.threads)
        with Meter("searching", len(branches)) as meter, closing(started):
            for used, paused in started:
                yield from used
                yield from self.shared_out(paused, cuts[1:])
                meter.advance()

    def _head_start(self, branch: Branch) -> tuple[list[Any], Walker]:
        """A branch's first solutions, and its paused walk. On one thread nothing is found ahead."""
        walker, used, held = Walker(self.search, self.memo, branch), [], 0
        for batch in _not_empty(self.slices(walker, _ROWS)) if self.threads > 1 else ():
            used.append(self.use(batch))
            if (held := held + len(batch.unused)) >= _BATCHES_AHEAD * _ROWS:
                break
        return used, walker


def _not_empty(batches: Iterable[SolutionBatch]) -> Iterator[SolutionBatch]:
    return (batch for batch in batches if len(batch.unused))


def at_most(limit: int, batches: Iterator[SolutionBatch]) -> Iterator[SolutionBatch]:
    """The first `limit` solutions of `batches`, which is not asked for more."""
    while limit and (batch := next(batches, None)):
        yield SolutionBatch(batch.rows[:limit], batch.unused[:limit])
        limit -= min(limit, len(batch.unused))
