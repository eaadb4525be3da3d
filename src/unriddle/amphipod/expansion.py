"""A* over the states of `stacks`, guided by `outlook`, in slices of bounded work."""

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
from unriddle.amphipod.outlook import Outlook, estimate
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
    """Try `work` more nodes. Gives a status, the last node tried, and the two counts anew."""
    node = NO_NODE
    if stored == 0:
        stored, queued = _offer(game, outlook, frontier, 0, 0, start, 0, step(NO_NODE, 0, 0))
    for _ in range(work):
        if queued == 0:
            return UNSOLVABLE, node, stored, queued
        if stored + _MOST_CHILDREN >= len(frontier.nodes):
            return FULL, node, stored, queued
        node, queued = pop(frontier, queued), queued - 1
        if is_sorted(state_of(frontier, node)):
            return SOLVED, node, stored, queued
        if frontier.nodes[node, COST] != OUTDONE:
            stored, queued = _expand(game, outlook, frontier, stored, queued, node)
    return PAUSED, node, stored, queued


@helper
def _expand(
    game: Game, outlook: Outlook, frontier: Frontier, stored: int, queued: int, node: int
) -> tuple[int, int]:
    state, cost = state_of(frontier, node), frontier.nodes[node, COST]
    sources = _sources(game, state)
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
def _sources(game: Game, state: State) -> int:
    """A bit for each place that has an amphipod to move."""
    sources = (state.left != 0) << LEFT | (state.right != 0) << RIGHT
    for room in range(len(game.leavers)):
        sources |= (not is_open(state, room)) << room
    return sources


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
    push(frontier, queued, cost + to_come, stored + 1)
    return stored + 1, queued + 1
