"""A* over the states of `stacks`, guided by `outlook`, in slices of bounded work.

Most moves out of a room cost far more than the best solution leaves to spare, and the outlook can
tell before they are played. Such a room goes back on the heap, and mostly never comes off again. So
a *task* on the heap is a node and one of its rooms, or a node and _EVERY_SOURCE.
"""

from unriddle.amphipod.frontier import (
    COST,
    NO_NODE,
    OUTDONE,
    Frontier,
    pop,
    push,
    recorded,
    state_of,
    step,
)
from unriddle.amphipod.outlook import Outlook, estimate, estimate_by_way_of, stage_of
from unriddle.amphipod.stacks import (
    HOME,
    LEFT,
    MOST_ROOMS,
    NEVER,
    RIGHT,
    Game,
    State,
    is_open,
    is_sorted,
    mover,
    played,
    settled,
)
from unriddle.native import helper, subroutine
from unriddle.native.bits import trailing_zeros, without_lowest_bit

SOLVED, UNSOLVABLE, FULL, PAUSED = range(4)

_MOST_CHILDREN = 3 * MOST_ROOMS + 2
_EVERY_SOURCE = 15


@subroutine
def search(
    game: Game,
    outlook: Outlook,
    start: State,
    frontier: Frontier,
    stored: int,
    queued: int,
    work: int,
) -> tuple[int, int, int, int]:
    """Do `work` more tasks. Gives a status, the last node tried, and the two counts anew."""
    node = NO_NODE
    if stored == 0:
        stored, queued = _offer(game, outlook, frontier, 0, 0, start, 0, step(NO_NODE, 0, 0))
    for _ in range(work):
        if queued == 0:
            return UNSOLVABLE, node, stored, queued
        if max(stored, queued) + _MOST_CHILDREN >= len(frontier.nodes):
            return FULL, node, stored, queued
        bound, task = pop(frontier, queued)
        node, source, queued = task >> 4, task & 15, queued - 1
        if is_sorted(state_of(frontier, node)):
            return SOLVED, node, stored, queued
        if frontier.nodes[node, COST] != OUTDONE:
            sources = 1 << source
            if source == _EVERY_SOURCE:
                sources, queued = _due_sources(game, outlook, frontier, queued, node, bound)
            stored, queued = _expand(game, outlook, frontier, stored, queued, node, sources)
    return PAUSED, node, stored, queued


@helper
def _task(node: int, source: int) -> int:
    return node << 4 | source


@helper
def _due_sources(
    game: Game, outlook: Outlook, frontier: Frontier, queued: int, node: int, bound: int
) -> tuple[int, int]:
    """A bit for each source that may keep within `bound`, and the count with the rest queued."""
    state, cost = state_of(frontier, node), frontier.nodes[node, COST]
    sources = (state.left != 0) << LEFT | (state.right != 0) << RIGHT
    stage = stage_of(game, outlook, state.rooms)
    for room in range(len(game.leavers)):
        if not is_open(state, room):
            least = cost + estimate_by_way_of(game, outlook, state.rooms, stage, room)
            if least <= bound:
                sources |= 1 << room
            elif least < NEVER:
                push(frontier, queued, least, _task(node, room))
                queued += 1
    return sources, queued


@helper
def _expand(
    game: Game,
    outlook: Outlook,
    frontier: Frontier,
    stored: int,
    queued: int,
    node: int,
    sources: int,
) -> tuple[int, int]:
    state, cost = state_of(frontier, node), frontier.nodes[node, COST]
    while sources:
        source, sources = trailing_zeros(sources), without_lowest_bit(sources)
        first = LEFT if source < LEFT else HOME
        last = HOME if is_open(state, mover(game, state, source)) else RIGHT
        for target in range(first, last + 1):
            child, detour = played(game, state, source, target)
            if detour < NEVER:
                way = step(node, source, target)
                stored, queued = _offer(
                    game, outlook, frontier, stored, queued, child, cost + detour, way
                )
    return stored, queued


@helper
def _offer(
    game: Game,
    outlook: Outlook,
    frontier: Frontier,
    stored: int,
    queued: int,
    state: State,
    cost: int,
    way: int,
) -> tuple[int, int]:
    """Queue what `state` settles into, unless it is doomed or known. Gives the new counts."""
    state = settled(game, state)
    to_come = estimate(game, outlook, state)
    if to_come >= NEVER or not recorded(frontier, stored + 1, state, cost, way):
        return stored, queued
    push(frontier, queued, cost + to_come, _task(stored + 1, _EVERY_SOURCE))
    return stored + 1, queued + 1
