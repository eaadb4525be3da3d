"""NumPy's arrays, which are read where they lie."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from unriddle.translate.emitter.writer import Address
from unriddle.translate.library.containers import sequences
from unriddle.translate.types import Float, Int, Record
from unriddle.translate.values import Known, Static, Untranslatable, Value

if TYPE_CHECKING:
    from unriddle.translate.backend.code import Register
    from unriddle.translate.language.translator import Translator


class Rows(Static):
    """An array, or the part of one that its first `depth` indices have chosen."""

    def __init__(self, array: Any, address: Register, depth: int = 0) -> None:
        super().__init__("a row of a NumPy array")
        self.array, self.address, self.depth = array, address, depth


def is_array(value: Value) -> bool:
    numpy = sys.modules.get("numpy")
    is_whole = numpy is not None and isinstance(value, Known) and type(value.value) is numpy.ndarray
    return is_whole or isinstance(value, Rows)


def _rows(t: Translator, value: Value) -> Rows:
    if isinstance(value, Rows):
        return value
    assert isinstance(value, Known)
    dtype = value.value.dtype
    if (
        not (dtype.kind in "iub" or dtype == "float64")
        or not dtype.isnative
        or not value.value.ndim
    ):
        raise Untranslatable(f"it reads an array of {dtype}")
    return Rows(value.value, t.constant(Address(value.value.ctypes.data, value.value)))


def length(t: Translator, value: Value) -> Known:
    rows = _rows(t, value)
    return t.known(rows.array.shape[rows.depth], varies=True)


def subscript(t: Translator, value: Value, index: Value) -> Value:
    if isinstance(index.type, Record) and issubclass(index.type.cls, tuple):
        for field in t.lower(index).fields:
            if not is_array(value):
                raise t.throw(IndexError)
            value = subscript(t, value, field)
        return value
    if index.type.cls is bool:
        raise Untranslatable("it uses a bool as an index of an array")
    rows = _rows(t, value)
    array, place = rows.array, sequences.place_of(t, index, t.word(length(t, rows)))
    stride = array.strides[rows.depth]
    offset = t.emit(f"mul i64 {place}, {t.word(t.known(stride, stride != array.itemsize))}")
    address = t.emit(f"add i64 {rows.address}, {offset}")
    if rows.depth + 1 < array.ndim:
        return Rows(array, address, rows.depth + 1)
    return _element(t, array.dtype, address)


def _element(t: Translator, dtype: Any, address: Register) -> Value:
    if dtype.kind == "f":
        return Value(Float(dtype.type), t.code.load(address, kind="double"))
    bits = 8 * dtype.itemsize
    register = t.code.load(address, kind=f"i{bits}")
    if dtype.kind == "b":
        return Value(Int(dtype.type, 0, 1), t.compare("ne", register, 0, bits))
    limits = sys.modules["numpy"].iinfo(dtype)
    kind = Int(dtype.type, int(limits.min), int(limits.max))
    if bits < kind.bits:
        register = t.emit(f"{'sext' if kind.low else 'zext'} i{bits} {register} to i{kind.bits}")
    return Value(kind, register)
