"""How a helper is called. It will be inlined, so all that matters is that this is little code.

Numba would take each array and tuple apart into scalars, and put it together again in the callee.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba.core import callconv, cgutils


class _AsTheyAre:
    """In place of Numba's packer of arguments."""

    def __init__(self, argument_types: Sequence[Any]) -> None:
        self.argument_types = argument_types

    def from_arguments(self, builder: Any, arguments: Sequence[Any]) -> Sequence[Any]:
        return arguments


class InlineConvention(callconv.CPUCallConv):
    """Like Numba's, a function gives a status, and takes the addresses of a result and an error."""

    def _get_arg_packer(self, types: Sequence[Any]) -> _AsTheyAre:
        return _AsTheyAre([self.context.get_value_type(kind) for kind in types])

    def declare(self, module: Any, descriptor: Any) -> Any:
        kind = self.get_function_type(descriptor.restype, descriptor.argtypes)
        function = cgutils.get_or_insert_function(module, kind, descriptor.mangled_name)
        function.attributes.add("alwaysinline")
        return function

    def call(self, builder: Any, descriptor: Any, arguments: Sequence[Any]) -> Any:
        """The helper's result. If it fails, so does the caller."""
        result = cgutils.alloca_once(builder, self.get_return_type(descriptor.restype).pointee)
        error = self._get_excinfo_argument(builder.function)
        status = builder.call(self.declare(builder.module, descriptor), [result, error, *arguments])
        with builder.if_then(builder.icmp_signed("!=", status, ir.Constant(status.type, 0)), False):
            builder.ret(status)
        return self.context.get_returned_value(builder, descriptor.restype, builder.load(result))
