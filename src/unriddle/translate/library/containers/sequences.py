"""Tuples, strings, bytes, lists and deques."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from unriddle.translate.emitter.boxing import describe
from unriddle.translate.library.containers.common import new_type, note_change, require_definite
from unriddle.translate.library.table import emits
from unriddle.translate.prelude import intrinsics
from unriddle.translate.runtime import comparing, objects, sequences
from unriddle.translate.runtime.machine import UNUSUAL
from unriddle.translate.runtime.sequences import OMITTED
from unriddle.translate.types import (
    BYTE,
    BYTES,
    CHARACTER,
    LENGTH,
    NONE,
    SMALL,
    STATIC,
    STR,
    WORD,
    Frozen,
    Int,
    Mutable,
    Record,
    Type,
    is_ambiguous,
    is_numpy,
    is_sequence,
    is_shuffled,
    item_of,
    join,
    join_all,
)
from unriddle.translate.values import Known, Range, Slice, Stream, Untranslatable, Value, record

if TYPE_CHECKING:
    from unriddle.translate.backend.code import Register
    from unriddle.translate.language.translator import Translator

LONGEST_RECORD = 16
INDEX = Int(int, -1, LENGTH.high)  # what a search of a sequence gives


def base_class(kind: Type) -> type:
    """The class of a sequence's slices and sums."""
    return tuple if issubclass(kind.cls, tuple) else kind.cls


def boxed(t: Translator, sequence: Value, in_order: bool = True) -> Register:
    """A sequence on the heap. Unless its order is of no account, that must be Python's."""
    if not is_sequence(sequence.type):
        raise Untranslatable(f"it uses {describe(sequence)} as a sequence")
    if in_order and is_shuffled(sequence.type):
        require_definite(sequence)
    return t.box(sequence)


def made(t: Translator, cls: type, item: Type, word: Register, is_shuffled: bool = False) -> Value:
    """A new sequence of this class."""
    if cls in (list, deque, bytearray):
        return Value(new_type(t, cls, item, is_shuffled), word)
    return Value(
        STR if cls is str else BYTES if cls is bytes else Frozen(cls, item, is_shuffled), word
    )


def length(t: Translator, sequence: Value) -> Value:
    if isinstance(sequence.type, Record) or sequence.type == CHARACTER:
        return t.known(len(getattr(sequence.type, "fields", "1")))
    return Value(LENGTH, t.length_of(t.box(sequence)))


def item(t: Translator, kind: Type, word: Register, place: Register | int) -> Value:
    """The item at a place that is known to be valid."""
    if kind.cls in (str, bytes):
        return Value(CHARACTER if kind.cls is str else BYTE, t.untag(t.item_at(word, place)))
    return t.unbox(t.item_at(word, place), item_of(kind))


def as_index(t: Translator, index: Value) -> Value:
    index = t.equivalent(index)
    if not isinstance(index.type, Int) or (index.type.is_bool and is_numpy(index.type)):
        raise Untranslatable(f"it uses {describe(index)} as an index")
    return t.narrow(index, SMALL) if index.type.bits > 64 else t.lower(index)


def place_of(t: Translator, index: Value, count: Register | int) -> Register:
    """An index as a place from zero up, or else an IndexError."""
    index = as_index(t, index)
    assert isinstance(index.type, Int)
    place = t.word(index)
    if index.type.low < 0:
        place = t.select(t.compare("slt", place, 0), t.emit(f"add i64 {place}, {count}"), place)
    t.require(t.compare("ult", place, count), IndexError)
    return place


def subscript(t: Translator, sequence: Value, index: Value) -> Value:
    if isinstance(index, Slice):
        return _slice(t, sequence, index)
    if isinstance(sequence.type, Record):
        count = len(sequence.type.fields)
        if isinstance(index, Known) and isinstance(index.value, int) and not index.varies:
            if not -count <= index.value < count:
                raise t.throw(IndexError)
            return t.lower(sequence).fields[index.value]
        if not (sequence.box or isinstance(sequence, Known)):
            return pick(t, sequence, place_of(t, index, count))
    word = boxed(t, sequence)
    return item(t, sequence.type, word, place_of(t, index, t.length_of(word)))


def pick(t: Translator, row: Value, place: Register) -> Value:
    """A field of a record in registers, at a valid place."""
    fields, kind = row.fields, item_of(row.type)
    if not fields:
        raise t.fail()
    if isinstance(kind, Int):
        *others, result = (t.convert(field, kind).register for field in fields)
        for k, register in enumerate(others):
            result = t.select(t.compare("eq", place, k), register, result, f"i{kind.bits}")
        return Value(kind, result)
    end, blocks = t.label(), [t.code.new_block() for _ in fields]
    cases = " ".join(f"i64 {k}, label {block.label}" for k, block in enumerate(blocks[:-1]))
    t.code.block.ending = f"switch i64 {place}, label {blocks[-1].label} [{cases}]"
    for t.code.block, field in zip(blocks, fields, strict=True):
        t.jump(end, field)
    return t.result_at(end)


def _bound(t: Translator, bound: Value) -> Register:
    def as_word(member: Value) -> Value:
        return (
            Value(WORD, str(OMITTED))
            if member.type == NONE
            else t.narrow(as_index(t, member), SMALL)
        )

    return t.split(as_word, bound).register


def _slice(t: Translator, sequence: Value, cut: Slice) -> Value:
    kind, cls, bounds = sequence.type, base_class(sequence.type), (cut.start, cut.stop, cut.step)
    fixed = [bound.value for bound in bounds if isinstance(bound, Known) and not bound.varies]
    if isinstance(kind, Record) and len(fixed) == 3 and fixed[2] != 0:
        return record(*t.lower(sequence).fields[slice(*fixed)])
    if cls is deque:
        raise t.throw(TypeError)
    is_whole = fixed == [None] * 3
    word, ends = boxed(t, sequence, not is_whole), (_bound(t, cut.start), _bound(t, cut.stop))
    if cut.step.type == NONE and not isinstance(kind, Mutable):
        result = t.runtime(sequences.view, word, *ends, t.kind_of(cls))
    else:
        step = "1" if cut.step.type == NONE else t.narrow(as_index(t, cut.step), SMALL).register
        t.require(t.compare("ne", step, 0), ValueError)
        result = t.runtime(sequences.cut, word, *ends, step, t.kind_of(cls))
    return made(t, cls, item_of(kind), result, is_shuffled(kind))


def assign(t: Translator, items: Value, index: Value, value: Value) -> None:
    """`items[index] = value`."""
    if not isinstance(index, Slice):
        value = _as_item_of(t, items, value)
        note_change(t, items, item=value.type)
        word = boxed(t, items)
        t.runtime(sequences.replace, word, place_of(t, index, t.length_of(word)), t.box(value))
        return
    if index.step.type != NONE or items.type.cls is not list:
        raise Untranslatable(f"it assigns to this kind of slice of {describe(items)}")
    new = as_sequence(t, value)
    note_change(t, items, item=item_of(new.type))
    ends = _bound(t, index.start), _bound(t, index.stop)
    t.runtime(sequences.splice, boxed(t, items), *ends, boxed(t, new))


def _as_item_of(t: Translator, items: Value, value: Value) -> Value:
    return _as_byte(t, value) if items.type.cls is bytearray else value


def _as_byte(t: Translator, code: Value) -> Value:
    return t.narrow(as_index(t, code), Int(int, BYTE.low, BYTE.high), UNUSUAL)


def delete(t: Translator, items: Value, index: Value) -> None:
    if isinstance(index, Slice):
        assign(t, items, index, t.known(()))
    else:
        _pop(t, items, index)


def concatenate(t: Translator, a: Value, b: Value) -> Value:
    cls = base_class(a.type)
    if cls is not base_class(b.type):
        raise Untranslatable(f"it adds {describe(b)} to {describe(a)}")
    x, y = a.type, b.type
    if (
        isinstance(x, Record)
        and isinstance(y, Record)
        and len(x.fields + y.fields) <= LONGEST_RECORD
    ):
        return record(*t.lower(a).fields, *t.lower(b).fields)
    word = t.runtime(sequences.concatenate, t.box(a), t.box(b), t.kind_of(cls))
    kind = join(item_of(a.type), item_of(b.type))
    return made(t, cls, kind, word, is_shuffled(a.type) or is_shuffled(b.type))


def repeat(t: Translator, sequence: Value, times: Value) -> Value:
    kind, cls = sequence.type, base_class(sequence.type)
    if (
        isinstance(kind, Record)
        and isinstance(times, Known)
        and len(kind.fields) * times.value <= LONGEST_RECORD
    ):
        return record(*t.lower(sequence).fields * times.value)
    word = t.runtime(sequences.repeat, boxed(t, sequence), t.word(times), t.kind_of(cls))
    return made(t, cls, item_of(kind), word)


def find(t: Translator, sequence: Value, wanted: Value, start: Register | int = 0) -> Register:
    """The first index of an item, or of a part of a string, or -1."""
    require_definite(wanted)
    word, cls = t.box(sequence), sequence.type.cls
    if cls is str and wanted.type == CHARACTER:
        code = t.tag(t.lower(wanted).register)
        return (
            t.runtime(sequences.find, word, code, start)
            if start
            else t.runtime(sequences.find_word, word, code)
        )
    if cls in (str, bytes) and wanted.type.cls is cls:
        return t.runtime(sequences.find_text, word, t.box(wanted), start)
    if cls is str or (cls in (bytes, bytearray) and not isinstance(wanted.type, Int)):
        raise Untranslatable(f"it looks for {describe(wanted)} in {describe(sequence)}")
    if cls in (bytes, bytearray):
        wanted = t.narrow(wanted, BYTE, UNUSUAL)
    require_definite(Value(item_of(sequence.type)))
    return t.runtime(sequences.find, word, t.box(wanted), start)


# Making sequences


def new_list(t: Translator, items: Iterable[Value] = (), cls: type = list) -> Value:
    values = list(items)
    words = [t.box(value) for value in values]
    word = t.new_sequence(cls, words) if words else t.runtime(sequences.new_list, t.kind_of(cls))
    return made(t, cls, join_all(value.type for value in values), word)


@emits(intrinsics.as_sequence)
def as_sequence(t: Translator, iterable: Value) -> Value:
    """The iterable itself if it is a sequence, or else a list of its items."""
    return iterable if is_sequence(iterable.type) else _list(t, iterable)


def _copied(t: Translator, iterable: Value, cls: type) -> Value:
    kind = iterable.type
    if is_sequence(kind) and kind.cls is not str:
        word = t.runtime(sequences.copy, t.box(iterable), t.kind_of(cls))
        return made(t, cls, item_of(kind), word, is_shuffled(kind))
    if kind.cls is str:
        return made(
            t, cls, CHARACTER, t.runtime(sequences.characters, t.box(iterable), t.kind_of(cls))
        )
    items = new_list(t, cls=list if cls is tuple else cls)
    t.each(iterable, lambda value: append(t, items, value))
    return frozen(t, items, tuple) if cls is tuple else items


def frozen(t: Translator, items: Value, cls: type) -> Value:
    """A list that nothing else refers to, as an immutable sequence."""
    word = t.runtime(sequences.freeze, items.register, t.kind_of(cls))
    return made(t, cls, item_of(items.type), word, is_shuffled(items.type))


@emits(list, list.copy)
def _list(t: Translator, iterable: Value | None = None) -> Value:
    return _copied(t, iterable, list) if iterable else new_list(t)


@emits(deque, deque.copy)
def _deque(t: Translator, iterable: Value | None = None) -> Value:
    return _copied(t, iterable, deque) if iterable else new_list(t, cls=deque)


@emits(tuple)
def _tuple(t: Translator, iterable: Value) -> Value:
    if iterable.type.cls is tuple:
        return iterable
    if isinstance(iterable.type, Record) and is_sequence(iterable.type):
        return record(*t.lower(iterable).fields)
    return _copied(t, iterable, tuple)


@emits(bytes)
def _bytes(t: Translator, iterable: Value) -> Value:
    return frozen(t, _bytearray(t, iterable), bytes)


@emits(bytearray, bytearray.copy)
def _bytearray(t: Translator, iterable: Value) -> Value:
    if iterable.type.cls in (bytes, bytearray):
        return _copied(t, iterable, bytearray)
    is_buffer = iterable.type == STATIC and not isinstance(iterable, Stream | Range)  # an array
    if isinstance(iterable.type, Int) or iterable.type.cls is str or is_buffer:
        raise Untranslatable(f"it makes bytes of {describe(iterable)}")
    codes = new_list(t, cls=bytearray)
    t.each(iterable, partial(append, t, codes))
    require_definite(codes)
    return codes


# Methods


@emits(list.append, deque.append, bytearray.append, whole=1)
def append(t: Translator, items: Value, value: Value) -> Value:
    value = _as_item_of(t, items, value)
    word = t.box(value)
    note_change(t, items, "add", value.type)
    t.runtime(sequences.append, items.register, word)
    return t.known(None)


@emits(list.extend, deque.extend)
def extend(t: Translator, items: Value, iterable: Value) -> Value:
    kind = iterable.type
    if is_sequence(kind) and kind.cls is not str and items.type.cls is not bytearray:
        note_change(t, items, "add", item_of(kind), shuffles=is_shuffled(kind))
        t.runtime(sequences.extend, items.register, t.box(iterable))
    else:
        t.each(iterable, lambda value: append(t, items, value))
    return t.known(None)


@emits(list.insert, deque.insert, whole=2)
def _insert(t: Translator, items: Value, index: Value, value: Value) -> Value:
    note_change(t, items, item=value.type)
    t.runtime(sequences.insert, boxed(t, items), _bound(t, index), t.box(value))
    return t.known(None)


@emits(list.pop, deque.pop)
def _pop(t: Translator, items: Value, index: Value | None = None) -> Value:
    note_change(t, items)
    word = boxed(t, items)
    place = place_of(t, index or t.known(-1), t.length_of(word))
    return t.unbox(t.runtime(sequences.pop, word, place), item_of(items.type))


@emits(list.reverse, deque.reverse, bytearray.reverse)
def _reverse(t: Translator, items: Value) -> Value:
    note_change(t, items)
    t.runtime(sequences.reverse, items.register)
    return t.known(None)


@emits(list.clear, deque.clear, set.clear)
def _clear(t: Translator, items: Value) -> Value:
    note_change(t, items)
    t.put(objects.Box, t.runtime(sequences.writable, items.register), "length", 0)
    return t.known(None)


@emits(str.find, bytes.find, whole=1)
def _find(t: Translator, sequence: Value, wanted: Value, start: Value | None = None) -> Value:
    boxed(t, sequence)
    return Value(INDEX, find(t, sequence, wanted, _bound(t, start) if start else 0))


@emits(tuple.index, list.index, deque.index, str.index, bytes.index, bytearray.index, whole=1)
def _index(t: Translator, sequence: Value, wanted: Value, start: Value | None = None) -> Value:
    place = _find(t, sequence, wanted, start).register
    t.require(t.compare("sge", place, 0), ValueError)
    return Value(LENGTH, place)


@emits(intrinsics.sort_by)
def _sort_by(t: Translator, items: Value, keys: Value, ties_matter: Value) -> Value:
    note_change(t, items)
    require_definite(Value(item_of(keys.type)))
    assert isinstance(ties_matter, Known)
    if ties_matter.value and is_ambiguous(item_of(items.type)):
        raise Untranslatable("it sorts equal numbers of different types, in the order of a set")
    word = t.runtime(sequences.writable, items.register)
    t.runtime(comparing.sort, word, boxed(t, keys), ties_matter.value)
    return t.known(None)
