"""Expressions."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

from unriddle.translate.analysis.source import Definition
from unriddle.translate.language import (
    arguments,
    calls,
    conditions,
    folding,
    loops,
    python,
    unpacking,
)
from unriddle.translate.library import objects, operators
from unriddle.translate.library.containers import dicts, grids, sequences, sets, strings
from unriddle.translate.types import Int, parts
from unriddle.translate.values import (
    Closure,
    DeadEnd,
    Known,
    Slice,
    Untranslatable,
    Value,
    boolean,
    record,
)

if TYPE_CHECKING:
    from unriddle.translate.language.translator import Translator

_MAY_ASK_PYTHON = (
    ast.Call,
    ast.BinOp,
    ast.UnaryOp,
    ast.Compare,
    ast.Subscript,
    ast.JoinedStr,
    ast.Attribute,
)
_CHANGING = ("append", "extend", "add", "discard", "remove", "update")


def evaluate(t: Translator, node: ast.expr, is_read: bool = True) -> Value:
    """A value that is only about to be added to, as in `seen.add(x)`, is not `is_read`."""
    outer, t.node = t.node, node
    try:
        if isinstance(node, _MAY_ASK_PYTHON) and not t.scope.frame.is_prelude:
            value = python.or_else(
                t, partial(_evaluate, t, node), partial(python.plan_expression, t, node)
            )
        else:
            value = _evaluate(t, node)
    finally:
        t.node = outer
    if is_read:
        t.order.note_read(value)
    return value


def _evaluate(t: Translator, node: ast.expr) -> Value:
    match node:
        case ast.Name(name):
            return _name(t, name)
        case ast.Constant(value):
            return t.known(value)
        case ast.Subscript(ast.Subscript(table, first), second):
            return _cell(t, t.evaluate(table), t.evaluate(first), second)
        case ast.Subscript(container, index):
            return operators.subscript(t, t.evaluate(container), t.evaluate(index))
        case ast.BinOp(left, operator, right):
            return operators.binary(t, operator, t.evaluate(left), t.evaluate(right))
        case ast.Call():
            return arguments.call(t, _callee(t, node.func), node)
        case ast.Attribute(owner, name):
            return t.attribute(evaluate(t, owner, is_read=name not in _CHANGING), name)
        case ast.Compare():
            return _compare(t, node)
        case ast.Tuple(items):
            return _tuple(t, items)
        case ast.UnaryOp(ast.Not(), operand):
            bit = t.negate(t.truth(t.evaluate(operand)))
            return t.known(bit == "true") if bit in ("true", "false") else boolean(bit)
        case ast.UnaryOp(operator, operand):
            return operators.unary(t, operator, t.evaluate(operand))
        case ast.BoolOp(operator, operands):
            return _either(t, isinstance(operator, ast.Or), operands)
        case ast.IfExp(test, first, second):
            yes, no, end = t.label(), t.label(), t.label()
            conditions.branch_on(t, test, yes, no)
            t.path(yes, partial(t.evaluate, first), end)
            t.path(no, partial(t.evaluate, second), end)
            return t.result_at(end)
        case ast.Slice(start, stop, step):
            return Slice(
                *(t.evaluate(part) if part else t.known(None) for part in (start, stop, step))
            )
        case ast.List(items):
            return _list(t, items)
        case ast.Set(items):
            return _set(t, items)
        case ast.Dict():
            return _dict(t, node)
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            return loops.comprehension(t, node)
        case ast.NamedExpr(target, source):
            result = t.evaluate(source)
            t.assign(target, result)
            return result
        case ast.Lambda():
            return closure(t, node)
        case ast.Yield(item):
            t.scope.frame.on_yield(t.evaluate(item) if item else t.known(None))
            return t.known(None)
        case ast.JoinedStr(pieces):
            texts = map(t.evaluate, pieces)
            return reduce(partial(operators.binary, t, ast.Add()), texts, next(texts, t.known("")))
        case ast.FormattedValue(item, -1, None):
            return t.split(partial(strings.to_str, t), t.evaluate(item))
        case ast.FormattedValue(item, -1, ast.expr() as spec):
            return t.split(partial(strings.formatted, t), t.evaluate(item), t.evaluate(spec))
    raise Untranslatable(f"it uses `{ast.unparse(node)}`")


def _callee(t: Translator, node: ast.expr) -> Value:
    """A method is never asked of Python, since compiled code could not call the answer."""
    if not isinstance(node, ast.Attribute):
        return evaluate(t, node)
    owner = evaluate(t, node.value, is_read=node.attr not in _CHANGING)
    outer, t.node = t.node, node
    try:
        return objects.method(t, owner, node.attr)
    finally:
        t.node = outer


def _name(t: Translator, name: str) -> Value:
    frame = t.scope.frame
    if variable := frame.variable(name):
        t.order.note_use(variable)
        if frame.is_function_apart_from(variable[0]):
            t.order.note_outer_read(variable)
        return t.read(variable)
    function = frame.function
    if name in function.__code__.co_freevars:
        with suppress(ValueError):  # the cell is empty
            cell = (function.__closure__ or ())[function.__code__.co_freevars.index(name)]
            return t.known(cell.cell_contents, varies=True)
    elif name in function.__globals__:
        return t.known(function.__globals__[name])
    elif name == "NotImplemented":  # Python would go on to the other operand's method
        raise t.fail()
    elif hasattr(builtins, name):
        return t.known(getattr(builtins, name))
    raise t.throw(NameError)


def _cell(t: Translator, table: Value, row: Value, index: ast.expr) -> Value:
    """`table[row][index]`."""
    grid = grids.grid_of(t, table) if isinstance(row.type, Int) else None
    if grid and not isinstance(index, ast.Slice):
        if not isinstance((column := t.evaluate(index)).type, Int):
            return operators.subscript(t, operators.subscript(t, table, row), column)
        return grids.subscript(t, grid, row, column)
    t.order.note_read(inner := operators.subscript(t, table, row))
    return operators.subscript(t, inner, t.evaluate(index))


def closure(t: Translator, node: Definition) -> Closure:
    t.scope.frame.is_captured = True
    defaults = calls.default_values(node, [t.evaluate(value) for value in node.args.defaults])
    for parameter, value in zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True):
        if value:
            defaults[parameter.arg] = t.evaluate(value)
    return Closure(node, t.scope.frame, defaults)


def _either(t: Translator, is_or: bool, operands: list[ast.expr]) -> Value:
    end = t.label()
    with suppress(DeadEnd):
        for operand in operands[:-1]:
            value, settled, onward = t.evaluate(operand), t.label(), t.label()
            t.branch(t.truth(value), *((settled, onward) if is_or else (onward, settled)))
            t.path(
                settled,
                partial(conditions.narrowed, t, value) if is_or else partial(_same, value),
                end,
            )
            t.land(onward)
        t.jump(end, t.evaluate(operands[-1]))
    return t.result_at(end)


def _same(value: Value) -> Value:
    return value


def _compare(t: Translator, node: ast.Compare) -> Value:
    left, end = t.evaluate(node.left), t.label()
    with suppress(DeadEnd):
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            if isinstance(operator, ast.In | ast.NotIn):
                is_hashable = all(part.cls.__hash__ for part in parts(left.type))
                right = loops.iterable_of(t, operand, is_searched=is_hashable)
            else:
                right = t.evaluate(operand)
            result = operators.compare(t, operator, left, right)
            if len(node.ops) == 1:
                return result
            left, fails, onward = right, t.label(), t.label()
            t.branch(t.truth(result), onward, fails)
            t.path(fails, partial(_same, result), end)
            t.land(onward)
        t.jump(end, result)
    return t.result_at(end)


# Displays


def _tuple(t: Translator, nodes: list[ast.expr]) -> Value:
    items = unpacking.spread(t, nodes)
    fields = [item for item in items if isinstance(item, Value)]
    if len(fields) < len(items):
        return sequences.frozen(t, unpacking.collect(t, items), tuple)
    constants = [field for field in fields if isinstance(field, Known)]
    if len(constants) == len(fields):
        return t.known(tuple(c.value for c in constants), any(c.varies for c in constants))
    return record(*fields)


def _list(t: Translator, nodes: list[ast.expr]) -> Value:
    items = unpacking.spread(t, nodes)
    fields = [item for item in items if isinstance(item, Value)]
    if len(fields) < len(items):
        return unpacking.collect(t, items)
    return _as_table(t, fields, list) or sequences.new_list(t, fields)


def _as_table(t: Translator, items: list[Value], make: Callable[[list[Any]], Any]) -> Value | None:
    """A display of constants is made just once, for as long as nothing tries to change one."""
    constants = [
        item for item in items if isinstance(item, Known) and folding.is_immutable(item.value)
    ]
    if not items or len(constants) < len(items) or not t.facts.shares_displays:
        return None
    t.has_shared_a_display = True
    return t.known(make([c.value for c in constants]), any(c.varies for c in constants))


def _set(t: Translator, nodes: list[ast.expr]) -> Value:
    items, result = unpacking.spread(t, nodes), sets.new_set(t)
    for item in items:
        if isinstance(item, Value):
            sets.add(t, result, item)
        else:
            t.call(t.known(set.update), result, item.iterable)
    return result


def _dict(t: Translator, node: ast.Dict) -> Value:
    parts = [part for pair in zip(node.keys, node.values, strict=True) for part in pair]
    items = [t.evaluate(part) if part else None for part in parts]
    if None not in items and (shared := _as_table(t, [*filter(None, items)], _from_pairs)):
        return shared
    table = dicts.new_dict(t)
    for key, value in zip(items[::2], filter(None, items[1::2]), strict=True):
        if key:
            dicts.assign(t, table, key, value)
        else:
            t.call(t.known(dict.update), table, value)
    return table


def _from_pairs(items: list[Any]) -> dict[Any, Any]:
    return dict(zip(items[::2], items[1::2], strict=True))
