"""Dicts, defaultdicts and Counters."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from unriddle.translate.facts import Remark
from unriddle.translate.library.containers.common import key_id, new_type, note_change
from unriddle.translate.library.table import emits
from unriddle.translate.prelude import containers as prelude
from unriddle.translate.prelude import intrinsics
from unriddle.translate.runtime import dicts
from unriddle.translate.runtime.machine import SIDE_EFFECT
from unriddle.translate.runtime.objects import Dict
from unriddle.translate.types import LENGTH, Mutable, is_dict, is_shuffled, item_of, value_of
from unriddle.translate.values import Body, Known, Untranslatable, Value, View, record

if TYPE_CHECKING:
    from unriddle.translate.backend.code import Register
    from unriddle.translate.language.translator import Translator


def new_dict(t: Translator, cls: type = dict) -> Value:
    return Value(new_type(t, cls), t.runtime(dicts.new_dict, t.kind_of(cls), 4))


def _with_true_keys(t: Translator, table: Value) -> Register:
    """A dict whose keys are about to matter.

    Reading a missing key adds it to a defaultdict, but not to our copy of one of Python's. That
    makes no difference as long as nothing asks which keys it has.
    """
    if table.type.cls is defaultdict and isinstance(table.type, Mutable) and table.type.table:
        t.facts.are_new |= not t.facts.asks_for_default_keys
        t.facts.asks_for_default_keys = True
    return t.box(table)


def length(t: Translator, table: Value) -> Value:
    return Value(LENGTH, t.length_of(_with_true_keys(t, table)))


def _look_up(t: Translator, table: Value, key: Value) -> tuple[Register, Callable[[], Value]]:
    """Whether the key is there, and what gives its value if so."""
    word = t.runtime(dicts.get, _with_true_keys(t, table), key_id(t, key, False))
    kind = value_of(table.type, key.value if isinstance(key, Known) else None)
    return t.compare("ne", word, 0), partial(t.unbox, word, kind)


def contains(t: Translator, table: Value, key: Value) -> Register:
    place = t.runtime(dicts.place_of, _with_true_keys(t, table), key_id(t, key, False))
    return t.compare("sge", place, 0)


def subscript(t: Translator, table: Value, key: Value) -> Value:
    kind = table.type
    assert isinstance(kind, Mutable)
    if kind.cls is Counter:
        return _get(t, table, key, t.known(0))
    if kind.cls is dict:
        return _stored_value(t, table, key)
    factories = {home.factory for home in kind.homes}
    if not factories:
        return _read_without_adding(t, table, key)
    if kind.table or len(factories) > 1:
        raise Untranslatable("it chooses between defaultdicts")
    return t.call(t.known(prelude.get_or_make), table, key, factories.pop())


@emits(intrinsics.stored_value, whole=1)
def _stored_value(t: Translator, table: Value, key: Value) -> Value:
    is_there, value = _look_up(t, table, key)
    t.require(is_there, KeyError)
    return value()


def _read_without_adding(t: Translator, table: Value, key: Value) -> Value:
    """`table[key]`, for one of Python's defaultdicts."""
    found = t.runtime(dicts.get, t.box(table), key_id(t, key, False))
    is_there = t.compare("ne", found, 0)
    if t.facts.asks_for_default_keys:
        t.unseen.append(
            Remark("it reads missing keys of a defaultdict, and asks for its keys", t.scope.line)
        )
        t.guard(is_there, SIDE_EFFECT)
    word = t.select(is_there, found, t.get(Dict, t.box(table), "default"))
    t.guard(t.compare("ne", word, 0))
    return t.unbox(word, value_of(table.type))


def assign(t: Translator, table: Value, key: Value, value: Value) -> None:
    words = t.box(key), t.box(value)
    is_reordered = note_change(t, table, "add", key.type, value.type)
    is_new = t.holds(dicts.put, table.register, key_id(t, key, True), *words)
    if is_reordered:  # which of two values would win is not known
        t.guard(is_new)


def delete(t: Translator, table: Value, key: Value) -> None:
    note_change(t, table)
    t.require(contains(t, table, key), KeyError)
    t.runtime(dicts.remove, table.register, key_id(t, key, False))


def each(t: Translator, table: Value, name: str, body: Body) -> None:
    """Loop over a dict's keys, values or items."""
    kind, word = table.type, _with_true_keys(t, table)

    def turn(place: Register) -> None:
        def part(field: str) -> Value:
            found = t.code.load(t.get(Dict, word, field), place)
            return t.unbox(found, item_of(kind) if field == "items" else value_of(kind))

        if name == "items":
            body(record(part("items"), part("values")))
        else:
            body(part("items" if name == "keys" else name))

    t.each_place(table, word, turn)


def view(t: Translator, table: Value, name: str) -> Value:
    return View(partial(each, t, table, name), table, name)


for _name in ("keys", "values", "items"):
    emits(getattr(dict, _name))(partial(view, name=_name))


@emits(dict.get, whole=1)
def _get(t: Translator, table: Value, key: Value, default: Value | None = None) -> Value:
    is_there, value = _look_up(t, table, key)
    return t.choose(is_there, value, lambda: default or t.known(None))


@emits(dict.copy, defaultdict.copy, Counter.copy)
def _copy(t: Translator, table: Value, cls: type | None = None) -> Value:
    kind = table.type
    if (cls or kind.cls) is defaultdict:
        raise Untranslatable("it copies a defaultdict")
    result = Value(
        new_type(t, cls or kind.cls),
        t.runtime(dicts.copy, _with_true_keys(t, table), t.kind_of(cls or kind.cls)),
    )
    note_change(t, result, None, item_of(kind), value_of(kind), is_shuffled(kind))
    return result


@emits(dict)
def _dict(t: Translator, source: Value | None = None, /, **named: Value) -> Value:
    is_copy = source is not None and is_dict(source.type)
    table = _copy(t, source, dict) if source and is_copy else new_dict(t)
    if source and not is_copy:
        t.call(t.known(dict.update), table, source)
    for name, value in named.items():
        assign(t, table, t.known(name), value)
    return table


@emits(defaultdict)
def _defaultdict(t: Translator, factory: Value) -> Value:
    table = new_dict(t, defaultdict)
    assert isinstance(table.type, Mutable)
    (home,) = table.type.homes
    home.factory = factory
    return table


@emits(Counter)
def _counter(t: Translator, items: Value | None = None, /, **named: Value) -> Value:
    table = new_dict(t, Counter)
    if items:
        t.call(t.known(prelude.tally), table, items)
    if named:
        t.call(t.known(prelude.tally), table, _dict(t, **named))
    return table


@emits(intrinsics.shuffle_keys)
def _shuffle_keys(t: Translator, table: Value, is_shuffled: Value) -> Value:
    assert isinstance(is_shuffled, Known)
    note_change(t, table, "add", shuffles=is_shuffled.value)
    return table
