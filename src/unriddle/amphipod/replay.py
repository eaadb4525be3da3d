"""From the path that A* found to real moves.

The path has only the moves that were chosen, so it is played again with the free ones between. It
also has no stops: where an amphipod waited is known only when it goes home, after its last shove.
So its walk out is noted in its turn, and finished then.
"""

from typing import NamedTuple

import numpy as np

from unriddle.amphipod.frontier import NO_NODE, Frontier, step_to
from unriddle.amphipod.stacks import (
    HOME,
    LEFT,
    NOWHERE,
    PINNED,
    RIGHT,
    Game,
    State,
    free_mover,
    from_wall,
    height,
    in_nibble,
    is_sorted,
    mover,
    nibble,
    played,
    top,
)
from unriddle.native import Array2D, helper, kernel

# A move's fields. A cell is numbered `y * length + x`, where y is 0 in the hallway.
KIND, SOURCE, TARGET, ENERGY = range(4)


class Floor(NamedTuple):
    """The measures that only real moves need."""

    length: int  # of the hallway
    spaces: int  # a nibble for each room: its cells that are not yet filled for good


@kernel
def replay(
    game: Game, floor: Floor, start: State, frontier: Frontier, goal: int, moves: Array2D[np.int64]
) -> int:
    """Write out the moves that lead to the node `goal`, and give their number."""
    state, spaces, node, count = start, floor.spaces, _successor(frontier, NO_NODE, goal), 0
    while not is_sorted(state):
        source, target = free_mover(game, state), HOME
        if source == NOWHERE:
            node = _successor(frontier, node, goal)
            _, source, target = step_to(frontier, node)
        kind = mover(game, state, source)
        moves[count, KIND] = kind
        if source < LEFT:
            y = nibble(floor.spaces, source) - nibble(state.rooms, source) + 1
            moves[count, SOURCE] = y * floor.length + _door(game, source)
        else:
            moves[count, SOURCE] = _leave_stop(game, floor, state, source, moves, count)
        if target == HOME:
            moves[count, TARGET] = nibble(spaces, kind) * floor.length + _door(game, kind)
            spaces -= in_nibble(1, kind)
        else:
            moves[count, TARGET] = -target  # only the side is known so far
        state, _ = played(game, state, source, target)
        count += 1
    _price(game, floor, moves, count)
    return count


@helper
def _successor(frontier: Frontier, node: int, goal: int) -> int:
    """The node after `node` on the path to `goal`."""
    while step_to(frontier, goal)[0] != node:
        goal = step_to(frontier, goal)[0]
    return goal


@helper
def _door(game: Game, room: int) -> int:
    return nibble(game.left.reach, room) + room


@helper
def _leave_stop(
    game: Game, floor: Floor, state: State, side: int, moves: Array2D[np.int64], count: int
) -> int:
    """The cell on top of a stack, which is now also known to be the target of the walk there."""
    if side == RIGHT:
        stack, x = state.right, floor.length - 1 - from_wall(game.right, height(state.right) - 1)
    else:
        stack, x = state.left, from_wall(game.left, height(state.left) - 1)
    if not top(stack) & PINNED:
        walk = count - 1
        while moves[walk, TARGET] != -side:
            walk -= 1
        moves[walk, TARGET] = x
    return x


@helper
def _price(game: Game, floor: Floor, moves: Array2D[np.int64], count: int) -> None:
    for move in range(count):
        up, from_x = divmod(moves[move, SOURCE], floor.length)
        down, to_x = divmod(moves[move, TARGET], floor.length)
        moves[move, ENERGY] = (up + abs(to_x - from_x) + down) * game.costs[moves[move, KIND]]
