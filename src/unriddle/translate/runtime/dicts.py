"""Dicts: the keys and the values in order, and a hash table over them.

    a slot      | the key's id, 35 bits | its place in the order plus one, 28 bits |

Ids that differ only in their last three bits have neighbouring slots, so that walking along a
row of a grid stays within a cache line.
"""

from __future__ import annotations

from unriddle.translate.runtime.dialect import inline, shift_down
from unriddle.translate.runtime.keys import GOLDEN, copy_to_keep, id_of
from unriddle.translate.runtime.machine import UNUSUAL, Machine, allocate, fail, set_keeping, zeroed
from unriddle.translate.runtime.objects import DICT_WORDS, READ_ONLY, Box, Boxes, Dict
from unriddle.translate.runtime.sequences import copy_items, require_writable

_PLACE_BITS = 28
_PLACE_MASK = (1 << _PLACE_BITS) - 1
_PROBE_STEP = 9  # past a whole run of neighbours, and odd so as to reach every slot


def new_dict(vm: Machine, kind: int, capacity: int) -> Dict:
    table = Dict(zeroed(vm, DICT_WORDS))
    table.kind = kind
    _rebuild(vm, table, capacity)
    return table


def _rebuild(vm: Machine, table: Dict, capacity: int) -> None:
    """Move the entries to new arrays with room for `capacity`."""
    if capacity > _PLACE_MASK:
        fail(vm, UNUSUAL)
    keys, values = Boxes(allocate(vm, capacity)), Boxes(allocate(vm, capacity))
    copy_items(keys, table.items, table.length)
    copy_items(values, table.values, table.length)
    old_slots, old_count, count = table.slots, table.mask + 1 if table.slots else 0, 8
    while count < 2 * capacity:
        count *= 2
    table.items, table.values, table.note = keys, values, capacity
    table.slots, table.mask = zeroed(vm, count), count - 1
    for k in range(old_count):
        if old_slots[k]:
            table.slots[_slot_for(table, old_slots[k] >> _PLACE_BITS)] = old_slots[k]


@inline
def _slot_for(table: Dict, key_id: int) -> int:
    """The slot that has this id, or else the empty one where it belongs."""
    index = (key_id + shift_down((key_id >> 3) * GOLDEN, 34)) & table.mask
    while table.slots[index] and table.slots[index] >> _PLACE_BITS != key_id:
        index = (index + _PROBE_STEP) & table.mask
    return index


@inline
def place_of(table: Dict, key_id: int) -> int:
    """The key's place in the order, or -1."""
    return (table.slots[_slot_for(table, key_id)] & _PLACE_MASK) - 1


@inline
def get(table: Dict, key_id: int) -> Box:
    """The key's value, or 0."""
    place = place_of(table, key_id)
    return table.values[place] if place >= 0 else Box(0)


def put(vm: Machine, table: Dict, key_id: int, key: Box, value: Box) -> int:
    """`table[key] = value`. Returns whether the key is new."""
    require_writable(vm, table)
    place = place_of(table, key_id)
    if place >= 0:
        table.values[place] = value
        return False
    if table.length == table.note:
        _rebuild(vm, table, 2 * table.length + 4)
    table.items[table.length], table.values[table.length] = key, value
    table.length += 1
    table.slots[_slot_for(table, key_id)] = (key_id << _PLACE_BITS) | table.length
    return True


def remove(vm: Machine, table: Dict, key_id: int) -> None:
    """Delete a key that is there, by adding the others afresh."""
    require_writable(vm, table)
    place, count = place_of(table, key_id), table.length
    table.length, table.slots = 0, zeroed(vm, table.mask + 1)
    for k in range(count):
        if k != place:
            put(vm, table, id_of(vm, table.items[k], True), table.items[k], table.values[k])


def copy(vm: Machine, source: Dict, kind: int) -> Dict:
    table = Dict(allocate(vm, DICT_WORDS))
    copy_items(Boxes(table), Boxes(source), DICT_WORDS)
    table.kind = kind
    _rebuild(vm, table, source.length + 1)
    return table


def remember(vm: Machine, memo: Dict, key_id: int, value: Box) -> Box:
    """Keep a function's result in its cache, which is a dict of Python's at first."""
    was_keeping = set_keeping(vm, True)
    kept = copy_to_keep(vm, value, False)
    if memo.note == READ_ONLY:
        memo.note = memo.length
    put(vm, memo, key_id, kept, kept)
    set_keeping(vm, was_keeping)
    return kept
