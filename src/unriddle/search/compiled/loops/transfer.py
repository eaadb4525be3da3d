"""Taking over a plain search's work, and giving results back. Python calls these, with the GIL.

`vm.given` is a list of Python's to read, and `vm.results` one to append to.
"""

from __future__ import annotations

from unriddle.search.compiled.loops import calls, ida, queue, store
from unriddle.search.compiled.loops.records import (
    IS_FLOAT,
    PARENT_MASK,
    Search,
    StateRecord,
    begin_move,
    hash_of,
    record_of,
)
from unriddle.translate.runtime import capi
from unriddle.translate.runtime.bridge import from_python, to_python
from unriddle.translate.runtime.capi import Object
from unriddle.translate.runtime.dialect import Routine, bits_of, call
from unriddle.translate.runtime.machine import UNUSUAL, empty_scratch, fail, new_value
from unriddle.translate.runtime.objects import TUPLE, Box, boxed

CHUNK = 4096  # states that are made into Python objects at a time


def _given(vm: Search, place: int) -> Box:
    empty_scratch(vm)
    return from_python(vm, capi.PyList_GetItem(vm.given, place), 0)


def _packed(vm: Search, state: Box, cost: Box) -> StateRecord:
    begin_move(vm, vm.moves)
    return record_of(calls.write_move(vm, state, cost))


def _node_of(vm: Search, state: Box) -> int:
    record = _packed(vm, state, boxed(0))
    return max(store.find(vm, record, hash_of(record)), 0)


def take_costs(vm: Search, count: int) -> int:
    """Each is a pair of a new state and its cost."""
    for k in range(count):
        pair = _given(vm, k).items
        record = _packed(vm, pair[0], pair[1])
        absent = store.find(vm, record, hash_of(record))
        if absent > 0:  # two states that Python tells apart, and we can't
            fail(vm, UNUSUAL)
        store.add(vm, record, hash_of(record), absent)
    return 0


def take_parents(vm: Search, count: int) -> int:
    """Each is a pair of a state and its parent."""
    for k in range(count):
        pair = _given(vm, k).items
        record = store.record_at(vm, _node_of(vm, pair[0]))
        record.header |= _node_of(vm, pair[1])
    return 0


def take_entries(vm: Search, count: int) -> int:
    """Each is a priority, a cost and a state."""
    for k in range(count):
        entry = _given(vm, k).items
        key, cost = bits_of(calls.as_float(vm, entry[0])), bits_of(calls.as_float(vm, entry[1]))
        node = _node_of(vm, entry[2])
        if cost == bits_of(store.record_at(vm, node).cost):
            store.take_exact_state(vm, store.record_at(vm, node), record_of(vm.moves))
        queue.push(vm, key, cost, node)
    return 0


def take_starts(vm: Search, count: int) -> int:
    begin_move(vm, vm.moves)
    for k in range(count):
        calls.write_move(vm, _given(vm, k), boxed(0))
    return ida.begin_pass(vm, 0)


def find_given(vm: Search, _: int) -> int:
    """The node of the one state that is given, or 0."""
    return _node_of(vm, _given(vm, 0))


def _give(vm: Search, item: Object) -> None:
    capi.PyList_Append(vm.results, item)
    capi.Py_DecRef(item)


def give_cost(vm: Search, record: StateRecord) -> int:
    is_float, cost = record.header & IS_FLOAT, record.cost
    _give(vm, capi.PyFloat_FromDouble(cost) if is_float else capi.PyLong_FromLongLong(int(cost)))
    return 0


def give_state(vm: Search, record: StateRecord) -> int:
    empty_scratch(vm)
    _give(vm, to_python(vm, calls.unpack(vm, record)))
    return 0


def give_path(vm: Search, node: int) -> int:
    """The states from a node back to a start."""
    while node:
        give_state(vm, store.record_at(vm, node))
        node = store.record_at(vm, node).header & PARENT_MASK
    return 0


def give_stack(vm: Search, _: int) -> int:
    """The cost of the goal that a depth-first pass has found, and the states up to it."""
    give_cost(vm, StateRecord(vm.found))
    for depth in range(1, vm.depth + 1):
        give_state(vm, ida.level_at(vm, depth).state)
    return give_state(vm, StateRecord(vm.found))


def _give_parent(vm: Search, record: StateRecord) -> int:
    """In a tuple, which is empty for a start."""
    parent = record.header & PARENT_MASK
    empty_scratch(vm)
    found = new_value(vm, TUPLE, parent != 0)
    if parent:
        found.items[0] = calls.unpack(vm, store.record_at(vm, parent))
    _give(vm, to_python(vm, found))
    return 0


def give_states(vm: Search, node: int) -> int:
    return _give_chunk(vm, node, give_state)


def give_costs(vm: Search, node: int) -> int:
    return _give_chunk(vm, node, give_cost)


def give_parents(vm: Search, node: int) -> int:
    return _give_chunk(vm, node, _give_parent)


def _give_chunk(vm: Search, node: int, give: Routine) -> int:
    """Something of each of the next nodes up to the ceiling. Returns the node to go on from."""
    count = 0
    while count < CHUNK and node < vm.node_words:
        if store.record_at(vm, node).cost <= vm.ceiling:
            call(give, vm, store.record_at(vm, node))
            count += 1
        node = store.next_node(vm, node)
    return node


def count_states(vm: Search, _: int) -> int:
    """Those that cost at most the ceiling."""
    count, node = 0, store.FIRST_NODE
    while node < vm.node_words:
        count += store.record_at(vm, node).cost <= vm.ceiling
        node = store.next_node(vm, node)
    return count
