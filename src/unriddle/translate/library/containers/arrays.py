"""NumPy's arrays and those of the module `array`, which are read where they lie."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from unriddle.translate.emitter.writer import Address
from unriddle.translate.library.containers import sequences
from unriddle.translate.types import Float, Int, Record, signed, unsigned
from unriddle.translate.values import Known, Static, Untranslatable, Value

if TYPE_CHECKING:
    from unriddle.translate.backend.code import Register
    from unriddle.translate.language.translator import Translator

_ARRAYS = (("numpy", "ndarray"), ("array", "array"))
_LETTERS = "bBhHiIlLqQd?"  # of the types of element that are read, as the module `struct` has them


class Rows(Static):
    """An array, or the part of one that its first `depth` indices have chosen."""

    def __init__(self, memory: memoryview, cls: type, address: Register, depth: int = 0) -> None:
        super().__init__("a row of an array")
        self.memory, self.cls, self.address, self.depth = memory, cls, address, depth


def is_array(value: Value) -> bool:
    cls = type(value.value) if isinstance(value, Known) else type(value)
    return cls is Rows or (cls.__module__, cls.__name__) in _ARRAYS


def _rows(t: Translator, value: Value) -> Rows:
    if isinstance(value, Rows):
        return value
    assert isinstance(value, Known)
    array, is_numpys = value.value, hasattr(value.value, "dtype")
    letter = array.dtype.char if is_numpys else array.typecode
    if letter not in _LETTERS or (is_numpys and not (array.dtype.isnative and array.ndim)):
        raise Untranslatable(f"it reads an array of {array.dtype if is_numpys else letter}")
    memory = memoryview(array)  # which keeps it from being moved
    address = array.ctypes.data if is_numpys else array.buffer_info()[0]
    cls = array.dtype.type if is_numpys else float if letter == "d" else int
    return Rows(memory, cls, t.constant(Address(address, memory)))


def length(t: Translator, value: Value) -> Known:
    rows = _rows(t, value)
    return t.known((rows.memory.shape or ())[rows.depth], varies=True)


def subscript(t: Translator, value: Value, index: Value) -> Value:
    rows = _rows(t, value)
    if rows.cls not in (int, float) and (indices := _indices(t, rows, index)):
        for field in indices:
            if not is_array(value):
                raise t.throw(IndexError)
            value = subscript(t, value, field)
        return value
    if index.type.cls is bool:
        raise Untranslatable("it uses a bool as an index of an array")
    memory, place = rows.memory, sequences.place_of(t, index, t.word(length(t, rows)))
    stride = (memory.strides or ())[rows.depth]
    offset = t.emit(f"mul i64 {place}, {t.word(t.known(stride, stride != memory.itemsize))}")
    address = t.emit(f"add i64 {rows.address}, {offset}")
    if rows.depth + 1 < memory.ndim:
        return Rows(memory, rows.cls, address, rows.depth + 1)
    return _element(t, rows, address)


def _indices(t: Translator, rows: Rows, index: Value) -> Sequence[Value]:
    """The items of a tuple. One whose length is not known is expected to choose an element."""
    if isinstance(index.type, Record) and issubclass(index.type.cls, tuple):
        return t.lower(index).fields
    if index.type.cls is not tuple:
        return ()
    word, count = sequences.boxed(t, index), rows.memory.ndim - rows.depth
    t.guard(t.compare("eq", t.length_of(word), count))
    return [sequences.item(t, index.type, word, place) for place in range(count)]


def _element(t: Translator, rows: Rows, address: Register) -> Value:
    letter, bits = rows.memory.format[-1], 8 * rows.memory.itemsize
    if letter == "d":
        return Value(Float(rows.cls), t.code.load(address, kind="double"))
    register = t.code.load(address, kind=f"i{bits}")
    if letter == "?":
        return Value(Int(rows.cls, 0, 1), t.compare("ne", register, 0, bits))
    limits = unsigned(bits) if letter.isupper() else signed(bits - 1)
    kind = Int(rows.cls, limits.low, limits.high)
    if bits < kind.bits:
        register = t.emit(f"{'sext' if kind.low else 'zext'} i{bits} {register} to i{kind.bits}")
    return Value(kind, register)
