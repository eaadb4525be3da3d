"""One pass of IDA* as a compiled loop, with the rules of the plain `search.ida`.

The stack holds the current path, whose entries are *entered*, and between them the siblings that
wait their turn. An entry's children go straight above it. The entered ones are also chained by
hash, to tell at once whether a state is on the path. The nodes are the transposition table.
"""

from math import inf

from unriddle.native import helper
from unriddle.native.bits import shift_down
from unriddle.search.compiled import store
from unriddle.search.compiled.work import (
    DEAD_END,
    EXHAUSTED,
    FULL,
    GOAL,
    PAUSED,
    Puzzle,
    Record,
    Work,
    estimate,
    expand,
    extend,
    has_room,
    is_goal,
)

CHAIN_BITS = 12

FIELDS = [("last_pass", "u4")]
ENTRY_FIELDS = [("entered", "u4"), ("below", "u4")]  # `below` is the next entry in its chain


@helper
def run(work: Work, puzzle: Puzzle) -> int:
    at = work.cursor[0]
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
        if node and _is_beaten(entry, work.nodes[node], at.passes):
            at.top -= 1
            continue
        if at.expanded >= at.due:
            return PAUSED
        if not expand(work, puzzle, entry):
            break
        _remember(work, entry, node, slot)
        entry.entered, entry.below = True, work.heads[_chain(entry)]
        work.heads[_chain(entry)] = at.top
    return FULL


@helper
def _stack_moves(work: Work, puzzle: Puzzle) -> None:
    """Stack the pending moves that are within the threshold, with the first on top."""
    at = work.cursor[0]
    base, count, at.pending = work.stack[at.node].cost, at.pending, 0
    for k in range(count):  # in a loop of their own, the heuristic's cache misses overlap
        move = work.moves[k]
        move.cost = extend(base, move.cost, at.largest)
        move.total = _bound(work, puzzle, move)
    for k in range(count - 1, -1, -1):
        move = work.moves[k]
        bound = move.total
        if bound == DEAD_END:
            continue
        if bound <= at.ceiling:
            at.top += 1
            entry = work.stack[at.top]
            store.copy_state(move, entry)
            entry.cost, entry.bound, entry.entered = move.cost, bound, False
            store.expect(work.index, move)
        elif bound < at.beyond:
            node, _ = store.find(work.nodes, work.index, move)
            if not (node and _is_beaten(move, work.nodes[node], at.passes)):
                at.beyond = bound


@helper
def _bound(work: Work, puzzle: Puzzle, move: Record) -> float:
    """Cost plus estimate, or `DEAD_END`."""
    if move.cost == inf or _is_on_path(work, move):
        return DEAD_END
    remaining = estimate(puzzle, move)
    return DEAD_END if remaining == DEAD_END else move.cost + remaining


@helper
def _unwind(work: Work) -> None:
    """Drop the entries on top that are finished, or that can't beat the best goal."""
    at = work.cursor[0]
    while at.top:
        entry = work.stack[at.top]
        if entry.entered:
            work.heads[_chain(entry)] = entry.below
        elif entry.bound < at.to_beat:
            return
        at.top -= 1


@helper
def _chain(record: Record) -> int:
    return shift_down(store.hash_of(record), 64 - CHAIN_BITS)


@helper
def _is_on_path(work: Work, move: Record) -> bool:
    entry = work.heads[_chain(move)]
    while entry and not store.same_state(work.stack[entry], move):
        entry = work.stack[entry].below
    return entry != 0


@helper
def _is_beaten(arrival: Record, known: Record, this_pass: int) -> bool:
    return arrival.cost > known.cost or (
        arrival.cost == known.cost and known.last_pass == this_pass
    )


@helper
def _remember(work: Work, entry: Record, node: int, slot: int) -> None:
    at = work.cursor[0]
    if not node and at.stored < at.table_size:
        node = store.add(work, entry, slot)
    work.nodes[node].cost, work.nodes[node].last_pass = entry.cost, at.passes  # or to the dummy
