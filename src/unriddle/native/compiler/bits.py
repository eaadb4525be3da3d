"""The primitives of `native.bits`, in LLVM."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from unriddle.native import bits, target
from unriddle.native.compiler.emitter import Emitter, Value, emits
from unriddle.native.compiler.types import Simd
from unriddle.native.marks import Function


def _cast(function: Function, to: Any) -> None:
    @emits(function)
    def emit(e: Emitter, x: Value) -> Value:
        if not isinstance(x.type, Simd):
            return Value(to, e.cast(x, to))
        kind = Simd(to, x.type.lanes)
        return Value(kind, e.resize(x.llvm, kind.llvm, x.type.dtype.signed))


for _width in (8, 16, 32, 64):
    _cast(getattr(bits, f"u{_width}"), types.Integer.from_bitwidth(_width, signed=False))
    _cast(getattr(bits, f"i{_width}"), types.Integer.from_bitwidth(_width, signed=True))


def _word(e: Emitter, x: Value, scalar: Any) -> Value:
    """A vector as it is, and a scalar as the 64-bit type `scalar`."""
    return x if isinstance(x.type, Simd) else Value(scalar, e.cast(x, scalar))


def _width_of(x: Value) -> int:
    return getattr(x.type, "dtype", x.type).bitwidth


@emits(bits.popcount)
def _popcount(e: Emitter, x: Value) -> Value:
    x = _word(e, x, types.int64)
    return Value(x.type, e.intrinsic("ctpop", x.llvm))


@emits(bits.trailing_zeros)
def _trailing_zeros(e: Emitter, x: Value) -> Value:
    x = _word(e, x, types.int64)
    return Value(x.type, e.intrinsic("cttz", x.llvm, cgutils.false_bit))


@emits(bits.bit_length)
def _bit_length(e: Emitter, x: Value) -> Value:
    x = _word(e, x, types.int64)
    zeros = e.intrinsic("ctlz", x.llvm, cgutils.false_bit)
    return Value(x.type, e.builder.sub(x.llvm.type(_width_of(x)), zeros))


@emits(bits.reverse_bits)
def _reverse_bits(e: Emitter, x: Value) -> Value:
    x = _word(e, x, types.uint64)
    return Value(x.type, e.intrinsic("bitreverse", x.llvm))


# LLVM overlooks these instructions when one factor is the same throughout a loop.
_HIGH_PRODUCTS_OF_16_BITS = {
    8: ("sse2", "llvm.x86.sse2.pmulhu.w"),
    16: ("avx2", "llvm.x86.avx2.pmulhu.w"),
    32: ("avx512bw", "llvm.x86.avx512.pmulhu.w.512"),
}


@emits(bits.mul_high)
def _mul_high(e: Emitter, x: Value, y: Value) -> Value:
    x = _word(e, x, types.uint64)
    if _width_of(x) == 16 and x.type.lanes in _HIGH_PRODUCTS_OF_16_BITS:
        feature, name = _HIGH_PRODUCTS_OF_16_BITS[x.type.lanes]
        if target.CPU.has(feature):
            return Value(x.type, e.call(name, x.llvm.type, x.llvm, e.cast(y, x.type)))
    wide = ir.IntType(2 * _width_of(x))
    if isinstance(x.type, Simd):
        wide = ir.VectorType(wide, x.type.lanes)
    product = e.builder.mul(e.resize(x.llvm, wide), e.resize(e.cast(y, x.type), wide))
    return Value(x.type, e.resize(e.builder.lshr(product, wide(_width_of(x))), x.llvm.type))
