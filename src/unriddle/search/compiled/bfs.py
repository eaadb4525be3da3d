"""Breadth-first search as a compiled loop. The nodes, in order of discovery, are its queue."""

from math import inf

from unriddle.native import helper
from unriddle.native.hints import unlikely
from unriddle.native.vectors import minimum
from unriddle.search.compiled import batch, store
from unriddle.search.compiled.work import (
    CEILING,
    EXHAUSTED,
    FULL,
    GOAL,
    PAUSED,
    Puzzle,
    Work,
    has_room,
    is_goal,
    note_tie,
    survivor,
)

FIELDS = [("parent", "u4")]


@helper
def run(work: Work, puzzle: Puzzle) -> int:
    at = work.cursor
    while has_room(work):
        _append_moves(work)
        if at.top == at.stored:
            return EXHAUSTED
        if work.nodes[at.top + 1].cost > at.ceiling:
            return CEILING
        is_due, cost = at.expanded >= at.due, work.nodes[at.top + 1].cost
        last = minimum(at.top + batch.size(work), at.stored)
        while True:
            at.node = at.top + 1
            if is_goal(puzzle, work.nodes[at.node]):
                at.top += 1
                return GOAL
            if is_due:
                return PAUSED
            if not batch.include(work, puzzle, at.node):
                return FULL
            at.top += 1
            if at.top == last or work.nodes[at.top + 1].cost != cost:  # a batch keeps to one layer
                break
    return FULL


@helper
def _append_moves(work: Work) -> None:
    """Store each pending move's state, if it is new."""
    nodes = work.nodes
    _require_one_cost(work)
    for k in range(batch.close(work)):
        move = survivor(work, k)
        if move.total == inf:
            continue
        node, slot = store.find(nodes, work.index, move)
        if not node:
            node = store.add(work, move, slot)
            nodes[node].cost, nodes[node].parent = move.total, move.parent
        elif len(work.ties) and move.total == nodes[node].cost:
            note_tie(work, node, move)


@helper
def _require_one_cost(work: Work) -> None:
    at = work.cursor
    for k in range(at.pending):
        move = work.moves[k]
        if unlikely(move.cost != at.unit) and move.parent and move.cost != inf:
            at.node = move.parent
            if at.unit >= 0:
                raise ValueError("breadth-first search needs moves of one cost")
            at.unit = move.cost
