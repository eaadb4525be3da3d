"""The priority queue: a radix heap, whose buckets are lists threaded through the nodes.

A node's *key* is its priority's bits, which for floats that aren't negative are in the same order
as the numbers. The keys served never decrease, and the last is the *floor*. Read keys in base 64:
a node's bucket is the highest digit in which its key differs from the floor, and its value there.

    floor   .. 07 21 05
    key     .. 07 21 09     level 0, bucket 9: all the nodes here have this very key
    key     .. 07 40 02     level 1, bucket 40

Nodes are served from level 0. When that is empty, the least key of the lowest bucket becomes the
floor, and that bucket's nodes fall to lower levels. With small integer costs few nodes ever move.

A key below the floor, which an inconsistent heuristic can give, counts as the floor: such a node
is served at once. The lists are doubly linked, so a node that gets cheaper is moved, not copied,
and the queue needs no memory of its own. A node that is its own `before` is in no list.
"""

from unriddle.native import helper
from unriddle.native.bits import bit_length, trailing_zeros
from unriddle.native.user import bits_of
from unriddle.native.vectors import maximum, minimum
from unriddle.search.compiled.work import Node, Record, Work

DIGIT_BITS = 6
RADIX = 1 << DIGIT_BITS
LEVELS = 11

FIELDS = [("estimate", "f4"), ("before", "u4"), ("after", "u4")]


@helper
def priority(record: Record) -> float:
    return record.cost + type(record.cost)(record.estimate)


@helper
def _key(record: Record) -> int:
    return bits_of(priority(record))


@helper
def _bucket(record: Record, floor: int) -> tuple[int, int]:
    key = maximum(_key(record), floor)
    level = bit_length((key ^ floor) >> 1) // DIGIT_BITS
    return level, key >> level * DIGIT_BITS & RADIX - 1


@helper
def push(work: Work, node: Node) -> None:
    record = work.nodes[node]
    level, digit = _bucket(record, work.cursor[0].floor)
    bucket = level * RADIX + digit
    first = work.heads[bucket]
    record.before, record.after = 0, first
    work.nodes[first].before = work.heads[bucket] = node
    work.occupied[level] |= 1 << digit


@helper
def remove(work: Work, node: Node) -> None:
    """Take `node` out of the queue, if it is there. Call this before changing its cost."""
    record = work.nodes[node]
    before, after = record.before, record.after
    if before == node:
        return
    record.before, work.nodes[after].before = node, before
    if before:
        work.nodes[before].after = after
        return
    level, digit = _bucket(record, work.cursor[0].floor)
    work.heads[level * RADIX + digit] = after
    work.occupied[level] ^= (after == 0) << digit


@helper
def is_empty(work: Work) -> bool:
    return _lowest_level(work) == LEVELS


@helper
def front(work: Work, limit: float) -> Node:
    """A node of the least priority, left in the queue. 0 if there is none up to `limit`."""
    at = work.cursor[0]
    highest = maximum(bits_of(limit), at.floor)
    if not work.occupied[0] and not _refill(work, highest):
        return 0
    digit = trailing_zeros(work.occupied[0])
    key = at.floor & -RADIX | digit
    if key > highest:
        return 0
    at.floor = key
    return int(work.heads[digit])


@helper
def _lowest_level(work: Work) -> int:
    level = 0
    while level < LEVELS and not work.occupied[level]:
        level += 1
    return level


@helper
def _refill(work: Work, highest: int) -> bool:
    """Spread the lowest bucket over the levels below it, if it has a key up to `highest`."""
    level = _lowest_level(work)
    if level == LEVELS:
        return False
    digit = trailing_zeros(work.occupied[level])
    node = first = work.heads[level * RADIX + digit]
    least = _key(work.nodes[first])
    while node:
        node, least = work.nodes[node].after, minimum(least, _key(work.nodes[node]))
    if least > highest:
        return False
    work.cursor[0].floor, work.heads[level * RADIX + digit] = least, 0
    work.occupied[level] ^= 1 << digit
    while first:
        node, first = first, work.nodes[first].after
        push(work, node)
    return True
