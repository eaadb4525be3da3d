"""One pass of IDA*, with the rules of `plain.ida`.

The moves of each state on the path lie one list after another in the buffer, and a *level* tells
how far each list has been tried. The levels are also chained by hash, to tell at once whether a
state is on the path. The store is the transposition table, with the last pass in place of a parent.
"""

from __future__ import annotations

from unriddle.search.compiled.loops import calls, store
from unriddle.search.compiled.loops.records import (
    EXHAUSTED,
    GOAL,
    INFINITY,
    PARENT_MASK,
    Move,
    Search,
    StateRecord,
    add_cost_of,
    after,
    hash_of,
    is_same_state,
    record_of,
)
from unriddle.translate.runtime.dialect import Struct, bits_of, float_of, inline, shift_down
from unriddle.translate.runtime.machine import FAILED, release_gil

CHAIN_BITS = 10
LEVEL_WORDS = 5


class Level(Struct):
    state: StateRecord  # 0 for the first level, whose moves are the starts
    next: Move
    end: Move
    chain: int
    below: Level  # the next in that chain


@inline
def level_at(vm: Search, depth: int) -> Level:
    return Level(vm.levels.at(LEVEL_WORDS * depth))


def begin_pass(vm: Search, _: int) -> int:
    """The starts have been written as moves."""
    for chain in range(1 << CHAIN_BITS):
        vm.chains[chain] = 0
    level, vm.depth = level_at(vm, 0), 0
    level.next, level.end = vm.moves, vm.move
    move = level.next
    while move < level.end:
        move.note = FAILED if vm.estimate else 0
        move = after(move)
    return 0


def run(vm: Search, _: int) -> int:
    release_gil(vm)
    while True:
        level = level_at(vm, vm.depth)
        if level.next == level.end:
            if not vm.depth:
                return EXHAUSTED
            vm.chains[level.chain] = level.below
            vm.depth -= 1
        else:
            move, level.next = level.next, after(level.next)
            if _try(vm, move, level):
                vm.found = record_of(move)
                return GOAL


@inline
def _try(vm: Search, move: Move, level: Level) -> int:
    """Cut a move off, or enter its state. Returns whether that is a goal."""
    record = record_of(move)
    if move.note == FAILED:
        if _is_on_path(vm, record, hash_of(record)):
            return False
        move.note = calls.estimate(vm, record)
    bound = move.cost + float_of(move.note)
    if bound >= vm.to_beat or (bound > vm.ceiling and bound >= vm.cut_off):
        return False
    code = hash_of(record)
    if _is_on_path(vm, record, code):
        return False
    node = store.find(vm, record, code)
    if node > 0 and _is_beaten(vm, store.record_at(vm, node), move.cost):
        return False
    if bound > vm.ceiling:
        vm.cut_off = bound
        return False
    if calls.expand(vm, record, level.end):
        return True
    _remember(vm, record, code, node)
    calls.count_expansion(vm)
    vm.depth += 1
    top = level_at(vm, vm.depth)
    top.state, top.next, top.end, top.chain = record, level.end, vm.move, _chain(code)
    top.below, vm.chains[top.chain] = Level(vm.chains[top.chain]), top
    _price_moves(vm, top, level.state)
    return False


@inline
def _price_moves(vm: Search, level: Level, way_back: StateRecord) -> None:
    move = level.next
    while move < level.end:
        vm.generated += 1
        add_cost_of(vm, move, level.state.cost, level.state.header)
        is_undoing = way_back and is_same_state(way_back, record_of(move))
        move.note = bits_of(INFINITY) if is_undoing else FAILED if vm.estimate else 0
        store.expect(vm, hash_of(record_of(move)))
        move = after(move)
    if vm.estimate:
        calls.speculate(vm, _estimate_moves, level)


def _estimate_moves(vm: Search, level: Level) -> int:
    """They are estimated one after another, so that the heuristic's cache misses overlap."""
    move = level.next
    while move < level.end:
        if move.note == FAILED:
            move.note = calls.run_on(vm, vm.estimate, record_of(move))
        move = after(move)
    return 0


@inline
def _chain(code: int) -> int:
    return shift_down(code, 64 - CHAIN_BITS)


@inline
def _is_on_path(vm: Search, record: StateRecord, code: int) -> int:
    level = Level(vm.chains[_chain(code)])
    while level and not is_same_state(level.state, record):
        level = level.below
    return level != 0


@inline
def _is_beaten(vm: Search, known: StateRecord, cost: float) -> int:
    """Whether the table knows a cheaper way to this state, or one as cheap in this pass."""
    return cost > known.cost or (cost == known.cost and known.header & PARENT_MASK == vm.passes)


@inline
def _remember(vm: Search, record: StateRecord, code: int, node: int) -> None:
    if node <= 0 and vm.stored < vm.table_size:
        node = store.add(vm, record, code, node)
    if node > 0:
        known = store.record_at(vm, node)
        known.cost, known.header = record.cost, (known.header & ~PARENT_MASK) | vm.passes
