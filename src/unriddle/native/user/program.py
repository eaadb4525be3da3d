"""The functions of one puzzle, each taken through the compiler for the types it is called with."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from numba import typeof
from numba.core import cpu, errors, ir, ir_utils, types
from numba.core.inline_closurecall import InlineClosureCallPass
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate
from numba.extending import intrinsic

from unriddle._errors import InputError, UnriddleError
from unriddle.native.marks import Function
from unriddle.native.user import (
    calls,
    editing,
    folds,
    frontend,
    rewrite,
    stand_ins,
    strings,
    tuples,
)
from unriddle.native.user.audit import audit
from unriddle.native.user.constants import Frozen, freeze
from unriddle.native.user.errors import cannot_compile
from unriddle.native.user.folds import Fold
from unriddle.native.user.operations import FloatCosts
from unriddle.native.user.pipeline import compile_fragment
from unriddle.native.user.snapshot import python_function
from unriddle.native.user.tables import tabulate
from unriddle.native.user.words import WHOLE, assemble, leaves, words_from


class Program:
    """The functions of one puzzle, whose states are all like `example`."""

    def __init__(self, example: Any) -> None:
        self._state = typeof(example)
        self._width = len(leaves(self._state))
        self._units: dict[tuple[Any, ...], _Unit] = {}
        self._tables: list[Frozen] = []
        self.splice = tuples.splicer(self._state)

    def expander(self, successors: Function, with_context: bool) -> Any:
        """Compiled `(record, moves, context)`: writes what fits of the moves, and counts them."""
        unit = self._entry(successors, "moves")

        @intrinsic
        def expand(typing: Any, record: Any, moves: Any, context: Any) -> Any:
            kinds = moves, self._state, context
            result, call = self._call(unit, kinds[: 2 + with_context])
            return result(record, moves, context), lambda c, builder, _, args: call(
                c, builder, [args[1], self._read(c, builder, args[0]), args[2]]
            )

        return expand

    def evaluator(self, function: Function, with_context: bool, number: bool = False) -> Any:
        """Compiled `(record, context)`: `function` of the record's state."""
        unit = self._entry(function, None)
        unit.gives_number = number

        @intrinsic
        def evaluate(typing: Any, record: Any, context: Any) -> Any:
            result, call = self._call(unit, (self._state, context)[: 1 + with_context])
            return result(record, context), lambda c, builder, _, args: call(
                c, builder, [self._read(c, builder, args[0]), args[1]]
            )

        return evaluate

    def _read(self, context: Any, builder: Any, record: Any) -> Any:
        return assemble(context, builder, self._state, words_from(builder, record))

    def _call(self, unit: "_Unit", kinds: tuple[Any, ...]) -> tuple[Any, Any]:
        """The type that `unit` gives for these, and what emits a call. It ignores spare values."""
        signature, result = unit.resolve(kinds, {})

        def call(context: Any, builder: Any, values: list[Any]) -> Any:
            omitted = [None] * (len(signature.args) - len(kinds))
            context.add_linking_libs([result.library])
            arguments = values[: len(kinds)] + omitted
            return context.call_internal(builder, result.fndesc, signature, arguments)

        return signature.return_type, call

    def _entry(self, function: Function, fold: Fold | None) -> Any:
        plain = python_function(function)
        if plain is None:
            raise InputError(
                f"cannot compile a {type(function).__name__}: write a function with def or lambda, "
                "and pass what it needs in context="
            )
        return _Unit(self, plain, fold)

    def unit(self, function: Any, fold: Fold | None = None) -> Any:
        """`function` as a value that compiled code can call."""
        if (function, fold) not in self._units:
            self._units[function, fold] = _Unit(self, function, fold)
        return self._units[function, fold]

    def adopt(self, value: Any) -> Any:
        """What stands in compiled code for a global or a constant."""
        if function := python_function(value):
            return self.unit(function)
        if value is tuple:
            return self.by_type(lambda kind: stand_ins.tuple_for(kind, self._state))
        if value is reversed:
            return self.by_type(stand_ins.reversed_for)
        if value is ord:
            return strings.ordinal
        if value is any or value is all:
            return self.unit(stand_ins.any_of if value is any else stand_ins.all_of)
        if callable(value) or isinstance(value, ModuleType | CodeType | slice | _Callable):
            return value
        frozen = freeze(value, self._width)
        self._tables.append(frozen)
        return frozen

    def as_table(self, value: Any) -> Frozen | None:
        """A constant tuple of like members as a table, which is quicker to index."""
        if not isinstance(value, tuple) or not isinstance(typeof(value), types.UniTuple):
            return None
        self._tables.append(Frozen(tabulate(list(value), self._width)))
        return self._tables[-1]

    def by_type(self, choose: Callable[[Any], Function]) -> Any:
        """An operation whose code is `choose(the type of its first argument)`."""
        return _Callable(
            lambda kinds, keywords: self.unit(choose(kinds[0])).resolve(kinds, keywords)
        )


class _Callable:
    """A function for compiled code to call, which `resolve` compiles for each call's types."""

    def __init__(self, resolve: Callable[[Any, Any], tuple[Any, Any]]) -> None:
        def generic(_: Any, args: Any, keywords: Any) -> Any:
            signature, result = resolve(tuple(map(types.unliteral, args)), keywords)
            cpu_target.target_context.insert_user_function(self, result.fndesc, [result.library])
            return signature

        template = type("Call", (AbstractTemplate,), {"key": self, "generic": generic})
        self._numba_type_ = types.Function(template)


class _Unit(_Callable):
    """One Python function of a program, with the fold that becomes of its yields."""

    def __init__(self, program: Program, function: Any, fold: Fold | None) -> None:
        super().__init__(self.resolve)
        self.program, self.function, self.fold = program, function, fold
        self.gives_number = False
        self._is_ours = function.__module__ == stand_ins.__name__
        self._is_lifted = function.__code__.co_varnames[:1] == (".0",)
        self._results: dict[tuple[Any, ...], Any] = {}
        self._is_compiling = False

    def resolve(self, args: Any, keywords: Any) -> tuple[Any, Any]:
        """The signature of a call with these types, and the compiled function."""
        if self._is_compiling:  # a deep recursion would overflow the machine's stack
            raise errors.TypingError("<<recursion is not supported; write it as a loop>>")
        parameters = self._parameters()
        given = parameters.bind(*args, **dict(keywords)).arguments
        args = tuple(
            _argument_type(parameter, given) for parameter in parameters.parameters.values()
        )
        if args not in self._results:
            with self._taking_blame():
                self._results[args] = self._compile(args)
        result = self._results[args]
        return result.signature.replace(pysig=parameters), result

    def _parameters(self) -> inspect.Signature:
        own = inspect.signature(self.function, follow_wrapped=False).parameters.values()
        count = (self.fold == "moves") + self._is_lifted * len(self.function.__code__.co_freevars)
        hidden = [
            inspect.Parameter(f"_{k}", inspect.Parameter.POSITIONAL_ONLY) for k in range(count)
        ]
        return inspect.Signature([*hidden, *own])

    @contextmanager
    def _taking_blame(self) -> Iterator[None]:
        """Report a failure here, at the innermost function that the user wrote."""
        self._is_compiling = True
        try:
            yield
        except (UnriddleError, FloatCosts, MemoryError):
            raise
        except Exception as error:
            if self._is_ours:
                raise
            raise cannot_compile(self.function.__code__, error) from None
        finally:
            self._is_compiling = False

    def _compile(self, args: tuple[Any, ...]) -> Any:
        result = compile_fragment(self._rewritten(), args)
        if not self._is_ours:
            audit(result.type_annotation)
        kind = types.unliteral(result.signature.return_type)
        if self.gives_number and not isinstance(kind, (*WHOLE, types.Float)):
            raise errors.TypingError(f"<<it must always return a number, not {kind}>>")
        return result

    def _rewritten(self) -> Any:
        program, code = self.program, frontend.translate(self.function)
        if self._is_lifted:
            folds.take_captured_as_arguments(code)
        moves = editing.prepend_arguments(code, 1)[0] if self.fold == "moves" else None
        folds.lift_comprehensions(code, self._lift, moves)
        if self.fold and code.is_generator:
            folds.fold_yields(code, self.fold, moves)
        elif moves:
            folds.fold_returns(code, moves, program.unit(stand_ins.emit_all))
        InlineClosureCallPass(code, cpu.ParallelOptions(False), {}).run()
        editing.edit(code, lambda statement, write: _name_inner_function(code, statement, write))
        if not self._is_ours:
            calls.replace_calls(code, program.unit)
            rewrite.splice_tuples(code, program.splice, program.by_type(stand_ins.slice_for))
            rewrite.edit_tuples_on_the_stack(code)
            rewrite.adopt_globals(code, program.adopt)
            rewrite.index_in_memory(code, program.as_table)
            rewrite.keep_integers_plain(code)
            rewrite.replace_operators(code)
            rewrite.tick_in_loops(code)
        ir_utils.fixup_var_define_in_scope(code.blocks)
        return code

    def _lift(self, code: CodeType, fold: Fold) -> Any:
        cells = tuple(CellType(None) for _ in code.co_freevars)
        return self.program.unit(FunctionType(code, self.function.__globals__, closure=cells), fold)


def _argument_type(parameter: inspect.Parameter, given: dict[str, Any]) -> Any:
    if parameter.kind is parameter.VAR_POSITIONAL:
        return types.StarArgTuple(given.get(parameter.name, ()))
    if parameter.name not in given:
        return types.Omitted(parameter.default)
    return types.unliteral(given[parameter.name])


def _name_inner_function(code: Any, statement: Any, write: editing.Writer) -> None:
    """Let a lambda that is passed on, such as a `key=`, be compiled as any global function is."""
    if editing.operation(statement) == "make_function":
        function = ir_utils.convert_code_obj_to_function(statement.value, code)
        function.__code__ = function.__code__.replace(co_filename=statement.loc.filename)
        write.let(ir.Global(function.__name__, function, write.loc), statement.target)
