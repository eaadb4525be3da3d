"""The priority queue: a radix heap, whose buckets are lists threaded through the nodes.

A node's *key* is its priority's bits, which for floats that aren't negative are in the same order
as the numbers. No key is below the *floor*. Read keys in base 512: a node's bucket is the highest
digit in which its key differs from the floor, and its value there.

    floor   .. 007 210 005
    key     .. 007 210 009     level 0, bucket 9: all the nodes here have this very key
    key     .. 007 400 002     level 1, bucket 400

So the buckets are in the order of their keys, and two bit scans find the lowest that is occupied.
If that is in level 0, or has few nodes, it is served. Otherwise its least key becomes the floor,
and its nodes fall to lower levels. With small integer costs few nodes ever move.

A key below the floor, which an inconsistent heuristic can give, counts as the floor: such a node
is served at once. The lists are doubly linked, so a node that gets cheaper is moved, not copied,
and the queue needs no memory of its own. A node that is its own `before` is in no list, and the
first of a list has its bucket there, counted from `_FIRST`.
"""

from unriddle.native import helper
from unriddle.native.bits import bit_length, i64, trailing_zeros
from unriddle.native.user import bits_of
from unriddle.native.vectors import maximum, minimum, select
from unriddle.search.compiled.work import Node, Record, Work

DIGIT_BITS = 9
RADIX = 1 << DIGIT_BITS
BUCKETS = 63 // DIGIT_BITS * RADIX
FEW = 8  # so short a list is searched for its least key

FIELDS = [("estimate", "f4"), ("before", "u4"), ("after", "u4")]

_FIRST = (1 << 32) - BUCKETS  # above every node


@helper
def _key(record: Record) -> int:
    return bits_of(record.cost + type(record.cost)(record.estimate))


@helper
def push(work: Work, node: Node) -> None:
    at, record = work.cursor, work.nodes[node]
    key = maximum(_key(record), at.floor)
    level = bit_length((key ^ at.floor) >> 1) // DIGIT_BITS
    bucket = level * RADIX + (key >> level * DIGIT_BITS & RADIX - 1)
    first = work.heads[bucket]
    record.before, record.after = _FIRST + bucket, first
    work.nodes[first].before = work.heads[bucket] = node
    work.occupied[bucket >> 6] |= 1 << (bucket & 63)
    at.summary |= 1 << (bucket >> 6)


@helper
def remove(work: Work, node: Node) -> None:
    """Take `node` out of the queue, if it is there."""
    record = work.nodes[node]
    before, after = i64(record.before), i64(record.after)
    if before == node:
        return
    record.before, work.nodes[after].before = node, before
    if before < _FIRST:
        work.nodes[before].after = after
    else:
        _set_head(work, before - _FIRST, after)


@helper
def _set_head(work: Work, bucket: int, node: Node) -> None:
    """Let an occupied bucket begin with `node`, or with 0 be empty."""
    word = work.occupied[bucket >> 6] ^ i64(node == 0) << (bucket & 63)
    work.heads[bucket], work.occupied[bucket >> 6] = node, word
    work.cursor.summary ^= i64(word == 0) << (bucket >> 6)


@helper
def front(work: Work, limit: float) -> Node:
    """A node of the least priority, left in the queue. 0 if there is none up to `limit`."""
    at = work.cursor
    highest = maximum(bits_of(limit), at.floor)
    while at.summary:
        word = trailing_zeros(at.summary)
        bucket = word << 6 | trailing_zeros(work.occupied[word])
        node = i64(work.heads[bucket])
        if bucket < RADIX:
            key = at.floor & -RADIX | bucket
            if key > highest:
                break
            at.floor = key
            return node
        node, key, count = _least(work, node)
        if key > highest:
            break
        if count <= FEW:
            return node
        _spread(work, bucket, key)
    return 0


@helper
def _least(work: Work, node: Node) -> tuple[Node, int, int]:
    """The node with the least key in the list from `node` on, that key, and the list's length."""
    best, least, count = node, _key(work.nodes[node]), 0
    while node:
        key = _key(work.nodes[node])
        best, least = select(key < least, node, best), minimum(key, least)
        node, count = i64(work.nodes[node].after), count + 1
    return best, least, count


@helper
def _spread(work: Work, bucket: int, least: int) -> None:
    """Raise the floor to the least key of the lowest bucket, whose nodes fall to lower levels."""
    first, work.cursor.floor = i64(work.heads[bucket]), least
    _set_head(work, bucket, 0)
    while first:
        node, first = first, i64(work.nodes[first].after)
        push(work, node)
