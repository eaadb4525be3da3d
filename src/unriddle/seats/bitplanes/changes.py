"""Following a few changes seat by seat, in a large layout where peeling is impossible.

Peeling needs all the blinking seats to fill in the same round, which a layout that starts partly
occupied may never do. But a seat can differ from what it was two rounds ago only if, a round ago,
it or one of its neighbours did. So there are two planes, for the even and the odd rounds, and a
list of the seats that have just changed in that sense. A round costs as much as the list is long.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from unriddle.automata.planes import Plane, population
from unriddle.native import Array, Array2D, Const, helper, kernel
from unriddle.native.bits import has_bit, i64, u64
from unriddle.seats.layout import SeatingRule

_CHANGES_PER_CALL = 1 << 16
_NOWHERE = -1
_ROUNDS, _LISTED, _MOVING = range(3)  # the last counts the seats in which the two planes differ


class Room(NamedTuple):
    """A layout under a rule. A seat's place is 64 times its word's index, plus its bit."""

    seats: Const[Array2D[np.uint64]]
    sight: bool
    tolerance: int


class ChangeFollower:
    """A layout in the round after `previous`. `changed` is where it differs from the one before."""

    def __init__(
        self,
        seats: Plane,
        rule: SeatingRule,
        now: Plane,
        previous: Plane,
        changed: Plane,
        most: int,
    ) -> None:
        """It stops once a round has more than `most` changes, which the first one has not."""
        self._room, self._most = Room(seats, *rule), most
        self._planes = np.stack([now, previous]).reshape(2, -1)
        words = np.flatnonzero(changed)
        places = np.flatnonzero(np.unpackbits(changed.ravel()[words].view("u1"), bitorder="little"))
        self._lists = np.empty((2, 9 * most), np.int64)
        self._lists[0, : len(places)] = 64 * words[places // 64] + places % 64
        self._counts = np.array([0, len(places), population(now ^ previous)])

    def rounds(self, most_rounds: int) -> Iterator[int]:
        """Run, and give the rounds of each stretch, until the layout repeats or is about to."""
        while True:
            before = int(self._counts[_ROUNDS])
            _follow(self._room, self._planes, self._lists, self._counts, self._most, most_rounds)
            if self._counts[_ROUNDS] == before:
                return
            yield int(self._counts[_ROUNDS]) - before

    def occupants(self) -> Plane:
        return self._planes[self._counts[_ROUNDS] % 2].reshape(self._room.seats.shape)


@kernel
def _follow(
    room: Room,
    planes: Array2D[np.uint64],
    lists: Array2D[np.int64],
    counts: Array[np.int64],
    most: int,
    most_rounds: int,
) -> None:
    work = 0
    while counts[_ROUNDS] < most_rounds and work < _CHANGES_PER_CALL:
        if not 0 < counts[_LISTED] <= most or not counts[_MOVING]:
            return
        turn, found = counts[_ROUNDS] & 1, 0
        now, following = planes[turn], planes[turn ^ 1]
        for changed in lists[turn][: counts[_LISTED]]:
            for way in range(9):
                seat = _seen_from(room, changed, way)
                if seat != _NOWHERE and _fate(room, now, seat) != _is_set(following, seat):
                    following[seat >> 6] ^= u64(1 << (seat & 63))
                    counts[_MOVING] += 1 if _is_set(following, seat) != _is_set(now, seat) else -1
                    lists[turn ^ 1, found] = seat
                    found += 1
        work, counts[_LISTED] = work + counts[_LISTED], found
        counts[_ROUNDS] += counts[_MOVING] > 0  # a round that changes nothing is not counted


@helper
def _is_set(plane: Plane, place: int) -> bool:
    return has_bit(i64(plane[place >> 6]), place & 63)


@helper
def _seen_from(room: Room, seat: int, way: int) -> int:
    """The neighbour in one of nine ways, in reading order. The middle one is the seat itself."""
    height, width = room.seats.shape[0], 64 * room.seats.shape[1]
    down, right = way // 3 - 1, way % 3 - 1
    y, x = seat // width + down, seat % width + right
    while 0 <= y < height and 0 <= x < width:
        if _is_set(room.seats[y], x):
            return y * width + x
        if not room.sight:
            break
        y, x = y + down, x + right
    return _NOWHERE


@helper
def _fate(room: Room, occupants: Plane, seat: int) -> bool:
    """Whether the seat is occupied in the next round."""
    seen = 0
    for way in range(9):
        other = _seen_from(room, seat, way)
        seen += other not in (_NOWHERE, seat) and _is_set(occupants, other)
    return seen < room.tolerance if _is_set(occupants, seat) else seen == 0
