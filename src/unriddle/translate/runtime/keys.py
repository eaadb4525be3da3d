"""Each hashable value has an *id* of 35 bits, the same for equal values. Sets and dicts use it.

The commonest keys are their own ids, and need no table:

    INT_IDS + n                     an int of 33 bits, or a bool or float that equals one
    PAIR_IDS + cell                 a tuple (a, b) of two ints of 16 bits
    COMPLEX_IDS + cell              likewise, a + bj
    CHARACTER_IDS + code            a string of one character

The cells of a tile of 4 × 8 are numbered together, so that they share a block of a set:

    cell        | a // 4, 14 bits | b // 8, 13 bits | a % 4 | b % 8 |       with 2**15 added to both

Any other value is *interned*: a copy is kept, and its id is its place in the list of those.
"""

from __future__ import annotations

from unriddle.translate.runtime.comparing import equal, family, simplest
from unriddle.translate.runtime.dialect import Words, bits_of, inline, rarely, shift_down
from unriddle.translate.runtime.machine import (
    UNUSUAL,
    Machine,
    allocate,
    fail,
    new_value,
    set_keeping,
    zeroed,
)
from unriddle.translate.runtime.numbers import box_word, new_number
from unriddle.translate.runtime.objects import (
    COMPLEX,
    DICT,
    DICT_WORDS,
    FLOAT,
    FROZENSET,
    INSTANCE,
    KIND_MASK,
    LIST,
    READ_ONLY,
    SET,
    SET_WORDS,
    STR,
    TUPLE,
    UNHASHABLE,
    UNKNOWN,
    Box,
    Boxes,
    Dict,
    Number,
    Set,
    boxed,
    is_pointer,
    kind_of,
    unboxed,
)
from unriddle.translate.runtime.sequences import append, character, copy_items

INT_REACH = 1 << 32
INT_IDS, PAIR_IDS, COMPLEX_IDS, CHARACTER_IDS = 4 << 32, 5 << 32, 6 << 32, 7 << 32
NO_ID = 0  # of a value that was never interned, and so is in no set or dict

GOLDEN = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio
_BIAS = 1 << 15
_PLACE_MASK = (1 << 32) - 1  # a slot of the intern table is | half of the hash | id |


@inline
def _are_short(a: int, b: int) -> int:
    return shift_down((a + _BIAS) | (b + _BIAS), 16) == 0


@inline
def _cell(a: int, b: int) -> int:
    return (((a + _BIAS) & -4) << 16) | (((b + _BIAS) & -8) << 2) | ((a & 3) << 3) | (b & 7)


@inline
def int_id(vm: Machine, number: int, is_added: int) -> int:
    if -INT_REACH <= number < INT_REACH:
        return INT_IDS + number
    return id_of(vm, box_word(vm, number), is_added)


@inline
def pair_id(vm: Machine, a: int, b: int, is_added: int) -> int:
    if _are_short(a, b):
        return PAIR_IDS + _cell(a, b)
    return _long_pair_id(vm, a, b, is_added)


@rarely
def _long_pair_id(vm: Machine, a: int, b: int, is_added: int) -> int:
    pair = new_value(vm, TUPLE, 2)
    pair.items[0], pair.items[1] = box_word(vm, a), box_word(vm, b)
    return id_of(vm, pair, is_added)


@inline
def complex_id(vm: Machine, real: float, imag: float, is_added: int) -> int:
    a, b = int(real), int(imag)
    if (float(a) == real) & (float(b) == imag) & _are_short(a, b):
        return COMPLEX_IDS + _cell(a, b) if b else INT_IDS + a
    return _long_complex_id(vm, real, imag, is_added)


@rarely
def _long_complex_id(vm: Machine, real: float, imag: float, is_added: int) -> int:
    return id_of(vm, new_number(vm, COMPLEX, real, imag), is_added)


@inline
def noted_id(vm: Machine, key: Box, is_added: int) -> int:
    """The id of a string, a tuple, a frozenset or an instance, which may have it noted."""
    return key.note if key.note > 0 else id_of(vm, key, is_added)


def id_of(vm: Machine, key: Box, is_added: int) -> int:
    """The id of a key. Unless it `is_added` to something, that may be `NO_ID`."""
    value = simplest(vm, key)
    if value & 1 and -INT_REACH <= unboxed(value) < INT_REACH:
        return INT_IDS + unboxed(value)
    kind = kind_of(value)
    has_note = kind >= INSTANCE and kind != LIST and kind != SET and kind != DICT
    if has_note and value.note > 0:
        return value.note
    found = _own_id(vm, value, kind)
    if not found:
        found = _intern(vm, value, is_added)
    if has_note:
        value.note = found
    return found


@inline
def _own_id(vm: Machine, value: Box, kind: int) -> int:
    if kind == STR and value.length == 1:
        return CHARACTER_IDS + unboxed(value.items[0])
    if kind == TUPLE and value.length == 2:
        x, y = simplest(vm, value.items[0]), simplest(vm, value.items[1])
        if x & y & 1 and _are_short(unboxed(x), unboxed(y)):
            return PAIR_IDS + _cell(unboxed(x), unboxed(y))
    if kind == COMPLEX:
        real, imag = Number(value).x, Number(value).y
        a, b = int(real), int(imag)
        if float(a) == real and float(b) == imag and _are_short(a, b):
            return COMPLEX_IDS + _cell(a, b)
    return NO_ID


@inline
def value_of(vm: Machine, key_id: int) -> Box:
    """The simplest value that has this id: an int for a bool, a tuple for a named tuple."""
    if key_id < INT_IDS - INT_REACH:
        return vm.interned.items[key_id]
    if key_id < PAIR_IDS:
        return boxed(key_id - INT_IDS)
    if key_id >= CHARACTER_IDS:
        return character(vm, key_id - CHARACTER_IDS)
    a = (((key_id >> 16) & 0xFFFC) | ((key_id >> 3) & 3)) - _BIAS
    b = (((key_id >> 2) & 0xFFF8) | (key_id & 7)) - _BIAS
    if key_id >= COMPLEX_IDS:
        return new_number(vm, COMPLEX, float(a), float(b))
    pair = new_value(vm, TUPLE, 2)
    pair.items[0], pair.items[1], pair.note = boxed(a), boxed(b), key_id
    return pair


@inline
def mixed(code: int, word: int) -> int:
    """A hash with one more word in it. Its upper half is the best."""
    product = (code ^ word) * GOLDEN
    return product ^ shift_down(product, 32)


def _hash(vm: Machine, key: Box) -> int:
    value = simplest(vm, key)
    if not is_pointer(value) or value.kind & KIND_MASK == INSTANCE:
        return mixed(0, value)
    kind = value.kind & KIND_MASK
    if kind in (FLOAT, COMPLEX):  # adding zero turns -0.0 into 0.0
        return mixed(mixed(0, bits_of(Number(value).x + 0.0)), bits_of(Number(value).y + 0.0))
    if kind in (LIST, SET, DICT) or value.kind & UNHASHABLE:
        fail(vm, UNUSUAL)
    code = value.length
    for k in range(value.length):
        item = value.items[k]
        code = code * GOLDEN + (item if item & 1 or kind == FROZENSET else _hash(vm, item))
    return mixed(0, code)


def _intern(vm: Machine, value: Box, is_added: int) -> int:
    tag = shift_down(_hash(vm, value) * GOLDEN, 32)
    place = tag & vm.intern_mask
    while vm.intern_slots[place]:
        slot = vm.intern_slots[place]
        if shift_down(slot, 32) == tag and equal(vm, vm.interned.items[slot & _PLACE_MASK], value):
            return slot & _PLACE_MASK
        place = (place + 1) & vm.intern_mask
    if not is_added:
        return NO_ID
    was_keeping = set_keeping(vm, True)
    new_id = vm.interned.length
    is_kept = was_keeping and kind_of(value) == STR  # a word of one of Python's tables
    append(vm, vm.interned, value if is_kept else copy_to_keep(vm, value, True))
    vm.intern_slots[place] = (tag << 32) | new_id
    if 2 * new_id > vm.intern_mask:
        _grow_intern_table(vm)
    set_keeping(vm, was_keeping)
    return new_id


def _grow_intern_table(vm: Machine) -> None:
    mask = 2 * vm.intern_mask + 1
    slots = zeroed(vm, mask + 1)
    for k in range(vm.intern_mask + 1):
        slot = vm.intern_slots[k]
        if slot:
            place = shift_down(slot, 32) & mask
            while slots[place]:
                place = (place + 1) & mask
            slots[place] = slot
    vm.intern_slots, vm.intern_mask = slots, mask


def copy_to_keep(vm: Machine, original: Box, is_simplified: int) -> Box:
    """A deep, read-only copy on the heap in use."""
    value = simplest(vm, original) if is_simplified else original
    kind = kind_of(value)
    if not is_pointer(value) or kind == INSTANCE:
        return value
    if kind in (FLOAT, COMPLEX):
        return new_number(vm, kind, Number(value).x, Number(value).y)
    if kind == UNKNOWN:
        return new_value(vm, UNKNOWN, 0)
    if kind in (SET, FROZENSET):
        return _copy_set(vm, value, is_simplified)
    result = new_value(vm, family(value) if is_simplified else value.kind, value.length)
    for k in range(value.length):
        result.items[k] = copy_to_keep(vm, value.items[k], is_simplified)
    if kind == LIST:
        result.note = READ_ONLY
    elif kind == DICT:
        return _copy_dict(vm, Dict(value), result.items)
    return result


def _copy_set(vm: Machine, source: Box, is_simplified: int) -> Box:
    result = Set(allocate(vm, SET_WORDS + source.length))
    result.kind, result.length, result.members = source.kind, source.length, Dict(0)
    result.items, result.note = Boxes(result + 8 * SET_WORDS), READ_ONLY
    copy_items(result.items, source.items, source.length)
    if Set(source).members and not is_simplified:
        result.members = Dict(copy_to_keep(vm, Set(source).members, False))
    return result


def _copy_dict(vm: Machine, source: Dict, kept_keys: Boxes) -> Box:
    result = Dict(allocate(vm, DICT_WORDS + source.length + source.mask + 1))
    copy_items(Boxes(result), Boxes(source), DICT_WORDS)
    result.items, result.note = kept_keys, READ_ONLY
    result.values = Boxes(result + 8 * DICT_WORDS)
    result.slots = Words(result.values.at(source.length))
    copy_items(Boxes(result.slots), Boxes(source.slots), source.mask + 1)
    for k in range(source.length):
        result.values[k] = copy_to_keep(vm, source.values[k], False)
    if source.default:
        result.default = copy_to_keep(vm, source.default, False)
    return result
