"""One round of the sight rule on bit planes of any size.

Every occupant sends out eight rays, which cross floor and stop at the first seat. A seat's count is
the number of rays that reach it, so the length of a gap costs nothing.

Three kinds of ray go down the rows. A row of them, as it leaves row y, is

    leaving = arriving & floor[y] | occupants[y]

and it arrives at the next row as it is, or moved one cell sideways. Three more go up. Along a row,
a ray is the carry of an addition, which runs through ones and stops at the first zero:

    cells, from bit 0    # . . . L . L
    occupants << 1       0 1 0 0 0 0 0
    floor              + 0 1 1 1 0 1 0
                       = 0 0 0 0 1 1 0     only the bits of seats mean anything

For the rays that go west, the row is mirrored first.

Each thread has a band of rows. It starts its rays as far outside the band as any line of sight
reaches, so it needs nothing from the others. It first notes the rays that enter each block of its
rows from below. Then it goes down and up one block at a time, which stays in the cache.
"""

from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from unriddle.automata.counting import (
    Count,
    Word,
    add2,
    add3,
    at_least,
    from_east,
    from_west,
    total,
)
from unriddle.automata.planes import Plane, word_count
from unriddle.compute.memory import allocate
from unriddle.compute.threads import choose_threads, run_all
from unriddle.native import Array, Array2D, Const, helper, kernel
from unriddle.native.bits import reverse_bits
from unriddle.native.vectors import (
    Vector,
    VectorType,
    any_lane,
    bitmask,
    lane_numbers,
    load,
    shuffle,
    splat,
    store,
)

_WORDS = VectorType(np.uint64)
_BLOCK_ROWS = 64
_WORTH_THREADS = 1 << 16  # words in a plane
_BACKWARDS = tuple(reversed(range(_WORDS.lanes)))


class _Round(NamedTuple):
    """The planes of one round. Their rows are whole vectors long."""

    seats: Const[Array2D[np.uint64]]
    old: Const[Array2D[np.uint64]]
    new: Array2D[np.uint64]
    tolerance: int


class _Band(NamedTuple):
    """One thread's rows, the range of rows that they can see, and its working space."""

    top: int
    bottom: int
    view_top: int
    view_bottom: int
    rays: Array2D[np.uint64]  # a set of them going up into each block, and a last one going down
    seen: Array2D[np.uint64]  # for each word of a block, three that count what the first pass saw


class SightPlanes:
    """A layout under the sight rule. It answers to the same calls as a `Bounded` automaton."""

    def __init__(self, seats: Plane, occupants: Plane, tolerance: int, threads: int | None) -> None:
        height, self._words = seats.shape
        stride = word_count(64 * self._words, _WORDS.lanes)
        padded, old, new = allocate((3, height, stride), np.uint64)
        padded[:, : self._words] = seats
        self._round = _Round(padded, old, new, tolerance)
        self.load(occupants)
        threads = choose_threads(threads, old.size >= _WORTH_THREADS)
        count = min(threads, -(-height // _BLOCK_ROWS))
        cuts = [height * i // count for i in range(count + 1)]
        columns = np.bitwise_or.reduce(padded)
        self._bands = [_band(padded, columns, top, bottom) for top, bottom in pairwise(cuts)]

    def load(self, occupants: Plane) -> None:
        self.plane()[:] = occupants

    def plane(self) -> Plane:
        return self._round.old[:, : self._words]

    def previous(self) -> Plane:
        return self._round.new[:, : self._words]

    def leap(self, most: int) -> tuple[int, bool]:
        """Run `most` rounds. Gives how many changed something, and whether one did not."""
        for done in range(most):
            now = self._round
            self._round = now._replace(old=now.new, new=now.old)
            if not any(run_all(partial(_step_band, now), self._bands, len(self._bands))):
                return done, True
        return most, False


def _band(seats: Plane, columns: Plane, top: int, bottom: int) -> _Band:
    """A set of rays is three rows that leave even rows, and three for the odd ones.

    A blank vector lies on both sides of each, for the diagonal rays to be moved in from.
    """
    stride, blocks = seats.shape[1], -(-(bottom - top) // _BLOCK_ROWS)
    rays = allocate((blocks + 1, 6 * (stride + _WORDS.lanes) + _WORDS.lanes), np.uint64)
    seen = allocate((min(bottom - top, _BLOCK_ROWS), 3 * stride), np.uint64)
    view_top = _farthest_seen(seats, columns, rays[0], top, -1)
    view_bottom = _farthest_seen(seats, columns, rays[0], bottom - 1, 1) + 1
    return _Band(top, bottom, view_top, view_bottom, rays, seen)


@helper
def next_occupants(seats: Word, occupants: Word, seen: Count, tolerance: int) -> Word:
    """The seating rule, on words or vectors."""
    staying = occupants & ~at_least(seen, tolerance)
    return staying | seats & ~(occupants | seen[0] | seen[1] | seen[2] | seen[3])


@helper
def _pass_row(rays: Any, stride: int, y: int, x: int, occupants: Vector, floor: Vector) -> Any:
    """The three kinds of ray that arrive at word x of row y. Those that leave are stored."""
    pitch = stride + _WORDS.lanes
    old = _WORDS.lanes + x + 3 * pitch * (~y & 1)
    new = _WORDS.lanes + x + 3 * pitch * (y & 1)
    eastward = from_west(load(_WORDS, rays, old), load(_WORDS, rays, old - 1))
    straight = load(_WORDS, rays, old + pitch)
    westward = from_east(
        load(_WORDS, rays, old + 2 * pitch), load(_WORDS, rays, old + 2 * pitch + 1)
    )
    store(rays, new, eastward & floor | occupants)
    store(rays, new + pitch, straight & floor | occupants)
    store(rays, new + 2 * pitch, westward & floor | occupants)
    return eastward, straight, westward


@helper
def _along_row(occupants: Vector, floor: Vector, entering: int) -> tuple[Vector, int]:
    """The seats that an eastward ray reaches, and whether one leaves the last lane.

    The same addition, on one bit a lane, takes rays across words that are all floor.
    """
    within = (occupants << 1) + floor
    sending = bitmask(occupants | floor & ~within)
    clear = bitmask(~floor == 0)
    carried = ((sending << 1 | entering) + clear) ^ clear
    return within + (splat(_WORDS, carried) >> lane_numbers(_WORDS) & 1), carried >> _WORDS.lanes


@helper
def _mirrored(words: Vector) -> Vector:
    return reverse_bits(shuffle(words, _BACKWARDS))


@kernel
def _farthest_seen(
    seats: Const[Array2D[np.uint64]],
    columns: Const[Array[np.uint64]],
    rays: Array[np.uint64],
    y: int,
    step: int,
) -> int:
    """The last row that a line of sight through row y reaches. `columns` are those with seats."""
    height, stride = seats.shape
    nothing, alive = splat(_WORDS, 0), splat(_WORDS, -1)
    for x in range(0, stride, _WORDS.lanes):
        _pass_row(rays, stride, y, x, ~nothing, nothing)
    while 0 <= y + step < height and any_lane(alive != 0):
        y, alive = y + step, nothing
        for x in range(0, stride, _WORDS.lanes):
            a, straight, c = _pass_row(rays, stride, y, x, nothing, ~load(_WORDS, seats[y], x))
            alive |= a | straight & load(_WORDS, columns, x) | c
    return y


@kernel
def _step_band(grid: _Round, band: _Band) -> bool:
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
            changed |= _finish_row(grid, y, band.rays[block], band.seen[y - top])
    return changed


@helper
def _send_up(grid: _Round, band: _Band, rays: Any) -> None:
    """Note the rays that enter each block from below, with `rays` as working space."""
    rays[:] = 0
    y = band.view_bottom
    for block in range(len(band.rays) - 2, -1, -1):
        while y > min(band.top + (block + 1) * _BLOCK_ROWS, band.bottom):
            y -= 1
            _send_through(grid, y, rays)
        for i in range(0, len(rays), _WORDS.lanes):
            store(band.rays[block], i, load(_WORDS, rays, i))


@helper
def _send_through(grid: _Round, y: int, rays: Any) -> None:
    seats, old = grid.seats[y], grid.old[y]
    for x in range(0, len(seats), _WORDS.lanes):
        _pass_row(rays, len(seats), y, x, load(_WORDS, old, x), ~load(_WORDS, seats, x))


@helper
def _look_up_and_west(grid: _Round, y: int, rays: Any, seen: Any) -> None:
    seats, old, entering = grid.seats[y], grid.old[y], 0
    for x in range(0, len(seats), _WORDS.lanes):
        occupants, floor = load(_WORDS, old, x), ~load(_WORDS, seats, x)
        a, b, c = _pass_row(rays, len(seats), y, x, occupants, floor)
        ones, twos = add3(a, b, c)
        west, entering = _along_row(occupants, floor, entering)
        store(seen, 3 * x, ones)
        store(seen, 3 * x + _WORDS.lanes, twos)
        store(seen, 3 * x + 2 * _WORDS.lanes, west)


@helper
def _finish_row(grid: _Round, y: int, rays: Any, seen: Any) -> bool:
    """Look down and east, from the row's east end, and apply the rule."""
    seats, old, new, entering = grid.seats[y], grid.old[y], grid.new[y], 0
    changes = splat(_WORDS, 0)
    for x in range(len(seats) - _WORDS.lanes, -1, -_WORDS.lanes):
        occupants, floor = load(_WORDS, old, x), ~load(_WORDS, seats, x)
        a, b, c = _pass_row(rays, len(seats), y, x, occupants, floor)
        east, entering = _along_row(_mirrored(occupants), _mirrored(floor), entering)
        beside = add2(load(_WORDS, seen, 3 * x + 2 * _WORDS.lanes), _mirrored(east))
        above = load(_WORDS, seen, 3 * x), load(_WORDS, seen, 3 * x + _WORDS.lanes)
        count = total(above, beside, add3(a, b, c))
        following = next_occupants(~floor, occupants, count, grid.tolerance)
        store(new, x, following)
        changes |= following ^ occupants
    return any_lane(changes != 0)
