"""Expressions that are only tested. They become jumps, with no value made of `and` or `or`."""

from __future__ import annotations

import ast
from contextlib import suppress
from functools import partial
from types import NoneType
from typing import TYPE_CHECKING, Any

from unriddle.translate.types import Union, join_all, members
from unriddle.translate.values import DeadEnd, Known, Value

if TYPE_CHECKING:
    from unriddle.translate.emitter.flow import Label
    from unriddle.translate.language.translator import Translator


def branch_on(t: Translator, node: ast.expr, yes: Label, no: Label) -> None:
    """Jump to one label or the other. Nothing may follow but `land`."""
    with suppress(DeadEnd):
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                branch_on(t, operand, no, yes)
            case ast.BoolOp(operator, [*firsts, last]):
                for operand in firsts:
                    onward = t.label()
                    branch_on(
                        t,
                        operand,
                        *((onward, no) if isinstance(operator, ast.And) else (yes, onward)),
                    )
                    t.land(onward)
                branch_on(t, last, yes, no)
            case _:
                bit, is_true, is_false = t.truth(t.evaluate(node)), t.label(), t.label()
                t.branch(bit, is_true, is_false)
                t.path(is_true, partial(_narrow, t, node, True), yes)
                t.path(is_false, partial(_narrow, t, node, False), no)


def _narrow(t: Translator, test: ast.expr, outcome: bool) -> None:
    """A test of a variable that is a union rules some of its members out."""
    match test:
        case ast.Compare(subject, [ast.Is() | ast.IsNot() as operator], [ast.Constant(None)]):
            classes, outcome = NoneType, outcome == isinstance(operator, ast.Is)
        case ast.Call(
            ast.Name("isinstance") as callee, [subject, ast.Name() | ast.Tuple() as second]
        ):
            function, wanted = t.evaluate(callee), t.evaluate(second)
            if not (isinstance(wanted, Known) and getattr(function, "value", None) is isinstance):
                return
            classes = wanted.value
        case subject if outcome:
            classes, outcome = NoneType, False
        case _:
            return
    name = subject.target if isinstance(subject, ast.NamedExpr) else subject
    variable = t.scope.frame.variable(name.id) if isinstance(name, ast.Name) else None
    if variable and isinstance((value := t.peek(variable)).type, Union):
        t.variables[variable] = narrowed(t, value, classes, outcome)


def narrowed(
    t: Translator, value: Value, classes: Any = NoneType, is_instance: bool = False
) -> Value:
    """A value that has been found to be of these classes, or not to be."""
    kinds = members(value.type)
    kept = [
        k for k in kinds if not isinstance(k.cls, type) or issubclass(k.cls, classes) == is_instance
    ]
    if len(kinds) == 1 or len(kept) == len(kinds):
        return value
    result = t.unbox(value.register, join_all(kept))
    result.origin = value.origin or value
    return result


def leave_unless(t: Translator, node: ast.expr, label: Label) -> None:
    onward = t.label()
    branch_on(t, node, onward, label)
    t.land(onward)
