"""From an object file to a built-in function, with LLVM's linker and without Numba."""

import ctypes
import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import count
from typing import Any

import llvmlite.binding as llvm

from unriddle._errors import InputError
from unriddle.native import target

ENTRY = "unriddle_entry"

LINKS_COMPACTLY = os.name != "nt"
"""Whether there is JITLink, which keeps a kernel's code and constants together. The older linker
maps them apart, by gigabytes if large arrays lie between, so its code needs 64-bit addresses."""

PYTHON_SYMBOLS = (
    "PyBool_FromLong",
    "PyBuffer_Release",
    "PyErr_Occurred",
    "PyErr_SetString",
    "PyEval_RestoreThread",
    "PyEval_SaveThread",
    "PyExc_IndexError",
    "PyExc_TypeError",
    "PyFloat_AsDouble",
    "PyFloat_FromDouble",
    "PyLong_AsLongLong",
    "PyLong_AsUnsignedLongLongMask",
    "PyLong_FromLongLong",
    "PyLong_FromUnsignedLongLong",
    "PyObject_GetBuffer",
    "PyObject_IsTrue",
    "PyTuple_GetItem",
    "PyTuple_New",
    "PyTuple_SetItem",
    "PyTuple_Size",
    "Py_BuildValue",
)

_METH_FASTCALL = 0x80
_library_numbers = count()


class _MethodDef(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("address", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


def load(code: bytes, name: str) -> Callable[..., Any]:
    """The entry point of the object file `code`."""
    library = link([code], python_addresses(PYTHON_SYMBOLS), [ENTRY])
    library.detach()  # never unloaded: a thread may be inside it while Python shuts down
    method = _MethodDef(name.encode(), library[ENTRY], _METH_FASTCALL, None)
    new_function = ctypes.PYFUNCTYPE(
        ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
    )(("PyCFunction_NewEx", ctypes.pythonapi))
    # The function points at its definition, which must outlive even Python's last collection.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(method))
    return new_function(ctypes.addressof(method), None, None)


def python_addresses(symbols: Iterable[str]) -> dict[str, int]:
    return {s: ctypes.addressof(ctypes.c_char.in_dll(ctypes.pythonapi, s)) for s in symbols}


def link(objects: Iterable[bytes], imports: Mapping[str, int], exports: Iterable[str]) -> Any:
    """A library of these object files, which maps each export to its address."""
    if target.CPU.triple != target.HOST.triple or not target.CPU.features <= target.HOST.features:
        raise InputError("UNRIDDLE_CPU names a processor whose code this one cannot run")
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
