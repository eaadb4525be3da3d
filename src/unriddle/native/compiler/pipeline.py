"""One function through Numba's front end, to a fragment of unoptimised LLVM IR.

Numba's own pipeline has some thirty passes for features that kernels lack, and checks its work
after each. It then optimises and assembles every function, and again within each caller. These few
steps are all that a kernel needs, which is what lets it be many small functions.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import callconv, compiler, types
from numba.core.analysis import dead_branch_prune
from numba.core.bytecode import ByteCode, FunctionIdentity
from numba.core.errors import NumbaWarning, TypingError, WarningsFixer
from numba.core.funcdesc import PythonFunctionDescriptor
from numba.core.interpreter import Interpreter
from numba.core.ir_utils import build_definitions
from numba.core.lowering import Lower
from numba.core.registry import cpu_target
from numba.core.rewrites.static_binop import DetectStaticBinops
from numba.core.rewrites.static_getitem import RewriteConstGetitems, RewriteConstSetitems
from numba.core.runtime import rtsys
from numba.core.ssa import reconstruct_ssa
from numba.core.targetconfig import ConfigStack
from numba.core.typed_passes import PreLowerStripPhis
from numba.core.typeinfer import TypeInferer

from unriddle.native import target
from unriddle.native.compiler.inlining import InlineConvention
from unriddle.native.marks import Function


class Fragment:
    """In place of Numba's code library. It only collects IR, and the libraries that it calls."""

    def __init__(self, name: str) -> None:
        self.name, self.text = name, ""
        self._needed: dict[Any, None] = {}

    def create_ir_module(self, name: str) -> Any:
        return cpu_target.target_context.create_module(name)

    def add_ir_module(self, module: Any) -> None:
        self.text = str(module)

    def add_linking_library(self, library: Any) -> None:
        if library is not rtsys.library:  # which allocates, and so is of no use to a kernel
            self._needed[library] = None

    def linked(self) -> Any:
        """An LLVM module of this fragment and all that it calls."""
        module = llvm.parse_assembly(self.text)
        for library in self.needs():
            if isinstance(library, Fragment):
                module.link_in(llvm.parse_assembly(library.text))
            else:
                module.link_in(library._get_module_for_linking(), preserve=True)
        return module

    def needs(self) -> Iterator[Any]:
        """Each library that it calls, directly or not, once."""
        found = list(self._needed)
        for library in found:  # which grows
            yield library
            found += (other for other in getattr(library, "_needed", ()) if other not in found)


class Lowered(NamedTuple):
    signature: Any
    descriptor: Any
    fragment: Fragment


def lowered(function: Function, arguments: tuple[Any, ...], is_inlined: bool) -> Lowered:
    """`function` on arguments of these types."""
    flags, context, fragment = _flags(), _context(), Fragment(function.__qualname__)
    with ConfigStack().enter(flags):
        body = _in_ssa_form(function, arguments)
        variables, returns, calls = _inferred(body, arguments)
        if isinstance(returns, types.Optional):
            raise TypingError(f"{function.__name__} gives a value on only some of its paths")
        body = PreLowerStripPhis()._strip_phi_nodes(body)
        body._definitions = build_definitions(body.blocks)
        descriptor = PythonFunctionDescriptor.from_specialized_function(
            body, variables, returns, calls, context.mangler, is_inlined, noalias=False, abi_tags=()
        )
        with context.push_code_library(fragment):
            _Lowering(context, fragment, descriptor, body).lower()
    return Lowered(returns(*arguments), descriptor, fragment)


@cache
def _flags() -> Any:
    flags = compiler.Flags()
    flags.nrt = False
    flags.error_model = "numpy"  # division by zero gives 0, and costs no exception
    flags.boundscheck = target.BOUNDS_CHECKS
    return flags


def _context() -> Any:
    context = cpu_target.target_context
    errors = callconv.create_error_model(_flags().error_model, context)
    return context.subtarget(enable_boundscheck=target.BOUNDS_CHECKS, error_model=errors)


def _in_ssa_form(function: Function, arguments: tuple[Any, ...]) -> Any:
    identity = FunctionIdentity.from_function(function)
    body = Interpreter(identity).interpret(ByteCode(identity))
    body.generator_info = None
    dead_branch_prune(body, arguments)
    for rewrite in (RewriteConstGetitems(), RewriteConstSetitems(), DetectStaticBinops()):
        for label, block in body.blocks.items():
            if rewrite.match(body, block, None, None):
                body.blocks[label] = rewrite.apply()
    body = reconstruct_ssa(body)
    body._definitions = build_definitions(body.blocks)
    return body


def _inferred(body: Any, arguments: tuple[Any, ...]) -> Any:
    """The types of the variables, of the result, and of the calls."""
    context, warnings = cpu_target.typing_context, WarningsFixer(NumbaWarning)
    inference = _Inference(context, body, warnings)
    frame = cpu_target.target_context.target, inference, body.func_id, arguments
    with context.callstack.register(*frame), warnings:
        for place, (name, kind) in enumerate(zip(body.arg_names, arguments, strict=True)):
            inference.seed_argument(name, place, kind)
        inference.build_constraint()
        inference.propagate()
        return inference.unify()


_signatures: dict[tuple[Any, ...], Any] = {}


class _Inference(TypeInferer):
    def resolve_call(self, callee: Any, arguments: Any, keywords: Any) -> Any:
        """Numba would try a dozen templates for each `+`, on each sweep of the function."""
        key = callee, tuple(arguments), tuple(keywords.items())
        if _signatures.get(key) is None:
            _signatures[key] = super().resolve_call(callee, arguments, keywords)
        return _signatures[key]


class _Lowering(Lower):
    @property
    def call_conv(self) -> Any:
        return InlineConvention(self.context) if self.fndesc.inline else self.context.call_conv

    def setup_function(self, descriptor: Any) -> None:
        if descriptor.inline:
            self.function = self.call_conv.declare(self.module, descriptor)
        else:  # a kernel too: apart from its entry point, it has the registers to itself
            self.function = self.context.declare_function(self.module, descriptor)
            self.function.attributes.add("noinline")
        self.entry_block = self.function.append_basic_block("entry")
        self.builder = ir.IRBuilder(self.entry_block)
        self.call_helper = self.call_conv.init_call_helper(self.builder)
