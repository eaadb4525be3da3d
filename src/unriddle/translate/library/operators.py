"""Operators, subscripts and `len`: each goes to the module for its operands' types."""

from __future__ import annotations

import ast
import enum
import operator
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from unriddle.translate.classes import is_written_by_hand
from unriddle.translate.emitter.boxing import describe
from unriddle.translate.library import comparisons
from unriddle.translate.library.containers import arrays, dicts, ranges, sequences, sets
from unriddle.translate.library.numbers import floats, integers
from unriddle.translate.library.table import emits
from unriddle.translate.prelude import containers as prelude
from unriddle.translate.runtime import sets as set_routines
from unriddle.translate.types import (
    LENGTH,
    Instance,
    Int,
    Mutable,
    is_dict,
    is_number,
    is_sequence,
    is_set,
)
from unriddle.translate.values import Known, OneOf, Slice, Untranslatable, Value, View, record

if TYPE_CHECKING:
    from unriddle.translate.language.translator import Translator

_NAMES: dict[type, str] = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.Pow: "pow"},
    **{ast.FloorDiv: "floordiv", ast.Mod: "mod", ast.LShift: "lshift", ast.RShift: "rshift"},
    **{ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor", ast.MatMult: "matmul"},
    **{ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"},
    **{ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"},
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    **{ast.Is: operator.is_, ast.IsNot: operator.is_not},
    **{ast.In: lambda a, b: a in b, ast.NotIn: lambda a, b: a not in b},
}
_ON_COUNTS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.BitOr: max, ast.BitAnd: min}
_LARGEST_FOLDED = 4096  # exponent, shift or repetition


def _function(kind: type) -> Callable[..., Any]:
    return _COMPARISONS.get(kind) or getattr(operator, f"__{_NAMES[kind]}__")


def class_of(value: Value) -> Any:
    return type(value.value) if isinstance(value, Known) else value.type.cls


def _users_method(t: Translator, value: Value, name: str, *arguments: Value) -> Value | None:
    if not is_written_by_hand(class_of(value), name):
        return None
    return t.call(t.known(getattr(class_of(value), name)), value, *arguments)


def binary(t: Translator, op: ast.operator, a: Value, b: Value, in_place: bool = False) -> Value:
    return t.split(partial(_binary, t, op, in_place), a, b)


def _binary(t: Translator, op: ast.operator, in_place: bool, a: Value, b: Value) -> Value:
    name, kind = _NAMES[type(op)], type(op)
    if in_place and isinstance(a.type, Mutable):
        return _update(t, kind, a, b)
    methods = [(a, f"__i{name}__", b)] * in_place + [(a, f"__{name}__", b)]
    methods += [(b, f"__r{name}__", a)] * (class_of(a) is not class_of(b))
    for method in methods:
        if result := _users_method(t, *method):
            return result
    may_be_huge = kind in (ast.Pow, ast.LShift) or (kind is ast.Mult and not is_number(a.type))
    is_huge = (
        may_be_huge and isinstance(b.type, Int) and abs(getattr(b, "value", 0)) > _LARGEST_FOLDED
    )
    if not is_huge and (result := t.fold(_function(kind), a, b)):
        return result
    a, b = _operand(t, a), _operand(t, b)
    if _is_flag(a) and a.type == b.type and kind in (ast.BitOr, ast.BitAnd, ast.BitXor):
        bits = binary(t, op, t.attribute(a, "_value_"), t.attribute(b, "_value_"))
        return t.call(t.known(a.type.cls), bits)
    x, y = a.type, b.type
    if isinstance(x, Int) and isinstance(y, Int) and kind not in (ast.Div, ast.MatMult):
        return integers.binary(t, op, a, b)
    if is_number(x) and is_number(y):
        return floats.binary(t, op, a, b)
    if kind is ast.Add and is_sequence(x) and is_sequence(y):
        return sequences.concatenate(t, a, b)
    if kind is ast.Mult and {x.cls, y.cls} & {int, bool} and (is_sequence(x) or is_sequence(y)):
        return sequences.repeat(t, *((a, b) if is_sequence(x) else (b, a)))
    if x.cls is y.cls is Counter and kind in _ON_COUNTS:
        return t.call(t.known(prelude.combine_counts), a, b, t.known(_ON_COUNTS[kind]))
    if kind is ast.BitOr and x.cls is y.cls is dict:
        return _update(t, kind, t.call(t.known(dict), a), b)
    if kind in sets.ALGEBRA:
        return sets.algebra(t, kind, _keys_as_set(t, a), _keys_as_set(t, b))
    raise Untranslatable(f"it combines {describe(a)} with {describe(b)}")


def _operand(t: Translator, value: Value) -> Value:
    """An IntEnum computes as an int, but flags give flags."""
    return value if _is_flag(value) else t.equivalent(value)


def _is_flag(value: Value) -> bool:
    return isinstance(value.type, Instance) and issubclass(value.type.cls, enum.Flag)


def _keys_as_set(t: Translator, value: Value) -> Value:
    return sets.new_set(t, value) if isinstance(value, View) and value.name == "keys" else value


def _update(t: Translator, kind: type, container: Value, other: Value) -> Value:
    if container.type.cls is set and kind in sets.ALGEBRA:
        return sets.update(t, kind, container, other)
    if kind is ast.Add and container.type.cls in (list, deque):
        sequences.extend(t, container, other)
    elif kind is ast.BitOr and container.type.cls is dict:
        t.call(t.known(dict.update), container, other)
    else:
        raise Untranslatable(f"it updates {describe(container)} with this operator")
    return container


def unary(t: Translator, op: ast.unaryop, operand: Value) -> Value:
    def apply(value: Value) -> Value:
        if result := _users_method(t, value, f"__{_NAMES[type(op)]}__") or t.fold(
            _function(type(op)), value
        ):
            return result
        value = _operand(t, value)
        if isinstance(value.type, Int):
            if isinstance(op, ast.Invert):
                return integers.invert(t, value)
            return integers.binary(
                t, ast.Sub() if isinstance(op, ast.USub) else ast.Add(), t.known(0), value
            )
        if not is_number(value.type) or isinstance(op, ast.Invert):
            raise Untranslatable(f"it applies this operator to {describe(value)}")
        return floats.negative(t, value) if isinstance(op, ast.USub) else value

    return t.split(apply, operand)


def compare(t: Translator, op: ast.cmpop, a: Value, b: Value) -> Value:
    if isinstance(a, OneOf):
        return a.split(lambda cls: compare(t, op, cls, b))
    if isinstance(b, OneOf):
        return b.split(partial(compare, t, op, a))
    is_identity = isinstance(op, ast.Is | ast.IsNot) and not is_number(a.type)
    if is_identity and isinstance(a, Known) and isinstance(b, Known):
        return t.known(_function(type(op))(a.value, b.value))
    if a.type.cls is b.type.cls is Counter and type(op) in (ast.LtE, ast.GtE, ast.Eq):
        return t.call(t.known(prelude.compare_counts), a, b, t.known(_function(type(op))))
    return t.fold(_function(type(op)), a, b) or comparisons.compare(t, op, a, b)


def subscript(t: Translator, container: Value, index: Value) -> Value:
    def look_up(container: Value, index: Value = index) -> Value:
        if result := _users_method(t, container, "__getitem__", index) or _entry(
            t, container, index
        ):
            return result
        if is_dict(container.type):
            return dicts.subscript(t, container, index)
        if arrays.is_array(container):
            return t.split(partial(arrays.subscript, t, container), index)
        if span := ranges.as_range(t, container):
            return t.split(partial(ranges.subscript, t, span), index)
        if not is_sequence(container.type):
            raise Untranslatable(f"it takes an item of {describe(container)}")
        return t.split(partial(sequences.subscript, t, container), index)

    return t.split(look_up, container)


def _entry(t: Translator, table: Value, index: Value) -> Value | None:
    """A known part of a known table. It may be mutable, since it is not a new object."""
    if isinstance(index, Slice):
        return t.fold(
            lambda items, *cut: items[slice(*cut)], table, index.start, index.stop, index.step
        )
    if class_of(table) is defaultdict:
        return None
    return t.fold(operator.getitem, table, index, is_part=True)


def assign_item(t: Translator, container: Value, index: Value, value: Value | None) -> None:
    """`container[index] = value`, or with no value `del container[index]`."""

    def change(container: Value) -> Value:
        if not isinstance(container.type, Mutable) or is_set(container.type):
            raise Untranslatable(f"it changes an item of {describe(container)}")
        module = dicts if is_dict(container.type) else sequences
        if value:
            module.assign(t, container, index, value)
        else:
            module.delete(t, container, index)
        return container

    t.split(change, container)


@emits(len)
def length(t: Translator, value: Value) -> Value:
    if result := _users_method(t, value, "__len__"):
        return result
    if isinstance(value, View) or is_dict(value.type):
        return dicts.length(t, value.table if isinstance(value, View) else value)
    if is_set(value.type):
        return Value(LENGTH, t.runtime(set_routines.size, t.box(value)))
    if arrays.is_array(value):
        return arrays.length(t, value)
    if span := ranges.as_range(t, value):
        return ranges.length(t, span)
    if not is_sequence(value.type):
        raise Untranslatable(f"it takes the length of {describe(value)}")
    return sequences.length(t, value)


@emits(divmod)
def _divmod(t: Translator, a: Value, b: Value) -> Value:
    if a.type.cls is b.type.cls is int:
        return record(*integers.divide(t, integers.plain(t, a), integers.plain(t, b)))
    return record(binary(t, ast.FloorDiv(), a, b), binary(t, ast.Mod(), a, b))


def _enter_operator(kind: type) -> None:
    apply: Any = (
        compare
        if issubclass(kind, ast.cmpop)
        else unary
        if issubclass(kind, ast.unaryop)
        else binary
    )
    emits(_function(kind), whole=0)(lambda t, *operands: apply(t, kind(), *operands))


for _kind in _NAMES:
    _enter_operator(_kind)
emits(operator.getitem, dict.__getitem__, list.__getitem__, tuple.__getitem__, whole=0)(subscript)
