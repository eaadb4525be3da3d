"""The one kernel: it packs a burrow, surveys it, searches it and writes out the moves.

An easy burrow takes a few microseconds, which is what Python needs to call a kernel. So all the
steps are in one, which stops after a slice of work and can be called again to go on.
"""

from typing import NamedTuple

import numpy as np

from unriddle.amphipod.expansion import PAUSED, SOLVED, search
from unriddle.amphipod.frontier import NO_NODE, Frontier, new_frontier
from unriddle.amphipod.lanes import Lanes
from unriddle.amphipod.outlook import Outlook, fill_strides, survey
from unriddle.amphipod.packing import Shape, packed
from unriddle.amphipod.replay import MOST_MOVES, Floor, replay
from unriddle.amphipod.stacks import MOST_ROOMS, Game
from unriddle.native import Array, Array2D, Const, Text, kernel
from unriddle.native.hints import scratch
from unriddle.native.vectors import VectorType

_BY_ROOM = VectorType(np.int64, MOST_ROOMS)


class Setting(NamedTuple):
    """What does not depend on where the amphipods are."""

    shape: Shape
    costs: Const[Array[np.int64]]
    lanes: Lanes


class Space(NamedTuple):
    """The arrays that one attempt fills."""

    alive: Array2D[np.int64]  # of the `Outlook`; it starts as zeros
    detours: Array[np.int64]  # of the `Outlook`
    frontier: Frontier
    moves: Array[np.int64]


def new_space(stages: int, words: int, capacity: int) -> Space:
    """Space for an outlook of `stages` and `words`, and for `capacity` nodes."""
    alive, detours = np.zeros((stages, words), np.int64), np.empty(stages, np.int64)
    return Space(alive, detours, new_frontier(capacity), np.empty(MOST_MOVES, np.int64))


def clear(space: Space) -> None:
    """Make a used space as good as new."""
    space.alive.fill(0)
    space.frontier.slots.fill(NO_NODE)


@kernel
def advance(
    setting: Setting, cells: Text, space: Space, surveyed: int, stored: int, queued: int, work: int
) -> tuple[int, int, int, int, int]:
    """Survey `work` more stages, and once all are done do `work` more tasks.

    Gives a status, the number of moves if that is SOLVED, and the three counts, which start at 0.
    """
    alive, detours, frontier, moves = space
    shape, rooms = setting.shape, len(setting.costs)
    leavers, strides = scratch(_BY_ROOM)[:rooms], scratch(_BY_ROOM)
    game = Game(shape.left, shape.right, shape.length - rooms, setting.costs, leavers)
    start, spaces = packed(game, shape, cells)
    outlook = Outlook(setting.lanes, start.rooms, strides, alive, detours)
    fill_strides(game, outlook)
    surveyed = survey(game, outlook, surveyed, work)
    if surveyed < len(detours):
        return PAUSED, 0, surveyed, stored, queued
    status, node, stored, queued = search(game, outlook, start, frontier, stored, queued, work)
    count = 0
    if status == SOLVED:
        count = replay(game, Floor(shape.length, spaces), start, frontier, node, moves)
    return status, count, surveyed, stored, queued
