"""One pass of IDA* as a compiled loop, with the rules of the plain `search.ida`.

The stack holds the current path, whose entries are *entered*, and between them the siblings that
wait their turn. An entry's children go straight above it. The entered ones are also chained by
hash, to tell at once whether a state is on the path. The nodes are the transposition table.
"""

from math import inf

from unriddle.native import helper
from unriddle.native.bits import i64, shift_down
from unriddle.native.hints import unlikely
from unriddle.native.user import copy_state, same_state
from unriddle.search.compiled import store
from unriddle.search.compiled.work import (
    DEAD_END,
    EXHAUSTED,
    FULL,
    GOAL,
    PAUSED,
    Node,
    Puzzle,
    Record,
    Work,
    estimate,
    expand,
    extend,
    has_room,
    is_goal,
    survivor,
)

CHAIN_BITS = 12

FIELDS = [("last_pass", "u4")]
ENTRY_FIELDS = [("entered", "u4"), ("below", "u4")]  # `below` is the next entry in its chain


@helper
def run(work: Work, puzzle: Puzzle) -> int:
    at = work.cursor
    while has_room(work) and at.top + at.pending < len(work.stack):
        _stack_moves(work, puzzle)
        _unwind(work)
        if not at.top:
            return EXHAUSTED
        at.node = at.top
        entry = work.stack[at.top]
        if is_goal(puzzle, entry):
            return GOAL
        node, slot = store.find(work.nodes, work.index, entry)
        if _is_beaten(work, entry, node):
            at.top -= 1
            continue
        if at.expanded >= at.due:
            return PAUSED
        if not expand(work, puzzle, entry):
            break
        _remember(work, entry, node, slot)
        entry.entered, entry.below = True, work.heads[_chain(entry.code)]
        work.heads[_chain(entry.code)] = at.top
    return FULL


@helper
def _stack_moves(work: Work, puzzle: Puzzle) -> None:
    """Stack the pending moves that are within the threshold, with the first on top.

    Their estimates are made in a loop of their own, so that the heuristic's cache misses overlap.
    """
    at = work.cursor
    count, top, ceiling = _drop_way_back(work), at.top, at.ceiling
    for k in range(count):
        move = survivor(work, k)
        move.code, move.total = store.hash_of(move), at.never
        if move.cost != inf and not _is_on_path(work, move):
            remaining = estimate(puzzle, move)
            if remaining != DEAD_END:
                move.total = move.cost + remaining
    for k in range(count - 1, -1, -1):
        move, entry = survivor(work, k), work.stack[top + 1]
        copy_state(move, entry)
        entry.cost, entry.total, entry.code = move.cost, move.total, move.code
        entry.parent, entry.entered = at.node, False
        store.expect(work.index, move.code)
        top += (move.total <= ceiling) & (move.total < at.never)
        if unlikely((move.total > ceiling) & (move.total < at.beyond)):
            node, _ = store.find(work.nodes, work.index, entry)
            if not _is_beaten(work, entry, node):
                at.beyond = move.total
    at.top = top


@helper
def _drop_way_back(work: Work) -> int:
    """Price the pending moves from the start. Returns how many do not just undo the last."""
    at, kept = work.cursor, 0
    entry = work.stack[at.node]
    base, count, at.pending = entry.cost, at.pending, 0
    back, is_start = work.stack[entry.parent], entry.parent == 0
    for k in range(count):
        move = work.moves[k]
        move.cost = extend(base, move.cost, at.largest)
        work.moves[kept].survivor = k
        kept += (not same_state(back, move)) | is_start
    return kept


@helper
def _unwind(work: Work) -> None:
    """Drop the entries on top that are finished, or that can't beat the best goal."""
    at = work.cursor
    while at.top:
        entry = work.stack[at.top]
        if entry.entered:
            work.heads[_chain(entry.code)] = entry.below
        elif entry.total < at.to_beat:
            return
        at.top -= 1


@helper
def _chain(code: int) -> int:
    return shift_down(code, 64 - CHAIN_BITS)


@helper
def _is_on_path(work: Work, move: Record) -> bool:
    entry = i64(work.heads[_chain(move.code)])
    while unlikely(entry != 0) and not same_state(work.stack[entry], move):
        entry = i64(work.stack[entry].below)
    return entry != 0


@helper
def _is_beaten(work: Work, entry: Record, node: Node) -> bool:
    """Whether the table knows a cheaper way to this state, or one as cheap in this pass."""
    known = work.nodes[node]
    return node != 0 and (
        entry.cost > known.cost
        or (entry.cost == known.cost and known.last_pass == work.cursor.passes)
    )


@helper
def _remember(work: Work, entry: Record, node: Node, slot: int) -> None:
    at = work.cursor
    if not node and at.stored < at.table_size:
        node = store.add(work, entry, slot)
    work.nodes[node].cost, work.nodes[node].last_pass = entry.cost, at.passes  # or to the dummy
