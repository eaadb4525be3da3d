"""One round of the sight rule on bit planes of any size (see `rays`).

Each thread has a band of rows. It starts its rays as far outside the band as any line of sight
reaches, so it needs nothing from the others. It first notes the rays that enter each block of its
rows from below. Then it goes down and up one block at a time, which stays in the cache.
"""

from functools import cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from unriddle.automata.planes import Plane, turnover
from unriddle.automata.rules.adders import Count, Word, add2, add3, at_least, total
from unriddle.compute.memory import allocate
from unriddle.compute.threads import choose_threads, run_all
from unriddle.native import Array2D, Const, Kernel, helper, kernel
from unriddle.native.bits import ceil_div, round_up
from unriddle.native.vectors import any_lane, load, splat, store
from unriddle.seats.bitplanes.rays import (
    WORDS,
    along_row,
    farthest_seen,
    mirrored,
    pass_row,
    set_length,
)

_BLOCK_ROWS = 64
_WORTH_THREADS = 1 << 16  # words in a plane


class _Round(NamedTuple):
    """The planes of one round. Their rows are whole vectors long."""

    seats: Const[Array2D[np.uint64]]
    old: Const[Array2D[np.uint64]]
    new: Array2D[np.uint64]


class _Band(NamedTuple):
    """One thread's rows, the range of rows that they can see, and its working space."""

    top: int
    bottom: int
    view_top: int
    view_bottom: int
    rays: Array2D[np.uint64]  # a set of them going up into each block, and a last one going down
    seen: Array2D[np.uint64]  # for each word of a block, three that count what the first pass saw


class SightPlanes:
    """A layout under the sight rule. Its methods are those of an automaton's `Rectangle`."""

    def __init__(self, seats: Plane, occupants: Plane, tolerance: int, threads: int | None) -> None:
        height, self._words = seats.shape
        stride = round_up(self._words, WORDS.lanes)
        padded, old, new = allocate((3, height, stride), np.uint64)
        padded[:, : self._words] = seats
        self._round, self._step = _Round(padded, old, new), _band_stepper(tolerance)
        self.load(occupants)
        threads = choose_threads(threads, old.size >= _WORTH_THREADS)
        count = min(threads, ceil_div(height, _BLOCK_ROWS))
        cuts = [height * i // count for i in range(count + 1)]
        columns = np.bitwise_or.reduce(padded)
        self._bands = [_band(padded, columns, top, bottom) for top, bottom in pairwise(cuts)]

    def load(self, occupants: Plane) -> None:
        self.plane()[:] = occupants

    def plane(self) -> Plane:
        return self._round.old[:, : self._words]

    def previous(self) -> Plane:
        return self._round.new[:, : self._words]

    def turnover(self) -> tuple[int, int]:
        return turnover(self._round.new, self._round.old, len(self._bands))

    def leap(self, most: int) -> tuple[int, bool]:
        """Run `most` rounds. Gives how many changed something, and whether one did not."""
        for done in range(most):
            now = self._round
            self._round = now._replace(old=now.new, new=now.old)
            if not any(run_all(partial(self._step, now), self._bands, len(self._bands))):
                return done, True
        return most, False


def _band(seats: Plane, columns: Plane, top: int, bottom: int) -> _Band:
    stride, blocks = seats.shape[1], ceil_div(bottom - top, _BLOCK_ROWS)
    rays = allocate((blocks + 1, set_length(stride)), np.uint64)
    seen = allocate((min(bottom - top, _BLOCK_ROWS), 3 * stride), np.uint64)
    view_top = farthest_seen(seats, columns, rays[0], top, -1)
    view_bottom = farthest_seen(seats, columns, rays[0], bottom - 1, 1) + 1
    return _Band(top, bottom, view_top, view_bottom, rays, seen)


@helper
def next_occupants(seats: Word, occupants: Word, seen: Count, tolerance: int) -> Word:
    """The seating rule, on words or vectors."""
    staying = occupants & ~at_least(seen, tolerance)
    return staying | (seats & ~(occupants | seen[0] | seen[1] | seen[2] | seen[3]))


@cache
def _band_stepper(tolerance: int) -> Kernel[[_Round, _Band], bool]:
    """The kernel for one tolerance, which as a constant saves an eighth of the time."""

    @kernel
    def step_band(grid: _Round, band: _Band) -> bool:
        """Write the band's rows of `grid.new`, and say whether they changed."""
        blocks = len(band.rays) - 1
        down = band.rays[blocks]
        _send_up(grid, band, down)
        down[:] = 0
        for y in range(band.view_top, band.top):
            _send_through(grid, y, down)
        changed = False
        for block in range(blocks):
            top = band.top + block * _BLOCK_ROWS
            bottom = min(top + _BLOCK_ROWS, band.bottom)
            for y in range(top, bottom):
                _look_up_and_west(grid, y, down, band.seen[y - top])
            for y in range(bottom - 1, top - 1, -1):
                changed |= _finish_row(grid, y, band.rays[block], band.seen[y - top], tolerance)
        return changed

    return step_band


@helper
def _send_up(grid: _Round, band: _Band, rays: Any) -> None:
    """Note the rays that enter each block from below, with `rays` as working space."""
    rays[:] = 0
    y = band.view_bottom
    for block in range(len(band.rays) - 2, -1, -1):
        while y > min(band.top + (block + 1) * _BLOCK_ROWS, band.bottom):
            y -= 1
            _send_through(grid, y, rays)
        for i in range(0, len(rays), WORDS.lanes):
            store(band.rays[block], i, load(WORDS, rays, i))


@helper
def _send_through(grid: _Round, y: int, rays: Any) -> None:
    seats, old = grid.seats[y], grid.old[y]
    for x in range(0, len(seats), WORDS.lanes):
        pass_row(rays, len(seats), y, x, load(WORDS, old, x), ~load(WORDS, seats, x))


@helper
def _look_up_and_west(grid: _Round, y: int, rays: Any, seen: Any) -> None:
    seats, old, entering = grid.seats[y], grid.old[y], 0
    for x in range(0, len(seats), WORDS.lanes):
        occupants, floor = load(WORDS, old, x), ~load(WORDS, seats, x)
        a, b, c = pass_row(rays, len(seats), y, x, occupants, floor)
        ones, twos = add3(a, b, c)
        west, entering = along_row(occupants, floor, entering)
        store(seen, 3 * x, ones)
        store(seen, 3 * x + WORDS.lanes, twos)
        store(seen, 3 * x + 2 * WORDS.lanes, west)


@helper
def _finish_row(grid: _Round, y: int, rays: Any, seen: Any, tolerance: int) -> bool:
    """Look down and east, from the row's east end, and apply the rule."""
    seats, old, new, entering = grid.seats[y], grid.old[y], grid.new[y], 0
    changes = splat(WORDS, 0)
    for x in range(len(seats) - WORDS.lanes, -1, -WORDS.lanes):
        occupants, floor = load(WORDS, old, x), ~load(WORDS, seats, x)
        a, b, c = pass_row(rays, len(seats), y, x, occupants, floor)
        east, entering = along_row(mirrored(occupants), mirrored(floor), entering)
        beside = add2(load(WORDS, seen, 3 * x + 2 * WORDS.lanes), mirrored(east))
        above = load(WORDS, seen, 3 * x), load(WORDS, seen, 3 * x + WORDS.lanes)
        count = total(above, beside, add3(a, b, c))
        following = next_occupants(~floor, occupants, count, tolerance)
        store(new, x, following)
        changes |= following ^ occupants
    return any_lane(changes != 0)
