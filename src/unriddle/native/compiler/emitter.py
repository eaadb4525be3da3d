"""How a primitive is written: one function from typed LLVM values to a typed LLVM value.

Numba asks for a call's type before it asks for its code. Running the same function on a throwaway
block answers the first question, so the two answers cannot disagree.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from unriddle.native.compiler.types import Simd
from unriddle.native.marks import Function

_F = TypeVar("_F", bound=Function)

I32, I64 = ir.IntType(32), ir.IntType(64)


class Value(NamedTuple):
    """A Numba type, and the LLVM value that has it."""

    type: Any
    llvm: Any


class Emitter:
    """An LLVM builder, with the conversions that primitives share."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder = context, builder

    def cast(self, value: Value, to: Any) -> Any:
        """`value` as the type `to`, where a scalar fills every lane of a vector."""
        if value.type == to:
            return value.llvm
        if not isinstance(value.type, types.Integer | types.Boolean):
            raise TypingError(f"expected {to} or an integer, not {value.type}")
        if not isinstance(to, Simd):
            return self.context.cast(self.builder, value.llvm, value.type, to)
        first = self.builder.insert_element(
            to.llvm(ir.Undefined), self.cast(value, to.dtype), I32(0)
        )
        return self.shuffle(first, first, [0] * to.lanes)

    def alike(self, *values: Value) -> tuple[Any, ...]:
        """The values' common type, a vector's if there is one, and then each value as that."""
        common = next((v.type for v in values if isinstance(v.type, Simd)), None)
        common = common or self.context.typing_context.unify_types(*(v.type for v in values))
        if not isinstance(common, Simd | types.Integer | types.Boolean):
            raise TypingError(f"no integer type holds all of {[v.type for v in values]}")
        return common, *(self.cast(value, common) for value in values)

    def shuffle(self, low: Any, high: Any, pattern: Sequence[int]) -> Any:
        return self.builder.shuffle_vector(
            low, high, ir.VectorType(I32, len(pattern))(list(pattern))
        )

    def resize(self, value: Any, to: Any, signed: bool = False) -> Any:
        """An integer or vector with its lanes cut or extended to those of the LLVM type `to`."""
        before, after = (getattr(t, "element", t).width for t in (value.type, to))
        if after == before:
            return value
        extend = self.builder.sext if signed else self.builder.zext
        return (extend if after > before else self.builder.trunc)(value, to)

    def call(self, name: str, returns: Any, *args: Any) -> Any:
        """A call to the function of this name, such as one of LLVM's intrinsics."""
        kind = ir.FunctionType(returns, [arg.type for arg in args])
        return self.builder.call(
            cgutils.get_or_insert_function(self.builder.module, kind, name), args
        )

    def intrinsic(self, name: str, first: Any, *rest: Any) -> Any:
        """A call to an intrinsic that is overloaded on, and returns, its first argument's type."""
        return self.call(f"llvm.{name}.{suffix(first.type)}", first.type, first, *rest)

    def address(self, array: Value, index: Value, size: int = 0) -> Any:
        """A pointer to `array[index]`. Bounds checks, if on, want `size` bytes from there."""
        if not (
            isinstance(array.type, types.Array) and array.type.ndim == 1 and array.type.is_contig
        ):
            raise TypingError(f"expected a contiguous array of one dimension, not {array.type}")
        fields = self.context.make_array(array.type)(self.context, self.builder, array.llvm)
        first = self.cast(index, types.int64)
        if size:
            item = self.context.get_abi_sizeof(fields.data.type.pointee)
            self.check(first, fields.nitems)
            self.check(self.builder.add(first, I64((size - 1) // item)), fields.nitems)
        return self.builder.gep(fields.data, [first])

    def check(self, index: Any, length: Any) -> None:
        """With bounds checks on, fail unless 0 <= index < length."""
        if self.context.enable_boundscheck:
            with cgutils.if_unlikely(self.builder, self.builder.icmp_unsigned(">=", index, length)):
                self.context.call_conv.return_user_exc(self.builder, IndexError, ("out of bounds",))


def suffix(llvm_type: Any) -> str:
    """A type as the names of intrinsics spell it: i64, v8i32."""
    if isinstance(llvm_type, ir.VectorType):
        return f"v{llvm_type.count}{llvm_type.element}"
    return str(llvm_type)


def simd(value: Value) -> Simd:
    """The type of a value that must be a vector."""
    if not isinstance(value.type, Simd):
        raise TypingError(f"expected a vector, not {value.type}")
    return value.type


def emits(function: Function, *patterns: tuple[Any, ...]) -> Callable[[_F], _F]:
    """Make the decorated `(emitter, *values) -> Value | None` the code of calls to `function`.

    `patterns` narrow it to arguments of certain classes of type, as an operator needs.
    """

    def register(emit: _F) -> _F:
        @infer_global(function)
        class Call(AbstractTemplate):
            def generic(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
                if keywords or (patterns and not any(_fits(args, p) for p in patterns)):
                    return None
                args = tuple(map(types.unliteral, args))
                return _result_type(emit, args)(*args)

        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            result = emit(Emitter(context, builder), *map(Value, signature.args, args))
            return context.get_dummy_value() if result is None else result.llvm

        for pattern in patterns or [(types.VarArg(types.Any),)]:
            lower_builtin(function, *pattern)(lower)
        return emit

    return register


def _fits(args: tuple[Any, ...], pattern: tuple[Any, ...]) -> bool:
    return len(args) == len(pattern) and all(map(isinstance, args, pattern))


def _result_type(emit: Function, args: tuple[Any, ...]) -> Any:
    context = cpu_target.target_context.subtarget(enable_boundscheck=False)
    kind = ir.FunctionType(ir.VoidType(), [context.get_value_type(arg) for arg in args])
    function = ir.Function(context.create_module("dry_run"), kind, "dry_run")
    emitter = Emitter(context, ir.IRBuilder(function.append_basic_block()))
    result = emit(emitter, *map(Value, args, function.args))
    return types.none if result is None else result.type
