"""A function with all that it reads from outside, as a value to compare with a later one.

While the two are equal, code that was translated from it still holds. This looks at bytecode and
not at source, since it has to be quick, and to work for a function that was typed at a prompt.
"""

import builtins
import dis
import enum
from collections.abc import Hashable
from functools import lru_cache, partial
from types import CodeType, FunctionType, ModuleType, NoneType
from typing import Any, NamedTuple

from unriddle.translate.analysis import purity
from unriddle.translate.analysis.source import codes_in
from unriddle.translate.classes import is_users

_NUMBERS = (NoneType, float, complex, range)  # by their text, since 0.0 == -0.0
_ALWAYS_CHANGING = ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_ATTR", "DELETE_ATTR", "IMPORT_NAME")
_CHANGING = ("STORE_SUBSCR", "STORE_SLICE", "DELETE_SUBSCR")


class Snapshot(NamedTuple):
    key: Hashable
    is_pure: bool  # True only if it plainly is; `purity` can tell more from the source


class _Opaque(Exception):
    """An object that might change unseen."""


def snapshot(function: Any) -> Snapshot | None:
    """None unless the function reads only plain data, pure modules and other such functions."""
    walk = _Walk()
    try:
        key = walk.key_of(function)
    except (_Opaque, RecursionError, ValueError):  # the last is for an empty closure cell
        return None
    return Snapshot(key, not (walk.has_mutable and walk.changes_something))


class _Walk:
    def __init__(self) -> None:
        self.has_mutable = self.changes_something = False
        self._functions: set[FunctionType] = set()

    def key_of(self, thing: Any) -> Any:
        cls = type(thing)
        self.has_mutable |= cls in (list, set, dict) or cls.__name__ == "ndarray"
        if cls in (int, bool, str, bytes):
            return cls, thing
        if cls in _NUMBERS:
            return repr(thing)
        if cls in (tuple, list, set, frozenset, dict):
            which = cls if cls in (tuple, frozenset) else id(thing)
            return which, *map(self.key_of, thing.items() if cls is dict else thing)
        if cls.__module__ == "numpy" and hasattr(thing, "tobytes") and not thing.dtype.hasobject:
            return id(thing), thing.dtype, thing.shape, thing.tobytes()
        if cls is partial:
            return self.key_of((thing.func, thing.args, tuple(thing.keywords.items())))
        if cls is FunctionType and is_users(thing):
            return self._key_of_function(thing)
        if hasattr(thing, "cache_info"):
            return thing, self.key_of(thing.__wrapped__)
        if _is_fixed(thing):
            return id(thing), thing
        raise _Opaque

    def _key_of_function(self, function: FunctionType) -> Hashable:
        if function in self._functions:
            return function
        self._functions.add(function)
        names, changes_something = _summary(function.__code__)
        self.changes_something |= changes_something
        self.has_mutable |= bool(vars(function))
        outside = [
            *(function.__globals__.get(name, getattr(builtins, name, ...)) for name in names),
            *(cell.cell_contents for cell in function.__closure__ or ()),
            function.__defaults__,
            tuple((function.__kwdefaults__ or {}).items()),
            tuple(vars(function).items()),
        ]
        scopes = map(id, (function.__globals__, *(function.__closure__ or ())))
        return function.__code__, *scopes, *map(self.key_of, outside)


def _is_fixed(thing: Any) -> bool:
    """Whether it is a pure part of Python's library, or a plain Enum, or a member of one."""
    if isinstance(thing, ModuleType):
        return thing.__name__ in purity.PURE_MODULES
    if isinstance(thing, enum.EnumType | enum.Enum):
        return _is_plain_enum(thing if isinstance(thing, type) else type(thing))
    is_bound = not isinstance(getattr(thing, "__self__", None), ModuleType | None)
    return callable(thing) and not is_bound and purity.is_pure_in_the_library(thing)


def _is_plain_enum(cls: Any) -> bool:
    """Whether its values are ints or strings, and the user has given it no method."""
    parts = [part for owner in filter(is_users, cls.__mro__) for part in vars(owner).items()]
    return all(type(member.value) in (int, str) for member in cls) and all(
        name in cls.__members__
        or (name.startswith("_") and not (isinstance(part, FunctionType) and is_users(part)))
        for name, part in parts
    )


@lru_cache(256)
def _summary(code: CodeType) -> tuple[tuple[str, ...], bool]:
    """The globals that it reads, and whether it changes any container, its own ones included."""
    steps = [step for part in codes_in(code) for step in dis.get_instructions(part)]
    for step in steps:
        is_outer_store = step.opname.endswith("_DEREF") and not step.opname.startswith("LOAD")
        is_reflection = isinstance(step.argval, str) and step.argval.startswith("__")
        if (
            step.opname in _ALWAYS_CHANGING
            or (is_outer_store and step.argval in code.co_freevars)
            or is_reflection
        ):
            raise _Opaque
    names = dict.fromkeys(step.argval for step in steps if step.opname == "LOAD_GLOBAL")
    return tuple(names), any(map(_may_change, steps))


def _may_change(step: dis.Instruction) -> bool:
    if step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
        return step.argval not in purity.PURE_METHODS
    if step.opname == "LOAD_GLOBAL":
        return step.argval in purity.CHANGE_THEIR_FIRST
    return step.opname in _CHANGING or (step.opname == "BINARY_OP" and step.argrepr.endswith("="))
