"""Types from values. Nothing is declared: the user's real states and tables show what to expect."""

import enum
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice
from typing import Any

from unriddle.translate import classes
from unriddle.translate.analysis.purity import is_pure
from unriddle.translate.types import (
    BYTES,
    CHARACTER,
    COMPLEX,
    NEVER,
    NONE,
    STR,
    UNKNOWN,
    Contents,
    Float,
    Frozen,
    Instance,
    Int,
    Mutable,
    Record,
    Type,
    item_of,
    join_all,
    members,
    parts,
    rounded,
)

SAMPLE = 500  # of a large table, so many entries are looked at
_LONGEST_UNIFORM = 8  # a longer tuple of like items is held as a sequence

_DEEPEST = 8
_WEIGHED = 4
_MOST_NAMES = 24  # of a dict that is used as a record
_BY_CLASS = {type(None): NONE, complex: COMPLEX, bytes: BYTES}


class Observer:
    def __init__(self) -> None:
        self.sample = SAMPLE
        self.has_met_no_end = False  # as in a graph of dicts, whose copy would have none either
        self._stranger = ""
        self.examples: dict[type, list[Any]] = {}  # of each class of `Instance`

    def type_of(self, values: Sequence[Any], depth: int = 0) -> Type:
        """A type for all these values, or for most of them where they hold large containers."""
        if depth > _DEEPEST and values:
            self.has_met_no_end = True
            return UNKNOWN
        found = dict.fromkeys(map(type, values))
        groups = (values if len(found) == 1 else [v for v in values if type(v) is c] for c in found)
        return join_all(self._of_one_class(group, depth + 1) for group in groups)

    def _of_one_class(self, values: Sequence[Any], depth: int) -> Type:
        cls = values[0].__class__
        dtype = getattr(values[0], "dtype", None) if cls.__module__ == "numpy" else None
        is_scalar = dtype is not None and cls is dtype.type
        if cls in (int, bool) or (is_scalar and dtype.kind in "iub"):  # type: ignore[union-attr]
            number = Int(cls, int(min(values)), int(max(values)))
            return Int(cls, 0, 1) if number.is_bool else rounded(number, _room_for(number))
        if cls is float or (is_scalar and dtype == "float64"):
            return Float(cls)
        if cls is str:
            return CHARACTER if set(map(len, values)) == {1} else STR
        if cls in _BY_CLASS:
            return _BY_CLASS[cls]
        if cls is tuple:
            return self._of_tuples(values, depth)
        if cls is frozenset:
            return Frozen(cls, self._of_items(values, depth))
        if cls in (list, set, bytearray) or (
            cls is deque and all(v.maxlen is None for v in values)
        ):
            return Mutable(cls, Contents(self._of_items(values, depth), NEVER))
        if cls in classes.DICTS:
            return Mutable(cls, self._of_dicts(values, depth))
        if classes.is_compared_by_identity(cls) and not any(map(classes.hides_a_method, values)):
            known = self.examples.setdefault(cls, list(cls) if issubclass(cls, enum.Enum) else [])
            known += values[: self.sample - len(known)]
            return Instance(cls)
        if classes.field_names(cls) is not None:
            return Record(cls, self._of_columns(map(classes.dismantle, values), depth))
        if not callable(values[0]) and cls.__name__ not in ("module", "range"):
            self._stranger = "deque(maxlen=…)" if cls is deque else cls.__name__
        return UNKNOWN

    def complaint(self) -> str:
        """Why a value of the type `UNKNOWN` can't be used."""
        example = f", such as `{self._stranger}`" if self._stranger else ""
        return f"it uses an object of a type that compiled code does not have{example}"

    def _of_tuples(self, values: Sequence[Any], depth: int) -> Type:
        lengths = set(map(len, values))
        if len(lengths) > 1 or max(lengths) > 4 * _LONGEST_UNIFORM:
            return Frozen(tuple, self._of_items(values, depth))
        record = Record(tuple, self._of_columns(values, depth))
        is_long = len(record.fields) > _LONGEST_UNIFORM
        is_uniform = any(len(members(item_of(record))) == len(members(f)) for f in record.fields)
        return Frozen(tuple, item_of(record)) if is_long and is_uniform else record

    def _of_dicts(self, tables: Sequence[Any], depth: int) -> Contents:
        key = self._of_items(tables, depth)
        value = self._of_items(
            [*(table.values() for table in tables), default_of(tables[0])], depth
        )
        if key.cls is not str or len(members(value)) < 2 or max(map(len, tables)) > _MOST_NAMES:
            return Contents(key, value)
        names = dict.fromkeys(chain.from_iterable(tables))
        columns = ((name, [table[name] for table in tables if name in table]) for name in names)
        named = tuple(
            (name, self._of_items([column], depth)) for name, column in islice(columns, _MOST_NAMES)
        )
        return Contents(key, value, named)

    def _of_columns(self, rows: Iterable[Any], depth: int) -> tuple[Type, ...]:
        return tuple(self.type_of(column, depth) for column in zip(*rows, strict=True))

    def _of_items(self, containers: Sequence[Collection[Any]], depth: int) -> Type:
        stride = (sum(map(len, containers)) // self.sample) | 1
        items = list(islice(chain.from_iterable(containers), 0, None, stride))
        return rounded(self.type_of(items, depth), least=32 if stride > 1 else 0)


def _room_for(number: Int) -> int:
    """An int of 63 bits does not fit a box, so it is treated as a wide one."""
    return 64 if number.magnitude == 63 else 0


def numpy_classes(thing: Any, depth: int = _DEEPEST) -> set[type]:
    """The classes of NumPy's that this is, or holds."""
    cls: Any = type(thing)
    if cls.__module__ == "numpy":
        return {cls}
    items: Iterable[Any] = ()
    if isinstance(thing, tuple | list | set | frozenset | deque | dict):
        items = thing.items() if isinstance(thing, dict) else thing
    elif classes.field_names(cls):
        items = classes.dismantle(thing)
    return set().union(*(numpy_classes(item, depth - 1) for item in items if depth))


def weight_of(thing: Any, depth: int = 4) -> int:
    """About how many objects a copy of this takes, judged from a few items of each container."""
    if not isinstance(thing, tuple | list | set | frozenset | dict) or not (depth and thing):
        return 1
    few = list(islice(thing.items() if isinstance(thing, dict) else thing, _WEIGHED))
    if all(type(item) in (int, bool) for item in few):  # which need no object of their own
        return 1 + len(thing) // 8
    return 1 + len(thing) * sum(weight_of(item, depth - 1) for item in few) // len(few)


def default_of(table: dict[Any, Any]) -> tuple[Any, ...]:
    """What a missing key gives, in a tuple of one, if that is always the same."""
    factory = table.default_factory if isinstance(table, defaultdict) else None
    return (factory(),) if factory and is_pure(factory) else ()


def needs_restoring(kind: Type) -> bool:
    """Whether it has sets whose members come back from the heap in a simpler form."""
    sets = (part for part in parts(kind) if isinstance(part, Frozen) and part.cls is frozenset)
    return any(not is_simplest(part.item) for part in sets)


def is_simplest(kind: Type) -> bool:
    """Whether its values are the ones that `keys.value_of` gives."""
    found = {part.cls for part in parts(kind) if isinstance(part.cls, type)} - {int, str, tuple}
    return not any(issubclass(cls, int | float | complex | str | tuple) for cls in found)


def restored(value: Any, kind: Type) -> Any:
    """The value of this type that equals `value`, where there is one."""
    alike = [member for member in members(kind) if member.cls is type(value)]
    for member in alike or members(kind):
        cls = member.cls
        if isinstance(member, Record):
            is_alike = isinstance(value, tuple if issubclass(cls, tuple) else cls)
            if is_alike and len(fields := classes.dismantle(value)) == len(member.fields):
                return classes.assemble(cls, map(restored, fields, member.fields))
        elif isinstance(member, Frozen) and cls in (tuple, frozenset):
            if isinstance(value, cls):
                return cls(restored(item, member.item) for item in value)
        elif (same := _cast(value, cls)) is not None:
            return same
    return value


def _cast(value: Any, cls: Any) -> Any:
    if not isinstance(cls, type) or not issubclass(cls, int | float | complex | str):
        return None
    try:
        same = cls(value if cls is complex else getattr(value, "real", value))
    except (TypeError, ValueError, OverflowError):
        return None
    return same if same == value else None
