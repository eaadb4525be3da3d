"""A* as a compiled loop. With an estimate that is always 0, it is Dijkstra's algorithm too.

A node with a one-word state takes 32 bytes: | state 8 | cost 8 | parent 4 | the queue's 12 |
"""

from math import inf

import numpy as np

from unriddle.native import helper
from unriddle.search.compiled import batch, queue, store
from unriddle.search.compiled.work import (
    CEILING,
    DEAD_END,
    EXHAUSTED,
    FULL,
    GOAL,
    PAUSED,
    Puzzle,
    Work,
    estimate,
    has_room,
    is_goal,
    note_tie,
    survivor,
)

FIELDS = [("parent", "u4"), *queue.FIELDS]


@helper
def run(work: Work, puzzle: Puzzle) -> int:
    at = work.cursor
    while has_room(work):
        _relax_moves(work, puzzle)
        left, at.cheapest = batch.size(work), at.ceiling
        node = queue.front(work, at.ceiling)
        if not node:
            return CEILING if at.summary else EXHAUSTED
        is_due = at.expanded >= at.due
        while node:
            at.node = node
            has_arrived = is_goal(puzzle, work.nodes[node])
            if not has_arrived:
                if is_due:
                    return PAUSED
                if not batch.include(work, puzzle, node):
                    return FULL
            queue.remove(work, node)
            if has_arrived:
                return GOAL
            left -= 1
            node = queue.front(work, at.cheapest) if left else 0  # no pending move can overtake it
    return FULL


@helper
def _relax_moves(work: Work, puzzle: Puzzle) -> None:
    """Store and queue each pending move that is the cheapest way yet into its state."""
    at, nodes = work.cursor, work.nodes
    for k in range(batch.close(work)):
        move = survivor(work, k)
        cost = move.total
        if cost == inf:
            continue
        node, slot = store.find(nodes, work.index, move)
        if not node:
            node = store.add(work, move, slot)
            at.node = move.parent  # where to look, should the heuristic fail
            nodes[node].estimate = _narrowed(estimate(puzzle, move))
            nodes[node].before = node
        elif cost < nodes[node].cost:
            queue.remove(work, node)
        else:
            if len(work.ties) and cost == nodes[node].cost:
                note_tie(work, node, move)
            continue
        nodes[node].cost, nodes[node].parent = cost, move.parent
        if nodes[node].estimate != DEAD_END:
            queue.push(work, node)


@helper
def _narrowed(value: float) -> np.float32:
    """An estimate in 32 bits, never rounded up. Integers up to 2**24 are exact."""
    narrow = np.float32(value)
    if type(value)(narrow) > value:
        return np.float32(value * (1 - 2.0**-23) if value > 1e-30 else 0)
    return narrow
