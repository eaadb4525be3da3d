"""Sets and frozensets."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from unriddle.translate.emitter.boxing import complex_of, describe
from unriddle.translate.library.containers.common import key_id, new_type, note_change
from unriddle.translate.library.numbers import floats
from unriddle.translate.library.table import emits
from unriddle.translate.observe import is_simplest
from unriddle.translate.runtime import objects, sequences, sets
from unriddle.translate.runtime.machine import MISFIT
from unriddle.translate.types import (
    COMPLEX,
    FLOAT,
    SMALL,
    Float,
    Frozen,
    Int,
    Record,
    Type,
    is_set,
    item_of,
    join,
    join_all,
    unsigned,
)
from unriddle.translate.values import Untranslatable, Value, boolean

if TYPE_CHECKING:
    from unriddle.translate.backend.code import Register
    from unriddle.translate.language.translator import Translator

ALGEBRA: dict[type, Callable[..., Any]] = {
    ast.BitOr: sets.union,
    ast.BitAnd: sets.intersection,
    ast.Sub: sets.difference,
    ast.BitXor: sets.symmetric_difference,
}

_FIRST_CAPACITY = 4


def _made(t: Translator, cls: type, item: Type, word: Register) -> Value:
    return Value(new_type(t, set, item) if cls is set else Frozen(cls, item, True), word)


@emits(set, set.copy)
def new_set(t: Translator, iterable: Value | None = None) -> Value:
    if iterable and is_set(iterable.type):
        word = t.runtime(sets.copy, t.box(iterable), objects.SET)
        return _made(t, set, item_of(iterable.type), word)
    kind = new_type(t, set)
    result = Value(kind, t.runtime(sets.new_set, objects.SET, _FIRST_CAPACITY))
    if iterable:
        t.each(iterable, partial(add, t, result))
    return result


@emits(frozenset, frozenset.copy)
def _frozenset(t: Translator, iterable: Value | None = None) -> Value:
    if iterable and iterable.type.cls is frozenset:
        return iterable
    members = new_set(t, iterable)
    word = t.runtime(sequences.freeze, members.register, objects.FROZENSET)
    return _made(t, frozenset, item_of(members.type), word)


def contains(t: Translator, members: Value, key: Value) -> Register:
    return t.holds(sets.contains, t.box(members), key_id(t, key, False))


def member(t: Translator, word: Register, kind: Type) -> Value:
    """A member of this type, from the simplest value that equals it."""
    if is_simplest(kind):
        return t.unbox(word, kind)
    if isinstance(kind, Int):
        return Value(kind, t.compare("ne", t.unbox(word, unsigned(1)).register, 0))
    if isinstance(kind, Float) or kind == COMPLEX:
        if t.facts.reads_signs:
            raise Untranslatable("it may tell -0.0 from 0.0, and loops over a set that has either")
        number = Value(join_all([SMALL, FLOAT, kind]), word)
        if kind == COMPLEX:
            return t.split(lambda n: complex_of(*floats.real_and_imag(t, n)), number)
        return t.split(lambda n: Value(kind, floats.real(t, n)), number)
    if isinstance(kind, Record):
        stored = Frozen(tuple if issubclass(kind.cls, tuple) else kind.cls, SMALL)
        has_family = t.has_family_of(word, stored)
        t.guard(has_family, MISFIT)
        t.guard(t.compare("eq", t.length_of(word), len(kind.fields)), MISFIT)
        fields = (member(t, t.item_at(word, k), field) for k, field in enumerate(kind.fields))
        return Value(kind, fields=tuple(fields))
    raise Untranslatable("it loops over a set whose members are equal to values of other types")


def algebra(t: Translator, operator: type, a: Value, b: Value) -> Value:
    if not (is_set(a.type) and is_set(b.type)):
        raise Untranslatable(f"it combines {describe(a)} with {describe(b)}")
    word = t.runtime(ALGEBRA[operator], t.box(a), t.box(b), t.kind_of(a.type.cls))
    item = item_of(a.type) if operator is ast.Sub else join(item_of(a.type), item_of(b.type))
    return _made(t, a.type.cls, item, word)


def update(t: Translator, operator: type, members: Value, other: Value) -> Value:
    """`members |= other`, and its like."""
    if not is_set(other.type):
        raise Untranslatable(f"it combines a set with {describe(other)}")
    way = "add" if operator is ast.BitOr else "remove" if operator is ast.Sub else operator.__name__
    note_change(t, members, way, *(() if operator is ast.Sub else (item_of(other.type),)))
    result = t.runtime(ALGEBRA[operator], members.register, t.box(other), objects.SET)
    t.runtime(sets.become, members.register, result)
    return members


def compare(t: Translator, operator: ast.cmpop, a: Value, b: Value) -> Register:
    small, large = map(t.box, (a, b) if isinstance(operator, ast.Lt | ast.LtE) else (b, a))
    is_subset = t.holds(sets.is_subset, small, large)
    if isinstance(operator, ast.LtE | ast.GtE):
        return is_subset
    return t.all_of(is_subset, t.negate(t.holds(sets.is_subset, large, small)))


def _as_set(t: Translator, iterable: Value) -> Value:
    return iterable if is_set(iterable.type) else new_set(t, iterable)


def _enter_methods(operator: type, name: str, updating: str) -> None:
    @emits(getattr(set, name), getattr(frozenset, name))
    def combine(t: Translator, result: Value, first: Value, *others: Value) -> Value:
        for other in (first, *others):
            result = algebra(t, operator, result, _as_set(t, other))
        return result

    @emits(getattr(set, updating))
    def combine_in_place(t: Translator, members: Value, *others: Value) -> Value:
        for other in others:
            update(t, operator, members, _as_set(t, other))
        return t.known(None)


_enter_methods(ast.BitOr, "union", "update")
_enter_methods(ast.BitAnd, "intersection", "intersection_update")
_enter_methods(ast.Sub, "difference", "difference_update")
_enter_methods(ast.BitXor, "symmetric_difference", "symmetric_difference_update")


@emits(set.issubset, frozenset.issubset)
def _issubset(t: Translator, members: Value, other: Value) -> Value:
    return boolean(compare(t, ast.LtE(), members, _as_set(t, other)))


@emits(set.issuperset, frozenset.issuperset)
def _issuperset(t: Translator, members: Value, other: Value) -> Value:
    return boolean(compare(t, ast.GtE(), members, _as_set(t, other)))


@emits(set.isdisjoint, frozenset.isdisjoint)
def _isdisjoint(t: Translator, members: Value, other: Value) -> Value:
    return boolean(t.negate(t.truth(algebra(t, ast.BitAnd, members, _as_set(t, other)))))


@emits(set.add, whole=1)
def add(t: Translator, members: Value, key: Value) -> Value:
    member_id = key_id(t, key, True)
    note_change(t, members, "add", key.type)
    t.runtime(sets.add, members.register, member_id)
    return t.known(None)


def _take_out(t: Translator, members: Value, key: Value) -> Register:
    note_change(t, members, "remove")
    return t.holds(sets.discard, members.register, key_id(t, key, False))


@emits(set.discard, whole=1)
def _discard(t: Translator, members: Value, key: Value) -> Value:
    _take_out(t, members, key)
    return t.known(None)


@emits(set.remove, whole=1)
def _remove(t: Translator, members: Value, key: Value) -> Value:
    t.require(_take_out(t, members, key), KeyError)
    return t.known(None)


@emits(set.pop)
def _pop(t: Translator, members: Value) -> Value:
    raise Untranslatable("`pop` depends on the order of a set; `min` would not")
