"""LLVM's part: from IR to object code, and from that to addresses in this process."""

import ctypes
import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from importlib.util import source_hash
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import llvmlite
import llvmlite.binding as llvm

from unriddle.native import target
from unriddle.native.cache import store
from unriddle.native.exclusive import LLVM_LOCK
from unriddle.native.loading import linker, loader
from unriddle.translate.backend import code as text
from unriddle.translate.backend import routines
from unriddle.translate.runtime import capi, dialect
from unriddle.translate.runtime.dialect import EXTERNAL, INLINED

Addresses = Mapping[str, int]


class Routines(NamedTuple):
    addresses: Addresses
    inlined: bytes  # LLVM's bitcode


_libraries: dict[tuple[ModuleType, ...], Routines] = {}


def load_routines(
    modules: tuple[ModuleType, ...], is_wanted: Callable[[], bool]
) -> Routines | None:
    """These modules in the dialect. What the cache lacks is compiled while it `is_wanted`."""
    if modules not in _libraries:
        jobs = {m.__name__.rpartition(".")[2]: partial(_module_code, m) for m in modules}
        jobs["inlined"] = partial(_inlined_code, modules)
        digest, codes = _digest(modules), []
        for name, job in jobs.items():
            code = store.read(f"{name}-{digest}")
            if code is None:
                if not is_wanted():
                    return None
                with LLVM_LOCK:
                    code = job()
                store.write(f"{name}-{digest}", code)
            codes.append(code)
        functions = [routine for module in modules for routine in routines.routines_of(module)]
        names = [routines.symbol(f) for f in functions if f not in EXTERNAL and f not in INLINED]
        with LLVM_LOCK:
            library = linker.link(codes[:-1], _outside_symbols(), names)
            library.detach()  # never unloaded
        _libraries[modules] = Routines({name: library[name] for name in names}, codes[-1])
    return _libraries[modules]


@lru_cache(128)
def load_program(
    ir: str, names: tuple[str, ...], modules: tuple[ModuleType, ...], effort: int
) -> Any:
    """A library that maps each name to its address, and is unloaded when it is dropped."""
    runtime = _libraries[modules]
    with LLVM_LOCK:
        module = _parse(ir)
        module.link_in(llvm.parse_bitcode(runtime.inlined))
        code = _machine(effort).emit_object(_tidied(module))
        return linker.link([code], {**runtime.addresses, **_outside_symbols()}, names)


@lru_cache(64)
def load_alone(ir: str, names: tuple[str, ...]) -> Any:
    """The same for a program that calls no routine, and so need not wait for them."""
    with LLVM_LOCK:
        return linker.link([_machine().emit_object(_tidied(_parse(ir)))], {}, names)


def _module_code(source: ModuleType) -> bytes:
    return _machine().emit_object(_optimised(_parse(routines.compile_module(source))))


def _inlined_code(sources: tuple[ModuleType, ...]) -> bytes:
    module = _optimised(_parse(routines.compile_inlined(sources)))
    for function in module.functions:
        if not function.is_declaration:
            function.linkage = "linkonce_odr"  # so that a program takes only those that it calls
    return module.as_bitcode()


def _digest(modules: Sequence[ModuleType]) -> str:
    """What the routines' machine code depends on."""
    files = (
        [module.__file__ or "" for module in modules]
        + [m.__file__ or "" for m in (capi, dialect, text, routines)]
        + [__file__]
    )
    machine = target.CPU.triple, target.CPU.name, sorted(target.CPU.features), llvmlite.__version__
    sources = b"".join(Path(file).read_bytes() for file in files)
    return source_hash(repr(machine).encode() + sources).hex()  # `hashlib` is slow to import


@cache
def _outside_symbols() -> Addresses:
    """Those that the linker would not find by itself on every system."""
    names = [function.__name__ for function in EXTERNAL]
    found = loader.python_addresses(name for name in names if name.startswith("Py"))
    if os.name == "nt":  # Python's own C library, and not the older one that is loaded too
        for name in (*capi.FROM_THE_C_LIBRARY, "pow", "hypot", "fmod"):
            found[name] = ctypes.addressof(ctypes.c_char.in_dll(ctypes.cdll.ucrtbase, name))
        for name, own_name in (("_setjmp", "_setjmp"), ("_longjmp", "longjmp")):
            found[name] = ctypes.addressof(ctypes.c_char.in_dll(ctypes.cdll.msvcrt, own_name))
    return found


def _parse(ir: str) -> Any:
    module = llvm.parse_assembly(ir)
    module.triple, module.data_layout = target.CPU.triple, str(_machine().target_data)
    module.verify()
    return module


def _optimised(module: Any) -> Any:
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_vectorization = True
    options.loop_unrolling = options.loop_interleaving = options.slp_vectorization = False
    builder = llvm.create_pass_builder(_machine(), options)
    builder.getModulePassManager().run(module, builder)
    return module


def _tidied(module: Any) -> Any:
    """Translated code is in SSA form already. Further passes take time, and gain nothing."""
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.add_simplify_cfg_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, llvm.create_pass_builder(_machine(), llvm.create_pipeline_tuning_options()))
    return module


@cache
def _machine(effort: int = text.FINAL) -> Any:
    return linker.target_machine(effort)
