"""From the path that A* found to real moves.

The path has only the moves that were chosen, so it is played again with the free ones between. It
also has no stops: where an amphipod waited is known only when it goes home, after its last shove.
So its walk out is noted in its turn, and finished then.

A move leaves the kernel as one int. A cell is numbered `y * length + x`, with y = 0 in the hallway.

    [ kind ][ source : 16 ][ target : 16 ]
"""

from typing import NamedTuple

import numpy as np

from unriddle.amphipod.astar.stacks import (
    HOME,
    LEFT,
    MOST_ROOMS,
    NOWHERE,
    PINNED,
    RIGHT,
    Setup,
    State,
    door_of,
    free_mover,
    from_wall,
    height,
    in_nibble,
    is_sorted,
    mover,
    nibble,
    play,
    top,
)
from unriddle.amphipod.astar.tree import NO_NODE, SearchTree, link_of
from unriddle.amphipod.burrow import HALLWAY_ROW, KINDS, MOST_DEPTH, Cell, Costs, Move, route
from unriddle.native import Array, helper, subroutine

MOST_MOVES = 2 * MOST_ROOMS * MOST_DEPTH

_CELL_BITS = 16
_CELL = (1 << _CELL_BITS) - 1
_SOME_STOP = _CELL - RIGHT  # plus a side: the target of a walk out that is not yet finished


class Floor(NamedTuple):
    """The measurements that turn a move of the search into cells."""

    length: int  # of the hallway
    spaces: int  # a nibble for each room: its cells that are not yet filled for good


class MoveDecoder(dict[int, Move]):
    """The `Move` that each int stands for, in one hallway and at given costs, made when needed."""

    def __init__(self, length: int, costs: Costs) -> None:
        self._length, self._costs = length, costs

    def __missing__(self, move: int) -> Move:
        kind, cells = divmod(move, 1 << (2 * _CELL_BITS))
        source, target = map(self._cell, divmod(cells, 1 << _CELL_BITS))
        energy = len(route(source, target)) * self._costs[kind]
        return self.setdefault(move, Move(KINDS[kind], source, target, energy))

    def _cell(self, number: int) -> Cell:
        return Cell(HALLWAY_ROW + number // self._length, 1 + number % self._length)


@subroutine
def replay(
    setup: Setup, floor: Floor, start: State, tree: SearchTree, goal: int, moves: Array[np.int64]
) -> int:
    """Write out the moves that lead to the node `goal`, and give their number."""
    state, spaces, node, count = start, floor.spaces, _successor(tree, NO_NODE, goal), 0
    while not is_sorted(state):
        source, target = free_mover(setup, state), HOME
        if source == NOWHERE:
            node = _successor(tree, node, goal)
            _, source, target = link_of(tree, node)
        kind = mover(setup, state, source)
        if source < LEFT:
            y = nibble(floor.spaces, source) - nibble(state.rooms, source) + 1
            here = y * floor.length + door_of(setup, source)
        else:
            here = _leave_stop(setup, floor, state, source, moves, count)
        there = _SOME_STOP + target
        if target == HOME:
            there = nibble(spaces, kind) * floor.length + door_of(setup, kind)
            spaces -= in_nibble(1, kind)
        moves[count] = (kind << (2 * _CELL_BITS)) | (here << _CELL_BITS) | there
        state, _ = play(setup, state, source, target)
        count += 1
    return count


@helper
def _successor(tree: SearchTree, node: int, goal: int) -> int:
    """The node after `node` on the path to `goal`."""
    while link_of(tree, goal)[0] != node:
        goal = link_of(tree, goal)[0]
    return goal


@helper
def _leave_stop(
    setup: Setup, floor: Floor, state: State, side: int, moves: Array[np.int64], count: int
) -> int:
    """The cell on top of a stack. It is also written into the unfinished move that led there."""
    if side == RIGHT:
        stack, x = state.right, floor.length - 1 - from_wall(setup.right, height(state.right) - 1)
    else:
        stack, x = state.left, from_wall(setup.left, height(state.left) - 1)
    if not top(stack) & PINNED:
        walk = count - 1
        while moves[walk] & _CELL != _SOME_STOP + side:
            walk -= 1
        moves[walk] = (moves[walk] & ~_CELL) | x
    return x
