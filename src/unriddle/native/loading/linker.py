"""LLVM's linker, and the target machine that makes object files for it."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import count
from typing import Any

import llvmlite.binding as llvm

from unriddle.native import target

LINKS_COMPACTLY = os.name != "nt"
"""Whether there is JITLink, which keeps a kernel's code and constants together. The older linker
maps them apart, by gigabytes if large arrays lie between, so its code needs 64-bit addresses."""

_library_numbers = count()


def link(objects: Iterable[bytes], imports: Mapping[str, int], exports: Iterable[str]) -> Any:
    """A library of these object files, which maps each export to its address."""
    target.require_runnable()
    builder = llvm.JITLibraryBuilder().add_current_process()
    for code in objects:
        builder.add_object_img(code)
    for symbol, address in imports.items():
        builder.import_symbol(symbol, address)
    for symbol in exports:
        builder.export_symbol(symbol)
    return builder.link(_linker(), f"kernel{next(_library_numbers)}")


def target_machine(effort: int = 3) -> Any:
    """What makes object files that `link` can take."""
    cpu = target.CPU
    if cpu.triple == target.HOST.triple:
        _initialize_llvm()
    else:
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
    switches = [f"+{feature}" for feature in sorted(cpu.features)]
    if cpu is target.HOST and cpu.features:  # a virtual machine may lack what its model implies
        switches = [llvm.get_host_cpu_features().flatten()]
    reloc, model = ("pic", "default") if LINKS_COMPACTLY else ("static", "jitdefault")
    return llvm.Target.from_triple(cpu.triple).create_target_machine(
        cpu.name, ",".join(switches), opt=effort, reloc=reloc, codemodel=model, jit=True
    )


def _initialize_llvm() -> None:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()


@cache
def _linker() -> Any:
    _initialize_llvm()
    linker = llvm.create_lljit_compiler(use_jit_link=LINKS_COMPACTLY)
    linker._owned = True  # never disposed, like the libraries in it
    return linker
