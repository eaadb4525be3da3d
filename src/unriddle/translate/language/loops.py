"""Iteration. The loop's body is a callback, which is emitted inside whatever gives the items."""

from __future__ import annotations

import ast
import enum
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from unriddle.translate.classes import is_written_by_hand
from unriddle.translate.emitter.boxing import describe
from unriddle.translate.language import conditions
from unriddle.translate.language.scopes import Frame
from unriddle.translate.library import operators
from unriddle.translate.library.containers import arrays, dicts, ranges, sequences, sets
from unriddle.translate.runtime import sets as set_routines
from unriddle.translate.types import (
    CHARACTER,
    Mutable,
    Record,
    is_dict,
    is_sequence,
    is_set,
    is_shuffled,
    item_of,
)
from unriddle.translate.values import (
    Body,
    DeadEnd,
    Known,
    Stream,
    Untranslatable,
    Value,
    View,
    record,
)

if TYPE_CHECKING:
    from unriddle.translate.backend.code import Register
    from unriddle.translate.emitter.flow import Label
    from unriddle.translate.language.translator import Translator

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_MOST_UNROLLED = 32


def each(t: Translator, iterable: Value, body: Body) -> None:
    """Emit a loop. `t.scope.assigned` must name the variables that the body assigns."""
    scope = t.scope

    def in_own_scope(item: Value) -> None:
        with t.within(scope, assigned={}):
            body(item)

    def over(value: Value) -> Value:
        site, items = t.new_site(), _few_items(t, value)
        if items is not None and (
            len(items) < 2 or t.facts.is_straight or site in t.facts.unrolled
        ):
            for item in items:
                in_own_scope(item)
        else:
            _repeat(t, value, in_own_scope, None if items is None else site)
        return t.known(None)

    t.split(over, iterable)


def _few_items(t: Translator, value: Value) -> list[Value] | None:
    """The items, if there are few and each is at hand."""
    source = value.table if isinstance(value, View) else value
    if isinstance(source, Known):
        things = getattr(source.value, value.name)() if isinstance(value, View) else source.value
        is_plain = source.type.cls in (str, tuple, list, dict) or isinstance(
            things, range | enum.EnumType
        )
        if is_plain and len(things) <= _MOST_UNROLLED and not (source.varies and len(things) < 2):
            return [t.known(thing, source.varies) for thing in things]
    elif value.type == CHARACTER:
        return [value]
    elif isinstance(value.type, Record) and is_sequence(value.type):
        return list(value.fields)
    return None


def _repeat(t: Translator, value: Value, body: Body, site: int | None) -> None:
    t.unrollable += [] if site is None else [site]
    try:
        _loop_over(t, value, body)
    except Untranslatable as error:
        if t.can_unroll_for(error):
            raise DeadEnd from None
        raise
    finally:
        if site is not None:
            t.unrollable.pop()


def _loop_over(t: Translator, value: Value, body: Body) -> None:
    kind = value.type
    if isinstance(value, Stream):
        value.feed(body)
    elif is_written_by_hand(operators.class_of(value), "__iter__"):
        t.each(t.call(t.attribute(value, "__iter__")), body)
    elif isinstance(value, Known) and isinstance(value.value, enum.EnumType):
        _loop_over(t, t.known(list(value.value)), body)
    elif span := ranges.as_range(t, value):
        ranges.each(t, span, body)
    elif arrays.is_array(value):
        places = t.call(t.known(range), arrays.length(t, value))
        _loop_over(t, places, lambda place: body(arrays.subscript(t, value, place)))
    elif is_dict(kind):
        dicts.each(t, value, "keys", body)
    elif is_set(kind):
        routine = set_routines.members if is_shuffled(kind) else set_routines.members_in_order
        word, load = (
            t.runtime(routine, t.box(value)),
            sets.member if is_shuffled(kind) else type(t).unbox,
        )
        each_place(
            t, value, word, lambda place: body(load(t, t.item_at(word, place), item_of(kind)))
        )
    elif (
        isinstance(kind, Record)
        and is_sequence(kind)
        and not (value.box or isinstance(value, Known))
    ):
        places = t.call(t.known(range), t.lower(t.known(len(kind.fields))))
        _loop_over(t, places, lambda place: body(sequences.pick(t, value, place.register)))
    elif is_sequence(kind):
        word = t.box(value)
        each_place(t, value, word, lambda place: body(sequences.item(t, kind, word, place)))
    else:
        raise Untranslatable(f"it loops over {describe(value)}")


def each_place(
    t: Translator, container: Value, word: Register, turn: Callable[[Register], object]
) -> None:
    """Loop over the places of the items at `word`. Only a list may change its length meanwhile."""
    first_length = t.length_of(word)

    def step(count: Value, done: Label) -> None:
        length = first_length
        if isinstance(container.type, Mutable) and container.type.homes:
            length = t.length_of(word)
            if container.type.cls is not list:
                t.guard(t.compare("eq", length, first_length))
        t.leave_unless(t.compare("slt", count.register, length), done)
        turn(count.register)

    with t.in_any_order(is_shuffled(container.type)):
        t.order.note_read(container)
        t.loop(step)


def once(t: Translator, feed: Callable[[Body], object]) -> Stream:
    """A generator. It is translated where it is used, so that must be just one place."""
    born_in: list[object] = [t.innermost_loop]

    def feed_once(body: Body) -> None:
        if born_in != [t.innermost_loop]:
            raise Untranslatable(
                "it uses a generator twice, or a little at a time; a list would do"
            )
        born_in.clear()
        feed(body)

    return Stream(feed_once)


def comprehension(t: Translator, node: Comprehension) -> Value:
    outer = t.scope
    outer.frame.is_captured = True
    first = iterable_of(t, node.generators[0].iter)

    def feed(body: Body) -> None:
        frame = Frame(node, outer.frame.function, outer.frame)
        frame.consumers = t.scope.assigned
        with t.within(outer, frame=frame, handlers=t.scope.handlers, chain=t.new_site()):
            _clauses(t, node, 0, first, body)

    if isinstance(node, ast.GeneratorExp):
        return once(t, feed)
    if isinstance(node, ast.DictComp):
        table = dicts.new_dict(t)
        feed(lambda entry: dicts.assign(t, table, *entry.fields))
        return table
    return t.call(t.known(list if isinstance(node, ast.ListComp) else set), Stream(feed))


def _clauses(t: Translator, node: Comprehension, level: int, iterable: Value, body: Body) -> None:
    clause, frame = node.generators[level], t.scope.frame

    def turn(item: Value) -> None:
        skip = t.label()
        with suppress(DeadEnd):
            t.assign(clause.target, item)
            for condition in clause.ifs:
                conditions.leave_unless(t, condition, skip)
            if level + 1 < len(node.generators):
                _clauses(t, node, level + 1, iterable_of(t, node.generators[level + 1].iter), body)
            elif isinstance(node, ast.DictComp):
                body(record(t.evaluate(node.key), t.evaluate(node.value)))
            else:
                body(t.evaluate(node.elt))
            t.jump(skip)
        t.land(skip)

    inner = [
        *node.generators[level:],
        *(part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)),
    ]
    with t.within(assigned=frame.consumers | frame.assigned_by(*inner)):
        each(t, iterable, turn)


def iterable_of(t: Translator, node: ast.expr, is_searched: bool = False) -> Value:
    """A list that is written out just to be looped over or searched needn't be made."""
    return t.evaluate(_as_tuple(node, is_searched))


@lru_cache(4096)
def _as_tuple(node: ast.expr, is_searched: bool) -> ast.expr:
    if isinstance(node, ast.IfExp):
        first, second = (_as_tuple(part, is_searched) for part in (node.body, node.orelse))
        is_changed = first is not node.body and second is not node.orelse
        return ast.copy_location(ast.IfExp(node.test, first, second), node) if is_changed else node
    if not (isinstance(node, ast.List) or (is_searched and isinstance(node, ast.Set))):
        return node
    return ast.copy_location(ast.Tuple(node.elts, ast.Load()), node)
