"""Generators turned inside out, so that they cost no more than the loops that they are.

A generator hands its values to a consumer. Knowing the consumer, each `yield` can do the
consumer's work on the spot, and the function can return the result. That is a *fold*:

    def successors(n):              def successors(moves, n):
                                        count = 0
        yield n + 1, 1                  count = emit(moves, count, (n + 1, 1))
        yield 2 * n, 3                  count = emit(moves, count, (2 * n, 3))
                                        return count

A generator expression, which Numba lacks, becomes a function of its iterator and the variables
that it captures, folded into the `sum`, `any` or `all` around it, or else into a list.
"""

import operator
from collections.abc import Callable
from itertools import dropwhile
from types import CodeType
from typing import Any, Literal, TypeAlias

from numba.core import errors, ir

from unriddle.native.user import editing
from unriddle.native.user.editing import Writer, definition, edit, operation, prologue, readers
from unriddle.native.user.operations import emit

Fold: TypeAlias = Literal["moves", "sum", "any", "all", "list"]

_CONSUMERS: dict[Any, Fold] = {sum: "sum", any: "any", all: "all"}


def lift_comprehensions(code: Any, lift: Callable[[CodeType, Fold], Any], moves: Any) -> None:
    """Replace each comprehension by a call of `lift(its code, its fold)`.

    `moves` is the variable of the move buffer, if this function is `successors`.
    """
    spent = []

    def rule(statement: Any, write: Writer) -> None:
        maker: Any = operation(statement) == "call" and definition(code, statement.value.func)
        if not _makes_comprehension(maker):
            return
        captured = definition(code, maker.closure).items if maker.closure else []
        if maker.code.co_name == "<genexpr>" and not _is_used_at_once(code, statement, captured):
            cause = "a generator expression cannot be kept for later; make it a list, with [...]"
            raise errors.TypingError(f"<<{cause}>>", statement.loc)
        fold: Fold = "list"
        hidden = []
        match readers(code, statement.target):
            case [reader] if moves and operation(reader) == "cast":
                fold, hidden = "moves", [moves]
            case [reader] if maker.code.co_name == "<genexpr>" and _consumer(code, reader):
                fold = _CONSUMERS[_consumer(code, reader)]
                reader.value = statement.target
        function = lift(maker.code, fold)
        write.call(function, *hidden, *captured, *statement.value.args, target=statement.target)
        spent.append(maker)

    edit(code, rule)
    editing.erase(code, spent)


def _makes_comprehension(maker: Any) -> bool:
    return operation(maker) == "make_function" and maker.code.co_name in ("<genexpr>", "<listcomp>")


def _is_used_at_once(code: Any, creation: Any, captured: list[Any]) -> bool:
    """Whether a lazy value may be computed now: it is read once, before anything changes."""
    if creation.target.is_temp:
        return True
    uses, names = readers(code, creation.target), {variable.name for variable in captured}
    [body] = (
        block.body for block in code.blocks.values() if any(s is creation for s in block.body)
    )
    for statement in dropwhile(lambda s: s is not creation, body):
        if len(uses) != 1 or (isinstance(statement, ir.Assign) and statement.target.name in names):
            return False
        if statement is uses[0]:
            return not editing.is_alias(statement)
    return False


def _consumer(code: Any, statement: Any) -> Any:
    """`sum`, `any` or `all`, if `statement` calls one with a single argument."""
    if operation(statement) != "call" or len(statement.value.args) != 1 or statement.value.kws:
        return None
    function = editing.named(code, statement.value.func)
    return next((consumer for consumer in _CONSUMERS if consumer is function), None)


def take_captured_as_arguments(code: Any) -> None:
    """Let a comprehension's captured variables arrive as its first arguments."""
    captured = editing.prepend_arguments(code, len(code.func_id.code.co_freevars))
    for statement in editing.assignments(code):
        if isinstance(statement.value, ir.FreeVar):
            statement.value = captured[statement.value.index]
    editing.refresh(code)


def fold_yields(code: Any, fold: Fold, moves: Any) -> None:
    """Make a generator return the fold of what it yields."""
    first = {"moves": 0, "sum": 0, "any": False, "all": True}.get(fold)
    result = prologue(
        code, lambda w: w.let(ir.Expr.build_list([], w.loc)) if first is None else w.constant(first)
    )

    def rule(statement: Any, write: Writer) -> None:
        if isinstance(statement, ir.Return):
            write.leave(result)
        elif isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Yield):
            value = statement.value.value
            if fold == "moves":
                write.call(emit, moves, result, value, target=result)
            elif fold == "sum":
                write.let(ir.Expr.binop(operator.add, result, value, write.loc), result)
            elif fold == "list":
                write.call(write.let(ir.Expr.getattr(result, "append", write.loc)), value)
            else:
                write.call(bool, value, target=result)
            write.constant(None, statement.target)

    code.is_generator, code.generator_info = False, None
    edit(code, rule)
    if fold in ("any", "all"):
        _leave_early(code, result, when=not first)


def _leave_early(code: Any, result: Any, when: bool) -> None:
    """After the one `yield` of a generator expression, return if `result` is `when`."""
    block, index = next(
        (block, index)
        for block in code.blocks.values()
        for index, statement in enumerate(block.body, 1)
        if operation(statement) == "call" and statement.target is result
    )
    stop, go_on = max(code.blocks) + 1, max(code.blocks) + 2
    writer = Writer(block.scope, block.loc)
    writer.leave(result)
    for label, body in ((stop, writer.statements), (go_on, block.body[index:])):
        code.blocks[label] = ir.Block(block.scope, block.loc)
        code.blocks[label].body = body
    targets = (stop, go_on) if when else (go_on, stop)
    block.body[index:] = [ir.Branch(result, *targets, block.loc)]
    editing.refresh(code)


def fold_returns(code: Any, moves: Any, emit_all: Any) -> None:
    """Make a function that returns its moves emit them instead, and return their count."""
    count = prologue(code, lambda write: write.constant(0))
    counted = _emit_while_building(code, moves, count)

    def rule(statement: Any, write: Writer) -> None:
        if operation(statement) != "cast":
            return
        returned = statement.value.value
        source = definition(code, returned)
        if returned.name in counted:
            result = count
        elif operation(source) == "call" and any(arg is moves for arg in source.args):
            result = returned  # a comprehension that was lifted to emit its own moves
        elif returned.is_temp and operation(source) in ("build_list", "build_tuple"):
            result = write.constant(0)
            for move in source.items:
                result = write.call(emit, moves, result, move)
            editing.make_tuple_of(source, [])
        else:
            result = write.call(emit_all, moves, returned)
        write.let(ir.Expr.cast(result, write.loc), statement.target)

    edit(code, rule)


def _emit_while_building(code: Any, moves: Any, count: Any) -> set[str]:
    """Never allocate a list that is only appended to and returned. Gives that list's names."""
    built = (s for s in editing.assignments(code) if operation(s) == "build_list")
    candidates = [(s, names) for s in built if (names := _names_of_outbox(code, s))]
    if len(candidates) != 1:  # two would overwrite each other in the buffer
        return set()
    [(creation, names)] = candidates

    def is_append(expression: Any) -> bool:
        return operation(expression) == "getattr" and expression.value.name in names

    def rule(statement: Any, write: Writer) -> None:
        if statement is creation:
            write.constant(0, count)
            added = statement.value.items
        elif operation(statement) == "call" and is_append(definition(code, statement.value.func)):
            added = statement.value.args
        elif isinstance(statement, ir.Assign) and is_append(statement.value):
            added = []
        else:
            return
        for move in added:
            write.call(emit, moves, count, move, target=count)
        write.constant(None, statement.target)

    edit(code, rule)
    return names


def _names_of_outbox(code: Any, creation: Any) -> set[str]:
    """The variables that hold a new list, if it is appended to and returned, and nothing else."""
    holders, appended, returned = [creation.target], False, False
    for holder in holders:  # grows
        for reader in readers(code, holder):
            if operation(reader) == "cast":
                returned = True
            elif operation(reader) == "getattr" and _is_called_append(code, reader):
                appended = True
            elif not editing.is_alias(reader):
                return set()
            elif reader.target not in holders:
                holders.append(reader.target)
    names = {holder.name for holder in holders}
    sources = (s.value for s in editing.assignments(code) if s.target.name in names)
    is_alone = all(v is creation.value or (isinstance(v, ir.Var) and v in holders) for v in sources)
    return names if appended and returned and is_alone else set()


def _is_called_append(code: Any, lookup: Any) -> bool:
    uses = readers(code, lookup.target)
    return lookup.value.attr == "append" and all(
        operation(use) == "call" and use.value.func == lookup.target for use in uses
    )
