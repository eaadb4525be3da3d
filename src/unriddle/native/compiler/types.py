"""The types that kernels add to Numba's: vectors, and arrays with no negative indices."""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype
from numba.core import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_builtin, lower_getattr, models, register_model, typeof_impl

from unriddle.native.signatures import Buffer, Parameter, Scalar
from unriddle.native.vectors import VectorType


class Simd(types.Type):
    """A vector's type: an LLVM vector, held by value."""

    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"{dtype}x{lanes}")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.IntType(self.dtype.bitwidth), self.lanes)


@register_model(Simd)
class _SimdModel(models.PrimitiveModel):
    def __init__(self, manager: Any, simd: Simd) -> None:
        super().__init__(manager, simd, simd.llvm)


class Kind(types.Dummy):
    """The type of a `VectorType` constant, which exists only while compiling."""

    def __init__(self, simd: Simd) -> None:
        self.simd = simd
        super().__init__(f"kind({simd})")


register_model(Kind)(models.OpaqueModel)


@typeof_impl.register(VectorType)
def _type_of_kind(kind: VectorType, context: Any) -> Kind:
    return Kind(Simd(from_dtype(kind.dtype), kind.lanes))


@infer_getattr
class _KindAttributes(AttributeTemplate):
    key = Kind

    def resolve_lanes(self, kind: Kind) -> Any:
        return types.int64


@lower_getattr(Kind, "lanes")
def _lanes(context: Any, builder: Any, kind: Kind, value: Any) -> Any:
    return context.get_constant(types.int64, kind.simd.lanes)


class Span(types.Array):
    """A kernel's array. A negative index is out of bounds, so no access pays to wrap it around."""

    def __init__(self, dtype: Any, ndim: int, layout: str = "C", readonly: bool = False) -> None:
        name = f"{'const ' * readonly}span({dtype}, {ndim}d, {layout})"
        super().__init__(dtype, ndim, layout, readonly, name)

    def copy(
        self, dtype: Any = None, ndim: Any = None, layout: Any = None, readonly: Any = None
    ) -> "Span":
        plain = super().copy(dtype, ndim, layout, readonly)
        return Span(plain.dtype, plain.ndim, plain.layout, not plain.mutable)

    def unify(self, context: Any, other: Any) -> Any:
        plain = super().unify(context, other)
        return None if plain is None else self.copy(layout=plain.layout, readonly=not plain.mutable)


register_model(Span)(models.ArrayModel)


def _element(context: Any, builder: Any, span: Span, array: Any, kind: Any, index: Any) -> Any:
    """A pointer, if the index picks one element. Numba's way to that is ten times the code."""
    is_tuple = isinstance(kind, types.BaseTuple)
    kinds = list(kind) if is_tuple else [kind]
    is_whole = len(kinds) == span.ndim and all(isinstance(k, types.Integer) for k in kinds)
    if not is_whole or span.layout != "C":
        return None
    model, offset = context.data_model_manager[span], None
    for axis, part in enumerate(kinds):
        given = builder.extract_value(index, axis) if is_tuple else index
        place = context.cast(builder, given, part, types.uintp)
        length = builder.extract_value(array, [model.get_field_position("shape"), axis])
        if context.enable_boundscheck:
            with builder.if_then(builder.icmp_unsigned(">=", place, length), likely=False):
                context.call_conv.return_user_exc(builder, IndexError, ("out of bounds",))
        offset = place if offset is None else builder.add(builder.mul(offset, length), place)
    return builder.gep(model.get(builder, array, "data"), [offset])


def _index_unsigned(operation: Any, *value_pattern: Any) -> None:
    """Let `operation` on a span be Numba's own on an array, with the indices taken as unsigned."""

    def unsigned(index: Any) -> Any:
        if isinstance(index, types.BaseTuple):
            return types.BaseTuple.from_types([unsigned(part) for part in index])
        return types.uintp if isinstance(index, types.Integer) else index

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        span, index, *value = signature.args
        if pointer := _element(context, builder, span, args[0], index, args[1]):
            if not value:
                return context.unpack_value(builder, span.dtype, pointer)
            stored = context.cast(builder, args[2], value[0], span.dtype)
            context.pack_value(builder, span.dtype, stored, pointer)
            return context.get_dummy_value()
        plain = types.Array.copy(span)
        standard = context.get_function(
            operation, signature.return_type(plain, unsigned(index), *value)
        )
        position = context.cast(builder, args[1], index, unsigned(index))
        return standard(builder, (args[0], position, *args[2:]))

    for index in (types.Integer, types.BaseTuple):
        lower_builtin(operation, Span, index, *value_pattern)(lower)


_index_unsigned(operator.getitem)
_index_unsigned(operator.setitem, types.Any)


def numba_type(parameter: Parameter) -> Any:
    """The type that a kernel's parameter has inside it."""
    if isinstance(parameter, Scalar):
        return from_dtype(np.dtype(parameter.dtype))
    if isinstance(parameter, Buffer):
        element = from_dtype(np.dtype(parameter.dtype))
        return Span(element, parameter.dimensions, readonly=not parameter.writable)
    return types.BaseTuple.from_types([numba_type(m) for m in parameter.members], parameter.kind)


def make_span(context: Any, builder: Any, span: Span, data: Any, shape: list[Any]) -> Any:
    """The value of a C-contiguous span over `data`."""
    fields = context.make_array(span)(context, builder)
    item = context.get_abi_sizeof(fields.data.type.pointee)
    strides = [context.get_constant(types.intp, item)]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.bitcast(data, fields.data.type)
    context.populate_array(
        fields, data=data, shape=shape, strides=strides, itemsize=item, meminfo=None
    )
    return fields._getvalue()
