"""Which of the user's classes compiled code can hold, and the numbers that it knows them by."""

import dataclasses
import dis
import enum
import inspect
import sys
from collections import Counter, defaultdict, deque
from functools import lru_cache
from types import FunctionType
from typing import Any

from unriddle.translate.runtime import objects

DICTS = (dict, defaultdict, Counter)

_KINDS: dict[type, int] = {
    **{str: objects.STR, bytes: objects.BYTES, tuple: objects.TUPLE, list: objects.LIST},
    **{set: objects.SET, frozenset: objects.FROZENSET, dict: objects.DICT},
    **{float: objects.FLOAT, complex: objects.COMPLEX},
}
_STORE_ATTR = dis.opmap["STORE_ATTR"]
_ORDERING = ("__lt__", "__le__", "__gt__", "__ge__")


@lru_cache(256)
def field_names(cls: Any) -> tuple[str, ...] | None:
    """The fields of a named tuple or dataclass that compares by all of them. Otherwise None."""
    if any(is_written_by_hand(cls, name) for name in ("__eq__", "__ne__", "__hash__")):
        return None
    if cls.__hash__ is object.__hash__:
        return None
    if issubclass(cls, tuple):
        overrides = ("__len__", "__iter__", "__getitem__", "__contains__")
        is_plain = not any(is_written_by_hand(cls, name) for name in overrides)
        return getattr(cls, "_fields", None) if is_plain else None
    if not dataclasses.is_dataclass(cls) or "__eq__" not in vars(cls) or _sets_attributes(cls):
        return None
    fields = dataclasses.fields(cls)
    return tuple(f.name for f in fields) if all(f.compare for f in fields) else None


def _sets_attributes(cls: Any) -> bool:
    """Whether making a dataclass may give it more than its fields."""
    code = getattr(getattr(cls, "__post_init__", None), "__code__", None)
    stores = code and ("__setattr__" in code.co_names or _STORE_ATTR in code.co_code[::2])
    return bool(stores) or is_written_by_hand(cls, "__init__")


def is_written_by_hand(cls: type, name: str) -> bool:
    """Whether a method is the user's, as against built in or made by `dataclass` or `Enum`."""
    method = getattr(cls, name, None)
    if not isinstance(method, FunctionType) or (method.__module__ or "").startswith("namedtuple_"):
        return False
    is_generated = "__create_fn__" in inspect.unwrap(method).__code__.co_qualname
    return not is_generated and (is_users(method) or method.__module__ == "functools")


def is_users(thing: Any) -> bool:
    module = getattr(thing, "__module__", None) or ""
    return module.partition(".")[0] not in sys.stdlib_module_names or module == "__main__"


def is_compared_by_identity(cls: type) -> bool:
    if issubclass(cls, enum.Enum):
        is_plain = not issubclass(cls, float | tuple | bytes)
        return is_plain and not is_written_by_hand(cls, "__eq__")
    return cls is object or (is_users(cls) and cls.__eq__ is object.__eq__)


def hides_a_method(thing: Any) -> bool:
    """Whether an instance has an attribute with the name of one of its class's methods."""
    return not _methods_of(thing.__class__).isdisjoint(getattr(thing, "__dict__", ()))


@lru_cache(256)
def _methods_of(cls: type) -> frozenset[str]:
    members = (item for base in filter(is_users, cls.__mro__) for item in vars(base).items())
    kinds = FunctionType, staticmethod, classmethod
    return frozenset(name for name, member in members if isinstance(member, kinds))


class Classes:
    """Gives each class the `kind` that its values have on the heap."""

    def __init__(self) -> None:
        self._kinds = dict(_KINDS)
        self._classes = {kind: cls for cls, kind in _KINDS.items()}

    def kind_of(self, cls: type) -> int:
        if cls not in self._kinds:
            kind = _kind_and_flags(cls) | (len(self._kinds) << objects.CLASS_SHIFT)
            self._kinds[cls], self._classes[kind] = kind, cls
        return self._kinds[cls]

    def class_of(self, kind: int) -> Any:
        return self._classes[kind]


def _kind_and_flags(cls: type) -> int:
    if cls in (deque, bytearray):
        return objects.LIST
    if cls in DICTS:
        return objects.DICT
    if is_compared_by_identity(cls):
        return objects.INSTANCE
    if field_names(cls) is None:
        return objects.UNKNOWN
    is_ordered = not any(is_written_by_hand(cls, name) for name in _ORDERING) and (
        issubclass(cls, tuple) or "__lt__" in vars(cls)
    )
    flags = objects.UNORDERED * (not is_ordered) | objects.UNHASHABLE * (cls.__hash__ is None)
    return (objects.TUPLE if issubclass(cls, tuple) else objects.DATACLASS) | flags


def assemble(cls: Any, fields: Any) -> Any:
    """A named tuple or dataclass with these fields, made without running its constructor."""
    if issubclass(cls, tuple):
        return tuple.__new__(cls, fields)
    record = object.__new__(cls)
    for name, field in zip(field_names(cls) or (), fields, strict=True):
        object.__setattr__(record, name, field)
    return record


def dismantle(record: Any) -> tuple[Any, ...]:
    """The inverse of `assemble`."""
    if isinstance(record, tuple):
        return tuple(record)
    return tuple([getattr(record, name) for name in field_names(record.__class__) or ()])
