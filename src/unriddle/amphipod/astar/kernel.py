"""The one kernel: it packs a burrow, builds the heuristic, searches, and writes out the moves.

An easy burrow takes a few microseconds, which is what Python needs to call a kernel. So all the
steps are in one, which stops after a slice of work and can be called again to go on.
"""

from typing import NamedTuple

import numpy as np

from unriddle.amphipod.astar.expansion import PAUSED, SOLVED, search
from unriddle.amphipod.astar.heuristic import Heuristic, fill_stages, fill_strides
from unriddle.amphipod.astar.packing import Geometry, pack
from unriddle.amphipod.astar.replay import MOST_MOVES, Floor, replay
from unriddle.amphipod.astar.stack_index import StackIndex
from unriddle.amphipod.astar.stacks import MOST_ROOMS, Setup
from unriddle.amphipod.astar.tree import NO_NODE, SearchTree, make_empty, new_tree, stored
from unriddle.native import Array, Array2D, Const, Text, kernel
from unriddle.native.hints import scratch
from unriddle.native.vectors import VectorType

_BY_ROOM = VectorType(np.int64, MOST_ROOMS)


class Precomputed(NamedTuple):
    """What does not depend on where the amphipods are."""

    geometry: Geometry
    costs: Const[Array[np.int64]]
    stacks: StackIndex


class Buffers(NamedTuple):
    """The arrays that one search fills."""

    alive: Array2D[np.int64]  # of the `Heuristic`; it starts as zeros
    detours: Array[np.int64]  # of the `Heuristic`
    tree: SearchTree
    moves: Array[np.int64]


def new_buffers(stages: int, words: int, capacity: int) -> Buffers:
    """Space for a heuristic of `stages` and `words`, and for `capacity` nodes."""
    alive, detours = np.zeros((stages, words), np.int64), np.empty(stages, np.int64)
    return Buffers(alive, detours, new_tree(capacity), np.empty(MOST_MOVES, np.int64))


def clear(buffers: Buffers) -> None:
    """Make used buffers ready for another search."""
    buffers.alive.fill(0)
    buffers.tree.slots.fill(NO_NODE)


@kernel
def run_astar(
    precomputed: Precomputed, cells: Text, buffers: Buffers, filled: int, work: int
) -> tuple[int, int, int, int]:
    """Fill `work` more stages of the heuristic, and once all are filled do `work` more tasks.

    Gives a status, the number of moves if that is SOLVED, the stages filled and the nodes stored.
    """
    (geometry, costs, stacks), (alive, detours, tree, moves) = precomputed, buffers
    leavers, strides = scratch(_BY_ROOM)[: len(costs)], scratch(_BY_ROOM)[: len(costs)]
    setup = Setup(geometry.left, geometry.right, geometry.length - len(costs), costs, leavers)
    start, spaces = pack(setup, geometry, cells)
    heuristic = Heuristic(stacks, start.rooms, strides, alive, detours)
    fill_strides(heuristic)
    if filled == 0:
        make_empty(tree)
    filled = fill_stages(setup, heuristic, filled, work)
    if filled < len(detours):
        return PAUSED, 0, filled, 0
    status, goal = search(setup, heuristic, tree, start, work)
    count = 0
    if status == SOLVED:
        count = replay(setup, Floor(geometry.length, spaces), start, tree, goal, moves)
    return status, count, filled, stored(tree)
