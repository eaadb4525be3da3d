"""From an object file to a built-in function, with LLVM's linker and without Numba."""

import ctypes
import os
from collections.abc import Callable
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
    if target.CPU.triple != target.HOST.triple or not target.CPU.features <= target.HOST.features:
        raise InputError("UNRIDDLE_CPU names a processor whose code this one cannot run")
    builder = llvm.JITLibraryBuilder().add_object_img(code).add_current_process()
    for symbol in PYTHON_SYMBOLS:
        address = ctypes.addressof(ctypes.c_char.in_dll(ctypes.pythonapi, symbol))
        builder.import_symbol(symbol, address)
    library = builder.export_symbol(ENTRY).link(_linker(), f"kernel{next(_library_numbers)}")
    library.detach()  # never unloaded: a thread may be inside it while Python shuts down
    method = _MethodDef(name.encode(), library[ENTRY], _METH_FASTCALL, None)
    new_function = ctypes.PYFUNCTYPE(
        ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
    )(("PyCFunction_NewEx", ctypes.pythonapi))
    _definitions.append(method)
    return new_function(ctypes.addressof(method), None, None)


_definitions: list[_MethodDef] = []  # a built-in function points at its definition for good


@cache
def _linker() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    linker = llvm.create_lljit_compiler(use_jit_link=LINKS_COMPACTLY)
    linker._owned = True  # never disposed, like the libraries in it
    return linker
