"""Atomic access to the integers of an array that several threads share.

A thread that loads what another stored also sees all that the other wrote before storing it.
The bodies below are the definitions for a single thread.
"""

from typing import Any

from unriddle.native.marks import primitive


@primitive
def load_acquire(array: Any, index: int) -> int:
    """`array[index]`, read before anything that follows."""
    return int(array[index])


@primitive
def store_release(array: Any, index: int, value: int) -> None:
    """Set `array[index]`, after everything that precedes."""
    array[index] = value


@primitive
def compare_and_swap(array: Any, index: int, expected: int, value: int) -> bool:
    """Set `array[index]` if it holds `expected`, in one step. Whether it did."""
    if array[index] != expected:
        return False
    array[index] = value
    return True
