"""`==`, `<`, `is` and `in`, and whether a value is true."""

from __future__ import annotations

import ast
import math
import sys
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from unriddle.translate.backend.routines import COMPARISONS
from unriddle.translate.classes import is_written_by_hand
from unriddle.translate.emitter.boxing import describe
from unriddle.translate.library.containers import dicts, ranges, sequences, sets
from unriddle.translate.library.containers.common import require_definite
from unriddle.translate.library.numbers import floats, integers
from unriddle.translate.library.table import emits
from unriddle.translate.prelude import containers as prelude
from unriddle.translate.runtime import comparing, objects
from unriddle.translate.types import (
    BOOL,
    CHARACTER,
    COMPLEX,
    NONE,
    SMALL,
    STATIC,
    UNKNOWN,
    Float,
    Instance,
    Int,
    Mutable,
    Record,
    Type,
    Union,
    is_dict,
    is_number,
    is_numpy,
    is_sequence,
    is_set,
    item_of,
    members,
    parts,
)
from unriddle.translate.values import (
    Closure,
    Known,
    Method,
    Range,
    Static,
    Stream,
    Untranslatable,
    Value,
    View,
    boolean,
)

if TYPE_CHECKING:
    from unriddle.translate.backend.code import Register
    from unriddle.translate.language.translator import Translator

_METHODS: dict[type, tuple[str, str]] = {
    **{ast.Lt: ("__lt__", "__gt__"), ast.LtE: ("__le__", "__ge__")},
    **{ast.Gt: ("__gt__", "__lt__"), ast.GtE: ("__ge__", "__le__")},
}
_FEW = 6  # so many constants are compared one by one


def compare(t: Translator, operator: ast.cmpop, a: Value, b: Value) -> Value:
    match operator:
        case ast.Is() | ast.IsNot():
            bit = _is_same(t, a, b)
        case ast.In() | ast.NotIn():
            bit = _bit(t, lambda container: boolean(contains(t, container, a)), b)
        case ast.Eq() | ast.NotEq():
            bit = equal(t, a, b)
        case _:
            bit = _bit(t, lambda x, y: boolean(_order(t, operator, x, y)), a, b)
    if isinstance(operator, ast.IsNot | ast.NotIn | ast.NotEq):
        bit = t.negate(bit)
    is_numpys = type(operator) in COMPARISONS and any(
        map(is_numpy, members(a.type) + members(b.type))
    )
    if is_numpys:
        return Value(Int(sys.modules["numpy"].bool_, 0, 1), bit)
    return t.known(bit == "true") if bit in ("true", "false") else boolean(bit)


def _bit(t: Translator, action: Callable[..., Value], *values: Value) -> Register:
    return t.lower(t.split(action, *values)).register


def _is_same(t: Translator, a: Value, b: Value) -> Register:
    if isinstance(b.type, Union) or isinstance(b, Static):
        a, b = b, a
    x, y = a.type, b.type
    if isinstance(x, Mutable) and isinstance(y, Mutable) and not (x.table and y.table):
        return t.compare("eq", t.box(a), t.box(b))
    is_unique = b.type in (NONE, BOOL, STATIC) or isinstance(b.type, Instance)
    if not is_unique and a.type not in (NONE, BOOL, STATIC) and not isinstance(a.type, Instance):
        raise Untranslatable(f"it applies `is` to {describe(b)}; `==` would do")
    if b.type == BOOL and any(map(is_numpy, members(a.type))):
        raise Untranslatable("it applies `is` to a NumPy value")
    if UNKNOWN in members(a.type):
        raise Untranslatable(t.facts.observer.complaint())
    if b.type not in members(a.type) or (STATIC in (a.type, b.type) and a is not b):
        return "false"
    return "true" if a.type in (NONE, STATIC) else t.compare("eq", t.box(a), t.box(b))


def _family(kind: Type) -> object:
    """Values of different families are never equal."""
    if is_number(kind):
        return complex
    if is_set(kind) or is_dict(kind):
        return set if is_set(kind) else dict
    return sequences.base_class(kind)


def equal(t: Translator, a: Value, b: Value, is_item: bool = False) -> Register:
    """An item of a container is first compared by identity, which matters only for NaN."""
    a, b = t.equivalent(a), t.equivalent(b)
    x, y = a.type, b.type
    if isinstance(a, Known) and isinstance(b, Known) and STATIC not in (x, y) and not is_dict(x):
        return "true" if a.value == b.value else "false"
    has_bytearray = any(part.cls is bytearray for part in (*parts(x), *parts(y)))  # equals bytes
    if {x, y} & {STATIC, UNKNOWN} or (is_dict(x) and is_dict(y)) or has_bytearray:
        raise Untranslatable(f"it compares {describe(a)} with {describe(b)}")
    if isinstance(x, Union) or isinstance(y, Union):
        return _equal_unions(t, a, b)
    if _family(x) is not _family(y):
        if is_numpy(x) or is_numpy(y):
            raise Untranslatable(f"it compares {describe(a)} with {describe(b)}")
        return "false"
    if isinstance(x, Int) and isinstance(y, Int):
        return integers.compare(t, ast.Eq(), a, b)
    if is_number(x):
        if is_item:
            t.guard(floats.test(t, "ord", *floats.real_and_imag(t, a)))
        return floats.compare(t, ast.Eq(), a, b)
    if isinstance(x, Record) and isinstance(y, Record):
        if len(x.fields) != len(y.fields):
            return "false"
        pairs = zip(t.lower(a).fields, t.lower(b).fields, strict=True)
        return t.all_of(*(equal(t, p, q, is_item=True) for p, q in pairs))
    if x == y == CHARACTER or isinstance(x, Instance):
        return t.compare("eq", t.lower(a).register, t.lower(b).register)
    if x == NONE:
        return "true"
    if CHARACTER in (x, y) and isinstance(b if x == CHARACTER else a, Known):
        return "false"
    if x.cls is str or is_set(x):
        return t.holds(comparing.equal_words, t.box(a), t.box(b))
    require_definite(a, b)
    return t.holds(comparing.equal, t.box(a), t.box(b))


def _equal_unions(t: Translator, a: Value, b: Value) -> Register:
    kinds = members(a.type) + members(b.type)
    if all(
        k == NONE or (k.cls is int and isinstance(k, Int) and k.is_within(SMALL)) for k in kinds
    ):
        return t.compare("eq", t.box(a), t.box(b))
    if not (isinstance(a.type, Union) and isinstance(b.type, Union)):
        return _bit(t, lambda x, y: boolean(equal(t, x, y, is_item=True)), a, b)
    require_definite(a, b)
    return t.holds(comparing.equal, t.box(a), t.box(b))


def _order(t: Translator, operator: ast.cmpop, a: Value, b: Value) -> Register:
    name, mirrored = _METHODS[type(operator)]
    if is_written_by_hand(a.type.cls, name):
        return t.truth(t.call(t.known(getattr(a.type.cls, name)), a, b))
    if is_written_by_hand(b.type.cls, mirrored):
        if getattr(a.type.cls, name) is not getattr(object, name):
            raise Untranslatable(f"`{a.type.cls.__name__}` has only some of its own comparisons")
        return t.truth(t.call(t.known(getattr(b.type.cls, mirrored)), b, a))
    a, b = t.equivalent(a), t.equivalent(b)
    x, y, predicate = a.type, b.type, COMPARISONS[type(operator)][0]
    if isinstance(x, Int) and isinstance(y, Int):
        return integers.compare(t, operator, a, b)
    if is_number(x) and is_number(y):
        return floats.compare(t, operator, a, b)
    if x == y == CHARACTER:
        return t.compare(predicate, t.lower(a).register, t.lower(b).register)
    if is_set(x) and is_set(y):
        return sets.compare(t, operator, a, b)
    if not all(is_sequence(kind) or isinstance(kind, Record) for kind in (x, y)):
        raise Untranslatable(f"it compares {describe(a)} with {describe(b)}")
    require_definite(a, b)
    return t.compare(predicate, t.runtime(comparing.compare, t.box(a), t.box(b)), 0)


def contains(t: Translator, container: Value, wanted: Value) -> Register:
    kind = container.type
    if is_written_by_hand(
        type(container.value) if isinstance(container, Known) else kind.cls, "__contains__"
    ):
        return t.truth(t.call(t.attribute(container, "__contains__"), wanted))
    if isinstance(container, View) and container.name == "keys":
        return dicts.contains(t, container.table, wanted)
    if span := ranges.as_range(t, container):
        return _bit(t, lambda number: ranges.contains(t, span, number), wanted)
    if isinstance(container, Stream):
        return contains(t, sequences.as_sequence(t, container), wanted)
    if few := _few_items(t, container, wanted):
        return t.any_of(*(equal(t, wanted, item, is_item=True) for item in few))
    if is_set(kind) or is_dict(kind):
        return (sets if is_set(kind) else dicts).contains(t, container, wanted)
    sequences.boxed(t, container, in_order=False)
    if kind.cls is str:
        return _bit(t, lambda part: boolean(_is_found(t, container, part)), wanted)
    if _is_flat(wanted.type) and _is_flat(item_of(kind)):
        return t.truth(t.call(t.known(prelude.has_equal), container, wanted))
    return _is_found(t, container, wanted)


def _is_flat(kind: Type) -> bool:
    """Whether `==` on such values is written out, which beats comparing them boxed."""
    fields = kind.fields if isinstance(kind, Record) else ()
    return 0 < len(fields) <= 4 and all(isinstance(field, Int) for field in fields)


def _is_found(t: Translator, container: Value, wanted: Value) -> Register:
    return t.compare("sge", sequences.find(t, container, wanted), 0)


def _few_items(t: Translator, container: Value, wanted: Value) -> tuple[Value, ...]:
    kind = container.type
    most = math.inf if t.facts.is_straight else _FEW
    if isinstance(kind, Record) and is_sequence(kind) and len(kind.fields) <= most:
        return t.lower(container).fields
    is_text = kind.cls is str and wanted.type == CHARACTER
    if is_text and isinstance(container, Known) and len(container.value) <= _FEW:
        return tuple(t.known(character, container.varies) for character in container.value)
    return ()


@emits(bool)
def _bool(t: Translator, value: Value) -> Value:
    return boolean(truth(t, value))


def truth(t: Translator, value: Value) -> Register:
    if isinstance(value.type, Union):
        return _bit(t, lambda member: boolean(truth(t, member)), value)
    kind, cls = value.type, type(value.value) if isinstance(value, Known) else value.type.cls
    for name in ("__bool__", "__len__"):
        if is_written_by_hand(cls, name):
            return truth(t, t.call(t.attribute(value, name)))
    if isinstance(value, Known) and not (value.varies and is_number(kind)):
        if (kind == STATIC and hasattr(value.value, "dtype")) or kind.cls is defaultdict:
            raise Untranslatable(f"it tests whether {describe(value)} is true")
        return "true" if value.value else "false"
    if isinstance(kind, Int):
        return (
            t.lower(value).register
            if kind.is_bool
            else integers.compare(t, ast.NotEq(), value, t.known(0))
        )
    if isinstance(kind, Float) or kind == COMPLEX:
        return t.any_of(*(floats.test(t, "une", part) for part in floats.real_and_imag(t, value)))
    if isinstance(kind, Instance):
        if issubclass(cls, int | str):
            return truth(t, t.equivalent(value))
        if hasattr(cls, "__bool__"):
            raise Untranslatable(f"it tests whether {describe(value)} is true")
        return "true"
    if kind in (NONE, CHARACTER) or isinstance(kind, Record):
        return (
            "false"
            if kind == NONE or (is_sequence(kind) and not getattr(kind, "fields", 1))
            else "true"
        )
    if isinstance(value, Range | View) or is_dict(kind):
        return truth(t, t.call(t.known(len), value))
    if isinstance(value, Closure | Method):
        return "true"
    if kind in (STATIC, UNKNOWN):
        raise Untranslatable(f"it tests whether {describe(value)} is true")
    return t.compare("ne", t.get(objects.Box, value.register, "length"), 0)
