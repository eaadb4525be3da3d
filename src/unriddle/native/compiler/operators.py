"""Python's operators on vectors."""

import operator

from numba.core import types

from unriddle.native.compiler.emitter import I64, Emitter, Value, emits
from unriddle.native.compiler.types import Simd

_SCALARS = (types.Integer, types.Boolean)
_PAIRS = [(Simd, Simd), *((Simd, s) for s in _SCALARS), *((s, Simd) for s in _SCALARS)]


def _arithmetic(name: str, unsigned: str, signed: str | None = None) -> None:
    @emits(getattr(operator, f"__{name}__"), *_PAIRS)
    @emits(getattr(operator, f"__i{name}__"), *_PAIRS)
    def emit(e: Emitter, x: Value, y: Value) -> Value:
        kind, left, right = e.alike(x, y)
        instruction = signed if signed and kind.dtype.signed else unsigned
        return Value(kind, getattr(e.builder, instruction)(left, right))


def _comparison(name: str, symbol: str) -> None:
    @emits(getattr(operator, name), *_PAIRS)
    def emit(e: Emitter, x: Value, y: Value) -> Value:
        kind, left, right = e.alike(x, y)
        compare = e.builder.icmp_signed if kind.dtype.signed else e.builder.icmp_unsigned
        return Value(kind, e.builder.sext(compare(symbol, left, right), kind.llvm))


_arithmetic("add", "add")
_arithmetic("sub", "sub")
_arithmetic("mul", "mul")
_arithmetic("and", "and_")
_arithmetic("or", "or_")
_arithmetic("xor", "xor")
_arithmetic("lshift", "shl")
_arithmetic("rshift", "lshr", signed="ashr")

_comparison("eq", "==")
_comparison("ne", "!=")
_comparison("lt", "<")
_comparison("le", "<=")
_comparison("gt", ">")
_comparison("ge", ">=")


@emits(operator.invert, (Simd,))
def _invert(e: Emitter, x: Value) -> Value:
    return Value(x.type, e.builder.not_(x.llvm))


@emits(operator.neg, (Simd,))
def _negate(e: Emitter, x: Value) -> Value:
    return Value(x.type, e.builder.sub(x.type.llvm(None), x.llvm))


@emits(operator.getitem, (Simd, types.Integer))
def _lane(e: Emitter, vector: Value, lane: Value) -> Value:
    index = e.cast(lane, types.int64)
    e.check(index, I64(vector.type.lanes))
    return Value(vector.type.dtype, e.builder.extract_element(vector.llvm, index))
