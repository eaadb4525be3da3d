"""The primitives of `native.calls`, in LLVM."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from unriddle.native import calls
from unriddle.native.compiler import functions
from unriddle.native.compiler.emitter import I64, Emitter, Value, emits

_FOUR_WORDS = ir.FunctionType(I64, [I64] * 4)


@emits(calls.address_of)
def _address_of(e: Emitter, array: Value, index: Value) -> Value:
    return Value(types.int64, e.builder.ptrtoint(e.address(array, index, 1), I64))


@emits(calls.call)
def _call(e: Emitter, function: Value, *arguments: Value) -> Value:
    pointer = e.builder.inttoptr(e.cast(function, types.int64), _FOUR_WORDS.as_pointer())
    return Value(types.int64, e.builder.call(pointer, [e.cast(a, types.int64) for a in arguments]))


@emits(calls.closure)
def _closure(e: Emitter, task: Value, shared: Value) -> Value:
    body = functions.compiled(task.type.typing_key, (shared.type, types.int64, types.int64), False)
    if e.builder.module.name != "dry_run":  # which only asks for the type, and has no library
        e.context.add_linking_libs([body.fragment])
    data = cgutils.alloca_once_value(e.builder, shared.llvm)
    words = [e.builder.ptrtoint(each, I64) for each in (_entry_to(e, body, data.type), data)]
    pair = types.UniTuple(types.int64, 2)
    return Value(pair, e.context.make_tuple(e.builder, pair, words))


def _entry_to(e: Emitter, body: Any, data_pointer: Any) -> Any:
    """A C function that calls `body` on what its first argument points to, and on the next two."""
    module = e.builder.module
    entry = ir.Function(module, _FOUR_WORDS, module.get_unique_name("closure"))
    entry.linkage = "internal"
    builder = ir.IRBuilder(entry.append_basic_block())
    data, first, second, _ = entry.args
    status, _ = e.context.call_conv.call_function(
        builder,
        e.context.declare_function(module, body.descriptor),
        body.signature.return_type,
        body.signature.args,
        [builder.load(builder.inttoptr(data, data_pointer)), first, second],
    )
    builder.ret(builder.zext(status.is_error, I64))
    return entry
