"""Sets, as sparse bit masks over the ids of their members.

A set's items are its *blocks* that are not empty, in order:

    a block     | id // 32 | a bit for each id % 32 |

So a set of letters or of small ints is a word or two, a set of cells a word for each tile, and
equal sets have equal words. Algebra is a merge of two rows of blocks.
"""

from __future__ import annotations

from unriddle.translate.runtime import comparing, dicts
from unriddle.translate.runtime.dialect import inline, popcount, trailing_zeros
from unriddle.translate.runtime.keys import id_of, value_of
from unriddle.translate.runtime.machine import MISFIT, Machine, allocate, fail, new_value
from unriddle.translate.runtime.objects import (
    DICT,
    LIST,
    READ_ONLY,
    SET,
    SET_WORDS,
    TUPLE,
    Box,
    Boxes,
    Dict,
    Set,
    boxed,
    unboxed,
)
from unriddle.translate.runtime.sequences import copy_items, require_writable, reserve

BITS = (1 << 32) - 1

_FEW = 4  # so few blocks are searched with no branch


@inline
def new_set(vm: Machine, kind: int, capacity: int) -> Set:
    result = Set(allocate(vm, SET_WORDS + capacity))
    result.kind, result.length, result.members = kind, 0, Dict(0)
    result.items, result.note = Boxes(result + 8 * SET_WORDS), capacity if kind == SET else 0
    return result


@inline
def _block_of(member_id: int) -> int:
    return ((member_id >> 5) << 32) | (1 << (member_id & 31))


@inline
def _place_for(blocks: Set, block: int) -> int:
    """The place of the first block whose number is not below this one's."""
    low, count = 0, blocks.length
    while count:
        half = count >> 1
        low += (count - half) & -_is_below(blocks.items[low + half], block)
        count = half
    return low


@inline
def _find(blocks: Set, block: int) -> int:
    """The place of the block that has this one's number, or else one that is past the end."""
    if blocks.length > _FEW:
        return _find_among_many(blocks, block)
    row, last = blocks.items, max(blocks.length - 1, 0)
    first_two = _is_below(row[0], block) + _is_below(row[min(1, last)], block)
    place = min(first_two + _is_below(row[min(2, last)], block), last)
    return blocks.length if (row[place] ^ block) >> 32 else place


@inline
def _is_below(block: int, other: int) -> int:
    return block < other & ~BITS


def _find_among_many(blocks: Set, block: int) -> int:
    place = min(_place_for(blocks, block), blocks.length - 1)
    return blocks.length if (blocks.items[place] ^ block) >> 32 else place


@inline
def _shared_bits(blocks: Set, block: int) -> int:
    """The bits of `block` that are in the set."""
    place = _find(blocks, block)
    is_there = -(place < blocks.length)
    return blocks.items[place & is_there] & block & BITS & is_there


@inline
def contains(blocks: Set, member_id: int) -> int:
    if blocks.length > _FEW and blocks.members:
        return _is_a_key(blocks.members, member_id)
    return _shared_bits(blocks, _block_of(member_id)) != 0


def _is_a_key(table: Dict, key_id: int) -> int:
    return dicts.place_of(table, key_id) >= 0


@inline
def add(vm: Machine, blocks: Set, member_id: int) -> None:
    require_writable(vm, blocks)
    block = _block_of(member_id)
    place = _find(blocks, block)
    if place < blocks.length:
        blocks.items[place] = blocks.items[place] | block
    else:
        _insert(vm, blocks, block)


def _insert(vm: Machine, blocks: Set, block: int) -> None:
    place = _place_for(blocks, block)
    if blocks.length >= blocks.note:
        reserve(vm, blocks, blocks.length + 1)
    for k in range(blocks.length, place, -1):
        blocks.items[k] = blocks.items[k - 1]
    blocks.items[place] = block
    blocks.length += 1


def discard(vm: Machine, blocks: Set, member_id: int) -> int:
    """Returns whether the member was there."""
    require_writable(vm, blocks)
    block = _block_of(member_id)
    if not _shared_bits(blocks, block):
        return False
    place = _place_for(blocks, block)
    blocks.items[place] = blocks.items[place] ^ (block & BITS)
    if not blocks.items[place] & BITS:
        blocks.length -= 1
        copy_items(blocks.items.at(place), blocks.items.at(place + 1), blocks.length - place)
    return True


def size(blocks: Set) -> int:
    if blocks.members:
        return blocks.members.length
    count = 0
    for k in range(blocks.length):
        count += popcount(blocks.items[k] & BITS)
    return count


def copy(vm: Machine, source: Set, kind: int) -> Set:
    result = new_set(vm, kind, source.length + 1)
    copy_items(result.items, source.items, source.length)
    result.length = source.length
    return result


def become(vm: Machine, blocks: Set, other: Set) -> None:
    """Take over the members of a new set that nothing else refers to."""
    require_writable(vm, blocks)
    blocks.items, blocks.length, blocks.note = other.items, other.length, other.length


@inline
def _keep(result: Set, block: int) -> None:
    result.items[result.length] = block
    result.length += block & BITS != 0


@inline
def _merge(vm: Machine, first: Set, second: Set, kind: int, is_exclusive: int) -> Set:
    result = new_set(vm, kind, first.length + second.length)
    i, j = 0, 0
    while i < first.length and j < second.length:
        a, b = first.items[i], second.items[j]
        if a >> 32 == b >> 32:
            _keep(result, a ^ (b & BITS) if is_exclusive else a | b)
        else:
            _keep(result, min(a, b))
        i, j = i + (a >> 32 <= b >> 32), j + (b >> 32 <= a >> 32)
    for k in range(i, first.length):
        _keep(result, first.items[k])
    for k in range(j, second.length):
        _keep(result, second.items[k])
    return result


def union(vm: Machine, first: Set, second: Set, kind: int) -> Set:
    return _merge(vm, first, second, kind, False)


def symmetric_difference(vm: Machine, first: Set, second: Set, kind: int) -> Set:
    return _merge(vm, first, second, kind, True)


def difference(vm: Machine, first: Set, second: Set, kind: int) -> Set:
    result = new_set(vm, kind, first.length)
    for k in range(first.length):
        _keep(result, first.items[k] ^ _shared_bits(second, first.items[k]))
    return result


def intersection(vm: Machine, first: Set, second: Set, kind: int) -> Set:
    if first.length > second.length:
        first, second = second, first
    result = new_set(vm, kind, first.length)
    for k in range(first.length):
        _keep(result, (first.items[k] & ~BITS) | _shared_bits(second, first.items[k]))
    return result


def is_subset(first: Set, second: Set) -> int:
    for k in range(first.length):
        if _shared_bits(second, first.items[k]) != first.items[k] & BITS:
            return False
    return True


def members(vm: Machine, blocks: Set) -> Box:
    """A tuple of the members in their simplest forms, in the order of their ids."""
    result = new_value(vm, TUPLE, size(blocks))
    count = 0
    for k in range(blocks.length):
        first_id, bits = (blocks.items[k] >> 32) << 5, blocks.items[k] & BITS
        while bits:
            result.items[count] = value_of(vm, first_id + trailing_zeros(bits))
            count, bits = count + 1, bits & (bits - 1)
    return result


def members_in_order(vm: Machine, blocks: Set) -> Box:
    """The members of one of Python's own sets, as Python gives them."""
    if not blocks.members:
        fail(vm, MISFIT)
    return blocks.members


def from_python(vm: Machine, kind: int, items: Box) -> Set:
    """A read-only set that remembers the order of these members."""
    order, ids = dicts.new_dict(vm, DICT, items.length), new_value(vm, LIST, items.length)
    for k in range(items.length):
        member_id = id_of(vm, items.items[k], True)
        dicts.put(vm, order, member_id, items.items[k], items.items[k])
        ids.items[k] = boxed(member_id)
    comparing.sort(vm, ids, ids, False)
    result = new_set(vm, kind, 0)
    result.items, result.note, result.members = ids.items, READ_ONLY, order
    for k in range(items.length):  # the blocks overwrite the ids, and never overtake them
        block, last = _block_of(unboxed(ids.items[k])), result.length - 1
        if last >= 0 and result.items[last] >> 32 == block >> 32:
            result.items[last] = result.items[last] | block
        else:
            _keep(result, block)
    return result
