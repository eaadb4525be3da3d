"""From a kernel's Python to an object file. Imported only when the cache lacks that file.

Numba infers the types and writes LLVM IR, function by function. Here the pieces are linked under
an entry point that CPython can call, and optimised once, as a whole, for the target.
"""

import llvmlite.binding as llvm
from numba.core.compiler_lock import global_compiler_lock

from unriddle.native import target
from unriddle.native.compiler import entry, functions, operators, types
from unriddle.native.compiler.pipeline import Fragment
from unriddle.native.exclusive import without_collecting
from unriddle.native.loading import linker, loader
from unriddle.native.marks import Function
from unriddle.native.signatures import parameters

__all__ = ["Compilation", "operators"]


class Compilation:
    """One kernel, optimised for the target."""

    def __init__(self, function: Function, floats: bool) -> None:
        self._name = function.__name__
        self._machine = linker.target_machine()
        with global_compiler_lock, without_collecting():
            whole = _with_entry(function)
            self._module = whole.linked()
        if any(v.name.startswith("numba.dynamic.globals") for v in self._module.global_variables):
            raise TypeError(
                f"kernel {self._name} uses a large global array; pass it as an argument"
            )
        self._optimise()
        self._refuse_runtime_calls()
        if not floats:
            self._refuse_floats(whole)

    def machine_code(self) -> bytes:
        return self._machine.emit_object(self._module)

    def assembly(self) -> str:
        return self._machine.emit_assembly(self._module)

    def _optimise(self) -> None:
        module = self._module
        module.triple, module.data_layout = target.CPU.triple, str(self._machine.target_data)
        for symbol in (*module.functions, *module.global_variables):
            if not symbol.is_declaration and symbol.name != loader.ENTRY:
                symbol.linkage = "internal"
        options = llvm.create_pipeline_tuning_options(speed_level=3)
        options.loop_vectorization = options.slp_vectorization = True
        builder = llvm.create_pass_builder(self._machine, options)
        builder.getModulePassManager().run(module, builder)

    def _refuse_floats(self, whole: Fragment) -> None:
        ours = (part for part in whole.needs() if isinstance(part, Fragment))
        suspects = [part.name for part in ours if _converts_to_floats(part.text)]
        if suspects and _converts_to_floats(str(self._module)):
            raise TypeError(
                f"kernel {self._name} turns integers into floats, in one of {suspects}: an "
                "unsigned 64-bit value meets a signed one in a comparison or a variable"
            )

    def _refuse_runtime_calls(self) -> None:
        """Numba's runtime is absent when a kernel is loaded from the cache."""
        needed = [f.name for f in self._module.functions if f.is_declaration]
        runtime = ("numba", "NRT", "Py", "_Py")
        missing = [n for n in needed if n.startswith(runtime) and n not in loader.PYTHON_SYMBOLS]
        if missing:
            raise TypeError(f"kernel {self._name} allocates, raises or prints: it needs {missing}")


def _with_entry(function: Function) -> Fragment:
    described, whole = parameters(function), Fragment(loader.ENTRY)
    functions.register_marked()
    body = functions.compiled(function, tuple(map(types.numba_type, described)))
    whole.add_ir_module(entry.entry_module(function.__name__, described, body))
    whole.add_linking_library(body.fragment)
    return whole


def _converts_to_floats(code: str) -> bool:
    return " sitofp " in code or " uitofp " in code
