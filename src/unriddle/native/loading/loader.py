"""From an object file to a built-in function, without Numba."""

import ctypes
from collections.abc import Callable, Iterable
from typing import Any

from unriddle.native import target
from unriddle.native.loading import elf

ENTRY = "unriddle_entry"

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


class _MethodDef(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("address", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


def load(code: bytes, name: str) -> Callable[..., Any]:
    """The entry point of the object file `code`."""
    method = _MethodDef(name.encode(), _entry_of(code), _METH_FASTCALL, None)
    new_function = ctypes.PYFUNCTYPE(
        ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
    )(("PyCFunction_NewEx", ctypes.pythonapi))
    # The function points at its definition, which must outlive even Python's last collection.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(method))
    return new_function(ctypes.addressof(method), None, None)


def _entry_of(code: bytes) -> int:
    if elf.IS_NATIVE:
        target.require_runnable()
        return elf.load(code, ENTRY)
    from unriddle.native.loading.linker import link

    library = link([code], python_addresses(PYTHON_SYMBOLS), [ENTRY])
    library.detach()  # never unloaded: a thread may be inside it while Python shuts down
    return int(library[ENTRY])


def python_addresses(symbols: Iterable[str]) -> dict[str, int]:
    return {s: ctypes.addressof(ctypes.c_char.in_dll(ctypes.pythonapi, s)) for s in symbols}
