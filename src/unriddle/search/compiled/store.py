"""The states seen so far: records in order of discovery, and a hash index over them.

Keeping the records apart from the index lets them grow in place by small steps, and keeps the
recent ones, which most moves lead back to, together in the cache. The index's size is a power of
two above the number of nodes, so a 32-bit slot has bits to spare for a *tag*:

    with 2**20 slots     | 12 bits of the state's hash | node, 20 bits |     0 is an empty slot

A state belongs to a *group* of eight slots, or to the next if that is full. One vector comparison
finds the slots with its tag, so a look-up seldom loops, or reads the record of another state.
"""

from typing import Any

import numpy as np

from unriddle.native import helper
from unriddle.native.bits import i64, shift_down, trailing_zeros, u32, u64, without_lowest_bit
from unriddle.native.hints import prefetch
from unriddle.native.vectors import VectorType, bitmask, load, minimum, select
from unriddle.search.compiled.work import Node, Record, Records, Work

_GOLDEN = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio
_LOOKAHEAD = 32
_NODES_A_SLICE = 1 << 16  # between two chances for Ctrl-C
_GROUP = VectorType(np.uint32, 8)


@helper
def hash_of(record: Record) -> int:
    """The upper half chooses the slot, and the lower half gives the tag."""
    mixed, factor = u64(0), u64(_GOLDEN)
    for k in range(len(record.state)):  # no word waits for the one before
        product = u64(record.state[k]) * factor
        mixed, factor = mixed + u64(product ^ u64(product >> 32)), factor * u64(_GOLDEN)
    return i64(mixed * u64(_GOLDEN))


@helper
def same_state(first: Record, second: Record) -> bool:
    difference = 0
    for k in range(len(first.state)):
        difference |= first.state[k] ^ second.state[k]
    return difference == 0


@helper
def copy_state(source: Record, target: Record) -> None:
    for k in range(len(source.state)):
        target.state[k] = source.state[k]


@helper
def _home(index: Any, code: int) -> int:
    return shift_down(code, 32) & len(index) - _GROUP.lanes


@helper
def _next_group(index: Any, group: int) -> int:
    return group + _GROUP.lanes & len(index) - 1


@helper
def _tag(index: Any, code: int) -> int:
    return i64(u32(code)) & -len(index)


@helper
def expect(index: Any, record: Record) -> None:
    """Start fetching the slot where a search for this state will begin."""
    prefetch(index, _home(index, hash_of(record)))


@helper
def expect_node(nodes: Records, index: Any, record: Record) -> None:
    """Some time after `expect`, start fetching the node that probably has this state."""
    code = hash_of(record)
    group, tag = _home(index, code), _tag(index, code)
    tagged = bitmask(load(_GROUP, index, group) & -len(index) == tag)
    slot = index[group + trailing_zeros(tagged) % _GROUP.lanes]
    prefetch(nodes, select(tagged != 0, slot ^ tag, 0))


@helper
def find(nodes: Records, index: Any, record: Record) -> tuple[Node, int]:
    """The node that has this record's state, or 0, and the slot that it has or would have."""
    code = hash_of(record)
    group, tag = _home(index, code), _tag(index, code)
    while True:
        slots = load(_GROUP, index, group)
        empty = bitmask(slots == 0)
        tagged = bitmask(slots & -len(index) == tag) & ~empty
        while tagged:
            slot = group + trailing_zeros(tagged)
            if same_state(nodes[index[slot] ^ tag], record):
                return index[slot] ^ tag, slot
            tagged = without_lowest_bit(tagged)
        if empty:
            return 0, group + trailing_zeros(empty)
        group = _next_group(index, group)


@helper
def add(work: Work, record: Record, slot: int) -> Node:
    """A new node with this record's state, at the empty slot that `find` gave."""
    at = work.cursor[0]
    node = at.stored = at.indexed = at.stored + 1
    copy_state(record, work.nodes[node])
    work.index[slot] = _tag(work.index, hash_of(record)) | node
    return node


@helper
def catch_up(work: Work) -> bool:
    """Go on filling an index that Python has enlarged and emptied. True once it is whole."""
    at, nodes, index = work.cursor[0], work.nodes, work.index
    last = minimum(at.stored, at.indexed + _NODES_A_SLICE)
    for node in range(at.indexed + 1, last + 1):
        expect(index, nodes[minimum(node + _LOOKAHEAD, at.stored)])
        code = hash_of(nodes[node])
        group = _home(index, code)
        while index[group + _GROUP.lanes - 1]:
            group = _next_group(index, group)
        empty = bitmask(load(_GROUP, index, group) == 0)
        index[group + trailing_zeros(empty)] = _tag(index, code) | node
    at.indexed = last
    return last == at.stored
