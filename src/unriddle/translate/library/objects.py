"""Attributes, and the user's classes: named tuples, dataclasses and Enums."""

from __future__ import annotations

import ast
import dataclasses
import enum
import functools
import inspect
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from types import FunctionType, MethodDescriptorType
from typing import TYPE_CHECKING, Any

from unriddle.translate import classes
from unriddle.translate.classes import field_names, is_users, is_written_by_hand
from unriddle.translate.emitter.boxing import describe
from unriddle.translate.library.containers import arrays
from unriddle.translate.library.numbers import integers
from unriddle.translate.library.operators import class_of
from unriddle.translate.library.table import emits, entry_for
from unriddle.translate.types import COMPLEX, Instance, Int, Record, Union, is_number, is_numpy
from unriddle.translate.values import (
    Body,
    Known,
    Method,
    NeedsConstant,
    OneOf,
    Range,
    Static,
    Stream,
    Untranslatable,
    Value,
    record,
)

if TYPE_CHECKING:
    from unriddle.translate.language.translator import Translator

_ABSENT: Any = object()
_FIXED_IN_ARRAYS = ("shape", "size", "ndim", "T")


def attribute(t: Translator, owner: Value, name: str, default: Value | None = None) -> Value:
    if name.startswith("__") and not name.endswith("__"):
        raise Untranslatable(f"`{name}` is a name that Python mangles")
    return t.split(partial(_attribute, t, name, default), owner)


def method(t: Translator, owner: Value, name: str) -> Value:
    """An attribute that is about to be called."""
    if isinstance(owner.type, Union):
        found = [inspect.getattr_static(member.cls, name, None) for member in owner.type.members]
        if all(isinstance(each, FunctionType | MethodDescriptorType) for each in found):
            is_lazy = all(map(inspect.isgeneratorfunction, found))
            return Method(partial(_call_for_each_class, t, owner, name, is_lazy))
    return attribute(t, owner, name)


def _call_for_each_class(
    t: Translator, owner: Value, name: str, is_lazy: bool, /, *arguments: Value, **keywords: Value
) -> Value:
    """Call a method of a value that may have several classes, on a path for each."""

    def result(member: Value) -> Value:
        return t.call(_attribute(t, name, None, member), *arguments, **keywords)

    def use(action: Callable[[Value], object], member: Value) -> Value:
        action(result(member))
        return t.known(None)

    def feed(body: Body) -> None:
        t.split(partial(use, lambda items: t.each(items, body)), owner)

    if not is_lazy:
        return t.split(result, owner)
    t.split(partial(use, lambda items: None), owner)  # wrong arguments raise now, and not later
    return t.stream(feed)


def _attribute(t: Translator, name: str, default: Value | None, owner: Value) -> Value:
    kind, cls = owner.type, class_of(owner)
    if isinstance(owner, _Super):
        return _inherited(t, owner, name)
    if isinstance(owner, integers.Binary) and name == "count":
        return owner.count
    if (
        isinstance(kind, Record)
        and not isinstance(owner, Known)
        and name in (field_names(cls) or ())
    ):
        return owner.fields[(field_names(cls) or ()).index(name)]
    if isinstance(owner, Static) or not isinstance(cls, type):
        raise Untranslatable(f"it uses `.{name}` of {describe(owner)}")
    found = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), _ABSENT)
    if isinstance(found, property) and is_users(found.fget):
        return t.call(t.known(found.fget), owner)
    if (
        isinstance(found, functools.cached_property)
        and isinstance(kind, Record)
        and not isinstance(owner, Known)
    ):
        return t.call(t.known(found.func), owner)
    if isinstance(found, functools.cached_property) and not t.facts.is_pure(found.func):
        raise Untranslatable(f"`{name}` may have a side effect")
    if isinstance(owner, Known) and not (entry_for(found) and hasattr(found, "__objclass__")):
        return _of_known(t, owner, name, default)
    if isinstance(found, staticmethod | classmethod):
        return t.known(getattr(cls, name))
    if name == "_replace" and isinstance(kind, Record):
        return Method(partial(_replace, t, owner))
    if callable(found) and hasattr(found, "__get__"):
        return Method(partial(t.call, t.known(found), owner), (found, owner))
    if is_number(kind) and name in ("real", "imag"):
        return _part_of_number(t, owner, name)
    if isinstance(kind, Instance):
        return _of_instance(t, owner, name)
    if found is not _ABSENT and not hasattr(found, "__get__"):
        return t.known(found)
    if found is _ABSENT and not hasattr(cls, "__getattr__"):
        if default:
            return default
        raise t.throw(AttributeError)
    raise Untranslatable(f"it uses `.{name}` of {describe(owner)}")


class _Super(Static):
    def __init__(self, cls: type, instance: Value) -> None:
        super().__init__("`super()`")
        self.cls, self.instance = cls, instance


@emits(super)
def _super(t: Translator, cls: Value | None = None, instance: Value | None = None) -> Value:
    if not (cls and instance):
        first = t.scope.frame.function.__code__.co_varnames[0]
        cls, instance = (t.evaluate(ast.Name(name)) for name in ("__class__", first))
    if (
        not isinstance(cls, Known)
        or not isinstance(class_of(instance), type)
        or class_of(instance) is type
    ):
        raise Untranslatable("it calls `super` with these arguments")
    return _Super(cls.value, instance)


def _inherited(t: Translator, proxy: _Super, name: str) -> Value:
    bases = class_of(proxy.instance).__mro__
    later = bases[bases.index(proxy.cls) + 1 :]
    found = next((vars(base)[name] for base in later if name in vars(base)), None)
    if isinstance(found, property):
        return t.call(t.known(found.fget), proxy.instance)
    if not isinstance(found, FunctionType):
        raise Untranslatable(f"it uses `super().{name}`")
    return Method(partial(t.call, t.known(found), proxy.instance))


def _of_known(t: Translator, owner: Known, name: str, default: Value | None) -> Value:
    thing = owner.value
    is_computed = is_written_by_hand(type(thing), "__getattr__") or (
        arrays.is_array(owner) and name not in _FIXED_IN_ARRAYS
    )
    if is_computed:
        raise Untranslatable(f"it uses `.{name}` of {describe(owner)}")
    if name == "_replace" and isinstance(owner.type, Record):
        return Method(partial(_replace, t, owner))
    found = getattr(thing, name, _ABSENT)
    if found is not _ABSENT:
        return t.known(found, owner.varies)
    if default:
        return default
    raise t.throw(AttributeError)


def _part_of_number(t: Translator, number: Value, name: str) -> Value:
    if number.type == COMPLEX:
        return number.fields[name == "imag"]
    if is_numpy(number.type):
        raise Untranslatable(f"it uses `.{name}` of {describe(number)}")
    if isinstance(number.type, Int):
        return integers.plain(t, number) if name == "real" else t.known(0)
    return number if name == "real" else t.known(0.0)


def _of_instance(t: Translator, owner: Value, name: str) -> Value:
    """Python is asked once for each instance."""
    observer, cls = t.facts.observer, owner.type.cls
    if is_written_by_hand(cls, "__getattr__"):
        raise Untranslatable(f"it uses `.{name}` of {describe(owner)}")
    key = cls, name
    if key not in t.facts.types:
        examples = (getattr(example, name, _ABSENT) for example in observer.examples.get(cls, ()))
        t.facts.types[key] = observer.type_of([e for e in examples if e is not _ABSENT])
    return t.ask_python(operator.attrgetter(name), [owner], key, t.facts.types[key])


def construct(
    t: Translator, cls: type, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    if issubclass(cls, enum.Enum) and len(arguments) == 1 and classes.is_compared_by_identity(cls):
        kind = t.facts.observer.type_of(list(cls))
        return t.ask_python(cls, arguments, cls, kind)
    names = field_names(cls)
    if names is None or is_written_by_hand(cls, "__new__"):
        raise Untranslatable(f"it calls `{cls.__name__}`")
    signature = _signature(cls)
    if tuple(sorted(signature.parameters)) != tuple(sorted(names)):
        raise Untranslatable(f"`{cls.__name__}` has fields that its constructor does not take")
    try:
        given = signature.bind(*arguments, **keywords).arguments
    except TypeError:
        raise t.throw(TypeError) from None
    return _finished(t, cls, [given.get(name) or _default(t, cls, name) for name in names])


_signature = functools.lru_cache(64)(inspect.signature)


def _default(t: Translator, cls: Any, name: str) -> Value:
    factory = getattr(getattr(cls, "__dataclass_fields__", {}).get(name), "default_factory", None)
    if callable(factory):
        return t.call(t.known(factory))
    return t.known(_signature(cls).parameters[name].default)


def _finished(t: Translator, cls: Any, fields: list[Value]) -> Value:
    result = record(*fields, cls=cls)
    if hasattr(cls, "__post_init__") and dataclasses.is_dataclass(cls):
        t.call(t.attribute(result, "__post_init__"))
    return result


@emits(dataclasses.replace)
def _replace(t: Translator, original: Value, /, **changes: Value) -> Value:
    cls, names = original.type.cls, field_names(class_of(original))
    if not isinstance(original.type, Record) or names is None or changes.keys() - names:
        raise Untranslatable(f"it replaces fields of {describe(original)}")
    fields = dict(zip(names, t.lower(original).fields, strict=True)) | changes
    if issubclass(cls, tuple):
        return record(*fields.values(), cls=cls)
    return construct(t, cls, (), fields)


@emits(dataclasses.astuple)
def _astuple(t: Translator, original: Value) -> Value:
    fields = t.lower(original).fields
    if not fields or not all(is_number(field.type) or field.type.cls is str for field in fields):
        raise Untranslatable(f"it takes `astuple` of {describe(original)} that holds containers")
    return record(*fields)


def name_in(name: Value) -> str:
    if not isinstance(name, Known):
        raise NeedsConstant("it chooses an attribute as it runs")
    return str(name.value)


@emits(getattr, whole=0)
def _getattr(t: Translator, owner: Value, name: Value, default: Value | None = None) -> Value:
    return attribute(t, owner, name_in(name), default)


@emits(isinstance)
def is_instance(t: Translator, value: Value, wanted: Value) -> Value:
    if not isinstance(wanted, Known):
        raise NeedsConstant("it chooses a class as it runs")
    return t.known(issubclass(_class(t, value).value, wanted.value))


@emits(type, whole=0)
def _type(t: Translator, value: Value) -> Value:
    if isinstance(value.type, Union):
        return OneOf(lambda action: t.split(lambda member: action(_class(t, member)), value))
    return _class(t, value)


def _class(t: Translator, value: Value) -> Known:
    if isinstance(value, Range | Stream):
        return t.known(range if isinstance(value, Range) else Iterator)
    if not isinstance(class_of(value), type) or is_numpy(value.type):
        raise Untranslatable(f"it asks for the class of {describe(value)}")
    return t.known(class_of(value))
