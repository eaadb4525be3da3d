"""What an expression stands for while it is being translated."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from itertools import count
from typing import TYPE_CHECKING, Any

from unriddle.translate.backend.code import Register
from unriddle.translate.types import BOOL, STATIC, Record, Type

if TYPE_CHECKING:
    from unriddle.translate.language.scopes import Frame


CLOCK = count()


class Value:
    """A value in a register, or for a record or a complex number in its `fields`.

    The register of a container, an instance or a union has the boxed value.
    """

    box: Register | None = None  # the boxed form too, if the value was loaded from one
    origin: Value | None = None  # the union that a test has narrowed to this

    def __init__(self, kind: Type, register: Register = "", fields: tuple[Value, ...] = ()) -> None:
        self.type, self.register, self.fields = kind, register, fields
        # In `for x in old: new.add(x)`, both sets may have one home. Yet `old` is not `new`, since
        # it was there before `new` was made.
        self.born = next(CLOCK)


class Known(Value):
    """An object that is at hand: a literal, a global, or something computed from those.

    One that `varies` from search to search is kept out of the machine code, so as to reuse that.
    """

    def __init__(self, kind: Type, value: Any, varies: bool) -> None:
        super().__init__(kind)
        self.value, self.varies = value, varies


class Static(Value):
    """Something that exists only during translation."""

    def __init__(self, description: str) -> None:
        super().__init__(STATIC)
        self.description = description


class Closure(Static):
    """A function that translated code defines."""

    def __init__(
        self, node: ast.FunctionDef | ast.Lambda, frame: Frame, defaults: Mapping[str, Value]
    ) -> None:
        super().__init__("a function")
        self.node, self.frame, self.defaults = node, frame, defaults


class Method(Static):
    """If it only binds a class's function to a value, `parts` are those two."""

    def __init__(
        self, function: Callable[..., Value], parts: tuple[Any, Value] | None = None
    ) -> None:
        super().__init__("a method")
        self.function, self.parts = function, parts


class KeywordArguments(Static):
    """What `**kwargs` has taken. It can only be passed on."""

    def __init__(self, values: Mapping[str, Value]) -> None:
        super().__init__("a dict of keyword arguments")
        self.values = values


Body = Callable[[Value], object]
"""Emits what a loop does with one item."""


class Stream(Static):
    """An iterable that is never stored. `feed(body)` emits a loop with the body inside it."""

    def __init__(self, feed: Callable[[Body], object]) -> None:
        super().__init__("a generator")
        self.feed = feed


class View(Stream):
    """The keys, values or items of a dict."""

    def __init__(self, feed: Callable[[Body], object], table: Value, name: str) -> None:
        super().__init__(feed)
        self.table, self.name = table, name


class Endless(Stream):
    """A stream such as `count()`. In place of a loop, `by_place()` gives a function of a place."""

    def __init__(self, feed: Callable[[Body], object], by_place: Callable[[], Value]) -> None:
        super().__init__(feed)
        self.by_place = by_place


class OneOf(Static):
    """The class of a union. `split(action)` applies an action to each class that it may be."""

    def __init__(self, split: Callable[[Callable[[Value], Value]], Value]) -> None:
        super().__init__("a class")
        self.split = split


class Range(Static):
    def __init__(self, start: Value, stop: Value, step: Value) -> None:
        super().__init__("a range")
        self.start, self.stop, self.step = start, stop, step


class Slice(Static):
    def __init__(self, start: Value, stop: Value, step: Value) -> None:
        super().__init__("a slice")
        self.start, self.stop, self.step = start, stop, step


def record(*fields: Value, cls: type = tuple) -> Value:
    return Value(Record(cls, tuple(field.type for field in fields)), fields=fields)


def boolean(bit: Register) -> Value:
    return Value(BOOL, bit)


class Untranslatable(Exception):
    """Compiled code can't do this exactly. The message completes "stays in Python because"."""


class NeedsConstant(Untranslatable):
    """It could, if a loop were unrolled so that a variable became a constant."""


class DeadEnd(Exception):
    """Control does not get past this point, so there is nothing more to emit here."""
