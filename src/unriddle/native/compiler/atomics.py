"""The primitives of `native.atomics`, in LLVM."""

from typing import Any

from numba.core import types
from numba.core.errors import TypingError

from unriddle.native import atomics
from unriddle.native.compiler.emitter import Emitter, Value, emits


def _writable(e: Emitter, array: Value, index: Value) -> Any:
    if not array.type.mutable:
        raise TypingError("cannot store into a read-only array")
    return e.address(array, index, 1)


@emits(atomics.load_acquire)
def _load_acquire(e: Emitter, array: Value, index: Value) -> Value:
    element = array.type.dtype
    pointer = e.address(array, index, 1)
    return Value(element, e.builder.load_atomic(pointer, "acquire", element.bitwidth // 8))


@emits(atomics.store_release)
def _store_release(e: Emitter, array: Value, index: Value, value: Value) -> None:
    element = array.type.dtype
    pointer = _writable(e, array, index)
    e.builder.store_atomic(e.cast(value, element), pointer, "release", element.bitwidth // 8)


@emits(atomics.compare_and_swap)
def _compare_and_swap(
    e: Emitter, array: Value, index: Value, expected: Value, value: Value
) -> Value:
    old, new = e.cast(expected, array.type.dtype), e.cast(value, array.type.dtype)
    outcome = e.builder.cmpxchg(_writable(e, array, index), old, new, "acq_rel", "acquire")
    return Value(types.boolean, e.builder.extract_value(outcome, 1))
