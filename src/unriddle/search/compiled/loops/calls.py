"""Calling the user's code: compiled if that succeeds, and otherwise in Python."""

from __future__ import annotations

from unriddle.search.compiled.loops.records import (
    IS_FLOAT,
    LARGEST_INT,
    Move,
    Search,
    StateRecord,
    begin_move,
    begin_reading,
    end_move,
)
from unriddle.translate.runtime.bridge import call_python
from unriddle.translate.runtime.dialect import Routine, bits_of, call, inline, rarely
from unriddle.translate.runtime.machine import (
    FAILED,
    MISFIT,
    RAISED,
    ask,
    attempt,
    empty_scratch,
    fail,
    new_value,
    release_gil,
)
from unriddle.translate.runtime.objects import FLOAT, TRUE, TUPLE, Box, Number, kind_of, unboxed


@inline
def run_on(vm: Search, function: int, record: StateRecord) -> int:
    """Run compiled code on a state. If it fails, so does the caller."""
    begin_reading(vm, record)
    empty_scratch(vm)
    return call(function, vm, 0)


@inline
def _try_on(vm: Search, function: int, record: StateRecord) -> int:
    begin_reading(vm, record)
    empty_scratch(vm)
    return _unless_raised(vm, attempt(vm, function, 0))


@inline
def speculate(vm: Search, routine: Routine, argument: int) -> None:
    """Do work that may not be needed, as far as it goes without failing."""
    vm.is_speculating = True
    _unless_raised(vm, attempt(vm, routine, argument))
    vm.is_speculating = False


@inline
def _unless_raised(vm: Search, result: int) -> int:
    if result == FAILED and vm.reason == RAISED:
        fail(vm, RAISED)
    return result


@inline
def expand(vm: Search, record: StateRecord, first: Move) -> int:
    """Write the moves from a state, up to `vm.move`, unless it is a goal. Returns whether it is."""
    begin_move(vm, first)
    is_goal = _try_on(vm, vm.expand, record)
    return expand_in_python(vm, record, first) if is_goal == FAILED else is_goal


@inline
def estimate(vm: Search, record: StateRecord) -> int:
    """The bits of the heuristic's value."""
    bits = _try_on(vm, vm.estimate, record)
    return estimate_in_python(vm, record) if bits == FAILED else bits


@rarely
def expand_in_python(vm: Search, record: StateRecord, first: Move) -> int:
    moves = _ask_about(vm, vm.on_expand, record)
    begin_move(vm, first)
    if moves == TRUE:
        return True
    for k in range(moves.length):
        write_move(vm, moves.items[k].items[0], moves.items[k].items[1])
    return False


@rarely
def estimate_in_python(vm: Search, record: StateRecord) -> int:
    return bits_of(as_float(vm, _ask_about(vm, vm.on_estimate, record)))


def _ask_about(vm: Search, function: int, record: StateRecord) -> Box:
    empty_scratch(vm)
    arguments = new_value(vm, TUPLE, 1)
    arguments.items[0] = unpack(vm, record)
    answer = call_python(vm, function, arguments)
    release_gil(vm)
    return answer


def unpack(vm: Search, record: StateRecord) -> Box:
    begin_reading(vm, record)
    return Box(call(vm.unpack, vm, 0))


def write_move(vm: Search, state: Box, cost: Box) -> Move:
    move = vm.move
    call(vm.pack, vm, state)
    end_move(vm, as_float(vm, cost), 0 if cost & 1 else IS_FLOAT)
    return move


def as_float(vm: Search, cost: Box) -> float:
    if cost & 1 and unboxed(cost) < LARGEST_INT:
        return float(unboxed(cost))
    if kind_of(cost) != FLOAT:
        fail(vm, MISFIT)
    return Number(cost).x + 0.0  # which turns -0.0 into 0.0


@inline
def count_expansion(vm: Search) -> None:
    if vm.expanded == vm.due:
        vm.due = ask(vm, vm.on_allowance, vm.expanded, vm.stored)
        release_gil(vm)
    vm.expanded += 1
