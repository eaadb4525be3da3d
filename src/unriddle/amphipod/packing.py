"""From a burrow to the words of `stacks`. Python measures its shape, and the kernel packs the rest.

A burrow's *cells* reach the kernel as text: the hallway, and then each room from the top.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from unriddle.amphipod.burrow import EMPTY, KINDS, Burrow
from unriddle.amphipod.lanes import Reach, Reaches
from unriddle.amphipod.stacks import (
    MOST_REACH,
    MOST_ROOMS,
    PINNED,
    Game,
    Side,
    State,
    door_of,
    in_nibble,
    nibble,
)
from unriddle.native import Array, Text, helper

_EMPTY, _FIRST_KIND = ord(EMPTY), ord(KINDS[0])


class Shape(NamedTuple):
    """A burrow without its amphipods."""

    left: Side
    right: Side
    length: int  # of the hallway
    depth: int


def fits(burrow: Burrow) -> bool:
    """Whether the burrow's states can be packed."""
    hallway, _, doors = burrow
    longest = max(doors[-1] + 1, len(hallway) - doors[0])
    return len(doors) <= MOST_ROOMS and longest - len(doors) <= MOST_REACH


def measured(length: int, doors: tuple[int, ...], depth: int) -> tuple[Shape, Reaches]:
    """The shape of a burrow that `fits`, for the kernel and for `lanes`."""
    left = tuple(door - number for number, door in enumerate(doors))
    right = tuple(length - len(doors) - reach for reach in left)
    return Shape(_side(left), _side(right), length, depth), (left, right)


def _side(reach: Reach) -> Side:
    doorways = (sum(stops <= stop for stops in reach) for stop in range(MOST_REACH))
    return Side(_nibbles(reach), _nibbles(doorways))


def _nibbles(values: Iterable[int]) -> int:
    return sum(value << 4 * index for index, value in enumerate(values))


@helper
def packed(game: Game, shape: Shape, cells: Text) -> tuple[State, int]:
    """The state, and a nibble for each room: its cells not filled for good. Fills `leavers`."""
    rooms, spaces = _rooms(shape, cells, game.leavers)
    left, right = _stacks(game, shape, cells)
    return State(left, right, rooms), spaces


@helper
def _rooms(shape: Shape, cells: Text, leavers: Array[np.int64]) -> tuple[int, int]:
    rooms = spaces = 0
    for room in range(len(leavers)):
        top, space = shape.length + room * shape.depth, shape.depth
        while space and cells[top + space - 1] == _FIRST_KIND + room:
            space -= 1
        spaces, leavers[room] = spaces + in_nibble(space, room), 0
        for cell in range(top, top + space):
            if cells[cell] != _EMPTY:
                leavers[room] = leavers[room] << 8 | 1 << cells[cell] - _FIRST_KIND
                rooms += in_nibble(1, room)
    return rooms, spaces


@helper
def _stacks(game: Game, shape: Shape, cells: Text) -> tuple[int, int]:
    """Those in the hallway: the right stack begins at the first who faces left."""
    left = right = doors = 0
    for x in range(shape.length):
        if cells[x] != _EMPTY:
            while doors < len(game.leavers) and door_of(game, doors) < x:
                doors += 1
            stop, kind = x - doors, cells[x] - _FIRST_KIND
            if right or stop >= nibble(game.left.reach, kind):
                right |= in_nibble(PINNED | kind + 1, game.stops - 1 - stop)
            else:
                left |= in_nibble(PINNED | kind + 1, stop)
    return left, right
