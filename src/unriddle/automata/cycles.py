"""Finding when a grid starts to repeat, with no record of the generations in between.

Comparing after every generation would forgo leaps. So the grid leaps through stretches that double
in length, and after each one takes single steps for a short while, to see if it comes back. Once
the period is known, the start of the cycle is found by bisection.
"""

from math import isqrt
from typing import NamedTuple, Protocol, Self, TypeVar

from unriddle.automata.planes import Box
from unriddle.compute.progress import Meter
from unriddle.compute.threads import stop_if_cancelled

_FIRST_STRETCH = 64
_PROBED_SHARE = 8  # single steps take this share of a stretch
_WORTH_SCREENING = 64  # single steps


class Cycle(NamedTuple):
    """From generation `start` on, the cells repeat every `period`, moved by `shift`.

    A still pattern has period 1. `shift` is rows down and columns right, and is (0, 0) except for
    a spaceship on an unbounded grid.
    """

    start: int
    period: int
    shift: tuple[int, int]


class Grid(Protocol):
    def leap(self, most: int) -> tuple[int, bool]: ...
    def population(self) -> int: ...
    def box(self) -> Box: ...
    def copy(self) -> Self: ...
    def looks_like(self, other: Self) -> bool: ...


_G = TypeVar("_G", bound=Grid)


def advanced(grid: _G, generations: int, bar: Meter | None = None) -> _G:
    """The same grid, after that many generations."""
    while generations:
        stop_if_cancelled()
        done, still = grid.leap(generations)
        generations = 0 if still else generations - done
        if bar:
            bar.advance(done)
    return grid


def first_cycle(grid: Grid, limit: int) -> Cycle | None:
    """The grid's cycle, unless no generation up to `limit` repeats another. The grid stays."""
    scout, generation = grid.copy(), 0
    with Meter("looking for a repeat", limit) as bar:
        while True:
            stretch = min(limit - generation, max(_FIRST_STRETCH, generation))
            advanced(scout, stretch, bar)
            generation += stretch
            patience = limit if generation == limit else generation // _PROBED_SHARE
            if found := _return_to(scout, patience):
                start = _first_repeated(grid, found[0], generation)
                return Cycle(start, *found) if start + found[0] <= limit else None
            if generation == limit:
                return None


def _return_to(grid: Grid, patience: int) -> tuple[int, tuple[int, int]] | None:
    """The period and shift with which the grid comes back, if it does so soon enough."""
    if patience >= _WORTH_SCREENING and not _may_return(grid, patience):
        return None
    probe = grid.copy()
    for period in range(1, patience + 1):
        if advanced(probe, 1).looks_like(grid):
            here, there = grid.box(), probe.box()
            return period, (there.top - here.top, there.left - here.left)
    return None


def _may_return(grid: Grid, patience: int) -> bool:
    """False only if the grid does not come back within `patience`: baby steps, then giant steps.

    The distances from a baby step to a giant one are more than `patience` consecutive numbers, so
    one is a multiple of the period. They start at two strides, which gives a box time to grow.
    """
    stride, probe = isqrt(patience) + 1, grid.copy()

    def outline_after(generations: int) -> tuple[int, tuple[int, int]]:
        return advanced(probe, generations).population(), probe.box()[2:]

    seen = {outline_after(1) for _ in range(stride)}
    advanced(probe, stride)
    return any(outline_after(stride) in seen for _ in range(stride))


def _first_repeated(grid: Grid, period: int, latest: int) -> int:
    """The first generation that comes back after `period`, given that `latest` does."""
    behind, ahead = grid, advanced(grid.copy(), period)
    if behind.looks_like(ahead):
        return 0
    low, high = 0, latest
    while high - low > 1:
        half = (high - low) // 2
        later, further = advanced(behind.copy(), half), advanced(ahead.copy(), half)
        if later.looks_like(further):
            high = low + half
        else:
            low, behind, ahead = low + half, later, further
    return high
