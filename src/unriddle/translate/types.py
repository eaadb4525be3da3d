"""What is known of a value when its code is translated.

A type tells how to hold a value in registers. On the heap every value is boxed in the same way, so
there a type is only an expectation, which is checked whenever a value is unboxed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any


@dataclass(frozen=True)
class Type:
    cls: Any  # the Python class


@dataclass(frozen=True)
class Int(Type):
    """An int, a bool or a NumPy integer, between two bounds."""

    low: int
    high: int

    @property
    def is_bool(self) -> bool:
        return self.cls.__name__ in ("bool", "bool_")

    @property
    def bits(self) -> int:
        """The width of its register."""
        return 1 if self.is_bool else max(64, 1 << self.magnitude.bit_length())

    @property
    def magnitude(self) -> int:
        """The bits that it needs, apart from the sign."""
        return max(self.high, ~self.low, 0).bit_length()

    def is_within(self, other: Int) -> bool:
        return other.low <= self.low and self.high <= other.high


class Float(Type):
    """A float, or NumPy's float64."""


@dataclass(frozen=True)
class Record(Type):
    """A tuple of a known length, a named tuple or a dataclass: a register for each field."""

    fields: tuple[Type, ...]


@dataclass(frozen=True)
class Frozen(Type):
    """A str, bytes, frozenset, or tuple of any length."""

    item: Type
    is_shuffled: bool = False  # its order came from a set, and may not be Python's


@dataclass(frozen=True)
class Contents:
    """What one of Python's own containers was seen to hold."""

    item: Type
    value: Type
    named: tuple[tuple[str, Type], ...] = ()  # for a dict that is used as a record, each key's type


class Home:
    """What the containers that are made at one place in the code may come to hold."""

    def __init__(self) -> None:
        self.item = self.value = NEVER
        self.is_shuffled = self.was_read = False
        self.depth = 0  # the loops over sets that it is made inside
        self.born = 0  # see `Value.born`
        self.factory: Any = None  # of a defaultdict


@dataclass(frozen=True)
class Mutable(Type):
    """A list, deque, set or dict, which is Python's own, or was made in one of the `homes`."""

    table: Contents | None
    homes: frozenset[Home] = frozenset()


class Instance(Type):
    """A member of an Enum, or another object that Python compares by identity."""


@dataclass(frozen=True)
class Union(Type):
    """One of several types, each of another family. Such a value stays boxed."""

    members: tuple[Type, ...]


class Character(Type):
    """A str of length one, held as its code."""


def signed(magnitude: int) -> Int:
    return Int(int, -(1 << magnitude), (1 << magnitude) - 1)


def unsigned(magnitude: int) -> Int:
    return Int(int, 0, (1 << magnitude) - 1)


NEVER = Type("never")  # an item of an empty list
UNBOUND = Type("unbound")  # a variable that has not been assigned
UNKNOWN = Type("unknown")  # an object that compiled code can't look into
STATIC = Type("static")  # a function or generator: it exists only during translation
NONE = Type(type(None))
COMPLEX = Type(complex)
FLOAT = Float(float)
CHARACTER = Character(str)
BOOL = Int(bool, 0, 1)
WORD, SMALL, LENGTH, BYTE = signed(63), signed(62), unsigned(32), unsigned(8)
STR, BYTES = Frozen(str, CHARACTER), Frozen(bytes, BYTE)

_MAGNITUDES = (4, 8, 32, 55, 62)


def members(kind: Type) -> tuple[Type, ...]:
    if isinstance(kind, Union):
        return kind.members
    return () if kind == NEVER else (kind,)


def _family(kind: Type) -> Any:
    """Two types of one family have a join that is not a union."""
    if isinstance(kind, Int):
        return bool if kind.is_bool else int
    return float if isinstance(kind, Float) else kind.cls


def join(first: Type, second: Type) -> Type:
    """The narrowest type that has the values of both."""
    if first == second or second == NEVER:
        return first
    if STATIC in (first, second):
        return STATIC
    found: dict[Any, Type] = {}
    for kind in (*members(first), *members(second)):
        other = found.get(_family(kind))
        found[_family(kind)] = _join_in_family(other, kind) if other else kind
    if len(found) == 1:
        return found.popitem()[1]
    return Union(object, tuple(found[family] for family in sorted(found, key=repr)))


def join_all(kinds: Iterable[Type]) -> Type:
    return reduce(join, kinds, NEVER)


def _join_in_family(a: Any, b: Any) -> Type:
    if a == b:
        return a
    if isinstance(a, Int | Float):  # NumPy's rules are the stricter, so they serve for both
        if is_numpy(a) and is_numpy(b) and a.cls is not b.cls:
            return UNKNOWN
        cls = a.cls if is_numpy(a) else b.cls
        return (
            Float(cls) if isinstance(a, Float) else Int(cls, min(a.low, b.low), max(a.high, b.high))
        )
    if isinstance(a, Mutable):
        x, y = a.table, b.table
        table = (
            Contents(join(x.item, y.item), join(x.value, y.value)) if x and y and x != y else x or y
        )
        return Mutable(a.cls, table, a.homes | b.homes)
    if isinstance(a, Record) and isinstance(b, Record) and len(a.fields) == len(b.fields):
        return Record(a.cls, tuple(map(join, a.fields, b.fields)))
    return Frozen(a.cls, join(item_of(a), item_of(b)), is_shuffled(a) or is_shuffled(b))


def item_of(kind: Type) -> Type:
    """The type of what iterating gives."""
    if isinstance(kind, Mutable):
        return join_all(contents.item for contents in _read(kind))
    if isinstance(kind, Record):
        return join_all(kind.fields)
    return kind.item if isinstance(kind, Frozen) else CHARACTER


def value_of(kind: Type, key: object = None) -> Type:
    """The type of a dict's values, or of the one under a key that is known."""
    assert isinstance(kind, Mutable)
    if kind.table and not kind.homes and isinstance(key, str):
        return dict(kind.table.named).get(key, kind.table.value)
    return join_all(contents.value for contents in _read(kind))


def is_shuffled(kind: Type) -> bool:
    if isinstance(kind, Mutable):
        return any(isinstance(home, Home) and home.is_shuffled for home in _read(kind))
    return isinstance(kind, Frozen) and kind.is_shuffled


def _read(kind: Mutable) -> list[Home | Contents]:
    for home in kind.homes:
        home.was_read = True
    return [*kind.homes, kind.table] if kind.table else [*kind.homes]


def is_numpy(kind: Type) -> bool:
    return isinstance(kind, Int | Float) and kind.cls.__module__ == "numpy"


def is_number(kind: Type) -> bool:
    return isinstance(kind, Int | Float) or kind == COMPLEX


def is_set(kind: Type) -> bool:
    return kind.cls in (set, frozenset)


def is_dict(kind: Type) -> bool:
    return isinstance(kind, Mutable) and issubclass(kind.cls, dict)


def is_sequence(kind: Type) -> bool:
    if isinstance(kind, Record):
        return issubclass(kind.cls, tuple)
    return isinstance(kind, Character | Frozen | Mutable) and not is_set(kind) and not is_dict(kind)


def parts(kind: Type, depth: int = 8) -> Iterator[Type]:
    """This type and all those within it."""
    yield kind
    inner: Iterable[Type] = ()
    if isinstance(kind, Record | Union):
        inner = kind.fields if isinstance(kind, Record) else kind.members
    elif isinstance(kind, Frozen | Mutable):
        inner = (item_of(kind), value_of(kind)) if is_dict(kind) else (item_of(kind),)
    for part in inner if depth else ():
        yield from parts(part, depth - 1)


def is_too_deep(kind: Type, depth: int = 8) -> bool:
    """Whether its tuples are nested so deeply that they most likely grow without end."""
    if isinstance(kind, Union):
        return any(is_too_deep(member, depth) for member in kind.members)
    inner = (
        kind.fields
        if isinstance(kind, Record)
        else (kind.item,)
        if isinstance(kind, Frozen)
        else ()
    )
    return depth < 0 or any(is_too_deep(part, depth - 1) for part in inner)


def is_ambiguous(kind: Type) -> bool:
    """Whether two of its values can be equal and yet differ, as 1, 1.0 and True do."""
    for part in parts(kind):
        classes = [member.cls for member in members(part) if isinstance(member.cls, type)]
        for equal in ((int, float, complex), tuple, str, (set, frozenset)):
            if sum(issubclass(cls, equal) or cls.__module__ == "numpy" for cls in classes) > 1:
                return True
    return False


def with_ints(kind: Type, change: Callable[[Int], Int]) -> Type:
    """The same type, with a change to each int that is not in a mutable container."""
    match kind:
        case Int() if not kind.is_bool:
            return change(kind)
        case Record(cls, fields):
            return Record(cls, tuple(with_ints(field, change) for field in fields))
        case Union(cls, kinds):
            return Union(cls, tuple(with_ints(member, change) for member in kinds))
        case Frozen(cls, item) if cls is not bytes:
            return replace(kind, item=with_ints(item, change))
    return kind


def rounded(kind: Type, least: int = 0) -> Type:
    """The type with its ints widened to one of a few sizes, so that repeated joins soon settle."""

    def round_up(number: Int) -> Int:
        magnitude = max(number.magnitude, least)
        if magnitude != 63 and not (magnitude == 64 and number.low >= 0):
            fitting = (size for size in _MAGNITUDES if size >= magnitude)
            magnitude = next(fitting, (1 << magnitude.bit_length()) - 1)
        return Int(number.cls, -(1 << magnitude) if number.low < 0 else 0, (1 << magnitude) - 1)

    return with_ints(kind, round_up)
