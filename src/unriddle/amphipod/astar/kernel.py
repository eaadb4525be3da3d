"""The one kernel: it packs a burrow, builds the heuristic, searches, and writes out the moves.

An easy burrow takes a few microseconds, which is what Python needs to call a kernel. So all the
steps are in one, which stops after a slice of work and can be called again to go on.
"""

from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from unriddle.amphipod.astar.expansion import PAUSED, SOLVED, search
from unriddle.amphipod.astar.heuristic import Heuristic, fill_stages, fill_strides
from unriddle.amphipod.astar.packing import Geometry, pack
from unriddle.amphipod.astar.replay import MOST_MOVES, Floor, replay
from unriddle.amphipod.astar.stack_index import StackIndex
from unriddle.amphipod.astar.stacks import MOST_ROOMS, Setup
from unriddle.amphipod.astar.tree import SearchTree, make_empty, new_tree, stored
from unriddle.compute.memory import out_of_memory_is_a_limit
from unriddle.native import Array, Array2D, Const, Kernel, Text, kernel
from unriddle.native.hints import scratch
from unriddle.native.vectors import VectorType

USUAL_ROOMS = 4

_BY_ROOM = VectorType(np.int64, MOST_ROOMS)

Outcome: TypeAlias = tuple[int, int, int, int]
"""A status, the number of moves if that is SOLVED, the stages filled and the nodes stored."""


class Precomputed(NamedTuple):
    """What does not depend on where the amphipods are."""

    geometry: Geometry
    costs: Const[Array[np.int64]]
    stacks: StackIndex


class Buffers(NamedTuple):
    """The arrays that one search fills."""

    alive: Array2D[np.int64]  # of the `Heuristic`
    detours: Array[np.int64]  # of the `Heuristic`
    tree: SearchTree
    moves: Array[np.int64]


@out_of_memory_is_a_limit
def new_buffers(stages: int, words: int, capacity: int) -> Buffers:
    """Space for a heuristic of up to `stages` by `words`, and for `capacity` nodes."""
    alive, detours = np.empty((stages, words), np.int64), np.empty(stages, np.int64)
    return Buffers(alive, detours, new_tree(capacity), np.empty(MOST_MOVES, np.int64))


@cache
def astar_kernel(is_usual: bool) -> "Kernel[[Precomputed, Text, Buffers, int, int], Outcome]":
    """The usual number of rooms has a kernel of its own, in which the loops over them unroll."""

    @kernel
    def run_astar(
        precomputed: Precomputed, cells: Text, buffers: Buffers, filled: int, work: int
    ) -> Outcome:
        """Fill `work` more stages of the heuristic. Once all are filled, do `work` more tasks."""
        (geometry, costs, stacks), (alive, detours, tree, moves) = precomputed, buffers
        rooms = USUAL_ROOMS if is_usual else len(costs)
        leavers, strides = scratch(_BY_ROOM)[:rooms], scratch(_BY_ROOM)[:rooms]
        setup = Setup(geometry.left, geometry.right, geometry.length - rooms, costs, leavers)
        start, spaces = pack(setup, geometry, cells)
        heuristic = Heuristic(stacks, start.rooms, strides, alive, detours)
        stages = fill_strides(heuristic)
        if filled == 0:
            make_empty(tree)
        due = min(filled + work, stages)
        fill_stages(setup, heuristic, filled, due)
        if due < stages:
            return PAUSED, 0, due, 0
        status, goal = search(setup, heuristic, tree, start, work)
        count = 0
        if status == SOLVED:
            count = replay(setup, Floor(geometry.length, spaces), start, tree, goal, moves)
        return status, count, due, stored(tree)

    return run_astar
