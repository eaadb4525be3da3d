"""From Python's objects to boxed values, and back.

The commonest types are read and made here, through the C API. Any other is taken apart by
`Session`, into its kind and a tuple of its parts, and put together again from those.
"""

from __future__ import annotations

from unriddle.translate.runtime import capi, dicts, keys, sets
from unriddle.translate.runtime.capi import Object
from unriddle.translate.runtime.dialect import CInt, HalfWords, Words, inline, shift_down, stack
from unriddle.translate.runtime.machine import (
    CHARACTERS,
    FUEL,
    UNUSUAL,
    Machine,
    allocate,
    apply,
    fail,
    hold_gil,
    new_value,
    set_keeping,
    zeroed,
)
from unriddle.translate.runtime.numbers import new_number
from unriddle.translate.runtime.objects import (
    BOOL,
    COMPLEX,
    DICT,
    FALSE,
    FLOAT,
    FROZENSET,
    INSTANCE,
    INT,
    KIND_MASK,
    LIST,
    NONE,
    READ_ONLY,
    SET,
    STR,
    TRUE,
    TUPLE,
    UNKNOWN,
    VALUE_WORDS,
    Box,
    Dict,
    InstanceBox,
    Number,
    Set,
    boxed,
    fits_a_box,
    is_pointer,
    kind_of,
    unboxed,
)
from unriddle.translate.runtime.sequences import append, character, copy, new_list

_DEEPEST = 12  # a list may contain itself
_FIRST_INTERN_SLOTS = 256
_MET_BITS = 8


def start(vm: Machine, _: int) -> int:
    """Make what every machine begins with."""
    set_keeping(vm, True)
    vm.fuel, vm.instances, vm.interned = FUEL, new_list(vm, LIST), new_list(vm, LIST)
    append(vm, vm.interned, Box(0))  # no value has `NO_ID`
    vm.intern_slots, vm.intern_mask = zeroed(vm, _FIRST_INTERN_SLOTS), _FIRST_INTERN_SLOTS - 1
    vm.met = zeroed(vm, 2 << _MET_BITS)
    vm.characters = vm.top
    for code in range(CHARACTERS):
        new_value(vm, STR, 1).items[0] = boxed(code)
    return set_keeping(vm, False)


def keep(vm: Machine, slot: Words) -> int:
    """Replace the Python object in a slot with a lasting copy."""
    set_keeping(vm, True)
    slot[0] = from_python(vm, slot[0], 0)
    return set_keeping(vm, False)


def call_python(vm: Machine, function: Object, arguments: Box) -> Box:
    hold_gil(vm)
    answer = apply(vm, function, _python_tuple(vm, arguments))
    value = from_python(vm, answer, 0)
    capi.Py_DecRef(answer)
    return value


@inline
def instance(vm: Machine, number: int) -> Box:
    return vm.instances.items[number]


def from_python(vm: Machine, item: Object, depth: int) -> Box:
    """A read-only copy of a Python object. The caller holds the GIL."""
    its_type = capi.PyObject_Type(item)
    capi.Py_DecRef(its_type)
    if its_type == vm.int_type or its_type == vm.bool_type:
        overflow = HalfWords(stack(1))
        number = capi.PyLong_AsLongLongAndOverflow(item, overflow)
        if its_type == vm.bool_type:
            return Box(TRUE if number else FALSE)
        if not overflow[0] and fits_a_box(number):
            return boxed(number)
    elif its_type == vm.str_type:
        return _from_str(vm, item)
    elif its_type == vm.float_type or its_type == vm.complex_type:
        real, imag = capi.PyComplex_RealAsDouble(item), capi.PyComplex_ImagAsDouble(item)
        return new_number(vm, FLOAT if its_type == vm.float_type else COMPLEX, real, imag)
    elif item == vm.none:
        return Box(NONE)
    if depth > _DEEPEST:
        return new_value(vm, UNKNOWN, 0)
    if its_type == vm.tuple_type or its_type == vm.list_type:
        return _from_items(vm, item, TUPLE if its_type == vm.tuple_type else LIST, depth)
    if its_type == vm.dict_type:
        return _from_dict(vm, item, depth)
    if _met(vm, item)[0] == item and is_pointer(_met(vm, item)[1]):
        return Box(_met(vm, item)[1])
    if _met(vm, its_type)[0] == its_type and not is_pointer(_met(vm, its_type)[1]):
        if _met(vm, its_type)[1] == FLOAT:
            return new_number(vm, FLOAT, capi.PyComplex_RealAsDouble(item), 0.0)
        return _from_items(vm, item, _met(vm, its_type)[1], depth)
    return _from_parts(vm, item, its_type, depth)


def _met(vm: Machine, item: Object) -> Words:
    """A slot of a small cache, which spares asking Python again.

    It pairs an instance with its value, or a class, of named tuples or NumPy's float, with a kind.
    """
    return vm.met.at(2 * shift_down(item * keys.GOLDEN, 64 - _MET_BITS))


def _from_str(vm: Machine, item: Object) -> Box:
    length = capi.PyObject_Size(item)
    if length == 1:
        return character(vm, capi.PyUnicode_ReadChar(item, 0))
    text = new_value(vm, STR, length)
    for k in range(length):
        text.items[k] = boxed(capi.PyUnicode_ReadChar(item, k))
    return text


def _from_items(vm: Machine, item: Object, kind: int, depth: int) -> Box:
    items = new_value(vm, kind, capi.PyObject_Size(item))
    for k in range(items.length):
        part = capi.PyList_GetItem(item, k) if kind == LIST else capi.PyTuple_GetItem(item, k)
        items.items[k] = from_python(vm, part, depth + 1)
    if kind == LIST:
        items.note = READ_ONLY
    return items


def _from_dict(vm: Machine, item: Object, depth: int) -> Dict:
    table, cursor = dicts.new_dict(vm, DICT, capi.PyObject_Size(item)), stack(3)
    cursor[0] = 0  # the place, the key and the value
    while capi.PyDict_Next(item, cursor, cursor.at(1), cursor.at(2)):
        key = _from_key(vm, cursor[1], depth + 1)
        key_id = keys.id_of(vm, key, True)
        dicts.put(vm, table, key_id, key, from_python(vm, cursor[2], depth + 1))
    table.note = READ_ONLY
    return table


@inline
def _from_key(vm: Machine, item: Object, depth: int) -> Box:
    """Many records have the same names for keys, so a string that is known is not kept twice."""
    room = vm.top
    key = from_python(vm, item, depth)
    if key != room or key.kind != STR or key.length == 1:  # a character is not interned
        return key
    end = vm.top
    known = keys.value_of(vm, keys.id_of(vm, key, True))
    if known != key and vm.top == end:
        vm.top = room
    return known


def _from_parts(vm: Machine, item: Object, its_type: Object, depth: int) -> Box:
    arguments = capi.PyTuple_New(1)
    capi.Py_IncRef(item)
    capi.PyTuple_SetItem(arguments, 0, item)
    answer = apply(vm, vm.on_dismantle, arguments)
    kind = capi.PyLong_AsLongLong(capi.PyTuple_GetItem(answer, 0))
    parts = _from_items(vm, capi.PyTuple_GetItem(answer, 1), TUPLE, depth)
    capi.Py_DecRef(answer)
    if kind == FLOAT or kind & KIND_MASK == TUPLE:
        _met(vm, its_type)[0], _met(vm, its_type)[1] = its_type, kind
    if kind in (INT, FLOAT):  # a NumPy scalar, whose one part stands for it
        return parts.items[0]
    if kind in (SET, FROZENSET):
        return sets.from_python(vm, kind, parts)
    if kind & KIND_MASK == DICT:
        return _dict_from(vm, kind, parts)
    if kind & KIND_MASK == INSTANCE:
        _met(vm, item)[0], _met(vm, item)[1] = item, _instance_from(vm, kind, parts)
        return Box(_met(vm, item)[1])
    parts.kind, parts.note = kind, READ_ONLY if kind & KIND_MASK == LIST else 0
    return parts


def _dict_from(vm: Machine, kind: int, parts: Box) -> Dict:
    """The parts are the keys, the values, and perhaps a default."""
    count = parts.length >> 1
    table = dicts.new_dict(vm, kind, count)
    for k in range(count):
        key = parts.items[k]
        dicts.put(vm, table, keys.id_of(vm, key, True), key, parts.items[count + k])
    table.note = READ_ONLY
    if parts.length & 1:
        table.default = parts.items[2 * count]
    return table


def _instance_from(vm: Machine, kind: int, parts: Box) -> Box:
    """The parts are its number, which counts up from 0, and perhaps what it equals."""
    number = unboxed(parts.items[0])
    if number == vm.instances.length:
        was_keeping = set_keeping(vm, True)
        new = InstanceBox(zeroed(vm, VALUE_WORDS))
        new.kind, new.number = kind, number
        if parts.length > 1:
            new.equivalent = keys.copy_to_keep(vm, parts.items[1], False)
        append(vm, vm.instances, Box(new))
        set_keeping(vm, was_keeping)
    return instance(vm, number)


def to_python(vm: Machine, value: Box) -> Object:
    """A new reference to a Python object that equals `value`. The caller holds the GIL."""
    kind = kind_of(value)
    if kind == INT:
        return capi.PyLong_FromLongLong(unboxed(value))
    if kind == BOOL:
        return capi.PyBool_FromLong(value == TRUE)
    if kind == NONE:
        capi.Py_IncRef(vm.none)
        return vm.none
    if kind == FLOAT:
        return capi.PyFloat_FromDouble(Number(value).x)
    if kind == COMPLEX:
        return capi.PyComplex_FromDoubles(Number(value).x, Number(value).y)
    if kind == STR:
        codes = HalfWords(allocate(vm, value.length))
        for k in range(value.length):
            codes[k] = unboxed(value.items[k])
        return capi.PyUnicode_FromKindAndData(CInt(4), codes, value.length)
    if value.kind == TUPLE:
        return _python_tuple(vm, value)
    parts = _python_tuple(vm, _parts_of(vm, value))
    arguments = capi.PyTuple_New(2)
    capi.PyTuple_SetItem(arguments, 0, capi.PyLong_FromLongLong(value.kind))
    capi.PyTuple_SetItem(arguments, 1, parts)
    return apply(vm, vm.on_assemble, arguments)


def _python_tuple(vm: Machine, items: Box) -> Object:
    result = capi.PyTuple_New(items.length)
    for k in range(items.length):
        capi.PyTuple_SetItem(result, k, to_python(vm, items.items[k]))
    return result


def _parts_of(vm: Machine, value: Box) -> Box:
    kind = value.kind & KIND_MASK
    if kind == UNKNOWN:
        fail(vm, UNUSUAL)
    if kind in (SET, FROZENSET):
        return sets.members(vm, Set(value))
    if kind == INSTANCE:
        parts = new_list(vm, LIST)
        append(vm, parts, boxed(InstanceBox(value).number))
        return parts
    if kind == DICT:
        parts = copy(vm, value, LIST)
        for k in range(value.length):
            append(vm, parts, Dict(value).values[k])
        return parts
    return value
