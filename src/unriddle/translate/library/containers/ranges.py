"""`range`, which stays three numbers."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from unriddle.translate.emitter.boxing import describe
from unriddle.translate.library.containers import sequences
from unriddle.translate.library.numbers import integers
from unriddle.translate.library.numbers.integers import bounds
from unriddle.translate.library.table import emits
from unriddle.translate.types import SMALL, Int
from unriddle.translate.values import Body, Known, Range, Untranslatable, Value, boolean

if TYPE_CHECKING:
    from unriddle.translate.backend.code import Register
    from unriddle.translate.emitter.flow import Label
    from unriddle.translate.language.translator import Translator

_SOON_OVER = 1 << 16  # a loop of no more turns needn't look out for Ctrl-C


@emits(range)
def _range(
    t: Translator, first: Value, stop: Value | None = None, step: Value | None = None
) -> Range:
    given = (first, stop) if stop else (t.known(0), first)
    numbers = (sequences.as_index(t, number) for number in (*given, step or t.known(1)))
    span = Range(*(t.narrow(integers.plain(t, number), SMALL) for number in numbers))
    if bounds(span.step).low <= 0 <= bounds(span.step).high:
        t.require(t.compare("ne", span.step.register, 0), ValueError)
    return span


def as_range(t: Translator, value: Value) -> Range | None:
    if isinstance(value, Known) and type(value.value) is range:
        span = value.value
        ends = t.known(span.start, value.varies), t.known(span.stop, value.varies)
        return _range(t, *ends, t.known(span.step))
    return value if isinstance(value, Range) else None


def _is_before_stop(t: Translator, span: Range, number: Register) -> Register:
    step, stop = bounds(span.step), span.stop.register
    if step.low > 0 or step.high < 0:
        return t.compare("slt" if step.low > 0 else "sgt", number, stop)
    is_rising = t.compare("sgt", span.step.register, 0)
    return t.select(is_rising, t.compare("slt", number, stop), t.compare("sgt", number, stop), "i1")


def _item_type(span: Range) -> Int:
    start, stop, step = bounds(span.start), bounds(span.stop), bounds(span.step)
    low = start.low if step.low > 0 else min(start.low, stop.low + 1)
    high = start.high if step.high < 0 else max(start.high, stop.high - 1)
    return Int(int, low, high)


def each(t: Translator, span: Range, body: Body) -> None:
    kind = _item_type(span)

    def turn(count: Value, done: Label) -> None:
        distance = t.emit(f"mul nsw i64 {count.register}, {span.step.register}")
        number = t.emit(f"add nsw i64 {span.start.register}, {distance}")
        t.leave_unless(_is_before_stop(t, span, number), done)
        if kind.high - kind.low > _SOON_OVER:
            t.burn_fuel()
        body(Value(kind, number))

    t.loop(turn)


def length(t: Translator, span: Range) -> Value:
    rounded_up, _ = integers.divide(t, integers.subtract(t, span.start, span.stop), span.step)
    zero = t.lower(t.known(0))
    return integers.least(t, integers.subtract(t, zero, rounded_up), zero, is_greatest=True)


def subscript(t: Translator, span: Range, index: Value) -> Value:
    place = sequences.place_of(t, index, t.word(length(t, span)))
    distance = t.emit(f"mul i64 {place}, {span.step.register}")
    return Value(_item_type(span), t.emit(f"add i64 {span.start.register}, {distance}"))


def contains(t: Translator, span: Range, number: Value) -> Value:
    if not isinstance(number.type, Int):
        raise Untranslatable(f"it looks for {describe(number)} in a range")
    number = t.narrow(integers.plain(t, number), SMALL)
    steps, rest = integers.divide(t, integers.subtract(t, number, span.start), span.step)
    is_a_step = integers.compare(t, ast.Eq(), rest, t.known(0))
    has_begun = integers.compare(t, ast.GtE(), steps, t.known(0))
    return boolean(t.all_of(is_a_step, has_begun, _is_before_stop(t, span, number.register)))
