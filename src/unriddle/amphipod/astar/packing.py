"""From a burrow to the words of `stacks`. Python measures it, and the kernel packs the rest.

A burrow's *cells* reach the kernel as text: the hallway, and then each room from the top.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from unriddle.amphipod.astar.stack_index import Reach, Reaches
from unriddle.amphipod.astar.stacks import (
    MOST_REACH,
    MOST_ROOMS,
    PINNED,
    Setup,
    Side,
    State,
    door_of,
    in_nibble,
    nibble,
)
from unriddle.amphipod.burrow import EMPTY, KINDS
from unriddle.native import Array, Text, helper

_EMPTY, _FIRST_KIND = ord(EMPTY), ord(KINDS[0])


class Geometry(NamedTuple):
    """A burrow without its amphipods."""

    left: Side
    right: Side
    length: int  # of the hallway
    depth: int


@lru_cache(maxsize=16)
def fits(length: int, doors: tuple[int, ...]) -> bool:
    """Whether the states of a burrow with such a hallway can be packed."""
    longest = max(doors[-1] + 1, length - doors[0])
    return len(doors) <= MOST_ROOMS and longest - len(doors) <= MOST_REACH


def measure(length: int, doors: tuple[int, ...], depth: int) -> tuple[Geometry, Reaches]:
    """The geometry of a burrow that `fits`, for the kernel and for `stack_index`."""
    left = tuple(door - number for number, door in enumerate(doors))
    right = tuple(length - len(doors) - reach for reach in left)
    return Geometry(_side(left), _side(right), length, depth), (left, right)


def _side(reach: Reach) -> Side:
    doorways = (sum(stops <= stop for stops in reach) for stop in range(MOST_REACH))
    return Side(_nibbles(reach), _nibbles(doorways))


def _nibbles(values: Iterable[int]) -> int:
    return sum(in_nibble(value, index) for index, value in enumerate(values))


@helper
def pack(setup: Setup, geometry: Geometry, cells: Text) -> tuple[State, int]:
    """The state, and a nibble for each room: its cells not filled for good. Fills `leavers`."""
    rooms, spaces = _rooms(geometry, cells, setup.leavers)
    left, right = _stacks(setup, geometry, cells)
    return State(left, right, rooms), spaces


@helper
def _rooms(geometry: Geometry, cells: Text, leavers: Array[np.int64]) -> tuple[int, int]:
    rooms = spaces = 0
    for room in range(len(leavers)):
        top, space = geometry.length + room * geometry.depth, geometry.depth
        while space and cells[top + space - 1] == _FIRST_KIND + room:
            space -= 1
        spaces, leavers[room] = spaces + in_nibble(space, room), 0
        for cell in range(top, top + space):
            if cells[cell] != _EMPTY:
                kind = cells[cell] - _FIRST_KIND
                leavers[room] = (leavers[room] << 8) | (1 << kind)
                rooms += in_nibble(1, room)
    return rooms, spaces


@helper
def _stacks(setup: Setup, geometry: Geometry, cells: Text) -> tuple[int, int]:
    """Those in the hallway: the right stack begins at the first who faces left."""
    left = right = doors = 0
    for x in range(geometry.length):
        if cells[x] != _EMPTY:
            while doors < len(setup.leavers) and door_of(setup, doors) < x:
                doors += 1
            stop, kind = x - doors, cells[x] - _FIRST_KIND
            if right or stop >= nibble(setup.left.reach, kind):
                right |= in_nibble(PINNED | (kind + 1), setup.stops - 1 - stop)
            else:
                left |= in_nibble(PINNED | (kind + 1), stop)
    return left, right
