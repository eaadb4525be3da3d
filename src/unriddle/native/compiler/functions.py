"""Kernels and helpers through Numba's front end, each to a fragment of unoptimised LLVM IR.

Numba's dispatcher would optimise and assemble every helper on its own, and again within each
caller. Skipping that is what lets a kernel be many small functions and still compile in seconds.
"""

from importlib import import_module
from inspect import signature as python_signature
from typing import Any

from numba.core import compiler, types
from numba.core.codegen import CPUCodeLibrary
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from unriddle.native import target
from unriddle.native.marks import ROLES, Function

PYTHON_NAMES: dict[str, str] = {}
"""The Python name of each function's symbol, for messages."""

_compiled: dict[tuple[Function, tuple[Any, ...]], Any] = {}
_registered: set[Function] = set()


class _Fragment(CPUCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def new_fragment(name: str) -> Any:
    """An empty Numba code library that only collects IR."""
    return _Fragment(cpu_target.target_context.codegen(), name)


def compiled(function: Function, argument_types: tuple[Any, ...]) -> Any:
    """Numba's result for `function` on these types."""
    key = (function, argument_types)
    if key not in _compiled:
        inlined = ROLES.get(function) == "helper"
        result = compiler.compile_extra(
            cpu_target.typing_context,
            cpu_target.target_context,
            function,
            argument_types,
            return_type=None,
            flags=_flags(inlined),
            locals={},
            library=new_fragment(function.__qualname__),
        )
        if not inlined:  # a kernel too: apart from its entry point, it has the registers to itself
            result.library.get_function(result.fndesc.mangled_name).add_function_attribute(
                "noinline"
            )
        PYTHON_NAMES[result.fndesc.mangled_name] = function.__qualname__
        _compiled[key] = result
    return _compiled[key]


def _flags(inlined: bool) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False
    flags.error_model = "numpy"  # division by zero gives 0, and costs no exception
    flags.boundscheck = target.BOUNDS_CHECKS
    flags.forceinline = inlined
    return flags


def register_marked() -> None:
    """Teach Numba the functions that have been marked since the last call."""
    for function, role in list(ROLES.items()):
        if function not in _registered:
            _registered.add(function)
            if role == "primitive":
                import_module(f"{__package__}.{function.__module__.rpartition('.')[2]}")
            else:
                _register_helper(function)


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
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, args)
