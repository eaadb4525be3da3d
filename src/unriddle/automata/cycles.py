"""Finding when a grid starts to repeat, with no record of the generations in between.

Comparing after every generation would forgo leaps. So the grid leaps through stretches that double
in length, and after each one takes single steps for a short while, to see if it comes back. Once
the period is known, the start of the cycle is found by bisection.
"""

from collections.abc import Iterator
from math import isqrt
from typing import NamedTuple, Protocol, Self, TypeVar

from unriddle.compute.progress import Meter

_FIRST_STRETCH = 64
_PROBED_SHARE = 8  # single steps take this share of a stretch
_WORTH_SCREENING = 64  # single steps


class Steppable(Protocol):
    """A `Grid`, or its like in any number of dimensions."""

    def leaps(self, generations: int) -> Iterator[int]: ...
    def population(self) -> int: ...
    def looks_like(self, other: Self) -> bool: ...
    def copy(self) -> Self: ...
    def box(self) -> tuple[int, ...]:
        """The place of its first cell, and then its shape."""


Grid = TypeVar("Grid", bound=Steppable)


class Cycle(NamedTuple):
    """From generation `start` on, the cells repeat every `period`, moved by `shift`.

    A still pattern has period 1. `shift` is rows down and columns right, and is (0, 0) except for
    a spaceship on an unbounded grid.
    """

    start: int
    period: int
    shift: tuple[int, ...]


Cycle.__module__ = "unriddle.automata"


def advanced(grid: Grid, generations: int, meter: Meter | None = None) -> Grid:
    """The same grid, after that many generations."""
    for done in grid.leaps(generations):
        if meter:
            meter.advance(done)
    return grid


def first_cycle(grid: Grid, limit: int) -> Cycle | None:
    """The grid's cycle, or None if it has not repeated by `limit`. The grid is left unchanged."""
    ahead, generation = grid.copy(), 0
    with Meter("looking for a repeat", limit) as meter:
        while True:
            stretch = min(limit - generation, max(_FIRST_STRETCH, generation))
            advanced(ahead, stretch, meter)
            generation += stretch
            longest = limit if generation == limit else generation // _PROBED_SHARE
            if found := _return_to(ahead, longest):
                start = _first_repeated(grid, found[0], generation)
                return Cycle(start, *found) if start + found[0] <= limit else None
            if generation == limit:
                return None


def _return_to(grid: Grid, longest: int) -> tuple[int, tuple[int, ...]] | None:
    """The grid's period and shift, if it repeats itself within `longest` generations."""
    if longest >= _WORTH_SCREENING and not _may_return(grid, longest):
        return None
    probe = grid.copy()
    for period in range(1, longest + 1):
        if advanced(probe, 1).looks_like(grid):
            here, there = grid.box(), probe.box()
            return period, tuple(there[k] - here[k] for k in range(len(here) // 2))
    return None


def _may_return(grid: Grid, longest: int) -> bool:
    """A quick test, by baby steps and giant steps, that is False only if no period is that short.

    The distances from a baby step to a giant one are more than `longest` consecutive numbers, so
    one is a multiple of the period. They start at two strides, so that any growth has time to show.
    """
    stride, probe = isqrt(longest) + 1, grid.copy()

    def outline_after(generations: int) -> tuple[int, tuple[int, ...]]:
        box = advanced(probe, generations).box()
        return probe.population(), box[len(box) // 2 :]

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
