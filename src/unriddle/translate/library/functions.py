"""`min`, `max`, `next` and `partial`, and the intrinsics of the prelude."""

from __future__ import annotations

import ast
import sys
from functools import partial
from typing import TYPE_CHECKING

from unriddle.translate.emitter.boxing import describe
from unriddle.translate.library import operators
from unriddle.translate.library.containers import ranges, sequences
from unriddle.translate.library.numbers import integers
from unriddle.translate.library.table import emits
from unriddle.translate.prelude import builtins, intrinsics
from unriddle.translate.types import (
    CHARACTER,
    Frozen,
    Home,
    Instance,
    Mutable,
    Record,
    is_sequence,
    is_set,
    is_shuffled,
    item_of,
    members,
    parts,
)
from unriddle.translate.values import (
    CLOCK,
    Body,
    Endless,
    Known,
    Method,
    Stream,
    Untranslatable,
    Value,
    View,
    boolean,
    record,
)

if TYPE_CHECKING:
    from unriddle.translate.language.translator import Translator


def _extreme(
    is_greatest: bool,
    t: Translator,
    best: Value,
    *others: Value,
    key: Value | None = None,
    default: Value | None = None,
) -> Value:
    if not others and best.type.cls is tuple and len(best.fields) > 1:
        best, others = best.fields[0], best.fields[1:]
    if key or not others:
        items = record(best, *others) if others else best
        options = key or t.known(None), default or t.known(builtins.ABSENT), t.known(is_greatest)
        return t.call(t.known(builtins.extreme), items, *options)
    for other in others:
        if best.type.cls is other.type.cls is int:
            best = integers.least(t, t.lower(best), t.lower(other), is_greatest)
        else:
            is_better = operators.compare(t, ast.Gt() if is_greatest else ast.Lt(), other, best)
            best = t.choose(t.truth(is_better), lambda v=other: v, lambda v=best: v)  # type: ignore[misc]
    return best


emits(min, whole=0)(partial(_extreme, False))
emits(max, whole=0)(partial(_extreme, True))


@emits(next, whole=0)
def _next(t: Translator, items: Value, *default: Value) -> Value:
    if not isinstance(items, Stream) or isinstance(items, View):
        raise Untranslatable("it advances an iterator from outside, which is a side effect")
    return t.call(t.known(builtins.first_of), items, *default)


@emits(partial, whole=0)
def _partial(t: Translator, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
    return Method(lambda *more, **named: t.call(function, *arguments, *more, **keywords | named))


@emits(intrinsics.require_plain_sum, whole=0)
def _require_plain_sum(t: Translator, total: Value) -> Value:
    classes = {member.cls for member in members(total.type)}
    if classes & {str, bytes} or (sys.version_info >= (3, 14) and complex in classes):
        raise Untranslatable(f"it takes a `sum` that is {describe(total)}")
    return total


@emits(intrinsics.require_immutable, whole=0)
def _require_immutable(t: Translator, value: Value) -> Value:
    if any(isinstance(part, Mutable | Instance) or is_set(part) for part in parts(value.type)):
        raise Untranslatable(f"it makes a deep copy that has {describe(value)} in it")
    return value


@emits(intrinsics.read_ahead)
def _read_ahead(t: Translator, iterable: Value) -> Value:
    """That is the same only if the loop that it is meant for can't affect it."""
    if ranges.as_range(t, iterable) or is_sequence(iterable.type):
        return iterable
    began = next(CLOCK)
    with t.order.recording() as used:
        items = sequences.as_sequence(t, iterable)
    is_stream = isinstance(iterable, Stream) and not isinstance(iterable, View)
    if is_stream and any(
        u.born < began if isinstance(u, Home) else u in t.scope.frame.consumers for u in used
    ):
        raise Untranslatable(
            "it runs a generator in step with a loop that may change it; a list would do"
        )
    return items


@emits(intrinsics.endless, whole=0)
def _endless(t: Translator, items: Value, item_at: Value) -> Value:
    single_use = t.stream(lambda body: None)  # a stream refuses to be fed twice

    def feed(body: Body) -> None:
        single_use.feed(body)
        t.each(items, body)

    def by_place() -> Value:
        single_use.feed(lambda item: None)
        return item_at

    return Endless(feed, by_place)


@emits(intrinsics.by_place, whole=0)
def _by_place(t: Translator, iterable: Value) -> Value:
    if isinstance(iterable, Endless):
        return record(t.known(True), iterable.by_place())
    return record(t.known(False), t.call(t.known(intrinsics.read_ahead), iterable))


@emits(intrinsics.in_any_order)
def _in_any_order(t: Translator, items: Value, is_shuffled: Value) -> Value:
    def feed(body: Body) -> None:
        with t.in_any_order(t.truth(is_shuffled) == "true"):
            t.each(items, body)

    return t.stream(feed)


@emits(intrinsics.is_float)
def _is_float(t: Translator, value: Value) -> Value:
    return t.known(value.type.cls is float)


@emits(intrinsics.is_straight)
def _is_straight(t: Translator) -> Value:
    return t.known(t.facts.is_straight)


@emits(intrinsics.is_character)
def _is_character(t: Translator, text: Value) -> Value:
    return t.known(text.type == CHARACTER)


@emits(intrinsics.is_shuffled, whole=0)
def _is_shuffled(t: Translator, sequence: Value) -> Value:
    return t.known(any(map(is_shuffled, members(sequence.type))))


@emits(intrinsics.marked)
def _marked(t: Translator, sequence: Value, is_shuffled: Value) -> Value:
    assert isinstance(is_shuffled, Known)
    if not isinstance(sequence.type, Frozen | Mutable) or sequence.type.cls in (str, bytes):
        return sequence
    return Value(Frozen(tuple, item_of(sequence.type), is_shuffled.value), t.box(sequence))


@emits(intrinsics.is_short_record)
def _is_short_record(t: Translator, value: Value) -> Value:
    return t.known(isinstance(value.type, Record) and len(value.type.fields) <= 5)


@emits(intrinsics.is_small_constant)
def _is_small_constant(t: Translator, value: Value) -> Value:
    return t.known(isinstance(value, Known) and 0 <= value.value <= 4)


@emits(intrinsics.each_of)
def _each_of(t: Translator, function: Value, row: Value) -> Value:
    return record(*(t.call(function, field) for field in t.lower(row).fields))


@emits(intrinsics.hand_back_unless)
def _hand_back_unless(t: Translator, condition: Value) -> Value:
    t.guard(t.truth(condition))
    return boolean("true")
