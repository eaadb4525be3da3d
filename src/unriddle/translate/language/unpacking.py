"""Taking a value apart: `a, *rest = value`, and the patterns of `match`."""

from __future__ import annotations

import ast
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from unriddle.translate.library import comparisons, objects, operators
from unriddle.translate.library.containers import sequences
from unriddle.translate.types import Mutable, Record, is_sequence, members
from unriddle.translate.values import DeadEnd, Known, Range, Slice, Stream, Untranslatable, Value

if TYPE_CHECKING:
    from unriddle.translate.backend.code import Register
    from unriddle.translate.emitter.flow import Label
    from unriddle.translate.language.translator import Translator

_MATCH_THEMSELVES = (bool, bytes, dict, float, frozenset, int, list, set, str, tuple)


class Star(NamedTuple):
    """`*iterable`, of a length that is not known."""

    iterable: Value


def spread(t: Translator, nodes: list[ast.expr]) -> list[Value | Star]:
    """The items. A star is spread out if its length is known."""
    items: list[Value | Star] = []
    for place, node in enumerate(nodes):
        if not isinstance(node, ast.Starred):
            items.append(t.evaluate(node))
        elif isinstance((row := t.evaluate(node.value)).type, Record) and is_sequence(row.type):
            items += t.lower(row).fields
        elif _can_change(row) and may_change_things(nodes[place + 1 :]):
            items.append(Star(t.call(t.known(list), row)))
        else:
            items.append(Star(row))
    return items


def _can_change(iterable: Value) -> bool:
    is_local = any(isinstance(kind, Mutable) and kind.homes for kind in members(iterable.type))
    return is_local or isinstance(iterable, Stream)


def may_change_things(nodes: list[ast.expr]) -> bool:
    return any(isinstance(p, ast.Call | ast.NamedExpr) for node in nodes for p in ast.walk(node))


def collect(t: Translator, items: list[Value | Star]) -> Value:
    result = sequences.new_list(t)
    for item in items:
        if isinstance(item, Value):
            sequences.append(t, result, item)
        else:
            t.split(partial(sequences.extend, t, result), item.iterable)
    return result


def items_of(
    t: Translator, iterable: Value, count: int, star: int | None = None, is_guess: bool = False
) -> list[Value]:
    """The values for `count` targets, of which the one at `star` takes a list of the rest."""
    sequence = sequences.as_sequence(t, iterable)
    has_length = _has_length(t, sequence, count, star)
    if is_guess:
        t.guard(has_length)
    else:
        t.require(has_length, ValueError)
    return _items(t, sequence, count, star)


def _has_length(t: Translator, sequence: Value, count: int, star: int | None) -> Register:
    operator, least = (ast.Eq(), count) if star is None else (ast.GtE(), count - 1)
    return t.truth(operators.compare(t, operator, sequences.length(t, sequence), t.known(least)))


def _items(t: Translator, sequence: Value, count: int, star: int | None) -> list[Value]:
    def item(place: int) -> Value:
        if place == star:
            rest = Slice(t.known(place), t.known(place + 1 - count or None), t.known(None))
            whole = (
                sequence if isinstance(sequence.type, Record) else t.call(t.known(tuple), sequence)
            )
            return t.call(t.known(list), sequences.subscript(t, whole, rest))
        if star is not None and place > star:
            return sequences.subscript(t, sequence, t.known(place - count))
        if isinstance(sequence.type, Record) or isinstance(sequence, Known):
            return operators.subscript(t, sequence, t.known(place))
        return sequences.item(t, sequence.type, sequences.boxed(t, sequence), place)

    return [item(place) for place in range(count)]


def match(t: Translator, pattern: ast.pattern, subject: Value, mismatch: Label) -> Value:
    """Go on if the subject matches, with the pattern's names bound. Returns the subject."""
    match pattern:
        case ast.MatchValue(value):
            t.leave_unless(comparisons.equal(t, subject, t.evaluate(value)), mismatch)
        case ast.MatchSingleton(value):
            t.leave_unless(
                t.truth(operators.compare(t, ast.Is(), subject, t.known(value))), mismatch
            )
        case ast.MatchAs() | ast.MatchStar():
            if inner := getattr(pattern, "pattern", None):
                match(t, inner, subject, mismatch)
            if pattern.name:
                t.assign(ast.Name(pattern.name), subject)
        case ast.MatchOr(choices):
            _match_any(t, choices, subject, mismatch)
        case ast.MatchSequence(patterns):
            t.split(partial(_match_sequence, t, patterns, mismatch), subject)
        case ast.MatchClass():
            t.split(partial(_match_class, t, pattern, mismatch), subject)
        case _:
            raise Untranslatable("it matches a mapping")
    return subject


def _match_any(t: Translator, choices: list[ast.pattern], subject: Value, mismatch: Label) -> None:
    matched = t.label()
    with suppress(DeadEnd):
        for choice in choices:
            onward = t.label()
            t.path(None, partial(match, t, choice, subject, onward), matched)
            t.land(onward)
        t.jump(mismatch)
    t.land(matched)


def _match_sequence(
    t: Translator, patterns: list[ast.pattern], mismatch: Label, subject: Value
) -> Value:
    objects.is_instance(t, subject, t.known(object))  # which refuses a value of an unknown class
    if operators.class_of(subject) is range or isinstance(subject, Range):
        raise Untranslatable("it matches a range")
    if not is_sequence(subject.type) or subject.type.cls in (str, bytes):
        raise t.jump(mismatch)
    star = next((k for k, part in enumerate(patterns) if isinstance(part, ast.MatchStar)), None)
    t.leave_unless(_has_length(t, subject, len(patterns), star), mismatch)
    for part, item in zip(patterns, _items(t, subject, len(patterns), star), strict=True):
        match(t, part, item, mismatch)
    return t.known(None)


def _match_class(t: Translator, pattern: ast.MatchClass, mismatch: Label, subject: Value) -> Value:
    cls = t.evaluate(pattern.cls)
    t.leave_unless(t.truth(objects.is_instance(t, subject, cls)), mismatch)
    assert isinstance(cls, Known)
    if cls.value in _MATCH_THEMSELVES and len(pattern.patterns) == 1:
        match(t, pattern.patterns[0], subject, mismatch)
        return t.known(None)
    names = getattr(cls.value, "__match_args__", ())[: len(pattern.patterns)]
    if len(names) < len(pattern.patterns):
        raise t.throw(TypeError)
    parts = zip(
        (*names, *pattern.kwd_attrs), (*pattern.patterns, *pattern.kwd_patterns), strict=True
    )
    with t.within(handlers=()):
        for name, part in parts:
            match(t, part, t.attribute(subject, name), mismatch)
    return t.known(None)
