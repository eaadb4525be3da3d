"""Calls: a built-in from the table, a class, or a function, which is inlined."""

from __future__ import annotations

import ast
import functools
import inspect
import operator
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import BuiltinMethodType, FunctionType, MethodType, MethodWrapperType, ModuleType
from typing import TYPE_CHECKING, Any

from unriddle.translate.analysis.names import calls_itself, local_names, yields
from unriddle.translate.analysis.purity import numpy_inputs
from unriddle.translate.analysis.source import Definition, is_prelude
from unriddle.translate.classes import is_users, is_written_by_hand
from unriddle.translate.emitter.boxing import describe
from unriddle.translate.language import folding, python, recursion
from unriddle.translate.language.scopes import Frame, Scope
from unriddle.translate.library import objects, operators
from unriddle.translate.library.table import Entry, entry_for
from unriddle.translate.values import (
    Body,
    Closure,
    DeadEnd,
    KeywordArguments,
    Known,
    Method,
    NeedsConstant,
    Untranslatable,
    Value,
    record,
)

if TYPE_CHECKING:
    from unriddle.translate.language.translator import Translator

Arguments = Sequence[Value]
Keywords = Mapping[str, Value]

_DEEPEST_IN_PRELUDE = 8
_MOST_BLOCKS = 6000  # past this, LLVM would take seconds

_signature = functools.cache(inspect.signature)


def call(
    t: Translator, callee: Value, arguments: Arguments, keywords: Keywords, natively: bool = False
) -> Value:
    """Unless it must be done `natively`, a pure function may be called in Python."""
    if isinstance(callee, Method):
        return callee.function(*arguments, **keywords)
    if isinstance(callee, Closure) and calls_itself(callee.node) and not yields(callee.node):
        return _call_nested_recursive(t, callee, arguments, keywords)
    if isinstance(callee, Closure):
        frame = Frame(callee.node, callee.frame.function, callee.frame)
        return _inline(t, frame, callee.defaults, arguments, keywords)
    if not isinstance(callee, Known):
        raise NeedsConstant(f"it calls {describe(callee)}")
    function = callee.value
    if unbound := _unbind(t, function):
        return call(t, unbound[0], (*unbound[1], *arguments), {**unbound[2], **keywords}, natively)
    is_pythons = not is_users(function) or (t.facts.is_straight and function is dict.get)
    if is_pythons and (result := folding.fold(t, function, arguments, keywords)):
        return result
    translated = partial(_call_natively, t, function, arguments, keywords)
    # The prelude can't run in Python, so it is the user's own call that is asked of Python.
    if natively or is_prelude(function) or (t.scope.frame.is_prelude and not is_users(function)):
        return translated()
    return python.or_else(
        t, translated, partial(python.plan_call, t, function, arguments, keywords)
    )


def call_from_outside(
    t: Translator, function: Any, arguments: Arguments, natively: bool = False
) -> Value:
    """A call that the user has not written, so the function's first line stands for it."""
    code = getattr(function, "__code__", None)
    t.scope = t.scope._replace(line=(code.co_filename, code.co_firstlineno) if code else ("", 0))
    return call(t, t.known(function), arguments, {}, natively)


def positional_count(callee: Value) -> int:
    """For `f(*row)`, a guess at the length of the row: the parameters that have no default."""
    if isinstance(callee, Closure):
        return len(callee.node.args.posonlyargs + callee.node.args.args) - len(callee.defaults)
    with suppress(TypeError, ValueError):
        parameters = inspect.signature(getattr(callee, "value", None)).parameters.values()  # type: ignore[arg-type]
        if all(parameter.kind != parameter.VAR_POSITIONAL for parameter in parameters):
            return sum(parameter.default is parameter.empty for parameter in parameters)
    raise Untranslatable("it passes a number of arguments that is not known ahead")


def _unbind(t: Translator, function: Any) -> tuple[Value, Arguments, Keywords] | None:
    """The function inside a bound method or a `partial`, and the arguments that that has."""

    def known(value: Any) -> Known:
        return t.known(value, varies=True)

    if isinstance(function, partial):
        keywords = {name: known(value) for name, value in function.keywords.items()}
        return t.known(function.func), [*map(known, function.args)], keywords
    if isinstance(function, MethodType):
        return t.known(function.__func__), [known(function.__self__)], {}
    owner = (
        function.__self__ if isinstance(function, BuiltinMethodType | MethodWrapperType) else None
    )
    if is_written_by_hand(type(function), "__call__") and not isinstance(function, type):
        return t.known(type(function).__call__), [known(function)], {}
    if not isinstance(owner, ModuleType | type | None):
        method = getattr(type(owner), function.__name__)
        return (t.known(method), [known(owner)], {}) if entry_for(method) else None
    return None


def _call_natively(t: Translator, function: Any, arguments: Arguments, keywords: Keywords) -> Value:
    if entry := entry_for(function):
        return _call_builtin(t, function, entry, arguments, keywords)
    if isinstance(function, folding.GETTERS):
        return _call_getter(t, function, *arguments)
    if isinstance(function, type):
        return objects.construct(t, function, arguments, keywords)
    if isinstance(function, FunctionType) and is_users(function):
        return _call_function(t, function, arguments, keywords)
    inner = getattr(function, "__wrapped__", None)
    if hasattr(function, "cache_info") and isinstance(inner, FunctionType) and not keywords:
        natively = partial(_call_function, t, inner, arguments, keywords)
        return python.through_cache(t, function, arguments, natively)
    is_harmless = t.facts.is_pure(function) or numpy_inputs(function)
    doubt = "" if is_harmless else ", which may have a side effect"
    raise Untranslatable(f"it calls {describe(t.known(function))}{doubt}")


def _call_builtin(
    t: Translator, original: Any, entry: Entry, arguments: Arguments, keywords: Keywords
) -> Value:
    try:
        _signature(entry.function).bind(*[t] * entry.emits, *arguments, **keywords)
    except TypeError:
        raise Untranslatable(f"it calls `{original.__name__}` with these arguments") from None

    def apply(*first: Value) -> Value:
        given = (*first, *arguments[len(first) :])
        owner = getattr(original, "__objclass__", None)
        if owner and not (isinstance(cls := given[0].type.cls, type) and issubclass(cls, owner)):
            raise Untranslatable(f"it calls `{original.__name__}` on {describe(given[0])}")
        if entry.emits:
            return entry.function(t, *given, **keywords)
        return _call_function(t, entry.function, given, keywords)

    return t.split(apply, *arguments[: entry.whole if entry.emits else 0])


def _call_getter(t: Translator, getter: Any, owner: Value) -> Value:
    keys = getter.__reduce__()[1]
    if isinstance(getter, operator.itemgetter):
        found = [operators.subscript(t, owner, t.known(key)) for key in keys]
    else:
        found = [functools.reduce(t.attribute, key.split("."), owner) for key in keys]
    return record(*found) if len(found) > 1 else found[0]


def _call_function(t: Translator, function: Any, arguments: Arguments, keywords: Keywords) -> Value:
    node = t.facts.definition_of(function)
    if node is None:
        raise Untranslatable(
            f"the source of `{function.__name__}` is not at hand, or has been edited"
        )
    varies = not is_prelude(function)
    defaults = default_values(node, function.__defaults__ or ()) | (function.__kwdefaults__ or {})
    known = {name: t.known(value, varies) for name, value in defaults.items()}
    if varies and calls_itself(node) and not yields(node):
        bound = _bind(t, node, known, arguments, keywords)
        return recursion.call(
            t, function, bound, lambda given: _run(t, Frame(node, function), given)
        )
    return _inline(t, Frame(node, function), known, arguments, keywords)


def _call_nested_recursive(
    t: Translator, callee: Closure, arguments: Arguments, keywords: Keywords
) -> Value:
    """The variables that it takes from the enclosing function are passed like arguments."""
    node, outer = callee.node, callee.frame
    if any(isinstance(part, ast.Nonlocal) for part in ast.walk(node)):
        raise Untranslatable("a recursive function uses `nonlocal`")
    used = dict.fromkeys(part.id for part in ast.walk(node) if isinstance(part, ast.Name))
    shared = [name for name in used if name not in local_names(node) and outer.variable(name)]
    source = t.scope.frame if node in t.outlined else outer
    while node in t.outlined and source.node is not node and source.parent:
        source = source.parent
    captured = {}
    for name in shared:
        variable = source.variable(name) or (source, name)
        t.order.note_outer_read(variable)
        captured[name] = t.peek(variable)

    def body(given: Keywords) -> Value:
        frame = Frame(node, outer.function)
        frame.names |= captured.keys()
        return _run(t, frame, given)

    return recursion.call(
        t, node, captured | _bind(t, node, callee.defaults, arguments, keywords), body
    )


def default_values(node: Definition, values: Sequence[Any]) -> dict[str, Any]:
    """The last positional parameters, each with its default."""
    parameters = [*node.args.posonlyargs, *node.args.args]
    return {p.arg: value for p, value in zip(reversed(parameters), reversed(values), strict=False)}


def _bind(
    t: Translator, node: Definition, defaults: Keywords, arguments: Arguments, keywords: Keywords
) -> dict[str, Value]:
    spec = node.args
    names = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    every = {*names, *(parameter.arg for parameter in spec.kwonlyargs)}
    others = {name: keywords[name] for name in keywords if spec.kwarg and name not in every}
    keywords = {name: keywords[name] for name in keywords if name not in others}
    given = dict(zip(names, arguments, strict=False))
    bound = {**defaults, **given, **keywords}
    by_position = given.keys() | {parameter.arg for parameter in spec.posonlyargs}
    is_too_many = len(arguments) > len(names) and not spec.vararg
    if spec.kwarg and keywords.keys() & {parameter.arg for parameter in spec.posonlyargs}:
        raise Untranslatable("a keyword has the name of a positional parameter")
    if is_too_many or bound.keys() != every or by_position & keywords.keys():
        raise t.throw(TypeError)
    if spec.vararg:
        bound[spec.vararg.arg] = record(*arguments[len(names) :])
    if spec.kwarg:
        bound[spec.kwarg.arg] = KeywordArguments(others)
    return bound


def _inline(
    t: Translator, frame: Frame, defaults: Keywords, arguments: Arguments, keywords: Keywords
) -> Value:
    node = frame.node
    assert isinstance(node, ast.FunctionDef | ast.Lambda)
    bound = _bind(t, node, defaults, arguments, keywords)
    if not yields(node):
        return _run(t, frame, bound)

    def feed(body: Body) -> None:
        frame.on_yield, frame.consumers = body, t.scope.assigned
        _run(t, frame, bound)

    return t.stream(feed)


def _run(t: Translator, frame: Frame, bound: Keywords) -> Value:
    node, depth = frame.node, t.scope.calls.count(frame.node)
    assert isinstance(node, ast.FunctionDef | ast.Lambda)
    if depth > (_DEEPEST_IN_PRELUDE if frame.is_prelude else 0):
        name = getattr(node, "name", "lambda")
        raise Untranslatable(f"`{name}` is recursive, and is a generator or one of several")
    if len(t.code.blocks) > _MOST_BLOCKS:
        t.order.refuse("it is too large once its helpers are inlined", t.scope.line)
        raise DeadEnd
    t.variables.update({(frame, name): value for name, value in bound.items()})
    frame.returns = t.label()
    scope = Scope(
        frame, t.scope.handlers, line=t.scope.line, calls=(*t.scope.calls, node), chain=t.new_site()
    )
    with t.within(scope), suppress(DeadEnd):
        if isinstance(node, ast.Lambda):
            t.run([_as_return(node)])
        else:
            t.run(node.body)
        t.jump(frame.returns, t.known(None))
    result = t.result_at(frame.returns)
    for name in () if frame.is_captured else frame.names:
        t.variables.pop((frame, name), None)
    return result


@functools.lru_cache(1024)
def _as_return(node: ast.Lambda) -> ast.stmt:
    return ast.copy_location(ast.Return(node.body), node.body)
