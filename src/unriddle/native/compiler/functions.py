"""Calls of helpers: each is compiled once for the types that it is given."""

from functools import cache
from importlib import import_module
from inspect import signature as python_signature
from typing import Any

from numba.core import types
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from unriddle.native.compiler.inlining import InlineConvention
from unriddle.native.compiler.pipeline import Lowered, lowered
from unriddle.native.marks import ROLES, Function

_registered: set[Function] = set()


@cache
def compiled(
    function: Function, argument_types: tuple[Any, ...], may_inline: bool = True
) -> Lowered:
    return lowered(function, argument_types, may_inline and ROLES.get(function) == "helper")


def register_marked() -> None:
    """Teach Numba the functions that have been marked since the last call."""
    for function, role in list(ROLES.items()):
        if function not in _registered:
            _registered.add(function)
            if role == "primitive":
                import_module(f"{__package__}.{function.__module__.rpartition('.')[2]}")
            else:
                _register_helper(function)
    cpu_target.target_context.refresh()


def _register_helper(function: Function) -> None:
    parameters = python_signature(function)

    class Call(AbstractTemplate):
        key = function

        def generic(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            if len(args) + len(keywords) != len(parameters.parameters):
                raise TypingError(f"{function.__name__}{parameters} needs every argument")
            in_order = parameters.bind(*args, **keywords).args
            result = compiled(function, tuple(map(types.unliteral, in_order)))
            return result.signature.replace(pysig=parameters)

    infer_global(function, types.Function(Call))

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = compiled(function, tuple(signature.args))
        context.add_linking_libs([result.fragment])
        if result.descriptor.inline:
            return InlineConvention(context).call(builder, result.descriptor, args)
        return context.call_internal(builder, result.descriptor, signature, args)
