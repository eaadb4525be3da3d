"""A kernel's name in the cache: a digest of everything that its machine code depends on.

The walk follows the bytecode's names to helpers and constants, in whichever file or closure they
live, and so needs neither Numba nor a list of dependencies that could go stale.
"""

import dis
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import source_hash
from itertools import compress
from operator import attrgetter
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numpy as np

from unriddle.native import target
from unriddle.native.marks import ROLES, Function
from unriddle.native.signatures import parameters

_COMPILER = Path(__file__).parents[1] / "compiler"
_CORE = ("__init__", "emitter", "entry", "functions", "inlining", "operators", "pipeline", "types")
_IS_LOAD_GLOBAL = bytes(operation == dis.opmap["LOAD_GLOBAL"] for operation in range(256))


def fingerprint(function: Function, floats: bool) -> str:
    """32 hex digits, which change whenever the compiled function could."""
    facts = [_toolchain(), repr((floats, parameters(function))), *_facts(function, {})]
    return _digest("\n".join(facts).encode())


def toolchain_digest() -> str:
    """Of what every kernel depends on."""
    return _digest(_toolchain().encode())


def _digest(data: bytes) -> str:
    """Two hashes of 64 bits. Importing `hashlib` would add 3 ms to every start."""
    return (source_hash(data) + source_hash(data + b".")).hex()


@cache
def _toolchain() -> str:
    cpu = (target.CPU.triple, target.CPU.name, sorted(target.CPU.features))
    versions = (sys.version, np.__version__, llvmlite.__version__, _numba_version())
    return repr((cpu, target.BOUNDS_CHECKS, versions, [_compiler_source(name) for name in _CORE]))


def _numba_version() -> str:
    """A digest of Numba's version file, since importing Numba takes longer than most solves."""
    spec = PathFinder.find_spec("numba")
    if spec and spec.origin and (file := Path(spec.origin).with_name("_version.py")).is_file():
        return _digest(file.read_bytes())
    import numba

    return str(numba.__version__)


@cache
def _compiler_source(module: str) -> str:
    return _digest((_COMPILER / f"{module}.py").read_bytes())


def _facts(value: Any, seen: dict[Function, int]) -> Iterator[str]:
    if isinstance(value, FunctionType):
        yield from _function_facts(value, seen)
    elif isinstance(value, CodeType):
        yield f"{value.co_code.hex()} {value.co_argcount} {value.co_names} {value.co_varnames}"
        yield from _facts(value.co_consts, seen)
    elif isinstance(value, tuple):
        yield f"{getattr(value, '_fields', '')} of {len(value)}"
        for member in value:
            yield from _facts(member, seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype.str} {value.shape} {_digest(value.tobytes())}"
    elif isinstance(value, type):
        members = {name: m.value for name, m in getattr(value, "__members__", {}).items()}
        fields = getattr(value, "_fields", ""), getattr(value, "_field_defaults", "")
        yield f"{value.__module__}.{value.__qualname__} {fields} {members}"
    elif isinstance(value, frozenset):
        yield repr(sorted(value))
    else:
        yield f"{type(value).__name__} {value!r}"


def _function_facts(function: FunctionType, seen: dict[Function, int]) -> Iterator[str]:
    if function in seen:
        yield f"function {seen[function]} again"
        return
    seen[function] = len(seen)
    role = ROLES.get(function)
    yield f"{role} {function.__qualname__}"
    if role == "primitive":
        yield _compiler_source(function.__module__.rpartition(".")[2])
        return
    yield from _facts(function.__code__, seen)
    yield from _facts(function.__defaults__, seen)
    names = dict.fromkeys(_names(function.__code__, attrgetter("co_names")))
    reached = [cell.cell_contents for cell in function.__closure__ or ()]
    loaded = set(_names(function.__code__, _global_names)) & function.__globals__.keys()
    reached += [function.__globals__[name] for name in names if name in loaded]
    opened = [np]
    for value in reached:  # grows: any of the names may be an attribute of a module
        if not isinstance(value, ModuleType):
            yield from _facts(value, seen)
        elif value not in opened:
            opened.append(value)
            reached += [vars(value)[name] for name in names if name in vars(value)]


def _names(code: CodeType, own: Callable[[CodeType], Iterable[str]]) -> Iterator[str]:
    """The code's `own` names, and those of the code nested in it."""
    yield from own(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant, own)


def _global_names(code: CodeType) -> Iterable[str]:
    """Without the attributes, any of which may be spelled like an unrelated global."""
    if len(code.co_names) > 128:  # their numbers no longer fit one instruction
        return (i.argval for i in dis.get_instructions(code) if i.opname == "LOAD_GLOBAL")
    loads = compress(code.co_code[1::2], code.co_code[::2].translate(_IS_LOAD_GLOBAL))
    return (code.co_names[argument >> 1] for argument in loads)
