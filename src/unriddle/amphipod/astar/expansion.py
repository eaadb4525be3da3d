"""The loop of A* over the states of `stacks`, in slices of bounded work.

Most moves out of a room cost far more than the best solution leaves to spare, and the heuristic can
tell before they are played. Such a room goes back on the heap, and mostly never comes off again
(partial expansion). So a *task* on the heap is a node and one of its rooms, or _EVERY_SOURCE.
"""

from unriddle.amphipod.astar.heuristic import Heuristic, estimate, estimate_via, stage_of
from unriddle.amphipod.astar.stacks import (
    HOME,
    LEFT,
    MOST_ROOMS,
    NEVER,
    RIGHT,
    Setup,
    State,
    is_open,
    is_sorted,
    mover,
    play,
    settle,
)
from unriddle.amphipod.astar.tree import (
    COST,
    NO_NODE,
    STALE,
    SearchTree,
    add_node,
    link,
    pop,
    push,
    queued,
    state_of,
    stored,
)
from unriddle.native import helper, subroutine
from unriddle.native.bits import trailing_zeros, without_lowest_bit

SOLVED, UNSOLVABLE, FULL, PAUSED = range(4)

_MOST_CHILDREN = 3 * MOST_ROOMS + 2
_EVERY_SOURCE = 15


@subroutine
def search(
    setup: Setup, heuristic: Heuristic, tree: SearchTree, start: State, work: int
) -> tuple[int, int]:
    """Do `work` more tasks. Gives a status and, if that is SOLVED, the goal's node."""
    if stored(tree) == 0:
        _offer(setup, heuristic, tree, start, 0, link(NO_NODE, 0, 0))
    for _ in range(work):
        if queued(tree) == 0:
            return UNSOLVABLE, NO_NODE
        if max(stored(tree), queued(tree)) + _MOST_CHILDREN >= len(tree.nodes):
            return FULL, NO_NODE
        bound, node, source = pop(tree)
        if is_sorted(state_of(tree, node)):
            return SOLVED, node
        if tree.nodes[node, COST] != STALE:
            sources = 1 << source
            if source == _EVERY_SOURCE:
                sources = _due_sources(setup, heuristic, tree, node, bound)
            _expand(setup, heuristic, tree, node, sources)
    return PAUSED, NO_NODE


@helper
def _due_sources(
    setup: Setup, heuristic: Heuristic, tree: SearchTree, node: int, bound: int
) -> int:
    """A bit for each source that may keep within `bound`. The other rooms are queued for later."""
    state, cost = state_of(tree, node), tree.nodes[node, COST]
    sources = ((state.left != 0) << LEFT) | ((state.right != 0) << RIGHT)
    stage = stage_of(heuristic, state.rooms)
    for room in range(len(setup.leavers)):
        if not is_open(state, room):
            least = cost + estimate_via(setup, heuristic, state.rooms, stage, room)
            if least <= bound:
                sources |= 1 << room
            elif least < NEVER:
                push(tree, least, node, room)
    return sources


@helper
def _expand(setup: Setup, heuristic: Heuristic, tree: SearchTree, node: int, sources: int) -> None:
    state, cost = state_of(tree, node), tree.nodes[node, COST]
    while sources:
        source, sources = trailing_zeros(sources), without_lowest_bit(sources)
        first = LEFT if source < LEFT else HOME
        last = HOME if is_open(state, mover(setup, state, source)) else RIGHT
        for target in range(first, last + 1):
            child, detour = play(setup, state, source, target)
            if detour < NEVER:
                _offer(setup, heuristic, tree, child, cost + detour, link(node, source, target))


@helper
def _offer(
    setup: Setup, heuristic: Heuristic, tree: SearchTree, state: State, cost: int, link: int
) -> None:
    """Queue what `state` settles into, unless it is a deadlock or already known."""
    state = settle(setup, state)
    to_come = estimate(heuristic, state)
    node = add_node(tree, state, cost, link) if to_come < NEVER else NO_NODE
    if node != NO_NODE:
        push(tree, cost + to_come, node, _EVERY_SOURCE)
