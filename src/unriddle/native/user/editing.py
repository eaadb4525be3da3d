"""A few tools for editing Numba's untyped IR, in which each statement does one operation."""

from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from numba.core import ir, ir_utils, postproc


class Writer:
    """Collects the statements that will stand in place of one."""

    def __init__(self, scope: Any, loc: Any) -> None:
        self.scope, self.loc = scope, loc
        self.statements: list[Any] = []

    def let(self, value: Any, target: Any = None) -> Any:
        """Assign an expression to `target`, or to a new variable. Returns the variable."""
        target = target or self.scope.redefine("$made", self.loc)
        self.statements.append(ir.Assign(value, target, self.loc))
        return target

    def constant(self, value: Any, target: Any = None) -> Any:
        return self.let(ir.Const(value, self.loc), target)

    def call(self, function: Any, *args: Any, target: Any = None) -> Any:
        if not isinstance(function, ir.Var):
            function = self.let(ir.Global("made", function, self.loc))
        return self.let(ir.Expr.call(function, list(args), (), self.loc), target)

    def leave(self, value: Any) -> None:
        self.statements.append(ir.Return(self.let(ir.Expr.cast(value, self.loc)), self.loc))


def edit(code: Any, rule: Callable[[Any, Writer], None]) -> None:
    """Show `rule` each statement. What it writes, if anything, replaces that statement."""
    for block in code.blocks.values():
        body = []
        for statement in block.body:
            writer = Writer(block.scope, statement.loc)
            rule(statement, writer)
            body += writer.statements or [statement]
        block.body = body
    refresh(code)


def prologue(code: Any, write: Callable[[Writer], Any]) -> Any:
    """Put what `write` writes at the top of the function. Returns its result."""
    entry = code.blocks[min(code.blocks)]
    writer = Writer(entry.scope, entry.loc)
    result = write(writer)
    entry.body[:0] = writer.statements
    return result


def prepend_arguments(code: Any, count: int) -> list[Any]:
    """Give the function `count` more arguments, before its own. Returns their variables."""
    for statement in assignments(code):
        if isinstance(statement.value, ir.Arg):
            statement.value.index += count
    names = [f"hidden{code.arg_count + k}" for k in range(count)]
    code.arg_names, code.arg_count = (*names, *code.arg_names), code.arg_count + count
    return prologue(code, lambda w: [w.let(ir.Arg(n, k, w.loc)) for k, n in enumerate(names)])


def erase(code: Any, expressions: list[Any], instead: Any = None) -> None:
    """Put a constant in place of expressions that Numba could not type, and nothing needs."""
    for statement in assignments(code):
        if any(statement.value is expression for expression in expressions):
            statement.value = ir.Const(instead, statement.loc)
    refresh(code)


def refresh(code: Any) -> None:
    """Bring Numba's analyses up to date after an edit."""
    code._definitions = ir_utils.build_definitions(code.blocks)
    code._reset_analysis_variables()
    postproc.PostProcessor(code).run()


def statements(code: Any) -> Iterator[Any]:
    for block in code.blocks.values():
        yield from block.body


def assignments(code: Any) -> Iterator[Any]:
    return (s for s in statements(code) if isinstance(s, ir.Assign))


def operation(node: Any) -> str | None:
    """The name of what an expression or an assignment computes, such as "call" or "getitem"."""
    value = node.value if isinstance(node, ir.Assign) else node
    return value.op if isinstance(value, ir.Expr) else None


def is_alias(statement: Any) -> bool:
    return isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Var)


def definition(code: Any, variable: Any) -> Any:
    """The one expression that gives `variable` its value, or None if there are several."""
    return ir_utils.guard(ir_utils.get_definition, code, variable)


def named(code: Any, variable: Any) -> Any:
    """The global, captured object or module's attribute that `variable` holds, or None."""
    source = definition(code, variable)
    if operation(source) == "getattr" and isinstance(
        owner := named(code, source.value), ModuleType
    ):
        return getattr(owner, source.attr, None)
    return source.value if isinstance(source, ir.Global | ir.FreeVar) else None


def constant(code: Any, variable: Any) -> int | None:
    """The integer that `variable` always holds, or None."""
    source = definition(code, variable)
    is_fixed = isinstance(source, ir.Const | ir.Global | ir.FreeVar)
    return source.value if is_fixed and type(source.value) is int else None


def make_tuple_of(expression: Any, items: list[Any]) -> None:
    """Turn any expression, in place, into the tuple of these variables."""
    expression.op, expression._kws = "build_tuple", {"items": items}


def readers(code: Any, variable: Any) -> list[Any]:
    """The statements that read `variable`."""

    def read_by(statement: Any) -> list[Any]:
        value = statement.value if isinstance(statement, ir.Assign) else statement
        if isinstance(value, ir.Var):
            return [value]
        return value.list_vars() if isinstance(value, ir.Inst) else []

    return [s for s in statements(code) if any(v.name == variable.name for v in read_by(s))]
