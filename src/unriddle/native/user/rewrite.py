"""Edits that make a user's function mean under Numba what it means in Python.

Left alone, Numba would compare a 64-bit constant with a state as floats, subtract two uint8 table
entries to get a huge number, leave a shift by 64 undefined, refuse `state[:i] + (x,) + ...`, and
run an endless loop past any Ctrl-C.
"""

import operator
from collections.abc import Callable
from types import ModuleType
from typing import Any

from numba.core import analysis, errors, ir

from unriddle.native.user import editing, operations, strings, tuples
from unriddle.native.user.constants import Frozen
from unriddle.native.user.editing import Writer, definition, edit, is_alias, operation, readers
from unriddle.native.user.tables import Unfit

_OPERATORS = {
    **dict.fromkeys([operator.lshift, operator.ilshift], operations.shift_left),
    **dict.fromkeys([operator.rshift, operator.irshift], operations.shift_right),
    operator.eq: strings.equals,
    operator.ne: strings.differs,
    operator.contains: strings.contains,
}


def adopt_globals(code: Any, adopt: Callable[[Any], Any]) -> None:
    """Replace each constant, global, captured value and module attribute by `adopt(value)`."""

    def rule(statement: Any, write: Writer) -> None:
        source: Any = statement.value if isinstance(statement, ir.Assign) else None
        if isinstance(source, ir.Global | ir.FreeVar | ir.Const):
            name, value = getattr(source, "name", "constant"), source.value
        elif operation(source) == "getattr" and (module := _module(code, source.value)):
            name, value = source.attr, getattr(module, source.attr, ir.UNDEFINED)
        else:
            return
        if value is ir.UNDEFINED:
            raise errors.TypingError(f"name '{name}' is not defined", statement.loc)
        try:
            adopted = adopt(value)
        except Unfit as error:
            raise errors.TypingError(f"{name}: {error}", statement.loc) from None
        if isinstance(adopted, Frozen):
            write.call(adopted.fetch, target=statement.target)
        elif adopted is not value:
            write.let(ir.Global(name, adopted, write.loc), statement.target)

    edit(code, rule)


def _module(code: Any, variable: Any) -> ModuleType | None:
    value = editing.named(code, variable)
    return value if isinstance(value, ModuleType) else None


def splice_tuples(code: Any, splice: Any, slice_to_list: Any) -> None:
    """Support slices of a tuple whose ends are known only at run time.

    As terms of a sum they are left uncut, for `splice` to copy into one new state. Any other such
    slice becomes a list.
    """
    terms: set[str] = set()

    def feeds_sum(variable: Any) -> bool:
        uses = readers(code, variable)
        return bool(uses) and len(code._definitions[variable.name]) == 1 and all(map(is_term, uses))

    def is_term(use: Any) -> bool:
        passes_on = is_alias(use) or _is_call_of(tuple, code, use) or _slice_ends(code, use)
        return _is_sum(use) or (bool(passes_on) and feeds_sum(use.target))

    def rule(statement: Any, write: Writer) -> None:
        expression: Any = getattr(statement, "value", None)
        if ends := _slice_ends(code, statement):
            if expression.value.name not in terms and all(_is_constant(code, end) for end in ends):
                return
            is_deferred = feeds_sum(statement.target)
            cut = tuples.defer_slice if is_deferred else slice_to_list
            write.call(cut, expression.value, expression.index, target=statement.target)
            if is_deferred:
                terms.add(statement.target.name)
        elif is_alias(statement) and expression.name in terms:
            terms.add(statement.target.name)
        elif _is_call_of(tuple, code, statement) and expression.args[0].name in terms:
            terms.add(write.let(expression.args[0], statement.target).name)  # from `(*a[:i], x)`
        elif _is_sum(statement) and terms & {expression.lhs.name, expression.rhs.name}:
            if feeds_sum(statement.target):
                terms.add(statement.target.name)
            else:
                write.call(splice, write.let(expression), target=statement.target)

    edit(code, rule)


def _is_sum(statement: Any) -> bool:
    return operation(statement) == "binop" and statement.value.fn is operator.add


def _is_call_of(function: Any, code: Any, statement: Any) -> bool:
    call = statement.value if operation(statement) == "call" else None
    return bool(call and len(call.args) == 1 and editing.named(code, call.func) is function)


def _slice_ends(code: Any, statement: Any) -> Any:
    """The start, stop and step, if `statement` takes a slice."""
    return operation(statement) == "getitem" and _slice_arguments(code, statement.value.index)


def _slice_arguments(code: Any, index: Any) -> Any:
    call = definition(code, index)
    return operation(call) == "call" and editing.named(code, call.func) is slice and call.args


def _is_constant(code: Any, variable: Any) -> bool:
    return isinstance(definition(code, variable), ir.Const | ir.Global | ir.FreeVar)


def edit_tuples_on_the_stack(code: Any) -> None:
    """Allocate nothing for `copy = list(state)`, if it is only indexed and made a tuple again."""

    def stays_put(variable: Any) -> bool:
        uses = readers(code, variable)
        if variable.is_temp and len(uses) == 1 and is_alias(uses[0]):
            return stays_put(uses[0].target)
        is_single = len(code._definitions[variable.name]) == 1
        return is_single and all(is_harmless(use, variable) for use in uses)

    def is_harmless(use: Any, variable: Any) -> bool:
        if isinstance(use, ir.SetItem):
            return use.target == variable and not _slice_arguments(code, use.index)
        if operation(use) == "getitem":
            return use.value.value == variable and not _slice_ends(code, use)
        return _is_call_of(tuple, code, use)

    def rule(statement: Any, write: Writer) -> None:
        if _is_call_of(list, code, statement) and stays_put(statement.target):
            write.call(tuples.stack_list, *statement.value.args, target=statement.target)

    edit(code, rule)


def keep_integers_plain(code: Any) -> None:
    """Make every integer that is read from a table an int64."""

    def rule(statement: Any, write: Writer) -> None:
        if _reads_a_table(code, statement):
            write.call(operations.widen, write.let(statement.value), target=statement.target)

    edit(code, rule)


def replace_operators(code: Any) -> None:
    """Define every shift, check every power, and compare strings in place."""

    def rule(statement: Any, write: Writer) -> None:
        if operation(statement) not in ("binop", "inplace_binop"):
            return
        function, left, right = statement.value.fn, statement.value.lhs, statement.value.rhs
        members: Any = function is operator.contains and left.is_temp and definition(code, left)
        if operation(members) == "build_set":
            editing.make_tuple_of(members, members.items)  # `x in {1, 4}` need not allocate
        if function in _OPERATORS:
            write.call(_OPERATORS[function], left, right, target=statement.target)
        elif function in (operator.pow, operator.ipow):
            write.call(operations.check_power, left, right)
            write.let(statement.value, statement.target)

    edit(code, rule)


def _reads_a_table(code: Any, statement: Any) -> bool:
    match operation(statement):
        case "call":
            return any(editing.named(code, statement.value.func) is f for f in (min, max, sum))
        case "getattr":
            return statement.value.attr == "flat"
        case other:
            return other in ("getitem", "static_getitem", "pair_first")


def index_in_memory(code: Any, as_table: Callable[[Any], Any]) -> None:
    """Index tuples and strings by a load, where Numba would jump to a case, or allocate."""

    def rule(statement: Any, write: Writer) -> None:
        if operation(statement) != "getitem" or _is_constant(code, statement.value.index):
            return
        whole, index = statement.value.value, statement.value.index
        table = as_table(editing.named(code, whole))
        constant = write.call(table.fetch) if table else write.constant(None)
        array = write.call(tuples.spill, whole, index, constant)
        write.let(ir.Expr.getitem(array, index, write.loc), statement.target)

    edit(code, rule)


def tick_in_loops(code: Any) -> None:
    """Count the turns of every loop, so that a long one stops now and then to look around."""
    loops = analysis.compute_cfg_from_blocks(code.blocks).loops()
    turns = editing.prologue(code, lambda write: write.constant(0))
    for header in loops:
        block = code.blocks[header]
        writer = Writer(block.scope, block.loc)
        writer.call(operations.tick, turns, target=turns)
        block.body[:0] = writer.statements
    editing.refresh(code)
