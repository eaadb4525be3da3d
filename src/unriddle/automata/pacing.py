"""Running far with no engine named: skipping whole periods, and racing the two engines.

Both go by the clock, which decides how soon the answer comes and never what it is. Each takes a
small share of the time, so a run that gains nothing from them loses a few parts in a hundred.
"""

from collections.abc import Generator, Iterator
from contextlib import suppress
from time import perf_counter
from typing import NamedTuple

from unriddle._errors import LimitExceeded
from unriddle.automata.engines import GridMaker
from unriddle.automata.grids import Grid
from unriddle.compute.memory import require
from unriddle.compute.progress import note

_FIRST_ROUND = 0.02  # seconds; each round is twice as long as the last
_LONG_RUN = 10_000  # generations
_WORTH_A_RACE = 0.5  # seconds to go
_SPARE_SHARE = 1 / 32  # of the whole time, for trials and again for comparisons
_SECONDS_TO_COPY_A_BYTE = 2e-10
_SECONDS_A_BYTE_OF_TILES, _SECONDS_A_CELL_OF_NODES = 5e-9, 1e-6  # to change engine
_BEST_RATE_OF_TILES = 500_000  # generations a second


class Leap(NamedTuple):
    """The grid to go on with, so many generations later, and how far its (0, 0) has moved."""

    grid: Grid
    generations: int
    shift: tuple[int, int] = (0, 0)


def paced(grid: Grid, generations: int, maker: GridMaker) -> Iterator[Leap]:
    """Advance by so many generations, in leaps."""
    if maker.skips_periods:
        return _Run(grid, generations, maker).leaps()
    return (Leap(grid, done) for done in grid.leaps(generations))


class _Run:
    """Rounds of doubling length. Each has a snapshot to compare with, and ends in a trial."""

    def __init__(self, grid: Grid, generations: int, maker: GridMaker) -> None:
        self._grid, self._left, self._maker = grid, generations, maker
        self._may_race = maker.may_race
        self._began, self._in_trials = perf_counter(), 0.0
        self._snapshot: tuple[Grid, int] | None = None  # and the generations that were then left
        self._next_comparison = 0.0

    def leaps(self) -> Iterator[Leap]:
        seconds, since, left_then = _FIRST_ROUND, self._began, self._left
        if self._left >= _LONG_RUN:  # a plain oscillator or spaceship then never needs HashLife
            self._take_snapshot(0, seconds)
        while self._left:
            yield from self._round(seconds)
            if not self._left:
                return
            grid, rate = self._grid, _rate(left_then - self._left, perf_counter() - since)
            if self._may_race:
                yield from self._race(rate, seconds)
            if not grid.hashes or self._grid is not grid:  # HashLife's jumps can outlast a round
                since, left_then = perf_counter(), self._left
            self._take_snapshot(rate, seconds)
            seconds *= 2

    def _round(self, seconds: float) -> Iterator[Leap]:
        end = perf_counter() + seconds
        try:
            for done in self._grid.leaps(self._left):
                self._left -= done
                yield Leap(self._grid, done)
                if skip := self._whole_periods():
                    self._left -= skip.generations
                    yield skip
                if skip or perf_counter() > end:
                    return
        except LimitExceeded as refusal:  # the tiles may need less memory
            if not self._may_race or not self._grid.hashes:
                raise
            try:
                self._may_race, self._grid = False, self._grid.copy()
                yield Leap(self._grid, 0)
                self._grid, corner = self._maker.rival_of(self._grid)
            except LimitExceeded:
                raise refusal from None
            yield Leap(self._grid, 0, corner)

    def _take_snapshot(self, rate: float, last_round: float) -> None:
        """Unless the next round would end the run, or is too short to pay for the copy."""
        self._snapshot = None
        is_cheap = self._grid.size_in_bytes() * _SECONDS_TO_COPY_A_BYTE < last_round * _SPARE_SHARE
        if is_cheap and self._left > 2 * rate * last_round and not self._grid.hashes:
            with suppress(LimitExceeded):
                require(2 * self._grid.size_in_bytes(), "a snapshot", self._maker.memory)
                self._snapshot = self._grid.copy(), self._left

    def _whole_periods(self) -> Leap | None:
        """The leap over all the periods that are left, if the grid is as in the snapshot."""
        if not self._snapshot or (start := perf_counter()) < self._next_comparison:
            return None
        earlier, left_then = self._snapshot
        with suppress(LimitExceeded):
            if left_then > self._left and self._grid.looks_like(earlier):
                period, here, there = left_then - self._left, earlier.box(), self._grid.box()
                self._snapshot, periods = None, self._left // period
                note(f"the pattern repeats, so {periods * period:,} generations are skipped")
                shift = periods * (there.top - here.top), periods * (there.left - here.left)
                return Leap(self._grid, periods * period, shift)
        self._next_comparison = start + (perf_counter() - start) / _SPARE_SHARE
        return None

    def _race(self, rate: float, last_round: float) -> Iterator[Leap]:
        """Give the other engine a trial, if there is time, and keep it if it is faster."""
        start, to_go = perf_counter(), _rate(self._left, rate)
        allowed = (start - self._began + to_go) * _SPARE_SHARE - self._in_trials
        seconds = min(allowed, last_round * (_SPARE_SHARE if self._grid.hashes else 1 / 2))
        if to_go < _WORTH_A_RACE or not self._may_lose(rate, seconds):
            return
        self._snapshot = None
        if self._grid.hashes and self._maker.memory is not None:  # its results fill the budget
            self._grid = self._grid.copy()
            yield Leap(self._grid, 0)
        with suppress(LimitExceeded):
            rival, corner = self._maker.rival_of(self._grid)
            start = perf_counter()
            done = yield from self._trial(rival, start + seconds)
            if done == self._left or _rate(done, perf_counter() - start) > rate:
                note(f"going on with {'HashLife' if rival.hashes else 'the bit planes'}")
                rival.memory_in_other_use, self._grid, self._left = 0, rival, self._left - done
                yield Leap(rival, done, corner)
                return
        self._in_trials += perf_counter() - start

    def _may_lose(self, rate: float, seconds: float) -> bool:
        """Whether the present engine could be beaten in a trial this short."""
        grid = self._grid
        if not grid.hashes:
            return grid.size_in_bytes() * _SECONDS_A_BYTE_OF_TILES < seconds
        return rate < _BEST_RATE_OF_TILES and grid.population() < seconds / _SECONDS_A_CELL_OF_NODES

    def _trial(self, rival: Grid, end: float) -> Generator[Leap, None, int]:
        total = 0
        for done in rival.leaps(self._left):
            total += done
            yield Leap(self._grid, 0)  # a chance for Ctrl-C
            if perf_counter() > end:
                break
        return total


def _rate(amount: int, per: float) -> float:
    """`amount / per`, for an amount of any size."""
    return min(amount, 10**100) / max(per, 1e-9)
