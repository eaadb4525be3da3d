"""A function that calls itself can't be inlined, so it becomes a function in LLVM too.

Its arguments and its result are boxed. Their types are the joins of all that its calls have given.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from unriddle.translate.emitter.writer import VM
from unriddle.translate.types import (
    NEVER,
    SMALL,
    STATIC,
    UNBOUND,
    Mutable,
    Type,
    join,
    parts,
    rounded,
)
from unriddle.translate.values import Closure, Known, Static, Untranslatable, Value, record

if TYPE_CHECKING:
    from unriddle.translate.backend.code import Register
    from unriddle.translate.language.translator import Translator

_STATIC = (STATIC, UNBOUND)
_DEEPEST = 900  # past this, it is for Python to say whether that is too deep


class Outlined(NamedTuple):
    """A recursive function that is being emitted."""

    name: str
    fixed: Mapping[str, Value]  # arguments that every call passes on as they are
    loops_over_sets: int


def call(
    t: Translator,
    function: object,
    bound: Mapping[str, Value],
    body: Callable[[Mapping[str, Value]], Value],
) -> Value:
    """`body` translates the function for some arguments."""
    outlined = t.outlined.get(function)
    name = outlined.name if outlined else f"recursive.{t.new_site()}"
    fixed = outlined.fixed if outlined else {k: v for k, v in bound.items() if v.type in _STATIC}
    if any(_identity(bound[key]) is not _identity(value) for key, value in fixed.items()):
        raise Untranslatable("a recursive function is given different functions or objects")
    if any(
        isinstance(value, Static) and not _is_itself(value, function) for value in fixed.values()
    ):
        raise Untranslatable("a recursive function uses another nested function, or a generator")
    passed = {key: value for key, value in bound.items() if key not in fixed}
    arguments = record(*passed.values())
    kind = _include(t, (name, "arguments"), arguments.type, was_used=outlined is not None)
    if outlined is None:
        _emit(
            t,
            function,
            name,
            fixed,
            lambda word: body(
                {**fixed, **dict(zip(passed, t.unbox(word, kind).fields, strict=True))}
            ),
        )
    elif len(t.order.loops) > outlined.loops_over_sets and any(
        isinstance(p, Mutable) and p.homes for p in parts(kind)
    ):
        t.order.refuse(
            "a recursive function is given a list or a set while it loops over a set", t.scope.line
        )
    depth = t.emit(f"add i64 {t.code.arguments[-1]}, 1") if t.outlined else "0"
    word = t.code.call("i64", name, ("i64", VM), ("i64", t.box(arguments)), ("i64", depth))
    return t.unbox(word, t.facts.types.get((name, "result"), NEVER))


def _identity(value: Value) -> object:
    return value.value if isinstance(value, Known) else value


def _is_itself(value: Value, function: object) -> bool:
    return isinstance(value, Closure) and value.node is function


def _include(t: Translator, fact: tuple[str, str], kind: Type, was_used: bool) -> Type:
    before = t.facts.types.get(fact, NEVER)
    t.facts.types[fact] = after = join(before, rounded(kind, SMALL.magnitude))
    t.facts.are_new |= was_used and after != before
    return after


def _emit(
    t: Translator,
    function: object,
    name: str,
    fixed: Mapping[str, Value],
    body: Callable[[Register], Value],
) -> None:
    with (
        t.function(name, ["i64", "i64"], "internal") as (word, depth),
        t.within(handlers=(), assigned={}, calls=()),
    ):
        t.outlined[function] = Outlined(name, fixed, len(t.order.loops))
        try:
            t.guard(t.compare("slt", depth, _DEEPEST))
            t.burn_fuel()
            result = body(word)
        finally:
            del t.outlined[function]
        _include(t, (name, "result"), result.type, was_used=True)
        t.give(t.box(result))
