"""One pass of IDA*, with the rules of `plain.ida`.

The moves of each state on the path lie one list after another in the buffer. Those worth trying
are on a stack, and a *level* tells how far one state's have been tried. The levels are also chained
by hash, to tell at once whether a state is on the path. The store is the transposition table, with
the last pass in place of a parent.

Which moves are worth trying is hard for the processor to guess. So each is written to the stack,
whose top then rises by one place or by none.
"""

from __future__ import annotations

from unriddle.search.compiled.loops import calls, store
from unriddle.search.compiled.loops.records import (
    EXHAUSTED,
    GOAL,
    PARENT_MASK,
    Move,
    Search,
    StateRecord,
    add_cost_of,
    after,
    difference,
    hash_of,
    is_same_state,
    record_of,
)
from unriddle.translate.runtime.dialect import Struct, float_of, inline, shift_down
from unriddle.translate.runtime.machine import FAILED, release_gil

CHAIN_BITS = 10
LEVEL_WORDS = 6

_TRY_BYTES = 16


class Try(Struct):
    move: Move
    code: int  # the hash of its state


class Level(Struct):
    state: StateRecord  # 0 for the first level, whose moves are the starts
    end: Move  # of its moves
    next: Try
    last: Try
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
    level.next, level.last, level.end, move = Try(vm.tries), Try(vm.tries), vm.move, vm.moves
    while move < level.end:
        level.last, move = _offer(vm, level.last, move, True), after(move)
    return 0


def run(vm: Search, _: int) -> int:
    release_gil(vm)
    while True:
        level = level_at(vm, vm.depth)
        if level.next == level.last:
            if not vm.depth:
                return EXHAUSTED
            vm.chains[level.chain] = level.below
            vm.depth -= 1
        else:
            chosen, level.next = level.next, Try(level.next + _TRY_BYTES)
            if _try(vm, chosen.move, chosen.code, level):
                vm.found = record_of(chosen.move)
                return GOAL


@inline
def _try(vm: Search, move: Move, code: int, level: Level) -> int:
    """Cut a move off, or enter its state. Returns whether that is a goal."""
    record = record_of(move)
    if move.note == FAILED:
        if _is_on_path(vm, record, code):
            return False
        move.note = calls.estimate(vm, record)
    bound = move.cost + float_of(move.note)
    if _is_of_no_use(vm, bound):
        return False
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
    top.state, top.next, top.end, top.chain = record, level.last, vm.move, _chain(code)
    top.below, vm.chains[top.chain] = Level(vm.chains[top.chain]), top
    _price_moves(vm, top, level.end, level.state if level.state else record)
    if vm.estimate:
        calls.speculate(vm, _estimate_moves, top)
    _sift(vm, top)
    return False


@inline
def _is_of_no_use(vm: Search, bound: float) -> int:
    """Once true, it stays so for the pass. It is false for a NaN, which stands for no estimate."""
    return (bound >= vm.to_beat) | ((bound > vm.ceiling) & (bound >= vm.cut_off))


@inline
def _price_moves(vm: Search, level: Level, move: Move, way_back: StateRecord) -> None:
    """Price them from the start, and offer all that do not just undo the last."""
    last, cost, header = level.next, level.state.cost, level.state.header
    while move < level.end:
        vm.generated += 1
        add_cost_of(vm, move, cost, header)
        last = _offer(vm, last, move, difference(way_back, record_of(move)) != 0)
        move = after(move)
    level.last = last


@inline
def _offer(vm: Search, top: Try, move: Move, is_kept: int) -> Try:
    top.move, top.code, move.note = move, hash_of(record_of(move)), FAILED if vm.estimate else 0
    store.expect(vm, top.code)
    return Try(top + _TRY_BYTES * is_kept)


def _estimate_moves(vm: Search, level: Level) -> int:
    """They are estimated one after another, so that the heuristic's cache misses overlap."""
    for place in range(level.next, level.last, _TRY_BYTES):
        move = Try(place).move
        move.note = calls.run_on(vm, vm.estimate, record_of(move))
    return 0


@inline
def _sift(vm: Search, level: Level) -> None:
    """Drop the moves that are cut off."""
    top = level.next
    for place in range(level.next, level.last, _TRY_BYTES):
        move = Try(place).move
        top.move, top.code = move, Try(place).code
        top = Try(top + _TRY_BYTES * (1 - _is_of_no_use(vm, move.cost + float_of(move.note))))
    level.last = top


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
