"""A user's tables, in the forms that compiled code can read.

    list of numbers, or of equally long lists of numbers    read-only array
    any other list                                          Numba's typed list
    dict, set                                               Numba's typed dictionary
    tuple, NamedTuple, dataclass, SimpleNamespace           tuple of converted members
    integer from 2**63 to 2**64                             the int64 with the same bits

A value that has no such form raises TypeError.
"""

import dataclasses
import struct
from collections import namedtuple
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, reduce
from types import SimpleNamespace
from typing import Any

import numpy as np
from numba import njit, typed, typeof
from numba.core import cgutils, types
from numba.core.errors import NumbaError
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from unriddle.native.compiler.types import Span

FEWEST_BYTES = 1 << 16  # a shorter table is int64, so that one compilation serves any values
LONGEST_TUPLE = 128  # a longer one is a table: as a value it would compile slowly
LONGEST_RECORD = 4  # a longer tuple of unequal tuples is a table too, such as lists of neighbours


def tabulate(value: Any) -> Any:
    """`value` in a form that Numba can take as an argument."""
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) is int:
        if not -(1 << 63) <= value < 1 << 64:
            raise TypeError(f"an integer of {value.bit_length()} bits does not fit in 64")
        return value if value < 1 << 63 else value - (1 << 64)
    if isinstance(value, SimpleNamespace):
        return _record(vars(value))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return _record({f.name: getattr(value, f.name) for f in dataclasses.fields(value)})
    if isinstance(value, tuple) and not _is_table(value):
        members = map(tabulate, value)
        return value._make(members) if hasattr(value, "_make") else tuple(members)
    if isinstance(value, list | tuple | range):
        return _sequence(value)
    if isinstance(value, dict):
        return _dictionary(value.keys(), value.values())
    if isinstance(value, set | frozenset):
        return _dictionary(value, [True] * len(value))
    type_of(value)
    return value


def type_of(value: Any) -> Any:
    """Numba's type for `value`."""
    try:
        return typeof(value)
    except (ValueError, NumbaError):
        what = f"array of {value.dtype}" if isinstance(value, np.ndarray) else type(value).__name__
        raise TypeError(f"compiled code cannot use a value of type {what}") from None


def _is_table(members: tuple[Any, ...]) -> bool:
    if hasattr(members, "_fields") or len(members) <= LONGEST_RECORD:
        return False
    is_ragged = all(type(m) is tuple for m in members) and len(set(map(len, members))) > 1
    return is_ragged or len(members) > LONGEST_TUPLE


@cache
def _record_class(fields: tuple[str, ...]) -> Any:
    return namedtuple("Record", fields, rename=True)


def _record(members: dict[str, Any]) -> Any:
    return _record_class(tuple(members))(*map(tabulate, members.values()))


def _sequence(members: Any) -> Any:
    numbers = _numbers(members)
    if numbers is not None:
        is_small = numbers.dtype == np.uint8 and numbers.size < FEWEST_BYTES
        return _read_only(numbers.astype(np.int64) if is_small else numbers)
    kind, rows = _alike(members)
    table = typed.List.empty_list(kind)
    for row in rows:
        table.append(row)
    return table


def _numbers(members: Any) -> Any:
    """An array, or None unless the members are all numbers, or all lists of one shape of those."""
    first = members[0] if len(members) else 0
    if isinstance(first, list):
        if not all(isinstance(row, list) and len(row) == len(first) for row in members):
            return None
        rows = list(map(_numbers, members))
        is_even = all(row is not None and row.shape == rows[0].shape for row in rows)
        return np.array(rows) if is_even else None
    if isinstance(first, float):
        with suppress(struct.error):
            return np.frombuffer(struct.pack(f"{len(members)}d", *members), np.float64)
    with suppress(TypeError, ValueError):
        return np.frombuffer(bytearray(members), np.uint8)
    with suppress(struct.error):
        return np.frombuffer(struct.pack(f"{len(members)}q", *members), np.int64)
    kinds = set(map(type, members))
    if not all(issubclass(kind, int | float | np.number | np.bool_) for kind in kinds):
        return None
    if any(issubclass(kind, float | np.floating) for kind in kinds):
        return np.array(members, np.float64)
    return np.array([tabulate(member) for member in members], np.int64)


def _read_only(array: Any) -> Any:
    array.flags.writeable = False  # it is a copy, so a write would be lost on its owner
    return array


def _dictionary(keys: Iterable[Any], values: Iterable[Any]) -> Any:
    (key_type, keys), (value_type, values) = _alike(keys), _alike(values)
    table = typed.Dict.empty(key_type, value_type)
    for key, value in zip(keys, values, strict=True):
        table[key] = value
    return table


def _alike(members: Iterable[Any]) -> tuple[Any, list[Any]]:
    """The one type of a table's members, and the members converted."""
    members = list(members)
    if all(type(m) is tuple for m in members) and len(set(map(len, members))) > 1:
        members = list(map(list, members))
    converted = [tabulate(member) for member in members]
    kinds = {type_of(c) for m, c in zip(members, converted, strict=True) if not _is_hollow(m)}
    kinds = kinds or {type_of(converted[0]) if converted else types.int64}
    if all(isinstance(kind, types.Array) for kind in kinds):
        dtype = np.result_type(*(row.dtype for row in converted if row.size), np.bool_)
        converted = [_read_only(np.array(row, dtype, order="C")) for row in converted]
        kinds = set(map(type_of, converted))
    kind = reduce(_unify, kinds)
    if isinstance(kind, types.ListType | types.DictType):
        converted = [c if len(m) else _empty(kind) for m, c in zip(members, converted, strict=True)]
    return kind, converted


def _is_hollow(member: Any) -> bool:
    """Whether `member` is an empty container, which must take its type from its neighbours."""
    return isinstance(member, list | dict | set | frozenset) and not member


def _empty(kind: Any) -> Any:
    if isinstance(kind, types.ListType):
        return typed.List.empty_list(kind.item_type)
    return typed.Dict.empty(kind.key_type, kind.value_type)


def _unify(first: Any, second: Any) -> Any:
    kind = cpu_target.typing_context.unify_pairs(first, second)
    if kind is None or isinstance(kind, types.Optional) or types.none in (first, second):
        raise TypeError(
            f"a table's entries must be of one type, not {first} and {second}; "
            "to group different things, use a NamedTuple"
        )
    return kind


@intrinsic
def borrow(typing: Any, value: Any) -> Any:
    """`value` without its reference counts, which would be atomic work in the hottest loop.

    The caller must keep the original alive.
    """

    def uncounted(context: Any, builder: Any, kind: Any, member: Any) -> Any:
        if isinstance(kind, types.BaseTuple):
            parts = zip(kind, cgutils.unpack_tuple(builder, member, len(kind)), strict=True)
            return context.make_tuple(
                builder, kind, [uncounted(context, builder, *p) for p in parts]
            )
        if not isinstance(kind, types.Array | types.ListType | types.DictType):
            context.nrt.incref(builder, kind, member)
            return member
        fields = context.make_helper(builder, kind, member)
        fields.meminfo = cgutils.get_null_value(fields.meminfo.type)
        return fields._getvalue()

    return value(value), lambda context, builder, _, args: uncounted(context, builder, value, *args)


@intrinsic
def as_spans(typing: Any, arrays: Any) -> Any:
    """A NamedTuple of borrowed arrays, typed as a kernel's are: with no negative indices."""
    spans = [Span(array.dtype, array.ndim) for array in arrays]
    kind = types.BaseTuple.from_types(spans, arrays.instance_class)
    return kind(arrays), lambda context, builder, _, args: args[0]


@intrinsic
def _store(typing: Any, address: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[1], builder.inttoptr(args[0], args[1].type.as_pointer()))

    return types.none(address, value), generate


@njit
def _pin(address: int, value: Any) -> None:
    _store(address, borrow(value))


class Pinned:
    """A global table that Numba can't make a constant of. Compiled code gets it from `fetch()`."""

    def __init__(self, table: Any) -> None:
        kind, target = type_of(table), cpu_target.target_context
        layout = target.get_value_type(kind)
        self._table, self._cell = table, np.zeros(target.get_abi_sizeof(layout) // 8 + 1, np.int64)
        address = self._cell.ctypes.data
        _pin(address, table)

        def load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            value = builder.load(builder.inttoptr(cgutils.intp_t(address), layout.as_pointer()))
            context.nrt.incref(builder, kind, value)
            return value

        self.fetch = intrinsic(lambda typing: (kind(), load))


def freeze(value: Any) -> Any:
    """A global as it is now: a constant where Numba can make one of it, and otherwise pinned."""
    if isinstance(value, list | set | frozenset) and _is_short_and_even(value):
        value = tuple(value)  # a loop over it can then be unrolled
    table = _copied(tabulate(value))
    return Pinned(table) if _holds(table, typed.List | typed.Dict) else table


def _is_short_and_even(members: Any) -> bool:
    if not 0 < len(members) <= 16 or _holds(tuple(members), list | dict | set | frozenset):
        return False
    return len({type_of(tabulate(member)) for member in members}) == 1


def _holds(value: Any, kind: Any) -> bool:
    if isinstance(value, tuple):
        return any(_holds(member, kind) for member in value)
    return isinstance(value, kind)


def _copied(value: Any) -> Any:
    if isinstance(value, tuple) and _holds(value, np.ndarray):
        return getattr(value, "_make", tuple)(map(_copied, value))
    return _read_only(value.copy()) if isinstance(value, np.ndarray) else value
