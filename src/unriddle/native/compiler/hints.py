"""The primitives of `native.hints`, in LLVM."""

from llvmlite import ir
from numba.core import cgutils, types

from unriddle.native import hints
from unriddle.native.compiler.emitter import I32, Emitter, Value, emits
from unriddle.native.compiler.types import Span, make_span


@emits(hints.scratch)
def _scratch(e: Emitter, kind: Value) -> Value:
    array = kind.type.simd
    data = cgutils.alloca_once(e.builder, array.llvm.element, size=array.lanes)
    data.align = 64
    span = Span(array.dtype, 1)
    length = e.context.get_constant(types.intp, array.lanes)
    return Value(span, make_span(e.context, e.builder, span, data, [length]))


@emits(hints.prefetch)
def _prefetch(e: Emitter, array: Value, index: Value) -> None:
    pointer = e.builder.bitcast(e.address(array, index), cgutils.voidptr_t)
    for_reading, every_level, of_data = I32(0), I32(3), I32(1)
    e.call("llvm.prefetch.p0", ir.VoidType(), pointer, for_reading, every_level, of_data)


@emits(hints.unlikely)
def _unlikely(e: Emitter, condition: Value) -> Value:
    truth = e.cast(condition, types.boolean)
    return Value(types.boolean, e.intrinsic("expect", truth, cgutils.false_bit))


@emits(hints.opaque)
def _opaque(e: Emitter, number: Value) -> Value:
    word, same_register = e.cast(number, types.int64), "=r,0"
    nothing = ir.FunctionType(word.type, [word.type])
    return Value(types.int64, e.builder.asm(nothing, "", same_register, [word], side_effect=True))
