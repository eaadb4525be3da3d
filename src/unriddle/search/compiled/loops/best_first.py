"""Breadth-first search, Dijkstra's algorithm and A*, as one loop.

Once the index outgrows the cache, the first look at each new state waits for memory. So several
states are expanded before any of their moves is filed, and those waits overlap. That is only
looking ahead: if filing changes what comes next, as it may in A*, the rest of the batch is dropped.
"""

from __future__ import annotations

from unriddle.search.compiled.loops import calls, queue, store
from unriddle.search.compiled.loops.records import (
    CEILING,
    EXHAUSTED,
    GOAL,
    INFINITY,
    IS_FLOAT,
    PARENT_MASK,
    Move,
    Search,
    add_cost_of,
    after,
    hash_of,
    record_of,
)
from unriddle.translate.runtime.dialect import Words, bits_of, float_of, inline, stack
from unriddle.translate.runtime.machine import release_gil

_LARGEST_BATCH = 24
_BATCH_BYTES = 1 << 14  # of moves, so that they stay in the nearest cache
_CACHED_WORDS = 1 << 16  # past so many, the records that moves lead back to are fetched ahead too
_STALE = 0


def run(vm: Search, _: int) -> int:
    ends = stack(_LARGEST_BATCH)  # for each entry of the batch, the end of its moves
    while vm.now_first < vm.now_words or queue.advance(vm):
        release_gil(vm)
        entry = _upcoming(vm, 0)
        if _is_stale(vm, entry):
            _take(vm)
            continue
        if float_of(vm.floor) > vm.ceiling:
            return CEILING
        vm.found = entry[vm.entry_words - 1]
        if calls.expand(vm, store.record_at(vm, vm.found), vm.moves):
            _take(vm)
            return GOAL
        ends[0] = vm.move
        _hash_moves(vm, vm.moves)
        vm.expanded_ahead, vm.moves_end = 1, vm.move
        if vm.batch > 1 and vm.now_words - vm.now_first > vm.entry_words:
            calls.speculate(vm, _look_ahead, ends)
        _file_batch(vm, ends, vm.expanded_ahead)
    return EXHAUSTED


@inline
def _upcoming(vm: Search, place: int) -> Words:
    """A* serves the newest entry of a priority first, and the others the oldest."""
    if vm.estimate:
        return vm.now.at(vm.now_words - (place + 1) * vm.entry_words)
    return vm.now.at(vm.now_first + place * vm.entry_words)


@inline
def _take(vm: Search) -> int:
    node = _upcoming(vm, 0)[vm.entry_words - 1]
    if vm.estimate:
        vm.now_words -= vm.entry_words
    else:
        vm.now_first += vm.entry_words
    return node


@inline
def _is_stale(vm: Search, entry: Words) -> int:
    cost, node = entry[vm.entry_words - 2], entry[vm.entry_words - 1]
    return cost > bits_of(store.record_at(vm, node).cost)


@inline
def _hash_moves(vm: Search, move: Move) -> None:
    while move < vm.move:
        move.note = hash_of(record_of(move))
        store.expect(vm, move.note)
        move = after(move)


def _look_ahead(vm: Search, ends: Words) -> int:
    """Expand the entries after the first, up to a goal or to one that fails."""
    for k in range(1, min(vm.batch, (vm.now_words - vm.now_first) // vm.entry_words)):
        entry, first = _upcoming(vm, k), vm.move
        if _is_stale(vm, entry):
            ends[k] = _STALE
        else:
            record = store.record_at(vm, entry[vm.entry_words - 1])
            if first - vm.moves > _BATCH_BYTES or calls.run_on(vm, vm.expand, record):
                break
            _hash_moves(vm, first)
            ends[k], vm.moves_end = vm.move, vm.move
        vm.expanded_ahead = k + 1
    return 0


@inline
def _file_batch(vm: Search, ends: Words, count: int) -> None:
    move = vm.moves
    while vm.node_words > _CACHED_WORDS and move < vm.moves_end:
        store.expect_record(vm, move.note)
        move = after(move)
    move = vm.moves
    for k in range(count):
        parent = _take(vm)
        if ends[k] == _STALE:
            continue
        calls.count_expansion(vm)
        record, waiting = store.record_at(vm, parent), vm.now_words
        cost, header = record.cost, record.header
        while move < ends[k]:
            vm.generated += 1
            if move.cost != INFINITY:
                if vm.is_breadth_first and move.cost != vm.unit:
                    _set_unit(vm, move.cost, parent)
                add_cost_of(vm, move, cost, header)
                _file(vm, move, parent)
            move = after(move)
        if (
            vm.estimate and vm.now_words != waiting
        ):  # a new entry is now ahead of the batch's others
            vm.batch = max(vm.batch - (count - 1 - k), 1)
            return
    vm.batch = min(vm.batch + 1, _LARGEST_BATCH)


def _set_unit(vm: Search, cost: float, parent: int) -> None:
    """The first move sets it. For one that differs, Python is left to raise the error."""
    if vm.unit >= 0.0:
        vm.reason = 0
        calls.expand_in_python(vm, store.record_at(vm, parent), vm.moves)
    vm.unit = cost


@inline
def _file(vm: Search, move: Move, parent: int) -> None:
    """Store and queue a move, if it is the cheapest way yet into its state."""
    new = record_of(move)
    node = store.find(vm, new, move.note)
    if node > 0:
        known = store.record_at(vm, node)
        if new.cost >= known.cost:
            if vm.wants_ties and new.cost == known.cost:
                store.note_tie(vm, node, parent, new.cost)
            return
        store.take_exact_state(vm, known, new)
        known.cost = new.cost
        known.header = (known.header & ~(PARENT_MASK | IS_FLOAT)) | (new.header & IS_FLOAT) | parent
    elif new.cost == INFINITY:
        return
    else:
        new.header |= parent
        node = store.add(vm, new, move.note, node)
    priority = new.cost + float_of(calls.estimate(vm, new)) if vm.estimate else new.cost
    if priority != INFINITY:
        queue.push(vm, bits_of(priority), bits_of(new.cost), node)
