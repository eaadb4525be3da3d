"""Which of a user's objects are code, and whether that code is the same as when it was compiled."""

import dis
import functools
import pickle
import sys
from collections.abc import Hashable, Iterator
from hashlib import blake2b
from types import CodeType, FunctionType, ModuleType
from typing import Any

from unriddle.native.marks import ROLES

_LIBRARIES = (sys.stdlib_module_names - {"__main__"}) | {"numpy", "numba"}
_CACHED = type(functools.cache(len))


def python_function(value: Any) -> FunctionType | None:
    """The user's Python function that `value` is, or wraps in `functools.cache` or `numba.njit`."""
    if isinstance(value, _CACHED):
        value = value.__wrapped__
    elif type(value).__name__ == "CPUDispatcher":
        value = value.py_func
    if not isinstance(value, FunctionType) or value in ROLES:
        return None
    return None if str(value.__module__).partition(".")[0] in _LIBRARIES else value


def snapshot(value: Any, names: tuple[str, ...] = (), within: tuple[Any, ...] = ()) -> object:
    """A key that is equal for two functions only if they, and all that they name, are the same.

    `names` are the attributes that may be read from a module. `within` guards against cycles.
    """
    if any(value is outer for outer in within):
        return None
    within = (*within, value)
    if function := python_function(value):
        code, namespace = function.__code__, function.__globals__
        global_names, names = _names(code)
        reached = [function.__defaults__, function.__kwdefaults__, *_captured(function)]
        reached += [namespace.get(name, NotImplemented) for name in global_names]
        return code, *(snapshot(member, names, within) for member in reached)
    if isinstance(value, ModuleType):
        members = (vars(value)[name] for name in names if name in vars(value))
        return value, *(snapshot(member, names, within) for member in members)
    if callable(value) and isinstance(value, Hashable):
        return value
    try:
        return type(value), blake2b(pickle.dumps(value)).digest()
    except Exception:  # pickling runs the object's own code
        if isinstance(value, tuple):
            return type(value), *(snapshot(member, names, within) for member in value)
        return object()


def _captured(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # not yet assigned
            yield NotImplemented


@functools.lru_cache(1024)
def _names(code: CodeType) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The globals that `code` and its inner functions load, and every name that they use."""
    loaded = [op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL"]
    names = list(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            loaded += _names(constant)[0]
            names += _names(constant)[1]
    return tuple(dict.fromkeys(loaded)), tuple(dict.fromkeys(names))
