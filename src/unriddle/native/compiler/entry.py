"""A kernel's entry point: a CPython built-in function, written in LLVM IR.

It checks and unpacks the arguments, releases the GIL around the kernel, and boxes the result.
Arrays come through the buffer protocol. A call costs a fraction of what ctypes would.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target

from unriddle.native.compiler.emitter import I32, I64, Emitter
from unriddle.native.compiler.pipeline import Lowered
from unriddle.native.compiler.types import make_span, numba_type
from unriddle.native.loading import loader
from unriddle.native.signatures import Buffer, Group, Parameter, Scalar

_POINTER, _DOUBLE, _VOID = cgutils.voidptr_t, ir.DoubleType(), ir.VoidType()

# Py_buffer, from Python's stable ABI, and the fields that are read.
_VIEW = ir.LiteralStructType(
    [_POINTER, _POINTER, I64, I64, I32, I32, _POINTER, I64.as_pointer(), *[_POINTER] * 3]
)
_DATA, _OWNER, _ITEM_SIZE, _DIMENSIONS, _FORMAT, _SHAPE = 0, 1, 3, 5, 6, 7
_WRITABLE, _CONTIGUOUS_WITH_FORMAT = 0x01, 0x3C
_FORMAT_LETTERS = {"i": "bhilq", "u": "BHILQ", "f": "fd", "b": "?"}

_SCALAR_READERS = {
    "int64": ("PyLong_AsLongLong", I64),
    "uint64": ("PyLong_AsUnsignedLongLongMask", I64),
    "float64": ("PyFloat_AsDouble", _DOUBLE),
    "bool": ("PyObject_IsTrue", I32),
}


def entry_module(name: str, parameters: tuple[Parameter, ...], body: Lowered) -> Any:
    """The IR module of the entry point to the kernel."""
    context = cpu_target.target_context
    module = context.create_module(name)
    kind = ir.FunctionType(_POINTER, [_POINTER, _POINTER.as_pointer(), I64])
    _Entry(context, ir.Function(module, kind, loader.ENTRY), name).write(parameters, body)
    return module


class _Entry(Emitter):
    def __init__(self, context: Any, function: Any, name: str) -> None:
        super().__init__(context, ir.IRBuilder(function.append_basic_block()))
        self._name = name
        self._views: list[Any] = []
        self._result = cgutils.alloca_once_value(self.builder, _POINTER(None))
        self._leave = function.append_basic_block("leave")

    def write(self, parameters: tuple[Parameter, ...], body: Any) -> None:
        builder = self.builder
        _, objects, count = builder.function.args
        self._require(self._equal(count, len(parameters)), f"takes {len(parameters)} arguments")
        args = [
            self._unpack(parameter, builder.load(builder.gep(objects, [I64(number)])))
            for number, parameter in enumerate(parameters)
        ]
        returns = body.signature.return_type
        callee = self.context.declare_function(builder.module, body.descriptor)
        thread = self.call("PyEval_SaveThread", _POINTER)
        status, result = self.context.call_conv.call_function(
            builder, callee, returns, body.signature.args, args
        )
        self.call("PyEval_RestoreThread", _VOID, thread)
        self._require(builder.not_(status.is_error), "went out of bounds", "PyExc_IndexError")
        builder.store(self._box(types.unliteral(returns), result), self._result)
        builder.branch(self._leave)

        builder.position_at_end(self._leave)
        for view in self._views:  # one that was never filled is all zeros, and releasing is a no-op
            self.call("PyBuffer_Release", _VOID, view)
        builder.ret(builder.load(self._result))

    def _equal(self, value: Any, expected: int | None) -> Any:
        return self.builder.icmp_signed("==", value, value.type(expected))

    def _require(self, condition: Any, problem: str, error: str = "PyExc_TypeError") -> None:
        builder = self.builder
        with builder.if_then(builder.not_(condition), likely=False):
            kind = builder.module.globals.get(error) or ir.GlobalVariable(
                builder.module, _POINTER, error
            )
            message = self.context.insert_const_string(
                builder.module, f"kernel {self._name} {problem}"
            )
            self.call("PyErr_SetString", _VOID, builder.load(kind), message)
            builder.branch(self._leave)

    def _unpack(self, parameter: Parameter, item: Any) -> Any:
        if isinstance(parameter, Scalar):
            return self._unpack_scalar(parameter, item)
        if isinstance(parameter, Buffer):
            return self._unpack_buffer(parameter, item)
        return self._unpack_group(parameter, item)

    def _unpack_scalar(self, scalar: Scalar, item: Any) -> Any:
        value = self.call(*_SCALAR_READERS[scalar.dtype], item)
        no_error = self._equal(self.call("PyErr_Occurred", _POINTER), None)
        self._require(no_error, f"needs {scalar.name} to fit {scalar.dtype}")
        return self._equal(value, 1) if scalar.dtype == "bool" else value

    def _unpack_group(self, group: Group, item: Any) -> Any:
        whole = self._equal(self.call("PyTuple_Size", I64, item), len(group.members))
        self._require(whole, f"needs {group.name} to be a {group.kind.__name__}")
        members = [
            self._unpack(member, self.call("PyTuple_GetItem", _POINTER, item, I64(number)))
            for number, member in enumerate(group.members)
        ]
        return self.context.make_tuple(self.builder, numba_type(group), members)

    def _unpack_buffer(self, buffer: Buffer, item: Any) -> Any:
        builder, dtype = self.builder, np.dtype(buffer.dtype)
        problem = (
            f"needs {buffer.name} to be a {'writable, ' * buffer.writable}contiguous "
            f"{buffer.dimensions}-dimensional array of {buffer.dtype}"
        )
        with builder.goto_entry_block():
            view = builder.alloca(_VIEW)
            builder.store(_POINTER(None), cgutils.gep_inbounds(builder, view, 0, _OWNER))
        self._views.append(view)

        def field(number: int) -> Any:
            return builder.load(cgutils.gep_inbounds(builder, view, 0, number))

        flags = I32(_CONTIGUOUS_WITH_FORMAT | _WRITABLE * buffer.writable)
        self._require(
            self._equal(self.call("PyObject_GetBuffer", I32, item, view, flags), 0), problem
        )
        letter, fits = builder.load(field(_FORMAT)), cgutils.false_bit
        for allowed in _FORMAT_LETTERS[dtype.kind]:
            fits = builder.or_(fits, self._equal(letter, ord(allowed)))
        fits = builder.and_(fits, self._equal(field(_ITEM_SIZE), dtype.itemsize))
        self._require(
            builder.and_(fits, self._equal(field(_DIMENSIONS), buffer.dimensions)), problem
        )
        axes = range(buffer.dimensions)
        shape = [builder.load(builder.gep(field(_SHAPE), [I64(axis)])) for axis in axes]
        return make_span(self.context, builder, numba_type(buffer), field(_DATA), shape)

    def _box(self, kind: Any, value: Any) -> Any:
        if kind == types.none:
            empty_format = self.context.insert_const_string(self.builder.module, "")
            return self.call("Py_BuildValue", _POINTER, empty_format)
        if kind == types.boolean:
            return self.call("PyBool_FromLong", _POINTER, self.resize(value, I64))
        if isinstance(kind, types.Integer):
            boxer = "PyLong_FromLongLong" if kind.signed else "PyLong_FromUnsignedLongLong"
            return self.call(boxer, _POINTER, self.resize(value, I64, kind.signed))
        if isinstance(kind, types.Float):
            wide = self.context.cast(self.builder, value, kind, types.float64)
            return self.call("PyFloat_FromDouble", _POINTER, wide)
        if isinstance(kind, types.BaseAnonymousTuple):
            boxed = self.call("PyTuple_New", _POINTER, I64(len(kind)))
            for number, member in enumerate(kind):
                item = self._box(types.unliteral(member), self.builder.extract_value(value, number))
                self.call("PyTuple_SetItem", I32, boxed, I64(number), item)
            return boxed
        raise TypeError(f"kernel {self._name} returns {kind}, not scalars or a plain tuple of them")
