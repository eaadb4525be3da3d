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

A round has two phases. `_send_rays` notes the rays that enter each block of rows, from above and
from below. After that the blocks are independent, and each is small enough to stay in the cache.
"""

from typing import Any, NamedTuple

import numpy as np

from unriddle.automata.counting import add2, add3, at_least, from_east, from_west, total
from unriddle.automata.planes import Plane, word_count
from unriddle.compute.memory import allocate
from unriddle.compute.threads import choose_threads, run_all
from unriddle.native import Array, Array2D, Array3D, Const, helper, kernel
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
_DOWN, _UP = 0, 1
_WORTH_THREADS = 1 << 16  # words in a plane
_BACKWARDS = tuple(reversed(range(_WORDS.lanes)))


class _Round(NamedTuple):
    """The planes of one round. Their rows are whole vectors long."""

    seats: Const[Array2D[np.uint64]]
    old: Const[Array2D[np.uint64]]
    new: Array2D[np.uint64]
    entering: Array3D[np.uint64]  # the rays for each direction and block
    tolerance: int


class SightPlanes:
    """A layout under the sight rule. It answers to the same calls as a `Bounded` automaton."""

    def __init__(self, seats: Plane, occupants: Plane, tolerance: int, threads: int | None) -> None:
        height, self._words = seats.shape
        stride, blocks = word_count(64 * self._words, _WORDS.lanes), -(-height // _BLOCK_ROWS)
        padded, old, new = allocate((3, height, stride), np.uint64)
        padded[:, : self._words] = seats
        entering = allocate((2, blocks, _ray_words(stride)), np.uint64)
        self._round = _Round(padded, old, new, entering, tolerance)
        self.load(occupants)
        threads = min(blocks, choose_threads(threads, old.size >= _WORTH_THREADS))
        self._shares = [
            (blocks * i // threads, blocks * (i + 1) // threads, _working_space(height, stride))
            for i in range(threads)
        ]
        self._rays = allocate((2, _ray_words(stride)), np.uint64)

    def load(self, occupants: Plane) -> None:
        self.plane()[:] = occupants

    def plane(self) -> Plane:
        return self._round.old[:, : self._words]

    def previous(self) -> Plane:
        return self._round.new[:, : self._words]

    def leap(self, most: int) -> tuple[int, bool]:
        """Run `most` rounds. Gives how many changed something, and whether one did not."""
        for done in range(most):
            if not self._step():
                return done, True
        return most, False

    def _step(self) -> bool:
        now, threads = self._round, len(self._shares)
        run_all(lambda way: _send_rays(now, way, self._rays[way]), (_DOWN, _UP), threads)
        changes = run_all(lambda share: _step_blocks(now, *share), self._shares, threads)
        self._round = now._replace(old=now.new, new=now.old)
        return any(changes)


def _working_space(height: int, stride: int) -> Plane:
    return allocate((min(height, _BLOCK_ROWS), 3 * stride), np.uint64)


def _ray_words(stride: int) -> int:
    """The length of a set of rays: three rows that leave even rows, and three for the odd ones.

    A blank vector lies on both sides of each, for the diagonal rays to be moved in from.
    """
    return 6 * (stride + _WORDS.lanes) + _WORDS.lanes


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
def _send_rays(grid: _Round, direction: int, rays: Array[np.uint64]) -> None:
    """Fill `grid.entering[direction]`, with `rays` as working space."""
    height, stride = grid.seats.shape
    last = (height - 1) // _BLOCK_ROWS
    rays[:] = 0
    for step in range(last + 1):
        block = step if direction == _DOWN else last - step
        entering = grid.entering[direction, block]
        for i in range(0, len(rays), _WORDS.lanes):
            store(entering, i, load(_WORDS, rays, i))
        top, bottom = block * _BLOCK_ROWS, min((block + 1) * _BLOCK_ROWS, height)
        for i in range(bottom - top if step < last else 0):
            y = top + i if direction == _DOWN else bottom - 1 - i
            seats, old = grid.seats[y], grid.old[y]
            for x in range(0, stride, _WORDS.lanes):
                _pass_row(rays, stride, y, x, load(_WORDS, old, x), ~load(_WORDS, seats, x))


@kernel
def _step_blocks(grid: _Round, first: int, stop: int, seen: Array2D[np.uint64]) -> bool:
    """Write these blocks of `grid.new`, and say whether they changed.

    `seen` is working space, with three words for each word of a block.
    """
    changed = False
    for block in range(first, stop):
        top, bottom = block * _BLOCK_ROWS, min((block + 1) * _BLOCK_ROWS, len(grid.seats))
        for y in range(top, bottom):
            _look_up_and_west(grid, y, grid.entering[_DOWN, block], seen[y - top])
        for y in range(bottom - 1, top - 1, -1):
            changed |= _finish_row(grid, y, grid.entering[_UP, block], seen[y - top])
    return changed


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
        staying = occupants & ~at_least(count, grid.tolerance)
        arriving = ~(floor | occupants | at_least(count, 1))
        store(new, x, staying | arriving)
        changes |= (staying | arriving) ^ occupants
    return any_lane(changes != 0)
