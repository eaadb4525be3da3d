"""Numba's pipeline, run on a user's rewritten function, and on the loop that calls it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba import typeof
from numba.core import compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher, cpu_target

from unriddle.native.compiler import functions
from unriddle.native.exclusive import compile_interruptibly
from unriddle.native.marks import Function


def compile_fragment(code: Any, argument_types: tuple[Any, ...]) -> Any:
    """Untyped IR as unoptimised LLVM IR, to be inlined, with every index checked."""
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = flags.boundscheck = flags.forceinline = True
    contexts = cpu_target.typing_context, cpu_target.target_context
    pipeline = compiler.Compiler(*contexts, _wrapping_fragment(), argument_types, None, flags, {})
    return pipeline.compile_ir(code)


def _wrapping_fragment() -> Any:
    """A library in which signed arithmetic wraps. Numba tells LLVM that it never overflows."""
    library = functions.new_fragment("user")
    add = library.add_ir_module

    def add_wrapping(module: Any) -> None:
        for block in (block for function in module.functions for block in function.blocks):
            for instruction in block.instructions:
                if "nsw" in getattr(instruction, "flags", ()):
                    instruction.flags.remove("nsw")
        add(module)

    library.add_ir_module = add_wrapping
    return library


def compile_loop(loop: Function, *examples: Any) -> Function:
    """`loop` as machine code for arguments like `examples`. It runs without the GIL."""
    options = {"nopython": True, "nogil": True, "no_cfunc_wrapper": True}
    dispatcher, argument_types = CPUDispatcher(loop, targetoptions=options), map(typeof, examples)

    def compile_it() -> None:
        with global_compiler_lock, _no_garbage_collection():
            functions.register_marked()
            dispatcher.compile(tuple(argument_types))

    compile_interruptibly(compile_it)
    [result] = dispatcher.overloads.values()
    return result.entry_point


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Numba makes millions of objects that stay alive, and each collection would visit them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
