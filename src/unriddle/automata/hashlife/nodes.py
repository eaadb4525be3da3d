"""The hash table in which each square has one number, and the kernels that keep it.

A record is 32 bytes, half a cache line: a leaf's 16 rows, or else eight words,

    NW  NE  SW  SE  RESULT  SLOW_RESULT  SLOW_STEP  CREDIT

where the slow result is the centre after only 2^SLOW_STEP generations, and each garbage collection
costs a node one credit. Number 0 is the empty square of every level.

Records lie in the order of their making, so those that are used together tend to be close. The
index is probed linearly, and has a record's number under some bits of its hash: a search reads no
record but the one that it finds, and for a new node none at all.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from unriddle.native import Array, Const, helper, kernel
from unriddle.native.bits import GOLDEN, i64, mul_high, shift_down, u32
from unriddle.native.hints import prefetch
from unriddle.native.vectors import Vector, VectorType, any_lane, load, reinterpret, store

Quad: TypeAlias = tuple[int, int, int, int]
"""Four nodes: north-west, north-east, south-west and south-east."""

LEAF_LEVEL = 4
RECORD_WORDS = 8
NW, NE, SW, SE, RESULT, SLOW_RESULT, SLOW_STEP, CREDIT = range(8)
EMPTY, UNKNOWN = 0, 0xFFFF_FFFF
LEAF = VectorType(np.uint16, 16)

_RECORD, _HALVES = VectorType(np.uint32, RECORD_WORDS), VectorType(np.uint64, 4)
_LEAF_BIT = 1 << 31  # in the index
_MIX = 0x2545_F491_4F6C_DD1D
_AHEAD = 16


class NodeTable(NamedTuple):
    """The records, and their index. Whoever adds records has made sure that they fit."""

    records: Array[np.uint32]
    is_leaf: Array[np.bool_]
    slots: Array[np.uint32]  # the index: two for each record that fits, and 0 in the free ones
    used: Array[np.int64]  # one number: the records in use
    number_mask: int  # the bits of a slot that hold a record's number


@helper
def field(table: NodeTable, node: int, which: int) -> int:
    return i64(table.records[RECORD_WORDS * node + which])


@helper
def children(table: NodeTable, node: int) -> Quad:
    return (
        field(table, node, NW),
        field(table, node, NE),
        field(table, node, SW),
        field(table, node, SE),
    )


@helper
def leaf_rows(table: NodeTable, leaf: int) -> Vector:
    return load(LEAF, table.records, RECORD_WORDS * leaf)


@helper
def _folded(x: int, y: int) -> int:
    """Two words, hashed by folding their 128-bit product with constants."""
    x, y = x ^ GOLDEN, y ^ _MIX
    return i64(x * y) ^ i64(mul_high(x, y))


@helper
def _node_hash(quad: Quad) -> int:
    north, south = quad[NW] | (quad[NE] << 32), quad[SW] | (quad[SE] << 32)
    return (_folded(north, south) * GOLDEN) & ~_LEAF_BIT


@helper
def _leaf_hash(rows: Vector) -> int:
    words = reinterpret(_HALVES, rows)
    north, south = _folded(i64(words[0]), i64(words[1])), _folded(i64(words[2]), i64(words[3]))
    return ((north * _MIX + south) * GOLDEN) | _LEAF_BIT


@helper
def _first_slot(table: NodeTable, hashed: int) -> int:
    return (shift_down(hashed, 32) * len(table.slots)) >> 32


@helper
def _next_slot(table: NodeTable, slot: int) -> int:
    return slot + 1 if slot + 1 < len(table.slots) else 0


@helper
def _tag(table: NodeTable, hashed: int) -> int:
    return i64(u32(hashed)) & ~table.number_mask


@helper
def _new_record(table: NodeTable, slot: int, tag: int) -> int:
    number = table.used[0]
    table.used[0], table.slots[slot] = number + 1, tag | number
    table.is_leaf[number] = tag >= _LEAF_BIT
    return number


@helper
def expect(table: NodeTable, quad: Quad) -> None:
    """Start fetching what `join` will read, so that several searches wait for memory at once."""
    prefetch(table.slots, _first_slot(table, _node_hash(quad)))


@helper
def join(table: NodeTable, quad: Quad) -> int:
    """The node with these children."""
    if not quad[NW] | quad[NE] | quad[SW] | quad[SE]:
        return EMPTY
    hashed = _node_hash(quad)
    slot, tag = _first_slot(table, hashed), _tag(table, hashed)
    while table.slots[slot]:
        node = i64(table.slots[slot]) ^ tag
        if node <= table.number_mask and children(table, node) == quad:
            return node
        slot = _next_slot(table, slot)
    node = _new_record(table, slot, tag)
    for which, value in enumerate((*quad, UNKNOWN, EMPTY, UNKNOWN, 0)):
        table.records[RECORD_WORDS * node + which] = value
    return node


@helper
def leaf_with(table: NodeTable, rows: Vector) -> int:
    """The leaf with these rows."""
    if not any_lane(reinterpret(_HALVES, rows) != 0):
        return EMPTY
    hashed = _leaf_hash(rows)
    slot, tag = _first_slot(table, hashed), _tag(table, hashed)
    while table.slots[slot]:
        leaf = i64(table.slots[slot]) ^ tag
        if leaf <= table.number_mask and not any_lane(
            reinterpret(_HALVES, leaf_rows(table, leaf) ^ rows) != 0
        ):
            return leaf
        slot = _next_slot(table, slot)
    leaf = _new_record(table, slot, tag)
    store(table.records, RECORD_WORDS * leaf, rows)
    return leaf


@kernel
def add_all(
    table: NodeTable, contents: Const[Array[np.uint32]], leaves: bool, numbers: Array[np.uint32]
) -> None:
    """Give the number of each leaf of 16 rows in `contents`, or of each node of four children."""
    for i in range(len(numbers)):
        if leaves:
            numbers[i] = leaf_with(table, load(LEAF, contents, RECORD_WORDS * i))
        else:
            quad = contents[4 * i : 4 * i + 4]
            numbers[i] = join(table, (i64(quad[NW]), i64(quad[NE]), i64(quad[SW]), i64(quad[SE])))


@helper
def _hash_of(table: NodeTable, number: int) -> int:
    if table.is_leaf[number]:
        return _leaf_hash(leaf_rows(table, number))
    return _node_hash(children(table, number))


@kernel
def reindex(table: NodeTable, first: int, stop: int) -> None:
    """Enter these records in the index, which lacks them."""
    for number in range(first, stop):
        prefetch(table.slots, _first_slot(table, _hash_of(table, min(number + _AHEAD, stop - 1))))
        hashed = _hash_of(table, number)
        slot = _first_slot(table, hashed)
        while table.slots[slot]:
            slot = _next_slot(table, slot)
        table.slots[slot] = _tag(table, hashed) | number


@kernel
def collect_garbage(table: NodeTable, roots: Array[np.uint32], keep_results: bool) -> None:
    """Keep what the roots and the nodes in credit reach, renumbered. This overwrites the index."""
    count = table.used[0]
    numbers, queue = table.slots[:count], table.slots[count:]
    numbers[:] = 0
    _mark(table, roots, RESULT + 2 * keep_results, numbers, queue)
    kept = 1
    for old in range(1, count):
        if numbers[old]:
            numbers[old], table.is_leaf[kept] = kept, table.is_leaf[old]
            record = load(_RECORD, table.records, RECORD_WORDS * old)
            store(table.records, RECORD_WORDS * kept, record)
            kept += 1
    table.used[0] = kept
    for node in range(1, kept):
        if not table.is_leaf[node]:
            _renumber(table.records[RECORD_WORDS * node :], numbers, keep_results)
    for i in range(len(roots)):
        roots[i] = numbers[roots[i]]


@helper
def _mark(table: NodeTable, roots: Vector, links: int, marks: Vector, queue: Vector) -> None:
    """Mark what can be reached through the first so many words of each node."""
    done = queued = 0
    for root in roots:
        queued = _visit(table, i64(root), marks, queue, queued)
    for node in range(1, len(marks)):
        if not table.is_leaf[node] and field(table, node, CREDIT) > 1:
            queued = _visit(table, node, marks, queue, queued)
    while done < queued:
        prefetch(table.records, RECORD_WORDS * i64(queue[min(done + _AHEAD, queued - 1)]))
        for which in range(links):
            queued = _visit(table, field(table, i64(queue[done]), which), marks, queue, queued)
        done += 1


@helper
def _visit(table: NodeTable, number: int, marks: Vector, queue: Vector, queued: int) -> int:
    if number in (EMPTY, UNKNOWN) or marks[number]:
        return queued
    marks[number], queue[queued] = 1, number
    return queued + (not table.is_leaf[number])


@helper
def _renumber(record: Vector, numbers: Vector, keep_results: bool) -> None:
    record[CREDIT] -= record[CREDIT] > 0
    if not keep_results:
        record[RESULT], record[SLOW_RESULT], record[SLOW_STEP] = UNKNOWN, EMPTY, UNKNOWN
    for which in range(SLOW_STEP):
        if record[which] != UNKNOWN:
            record[which] = numbers[record[which]]
