"""The states seen so far: records in order of discovery, and a hash index over them.

Keeping the records apart from the index lets them grow in place by small steps, and keeps the
recent ones, which most moves lead back to, together in the cache. The index's size is a power of
two above the number of nodes, so a 32-bit slot has bits to spare for a *tag*:

    with 2**20 slots     | 12 bits of the state's hash | node, 20 bits |     0 is an empty slot

A state's hash gives it a *home* slot. It lives somewhere in that slot's *group* of eight, or in the
next if that is full. One vector comparison finds the slots with its tag, so a look-up seldom loops,
or reads the record of another state. A newcomer takes its very home, and moves the tenant aside,
so a single load is a good `guess` at any recent state.
"""

from typing import Any

import numpy as np

from unriddle.native import helper
from unriddle.native.bits import i64, shift_down, trailing_zeros, u32, u64
from unriddle.native.hints import prefetch, scratch, unlikely
from unriddle.native.user import copy_state, same_state
from unriddle.native.vectors import VectorType, bitmask, load, minimum
from unriddle.search.compiled.work import Node, Record, Records, Work

_GOLDEN = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio
_NODES_A_SLICE = 1 << 16  # between two chances for Ctrl-C
_GROUP = VectorType(np.uint32, 8)
_CODES = VectorType(np.int64, 256)


@helper
def hash_of(record: Record) -> int:
    """The upper half chooses the slot, and the lower half gives the tag."""
    mixed, factor = u64(0), u64(_GOLDEN)
    for k in range(len(record.state)):  # no word waits for the one before
        product = u64(record.state[k]) * factor
        mixed, factor = mixed + u64(product ^ u64(product >> 32)), factor * u64(_GOLDEN)
    return i64(mixed * u64(_GOLDEN))


@helper
def _home(index: Any, code: int) -> int:
    return shift_down(code, 32) & len(index) - 1


@helper
def _tag(index: Any, code: int) -> int:
    return i64(u32(code)) & -len(index)


@helper
def expect(index: Any, code: int) -> None:
    """Start fetching the slot where a search for this hash will begin."""
    prefetch(index, _home(index, code))


@helper
def guess(index: Any, code: int) -> Node:
    """The node at this hash's home if the tags agree, or else 0. It takes no branch."""
    node = index[_home(index, code)] ^ _tag(index, code)
    return node & (node - len(index)) >> 63


@helper
def find(nodes: Records, index: Any, record: Record) -> tuple[Node, int]:
    """The node that has this record's state. Or else 0, and an empty slot for `add`."""
    group, tag = _home(index, record.code) & -_GROUP.lanes, _tag(index, record.code)
    while True:
        slots = load(_GROUP, index, group)
        empty = bitmask(slots == 0)
        tagged = bitmask(slots & -len(index) == tag) & ~empty
        while unlikely(tagged != 0):
            node = index[group + trailing_zeros(tagged)] ^ tag
            if same_state(nodes[node], record):
                return node, 0
            tagged &= tagged - 1
        if empty:
            return 0, group + trailing_zeros(empty)
        group = group + _GROUP.lanes & len(index) - 1


@helper
def add(work: Work, record: Record, empty: int) -> Node:
    """A new node with this record's state, given the empty slot that `find` came to."""
    at = work.cursor
    node = at.stored = at.indexed = at.stored + 1
    copy_state(record, work.nodes[node])
    _settle(work.index, record.code, node, empty)
    return node


@helper
def _settle(index: Any, code: int, node: Node, empty: int) -> None:
    """Put `node` in its home, and whatever was there in the empty slot."""
    home = _home(index, code)
    index[empty] = index[home]
    index[home] = _tag(index, code) | node


@helper
def catch_up(work: Work) -> bool:
    """Go on filling an index that Python has enlarged and emptied. True once it is whole."""
    at, nodes, index = work.cursor, work.nodes, work.index
    last, codes = minimum(at.stored, at.indexed + _NODES_A_SLICE), scratch(_CODES)
    for first in range(at.indexed + 1, last + 1, _CODES.lanes):
        count = minimum(_CODES.lanes, last + 1 - first)
        for k in range(count):
            codes[k] = hash_of(nodes[first + k])
            expect(index, codes[k])
        for k in range(count):
            _settle(index, codes[k], first + k, _vacancy(index, codes[k]))
    at.indexed = last
    return last == at.stored


@helper
def _vacancy(index: Any, code: int) -> int:
    """The first empty slot on the way from this hash's home."""
    group = _home(index, code) & -_GROUP.lanes
    while True:
        empty = bitmask(load(_GROUP, index, group) == 0)
        if empty:
            return group + trailing_zeros(empty)
        group = group + _GROUP.lanes & len(index) - 1
