"""Calls through addresses: to the C library, and to a helper that another thread has named.

An address is only an int, so nothing here is checked, and it is never cached with the code.
"""

import ctypes
from collections.abc import Callable
from typing import Any

from unriddle.native.marks import helper, primitive

_FOUR_WORDS = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * 4)
_callbacks: list[Any] = []


def c_function(library: Any, name: str) -> int:
    """The address of a function in a `ctypes` library."""
    return ctypes.cast(getattr(library, name), ctypes.c_void_p).value or 0


@primitive
def address_of(array: Any, index: int) -> int:
    """Where `array[index]` lies."""
    return int(array[index:].ctypes.data)


@helper
def first_aligned(array: Any) -> int:
    """The index of the first element that starts a cache line."""
    return (-address_of(array, 0) & 63) // array.itemsize


@primitive
def call(function: int, first: int, second: int, third: int, fourth: int) -> int:
    """What the C function at this address returns. It takes up to four integers or pointers."""
    return _FOUR_WORDS(function)(first, second, third, fourth)


@primitive
def closure(task: Callable[[Any, int, int], Any], shared: Any) -> tuple[int, int]:
    """`(code, data)`, such that `call(code, data, i, j, 0)` runs the helper `task(shared, i, j)`.

    They hold until the kernel returns. The call gives 1 if the task failed a bounds check, else 0.
    """
    _callbacks.append(_FOUR_WORDS(lambda data, i, j, _: task(shared, i, j) or 0))
    return ctypes.cast(_callbacks[-1], ctypes.c_void_p).value or 0, 0
