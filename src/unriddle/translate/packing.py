"""Values as a few bytes each, for storing millions. Equal values of one type get equal bytes.

The type is known to both the writer and the reader, so only a union needs a tag. `runtime.packing`
has the forms of the numbers.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from unriddle.translate.backend.code import Register
from unriddle.translate.emitter.boxing import complex_of, describe
from unriddle.translate.emitter.flow import Label
from unriddle.translate.emitter.writer import VM
from unriddle.translate.facts import TOO_WIDE, WIDEST_INT
from unriddle.translate.language.translator import Translator
from unriddle.translate.library.containers.common import key_id
from unriddle.translate.runtime import bridge, objects, packing
from unriddle.translate.runtime import sequences as sequence_routines
from unriddle.translate.runtime.machine import MISFIT, Machine
from unriddle.translate.runtime.packing import COUNT_BITS
from unriddle.translate.types import (
    CHARACTER,
    COMPLEX,
    NEVER,
    NONE,
    STATIC,
    UNKNOWN,
    Float,
    Frozen,
    Instance,
    Int,
    Mutable,
    Record,
    Type,
    Union,
    is_ambiguous,
    is_too_deep,
    members,
    parts,
    signed,
    unsigned,
    with_ints,
)
from unriddle.translate.values import Untranslatable, Value

_VARIABLE = signed(COUNT_BITS - 1)  # takes one to eight bytes
_RAW = unsigned(64)  # takes eight


def storable(kind: Type) -> Type:
    """The type in which values like these are packed, with room for their ints to grow."""
    if is_too_deep(kind):
        raise Untranslatable("its states are nested ever deeper")
    for part in parts(kind):
        if part in (STATIC, UNKNOWN) or isinstance(part, Mutable):
            raise Untranslatable(f"a state holds {describe(Value(part))}")
        if isinstance(part, Frozen) and part.cls is frozenset and is_ambiguous(part.item):
            raise Untranslatable("a set in a state mixes types whose values can be equal")

    def with_room(number: Int) -> Int:
        if number.bits > WIDEST_INT:
            raise Untranslatable(TOO_WIDE)
        wide = signed(max(number.bits, 128) - 1)
        room = next(size for size in (_VARIABLE, _RAW, wide) if number.is_within(size))
        return Int(number.cls, room.low, room.high)

    return _with_shuffled_sets(with_ints(kind, with_room))


def _with_shuffled_sets(kind: Type) -> Type:
    match kind:
        case Record(_, fields):
            return replace(kind, fields=tuple(map(_with_shuffled_sets, fields)))
        case Union():
            return replace(kind, members=tuple(map(_with_shuffled_sets, kind.members)))
        case Frozen(cls, item):
            return Frozen(cls, _with_shuffled_sets(item), cls is frozenset)
    return kind


def needs_a_key(t: Translator, kind: Type) -> bool:
    """Whether values that are equal may be written differently, unless that is done `as_key`."""
    has_zeros = any(isinstance(part, Float) or part == COMPLEX for part in parts(kind))
    return is_ambiguous(kind) or (has_zeros and t.facts.shows_signs)


def write(t: Translator, value: Value, as_key: bool = False) -> Value:
    """Write a value of a storable type. As a key, 1, 1.0 and True in a union are written alike."""
    kind = value.type
    if isinstance(kind, Int):
        _write_int(t, value, kind)
    elif isinstance(kind, Record) or kind == COMPLEX:
        for field in value.fields:
            write(t, field, as_key)
    elif isinstance(kind, Float):
        t.runtime(packing.put_float, value.register, not as_key and t.facts.shows_signs)
    elif kind == CHARACTER:
        t.runtime(packing.put_count, value.register)
    elif isinstance(kind, Instance):
        t.runtime(packing.put_count, t.get(objects.InstanceBox, value.register, "number"))
    elif isinstance(kind, Union) and as_key and is_ambiguous(kind):
        t.runtime(packing.put_count, key_id(t, value, True))
    elif isinstance(kind, Union):
        t.split(partial(_write_member, t, kind, as_key), value)
    elif isinstance(kind, Frozen):
        _write_items(t, value, kind, as_key)
    return t.known(None)


def _write_member(t: Translator, union: Union, as_key: bool, value: Value) -> Value:
    tag = next(k for k, member in enumerate(union.members) if member.cls is value.type.cls)
    t.runtime(packing.put_count, tag)
    return write(t, t.convert(value, union.members[tag]), as_key)


def _write_int(t: Translator, number: Value, kind: Int) -> None:
    if kind.is_within(_VARIABLE):
        t.runtime(packing.put_int, t.word(number))
    elif kind.is_within(_RAW):
        t.code.store(t.resize(number, 64), _advance(t, "writer"))
    else:  # zigzagged, as a row of counts
        bits = kind.bits
        doubled = t.emit(f"shl i{bits} {number.register}, 1")
        rest = t.emit(
            f"xor i{bits} {doubled}, {t.emit(f'ashr i{bits} {number.register}, {bits - 1}')}"
        )
        for shift in range(0, bits, COUNT_BITS):
            low = t.emit(f"trunc i{bits} {t.emit(f'lshr i{bits} {rest}, {shift}')} to i64")
            t.runtime(packing.put_count, t.emit(f"and i64 {low}, {(1 << COUNT_BITS) - 1}"))


def _advance(t: Translator, cursor: str) -> Register:
    place = t.get(Machine, VM, cursor)
    t.put(Machine, VM, cursor, t.emit(f"add i64 {place}, 8"))
    return place


def _has_immediates(kind: Frozen) -> bool:
    """Whether its items, when boxed, are small ints or None."""

    def is_immediate(item: Type) -> bool:
        return item == NONE or (
            isinstance(item, Int) and not item.is_bool and item.is_within(_VARIABLE)
        )

    return kind.cls is str or all(map(is_immediate, members(kind.item)))


def _write_items(t: Translator, items: Value, kind: Frozen, as_key: bool) -> None:
    if kind.cls is frozenset:
        t.runtime(packing.put_set, items.register)
    elif _has_immediates(kind):
        t.runtime(packing.put_immediates, items.register)
    else:
        t.runtime(packing.put_length, t.length_of(items.register))
        t.each(items, partial(_write_item, t, kind.item, as_key))


def _write_item(t: Translator, kind: Type, as_key: bool, item: Value) -> None:
    t.runtime(packing.require_room, 0)
    write(t, t.convert(item, kind), as_key)


def read(t: Translator, kind: Type) -> Value:
    """The inverse of `write`."""
    if isinstance(kind, Int):
        return _read_int(t, kind)
    if isinstance(kind, Record):
        return Value(kind, fields=tuple(read(t, field) for field in kind.fields))
    if isinstance(kind, Float):
        return Value(kind, t.runtime(packing.get_float))
    if kind == COMPLEX:
        return complex_of(t.runtime(packing.get_float), t.runtime(packing.get_float))
    if kind == CHARACTER:
        return Value(kind, t.runtime(packing.get_count))
    if isinstance(kind, Instance):
        return Value(kind, t.runtime(bridge.instance, t.runtime(packing.get_count)))
    if isinstance(kind, Union):
        return _read_member(t, kind, t.runtime(packing.get_count), 0)
    if isinstance(kind, Frozen):
        return Value(kind, _read_items(t, kind))
    if kind == NEVER:
        raise t.fail(MISFIT)
    return Value(NONE)


def _read_member(t: Translator, union: Union, tag: Register, first: int) -> Value:
    def this_one() -> Value:
        return t.convert(read(t, union.members[first]), union)

    if first + 1 == len(union.members):
        return this_one()
    return t.choose(
        t.compare("eq", tag, first), this_one, partial(_read_member, t, union, tag, first + 1)
    )


def _read_int(t: Translator, kind: Int) -> Value:
    bits = kind.bits
    if kind.is_within(_VARIABLE):
        word = t.runtime(packing.get_int)
        return Value(kind, t.compare("ne", word, 0) if kind.is_bool else word)
    if kind.is_within(_RAW):
        return Value(kind, t.emit(f"zext i64 {t.code.load(_advance(t, 'reader'))} to i{bits}"))
    zigzag = "0"
    for shift in range(0, bits, COUNT_BITS):
        count = t.emit(f"zext i64 {t.runtime(packing.get_count)} to i{bits}")
        zigzag = t.emit(f"or i{bits} {zigzag}, {t.emit(f'shl i{bits} {count}, {shift}')}")
    sign = t.emit(f"sub i{bits} 0, {t.emit(f'and i{bits} {zigzag}, 1')}")
    return Value(kind, t.emit(f"xor i{bits} {t.emit(f'lshr i{bits} {zigzag}, 1')}, {sign}"))


def _read_items(t: Translator, kind: Frozen) -> Register:
    if kind.cls is frozenset:
        return t.runtime(packing.get_set)
    if _has_immediates(kind):
        return t.runtime(packing.get_immediates, t.kind_of(kind.cls))
    length = t.runtime(packing.get_count)
    items = t.runtime(sequence_routines.new_sequence, t.kind_of(kind.cls), length)

    def turn(count: Value, done: Label) -> None:
        t.leave_unless(t.compare("slt", count.register, length), done)
        t.code.store(t.box(read(t, kind.item)), t.get(objects.Box, items, "items"), count.register)

    t.loop(turn)
    return items
