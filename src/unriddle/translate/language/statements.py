"""Statements. One that can't be translated leaves a *gap*: reaching it hands the work back."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from unriddle.translate.language import conditions, expressions, loops, unpacking
from unriddle.translate.language.scopes import Handler
from unriddle.translate.library import operators
from unriddle.translate.types import Mutable
from unriddle.translate.values import DeadEnd, Known, Static, Untranslatable, Value

if TYPE_CHECKING:
    from unriddle.translate.emitter.flow import Label
    from unriddle.translate.language.translator import Translator

_MERE_MESSAGE = (ast.Constant, ast.JoinedStr, ast.FormattedValue, ast.Name, ast.Load)


def run(t: Translator, body: Sequence[ast.stmt]) -> None:
    scope, outer = t.scope, t.node
    file = None if scope.frame.is_prelude else scope.frame.function.__code__.co_filename
    try:
        for node in body:
            t.node, t.scope = node, scope._replace(line=(file, node.lineno)) if file else scope
            try:
                _statement(t, node)
            except Untranslatable as error:
                t.leave_gap(error)
                raise DeadEnd from None
    finally:
        t.scope, t.node = scope, outer


def _statement(t: Translator, node: ast.stmt) -> None:
    frame = t.scope.frame
    match node:
        case ast.Assign(targets, source):
            value = t.evaluate(source)
            for target in targets:
                assign(t, target, value)
        case ast.If(test, body, otherwise):
            yes, no, end = t.label(), t.label(), t.label()
            conditions.branch_on(t, test, yes, no)
            t.path(yes, partial(t.run, body), end)
            t.path(no, partial(t.run, otherwise), end)
            t.land(end)
        case ast.Return(result):
            raise t.jump(frame.returns, t.evaluate(result) if result else t.known(None))
        case ast.Expr(ast.YieldFrom(source)):
            items = loops.iterable_of(t, source)
            with t.within(assigned=frame.consumers):
                t.each(items, frame.on_yield)
        case ast.Expr(source):
            t.evaluate(source)
        case ast.For() | ast.While():
            _loop(t, node)
        case ast.AugAssign():
            _update(t, node)
        case ast.AnnAssign(target, _, source):
            if source:
                assign(t, target, t.evaluate(source))
        case ast.Continue() | ast.Break():
            assert t.scope.exits
            raise t.jump(t.scope.exits[isinstance(node, ast.Break)])
        case ast.Match():
            _match(t, node)
        case ast.FunctionDef(name, decorator_list=[]):
            assign(t, ast.Name(name), expressions.closure(t, node))
        case ast.Delete(targets) if all(isinstance(target, ast.Subscript) for target in targets):
            for target in targets:
                assign(t, target, None)
        case ast.Assert(test):
            if __debug__:
                t.require(t.truth(t.evaluate(test)), AssertionError)
        case ast.Raise(error):
            raise _raise(t, error)
        case ast.Try(finalbody=[]):
            _try(t, node)
        case ast.Pass() | ast.Global() | ast.Nonlocal():
            pass
        case _:
            raise Untranslatable(f"it uses `{ast.unparse(node).splitlines()[0]}`")


def assign(t: Translator, target: ast.expr, value: Value | None, in_place: bool = False) -> None:
    """Assign a value, or delete an item."""
    match target:
        case ast.Name(name) if value and (variable := t.scope.frame.variable(name)):
            t.order.note_assignment(variable, value, in_place)
            t.variables[variable] = value
        case ast.Tuple(targets) | ast.List(targets) if value:
            t.split(partial(_unpack, t, targets), value)
        case ast.Subscript(container, index):
            operators.assign_item(
                t, expressions.evaluate(t, container, is_read=False), t.evaluate(index), value
            )
        case _:
            raise Untranslatable(f"it assigns to `{ast.unparse(target)}`, which is a side effect")


def _unpack(t: Translator, targets: list[ast.expr], value: Value) -> Value:
    star = next((k for k, part in enumerate(targets) if isinstance(part, ast.Starred)), None)
    for part, item in zip(targets, unpacking.items_of(t, value, len(targets), star), strict=True):
        assign(t, part.value if isinstance(part, ast.Starred) else part, item)
    return t.known(None)


def _update(t: Translator, node: ast.AugAssign) -> None:
    def updated(old: Value) -> Value:
        return operators.binary(t, node.op, old, t.evaluate(node.value), in_place=True)

    if isinstance(node.target, ast.Subscript):
        container, index = t.evaluate(node.target.value), t.evaluate(node.target.slice)
        operators.assign_item(
            t, container, index, updated(operators.subscript(t, container, index))
        )
    else:
        old = expressions.evaluate(t, node.target, is_read=False)
        assign(t, node.target, updated(old), in_place=isinstance(old.type, Mutable))


def _loop(t: Translator, node: ast.For | ast.While) -> None:
    end, frame = t.label(), t.scope.frame
    items = loops.iterable_of(t, node.iter) if isinstance(node, ast.For) else None

    def turn(item: Value | None = None) -> None:
        onward = t.label()
        with t.within(exits=(onward, end), assigned={}), suppress(DeadEnd):
            if isinstance(node, ast.For):
                assign(t, node.target, item)
            t.run(node.body)
            t.jump(onward)
        t.land(onward)

    def test_and_turn(_: Value, done: Label) -> None:
        assert isinstance(node, ast.While)
        with t.within(assigned={}):
            conditions.leave_unless(t, node.test, done)
        t.burn_fuel()
        turn()

    with suppress(DeadEnd):
        with t.within(assigned=frame.consumers_of(node) | frame.assigned_by(node)):
            if items:
                t.each(items, turn)
            else:
                t.loop(test_and_turn)
        t.run(node.orelse)
        t.jump(end)
    t.land(end)


def _match(t: Translator, node: ast.Match) -> None:
    subject, end = t.evaluate(node.subject), t.label()

    def attempt(case: ast.match_case, onward: Label) -> None:
        unpacking.match(t, case.pattern, subject, onward)
        if case.guard:
            conditions.leave_unless(t, case.guard, onward)
        t.run(case.body)

    with suppress(DeadEnd):
        for case in node.cases:
            onward = t.label()
            t.path(None, partial(attempt, case, onward), end)
            t.land(onward)
        t.jump(end)
    t.land(end)


def _raise(t: Translator, error: ast.expr | None) -> DeadEnd:
    named = error.func if isinstance(error, ast.Call) else error
    cls = t.evaluate(named) if named and t.scope.handlers else None
    if cls and isinstance(error, ast.Call):
        for argument in (*error.args, *(keyword.value for keyword in error.keywords)):
            if not all(isinstance(part, _MERE_MESSAGE) for part in ast.walk(argument)):
                t.evaluate(argument)
    return (
        t.throw(cls.value) if isinstance(cls, Known) and isinstance(cls.value, type) else t.fail()
    )


def _try(t: Translator, node: ast.Try) -> None:
    """An error that a guard here foresees jumps to its handler. Any other is left to Python."""
    end, handlers = t.label(), []
    for clause in node.handlers:
        errors = t.evaluate(clause.type) if clause.type else t.known(BaseException)
        if not isinstance(errors, Known):
            raise Untranslatable("it chooses an exception's class as it runs")
        handlers.append(Handler(errors.value, t.label()))
    with suppress(DeadEnd):
        with t.within(handlers=(*handlers, *t.scope.handlers)):
            t.run(node.body)
        t.run(node.orelse)
        t.jump(end)

    def handle(clause: ast.ExceptHandler) -> None:
        if clause.name:
            assign(t, ast.Name(clause.name), Static("an exception"))
        t.run(clause.body)

    for clause, handler in zip(node.handlers, handlers, strict=True):
        if not handler.label.edges:
            t.note_unseen("an `except` is reached only in Python, and may have a side effect")
        t.path(handler.label, partial(handle, clause), end)
    t.land(end)
