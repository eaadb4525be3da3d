"""A user's tables, copied into the words that compiled code reads (see `words`).

    list, range, deque, bytes, long or uneven tuple      `Table`
    dict, set                                            `Lookup`
    tuple, NamedTuple, dataclass, SimpleNamespace        tuple of converted members
    integer from 2**63 to 2**64                          the int64 with the same bits

Values are converted a *column* at a time: all the keys of a dict, or all the cells of all the rows
of a grid. So NumPy does the work, and an empty row takes its type from the others.
"""

import dataclasses
import struct
from collections import Counter, defaultdict, deque, namedtuple
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from functools import cache, reduce
from itertools import chain
from types import NoneType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numba import typeof
from numba.core import types
from numba.core.errors import NumbaError
from numba.core.registry import cpu_target

from unriddle.native.user import hashing
from unriddle.native.user.words import Lookup, Table

FEWEST_BYTES = 1 << 16  # a shorter table has words, so that one compilation serves any values
LONGEST_TUPLE = 16  # a longer one is a table, unless it could be a state
LONGEST_RECORD = 4  # a longer tuple of unequal tuples, such as lists of neighbours, is a table too

_CHUNK = 4096  # numbers packed at a time: `struct` goes over them three times
_FAMILIES: dict[str, Any] = {
    "enums": Enum,
    "numbers": int | float | np.integer | np.floating | np.bool_,
    "texts": str,
    "tuples": tuple,
    "lists": list | range | deque | bytes | bytearray,
    "dicts": dict,
    "sets": set | frozenset,
    "arrays": np.ndarray,
    "nones": NoneType,
    "records": SimpleNamespace,
}


class Unfit(Exception):
    """A value that compiled code cannot use."""


class Packed(NamedTuple):
    """A value's Numba type and its words, whose addresses hold for as long as this lives."""

    kind: Any
    words: Any
    memory: list[Any]


def tabulate(value: Any, state_width: int = 0, copy_arrays: bool = False) -> Packed:
    """`value` in the form that compiled code reads. Raises `Unfit` if it has none."""
    packer = _Packer(max(LONGEST_TUPLE, state_width), copy_arrays)
    try:
        column = packer.column([value])
    except RecursionError:
        raise Unfit("a table cannot contain itself") from None
    return Packed(column.kind, column.words[0].copy(), packer.memory)


def as_word(number: int) -> int:
    """The int64 with this number's bits."""
    if not -(1 << 63) <= number < 1 << 64:
        raise Unfit(f"an integer of {number.bit_length()} bits does not fit in 64")
    return number if number < 1 << 63 else number - (1 << 64)


class _Column(NamedTuple):
    kind: Any
    words: Any  # a row for each value
    codes: Any = None  # if they can be keys, a function that gives their hashes


class _Packer:
    """Has a method for each of the `_FAMILIES`, which converts a column of such values."""

    def __init__(self, longest_tuple: int, copy_arrays: bool) -> None:
        self.longest_tuple, self.copy_arrays = longest_tuple, copy_arrays
        self.memory: list[Any] = []

    def column(self, values: Sequence[Any]) -> _Column:
        if (numbers := _plain_numbers(values)) is not None:
            return _of_numbers(numbers)
        families = {_family(kind): kind for kind in set(map(type, values))}
        if families.keys() == {"lists", "tuples"}:
            return self.lists(values)
        if len(families) > 1:
            raise _mixed(*sorted(kind.__name__ for kind in families.values()))
        return getattr(self, next(iter(families)))(values)

    def numbers(self, values: Sequence[Any]) -> _Column:
        kinds = set(map(type, values))
        if any(issubclass(kind, float | np.floating) for kind in kinds):
            return _of_numbers(np.array([_as_float(value) for value in values]))
        column = _of_numbers(np.array([as_word(int(value)) for value in values], np.int64))
        return column._replace(kind=types.boolean) if kinds <= {bool, np.bool_} else column

    def enums(self, values: Sequence[Enum]) -> _Column:
        kinds, column = set(map(type, values)), self.column([value.value for value in values])
        if len(kinds) > 1 or column.kind != types.int64:
            raise Unfit("the Enums of a table must be of one class, with integer values")
        return column._replace(kind=typeof(values[0]))

    def nones(self, values: Sequence[Any]) -> _Column:
        return _Column(types.none, np.zeros((len(values), 0), np.int64))

    def texts(self, values: Sequence[str]) -> _Column:
        """Each string has the narrowest characters that hold it, as Numba's hash assumes."""
        lengths, whole = _lengths(values), "".join(values)
        points = np.frombuffer(whole.encode("utf-32-le", "surrogatepass"), "<u4")
        largest = np.maximum.reduceat(np.append(points, np.uint32(0)), _starts(lengths))
        largest[lengths == 0] = 0
        sizes = 1 << (largest >= 1 << 8).astype(np.int64) + (largest >= 1 << 16)
        addresses = np.zeros(len(values), np.int64)
        for size in np.unique(sizes).tolist():
            everywhere = self._addresses(points.astype(f"u{size}"), lengths)
            addresses[sizes == size] = everywhere[sizes == size]
        words = np.column_stack([addresses, lengths, sizes, largest < 128])
        return _Column(types.unicode_type, words, lambda: hashing.of_texts(points, lengths))

    def tuples(self, values: Sequence[tuple[Any, ...]]) -> _Column:
        first = values[0]
        if len(set(map(len, values))) > 1:
            return self.lists(values)
        if self._is_table(first):
            with suppress(Unfit):
                return self.lists(values)
        flat = list(chain.from_iterable(values))
        members = [self.column(flat[k :: len(first)]) for k in range(len(first))]
        return _side_by_side(members, len(values), type(first))

    def _is_table(self, members: tuple[Any, ...]) -> bool:
        if hasattr(members, "_fields") or len(members) <= LONGEST_RECORD:
            return False
        is_uneven = all(type(m) is tuple for m in members) and len(set(map(len, members))) > 1
        return is_uneven or len(members) > self.longest_tuple

    def records(self, values: Sequence[Any]) -> _Column:
        rows = list(map(_fields, values))
        if len({tuple(row) for row in rows}) > 1:
            raise Unfit("the objects of a table must all have the same fields")
        record = _record_class(tuple(rows[0]))
        return self.tuples([record(*row.values()) for row in rows])

    def lists(self, rows: Sequence[Any]) -> _Column:
        lengths = _lengths(rows)
        if (small := _bytes(rows, lengths)) is not None:
            return self._tables(Table(types.int64, 1), small, lengths)
        items = self.column(rows[0] if _is_one_list(rows) else list(chain.from_iterable(rows)))
        return self._tables(Table(items.kind, 8 * items.words.shape[1]), items.words, lengths)

    def dicts(self, tables: Sequence[dict[Any, Any]]) -> _Column:
        values = list(chain.from_iterable(table.values() for table in tables))
        defaults = [_default(table) for table in tables if _has_default(table)]
        if len(defaults) not in (0, len(tables)):
            raise _mixed("defaultdict", "dict")
        kind, words, _ = self.column(values + defaults)
        default = _Column(kind, words[len(values) :]) if defaults else self.nones(tables)
        return self._lookups(tables, _Column(kind, words[: len(values)]), default)

    def sets(self, tables: Sequence[Any]) -> _Column:
        return self._lookups(tables, self.nones([None] * sum(map(len, tables))), self.nones(tables))

    def _lookups(self, tables: Sequence[Any], values: _Column, default: _Column) -> _Column:
        lengths, every_key = _lengths(tables), list(chain.from_iterable(tables))
        longest, self.longest_tuple = self.longest_tuple, 1 << 10  # a key is never a table
        keys = self.column(every_key) if every_key else self.nones([])
        self.longest_tuple = longest
        if every_key and keys.codes is None:
            raise Unfit("keys must be integers, strings, or tuples of those that have one length")
        pairs = _side_by_side([keys, values], len(every_key), tuple)
        entries = self._tables(Table(pairs.kind, 8 * pairs.words.shape[1]), pairs.words, lengths)
        slots = self._tables(None, *hashing.fill(keys.codes() if every_key else [], lengths))
        words = np.hstack([entries.words, slots.words, default.words])
        return _Column(Lookup(entries.kind, default.kind), words)

    def arrays(self, arrays: Sequence[Any]) -> _Column:
        arrays = [array.copy() if self.copy_arrays else array for array in arrays]
        self.memory += arrays
        kind = reduce(_unify, set(map(_array_type, arrays)))
        if self.copy_arrays:  # a write to the copy would be lost on its owner
            kind = kind.copy(readonly=True)
        rows = [(array.ctypes.data, *array.shape, *array.strides) for array in arrays]
        return _Column(kind, np.array(rows, np.int64))

    def _tables(self, kind: Any, items: Any, lengths: Any) -> _Column:
        return _Column(kind, np.column_stack([self._addresses(items, lengths), lengths]))

    def _addresses(self, items: Any, lengths: Any) -> Any:
        """Where each run of items begins."""
        items = np.ascontiguousarray(items)
        self.memory.append(items)
        return items.ctypes.data + _starts(lengths) * (items.nbytes // max(len(items), 1))


def _family(kind: type) -> str:
    if dataclasses.is_dataclass(kind):
        return "records"
    for name, family in _FAMILIES.items():
        if issubclass(kind, family):
            return name
    raise Unfit(f"compiled code cannot use a value of type {kind.__name__}")


def _mixed(first: object, second: object, *others: object) -> Unfit:
    return Unfit(
        f"a table's entries must be of one type, not {first} and {second}; "
        "to group different things, use a NamedTuple"
    )


def _lengths(values: Sequence[Any]) -> Any:
    return np.fromiter(map(len, values), np.int64, len(values))


def _starts(lengths: Any) -> Any:
    return np.cumsum(lengths) - lengths


def _is_one_list(rows: Sequence[Any]) -> bool:
    return len(rows) == 1 and isinstance(rows[0], list)


def _bytes(rows: Sequence[Any], lengths: Any) -> Any:
    """All the items, if they are many and each fits a byte. Otherwise None."""
    if lengths.sum() >= FEWEST_BYTES and type(rows[int(lengths.argmax())][0]) is int:
        with suppress(TypeError, ValueError):
            return np.frombuffer(b"".join(map(bytearray, rows)), np.uint8)
    return None


def _plain_numbers(values: Sequence[Any]) -> Any:
    """The values as an array, if they are like the first and that is a float or an int64."""
    code = {int: "q", float: "d"}.get(type(values[0]) if values else int)
    if code is None:
        return None
    numbers = _empty(len(values), code)
    try:
        for start in range(0, len(values), _CHUNK):
            chunk = values[start : start + _CHUNK]
            packed = struct.Struct(f"{len(chunk)}{code}").pack(*chunk)
            numbers[start : start + _CHUNK] = np.frombuffer(packed, code)
    except (struct.error, TypeError, OverflowError):
        return None
    return numbers


def _empty(length: int, code: str) -> Any:
    """NumPy asks for huge pages from 4 MiB up, and a table is worth them well before that."""
    return np.empty(length + (length > 1 << 17) * (1 << 19), code)[:length]


def _as_float(number: Any) -> float:
    if isinstance(number, int):
        as_word(number)
    return float(number)


def _of_numbers(numbers: Any) -> _Column:
    words = numbers.view(np.int64).reshape(-1, 1)
    if numbers.dtype.kind == "f":
        return _Column(types.float64, words)
    return _Column(types.int64, words, lambda: numbers.view(np.uint64))


def _side_by_side(members: list[_Column], count: int, tuple_class: type) -> _Column:
    named = tuple_class if hasattr(tuple_class, "_fields") else None
    kind = types.BaseTuple.from_types([member.kind for member in members], named)
    words = np.hstack([np.zeros((count, 0), np.int64), *(member.words for member in members)])
    if not members or any(member.codes is None for member in members):
        return _Column(kind, words)
    return _Column(kind, words, lambda: hashing.of_tuples([member.codes() for member in members]))


def _fields(record: Any) -> dict[str, Any]:
    if isinstance(record, SimpleNamespace):
        return vars(record)
    return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}


@cache
def _record_class(fields: tuple[str, ...]) -> Any:
    return namedtuple("Record", fields, rename=True)


def _has_default(table: Any) -> bool:
    return isinstance(table, Counter) or bool(
        isinstance(table, defaultdict) and table.default_factory
    )


def _default(table: Any) -> Any:
    return 0 if isinstance(table, Counter) else table.default_factory()


def _array_type(array: Any) -> Any:
    with suppress(ValueError, NumbaError):
        if array.dtype.isnative and array.dtype != np.float16:
            return typeof(array)
    raise Unfit(f"compiled code cannot use a {type(array).__name__} of {array.dtype}")


def _unify(first: Any, second: Any) -> Any:
    kind = cpu_target.typing_context.unify_pairs(first, second)
    if kind is None:
        raise _mixed(first, second)
    return kind
