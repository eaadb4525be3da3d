"""Calling Python from compiled code, for a pure helper or expression that can't be translated."""

from __future__ import annotations

import ast
import enum
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from types import CodeType
from typing import TYPE_CHECKING, Any

from unriddle.translate.analysis import caches, purity
from unriddle.translate.analysis.names import name_bound_by
from unriddle.translate.emitter.writer import Address
from unriddle.translate.facts import PythonCall, Remark, Site
from unriddle.translate.library.containers.common import key_id
from unriddle.translate.library.operators import class_of
from unriddle.translate.runtime import bridge, dicts
from unriddle.translate.types import (
    BOOL,
    BYTES,
    COMPLEX,
    NEVER,
    SMALL,
    STATIC,
    STR,
    UNBOUND,
    UNKNOWN,
    WORD,
    Float,
    Instance,
    Mutable,
    Type,
    is_ambiguous,
    is_numpy,
    is_set,
    is_shuffled,
    join,
    members,
    parts,
    rounded,
)
from unriddle.translate.values import DeadEnd, Known, Untranslatable, Value, record

if TYPE_CHECKING:
    from unriddle.translate.backend.code import Register
    from unriddle.translate.language.translator import Translator

InPython = Callable[[], Value]

_LIKELY_RESULTS: dict[str, Type] = {  # by a function's name; each wrong guess costs a translation
    **dict.fromkeys(("encode", "digest", "tobytes", "to_bytes"), BYTES),
    **dict.fromkeys(("decode", "hexdigest", "format", "sub", "str", "repr", "hex", "bin"), STR),
    **dict.fromkeys(("md5", "sha1", "sha256"), UNKNOWN),  # so Python is asked for what encloses it
}
_MOST_REMEMBERED = 1 << 14  # results of a function that the user did not cache


def or_else(
    t: Translator, natively: Callable[[], Value], plan: Callable[[Site], InPython | None]
) -> Value:
    """Translate something. If that leaves a gap that Python can fill, the next pass asks it."""
    site = t.new_site()
    if site in t.facts.in_python and (in_python := plan(site)):
        t.python_calls.append(t.facts.in_python[site])
        return in_python()
    gaps_before, calls_before = len(t.gaps), len(t.python_calls)
    try:
        return natively()
    except Untranslatable as error:
        first_cause = (*t.python_calls[calls_before:], Remark(str(error), t.scope.line))[0]
        if t.can_unroll_for(error) or _switch(t, site, first_cause, plan):
            raise DeadEnd from None  # this pass will be made again
        raise
    finally:
        if len(t.gaps) > gaps_before:
            _switch(t, site, t.gaps[gaps_before], plan)


def _switch(
    t: Translator, site: Site, remark: Remark, plan: Callable[[Site], InPython | None]
) -> bool:
    if site in t.facts.in_python or not plan(site):
        return False
    t.facts.in_python[site], t.facts.are_new = remark, True
    return True


def can_pass(value: Value) -> bool:
    """Whether a copy of the value serves Python as well. A set would lose its order."""
    if isinstance(value, Known):
        return not isinstance(value.value, Iterator) and all(
            k.cls is not defaultdict for k in parts(value.type)
        )
    return not any(
        kind in (STATIC, UNKNOWN)
        or is_set(kind)
        or is_shuffled(kind)
        or is_numpy(kind)
        or kind.cls in (defaultdict, Counter)
        for kind in parts(value.type)
    )


def plan_call(
    t: Translator,
    function: Any,
    arguments: Sequence[Value],
    keywords: Mapping[str, Value],
    site: Site,
) -> InPython | None:
    values = [*arguments, *keywords.values()]
    name = getattr(function, "__name__", "")
    guess = _LIKELY_RESULTS.get(name.removeprefix("openssl_"), SMALL)
    if name in purity.CHANGE_THEIR_FIRST or guess == UNKNOWN:
        return None
    callables = [v.value for v in values if isinstance(v, Known) and callable(v.value)]
    if not all(map(can_pass, values)) or not all(map(t.facts.is_pure, [function, *callables])):
        return None

    def call(*given: Any) -> Any:
        return function(
            *given[: len(arguments)], **dict(zip(keywords, given[len(arguments) :], strict=True))
        )

    is_cached = hasattr(function, "cache_info")
    expected = PythonCall(guess, True, t.node)
    return partial(ask, t, call if keywords else function, values, site, expected, is_cached)


def plan_expression(t: Translator, node: ast.expr, site: Site) -> InPython | None:
    inside, callee = list(ast.walk(node)), getattr(node, "func", None)
    is_test = isinstance(node, ast.Compare) or isinstance(getattr(node, "op", None), ast.Not)
    usual = BOOL if is_test else STR if isinstance(node, ast.JoinedStr) else SMALL
    guess = _LIKELY_RESULTS.get(getattr(callee, "attr", getattr(callee, "id", "")), usual)
    if guess == UNKNOWN:
        return None
    if any(isinstance(part, ast.NamedExpr | ast.Yield | ast.YieldFrom) for part in inside):
        return None
    frame, bound = t.scope.frame, set(map(name_bound_by, inside))
    used = dict.fromkeys(part.id for part in inside if isinstance(part, ast.Name))
    variables = {name: frame.variable(name) for name in used if frame.variable(name)}
    try:
        values = {name: t.peek(variable) for name, variable in variables.items()}
    except Untranslatable:
        return None
    values = {n: v for n, v in values.items() if n not in bound or v.type != UNBOUND}
    names = purity.outer_names(frame.function)
    names = {n: v for n, v in names.items() if n not in values}
    names |= {name: value.value for name, value in values.items() if isinstance(value, Known)}
    classes = [p.cls for v in values.values() for p in parts(v.type) if isinstance(p.cls, type)]
    if not all(map(can_pass, values.values())) or not purity.is_pure_expression(
        node, names, classes
    ):
        return None

    if _calls_numpy(callee, names):
        guess = Float(sys.modules["numpy"].float64)

    def in_python() -> Value:
        passed = [name for name, value in values.items() if not isinstance(value, Known)]
        function = eval(_as_lambda(node, tuple(passed)), names)
        arguments = [t.read(variables[name]) for name in passed]
        return ask(t, function, arguments, site, PythonCall(guess, True, node), False)

    return in_python


def _calls_numpy(callee: ast.expr | None, names: Mapping[str, Any]) -> bool:
    """Whether it is like `np.hypot`, `np.linalg.norm` or `hypot`."""
    first = names.get(ast.unparse(callee).partition(".")[0]) if callee else None
    return getattr(first, "__name__", "") == "numpy" or bool(purity.numpy_inputs(first))


@lru_cache(256)
def _as_lambda(node: ast.expr, parameters: tuple[str, ...]) -> CodeType:
    return compile(f"lambda {', '.join(parameters)}: ({ast.unparse(node)})", "<unriddle>", "eval")


def ask(
    t: Translator,
    function: Any,
    arguments: Sequence[Value],
    key: Hashable,
    expected: PythonCall,
    is_cached: bool,
) -> Value:
    """Emit a call of Python. What it gives is learned by running, and is at first `expected`."""
    passed = [value for value in arguments if not isinstance(value, Known)]
    fixed = [(k, value.value) for k, value in enumerate(arguments) if isinstance(value, Known)]
    call = t.facts.python_calls.setdefault(key, expected)
    if UNKNOWN in members(call.result):
        raise Untranslatable(t.facts.observer.complaint())
    if _has_mutable([call.result]) and _has_mutable(value.type for value in passed):
        raise Untranslatable("it passes a list, set or dict to Python, and may get that one back")
    if t.facts.asks_for_default_keys:
        t.order.refuse("it asks for the keys of a defaultdict, and calls Python", t.scope.line)
    if any(isinstance(k, Float) or k == COMPLEX for value in passed for k in parts(value.type)):
        t.facts.note_signs_read()
    target = call.calling(function, fixed)
    for value in passed:
        t.order.note_read(value)

    def compute() -> Register:
        return t.runtime(
            bridge.call_python, t.constant(Address(id(target), target)), t.box(record(*passed))
        )

    is_repeatable = all(_is_its_id(value.type) for value in passed)
    if is_cached or (is_repeatable and not _may_be_new_object(call.result)):
        owner = function if hasattr(function, "cache_info") else key, call.result
        return t.unbox(
            remembered(t, owner, arguments, compute, is_bounded=not is_cached), call.result
        )
    return t.unbox(compute(), call.result)


def _has_mutable(kinds: Iterable[Type]) -> bool:
    return any(isinstance(part, Mutable) for kind in kinds for part in parts(kind))


def _may_be_new_object(kind: Type) -> bool:
    """Whether a second call may give a result that differs from the first in its identity."""
    instances = (part for part in parts(kind) if isinstance(part, Instance))
    return not all(issubclass(instance.cls, enum.Enum) for instance in instances)


def _is_its_id(kind: Type) -> bool:
    """Whether equal values of this type are the same in every way. 0.0 and -0.0 are not."""
    is_inexact = any(isinstance(part, Mutable | Float) or part == COMPLEX for part in parts(kind))
    return (
        not is_inexact and not is_ambiguous(kind) and all(part.cls.__hash__ for part in parts(kind))
    )


def remembered(
    t: Translator,
    cache: Hashable,
    arguments: Sequence[Value],
    compute: Callable[[], Register],
    is_bounded: bool = False,
    seeded_from: Any = None,
) -> Register:
    """The boxed result for these arguments, which is computed only the first time.

    There is a dict for each `cache` and each choice of constant arguments, which lasts for the
    whole search. Its keys are the other arguments. It can begin with what Python has cached.
    """
    passed = [value for value in arguments if not isinstance(value, Known)]
    fixed = [id(value.value) if isinstance(value, Known) else value.type.cls for value in arguments]
    if (cache, *fixed) not in t.facts.caches:
        t.facts.caches[cache, *fixed] = _seeds(seeded_from, arguments), arguments
    memo = t.constant(t.facts.caches[cache, *fixed][0])
    has_room = t.compare("slt", t.length_of(memo), _MOST_REMEMBERED) if is_bounded else "true"
    key = key_id(t, passed[0] if len(passed) == 1 else record(*passed), t.select(has_room, 1, 0))
    found = t.runtime(dicts.get, memo, key)

    def computed() -> Value:
        word = compute()
        return t.choose(
            has_room, lambda: _any(t.runtime(dicts.remember, memo, key, word)), lambda: _any(word)
        )

    return t.choose(t.compare("eq", found, 0), computed, lambda: _any(found)).register


def _seeds(function: Any, arguments: Sequence[Value]) -> dict[Any, Any]:
    fixed = {k: value.value for k, value in enumerate(arguments) if isinstance(value, Known)}
    passed = [k for k in range(len(arguments)) if k not in fixed]
    stored = caches.stored_results(function, [*map(class_of, arguments)]) if function else ()
    return {
        given[passed[0]] if len(passed) == 1 else tuple(given[k] for k in passed): result
        for given, result in stored
        if all(given[k] in (value,) for k, value in fixed.items())
    }


def _any(word: Register) -> Value:
    return Value(WORD, word)


def through_cache(
    t: Translator, function: Any, arguments: Sequence[Value], natively: Callable[[], Value]
) -> Value:
    """A call of a function under `@cache`, whose body is translated.

    Compiled code has a cache of its own, so that must be no different from asking Python's.
    """
    for place, argument in enumerate(arguments):
        before = t.facts.types.get((function, place), NEVER)
        given = t.facts.types[function, place] = join(before, rounded(argument.type))
        if is_ambiguous(given):
            t.facts.are_new |= not is_ambiguous(before)
            raise Untranslatable("a cached function gets equal arguments of different types")

    def compute() -> Register:
        value = natively()
        if _may_be_new_object(value.type):
            raise Untranslatable("a cached function gives an object that compares by identity")
        before = t.facts.types.get(function, NEVER)
        t.facts.types[function] = join(before, rounded(value.type))
        t.facts.are_new |= before not in (NEVER, t.facts.types[function])
        return t.box(value)

    word = remembered(t, (function, "translated"), arguments, compute, seeded_from=function)
    return t.unbox(word, t.facts.types.get(function, NEVER))
