"""Expanding several nodes before filing any of their moves.

Once the index outgrows the cache, the first look at each new state waits for memory, and that wait
is most of a search's time. A batch asks for all its slots first, so that the waits overlap. Its
size depends on nothing but the search so far, so that a search always finds the same path.
"""

from unriddle.native import helper
from unriddle.native.vectors import minimum
from unriddle.search.compiled import store
from unriddle.search.compiled.work import Node, Puzzle, Work, expand, extend

NODES = 16
CACHED_SLOTS = 1 << 15  # up to here there is no wait to hide
DISTANT_SLOTS = 1 << 21  # past here the nodes that moves lead back to are worth asking for too


@helper
def size(work: Work) -> int:
    """How many nodes the next batch may have. It is at least 1, unless a pause is due."""
    at = work.cursor[0]
    return minimum(NODES if len(work.index) > CACHED_SLOTS else 1, at.max_states - at.expanded)


@helper
def include(work: Work, puzzle: Puzzle, node: Node) -> bool:
    """Add the moves from `node` to those pending, priced from the start. False if they overflow."""
    at, record = work.cursor[0], work.nodes[node]
    first = at.pending
    if not expand(work, puzzle, record):
        return False
    for k in range(first, at.pending):
        move = work.moves[k]
        store.expect(work.index, move)
        move.parent, move.total = node, extend(record.cost, move.cost, at.largest)
        at.cheapest = move.total if move.total < at.cheapest else at.cheapest
    return True


@helper
def close(work: Work) -> int:
    """End the batch. Returns the number of its moves, which the caller must now file."""
    at = work.cursor[0]
    count, at.pending = at.pending, 0
    if len(work.index) > DISTANT_SLOTS:
        for k in range(count):
            store.expect_node(work.nodes, work.index, work.moves[k])
    return count
