"""What compiled code can do with a `Table` and a `Lookup`: all that reads a list, dict or set."""

import operator
from collections.abc import Callable
from inspect import signature
from itertools import repeat
from typing import Any

from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import (
    intrinsic,
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload,
    overload_method,
    register_model,
)

from unriddle.native.marks import Function, helper
from unriddle.native.user.hashing import first_slot
from unriddle.native.user.operations import checked_index
from unriddle.native.user.strings import equals
from unriddle.native.user.words import (
    I64,
    WHOLE,
    Lookup,
    Table,
    TableIterator,
    assemble,
    words_from,
)


def _model(kind: type, members: Callable[[Any], dict[str, Any]]) -> None:
    @register_model(kind)
    class Model(models.StructModel):
        def __init__(self, manager: Any, instance: Any) -> None:
            super().__init__(manager, instance, list(members(instance).items()))


_model(Table, lambda _: {"data": types.voidptr, "length": types.int64})
_model(TableIterator, lambda it: {"table": it.table, "index": types.EphemeralPointer(types.int64)})
_model(Lookup, lambda lookup: lookup.members)
for _name in ("entries", "slots", "default"):
    make_attribute_wrapper(Lookup, _name, f"_{_name}")


# Lists. What hot loops use is LLVM, which costs no time to compile.


def _item(context: Any, builder: Any, table: Table, value: Any, index: Any) -> Any:
    address = builder.gep(builder.extract_value(value, 0), [builder.mul(index, I64(table.stride))])
    if table.stride == 1:
        return builder.zext(builder.load(address), I64)
    return assemble(context, builder, table.dtype, words_from(builder, address))


@infer_global(operator.getitem)
class _Index(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        table, index = args
        is_ours = isinstance(table, Table) and isinstance(index, WHOLE)
        return table.dtype(table, types.int64) if is_ours else None


@lower_builtin(operator.getitem, Table, types.Integer)
def _getitem(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    index = checked_index(context, builder, args[1], builder.extract_value(args[0], 1))
    return _item(context, builder, signature.args[0], args[0], index)


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        return types.int64(*args) if args and isinstance(args[0], Table | Lookup) else None


@lower_builtin(len, Table)
def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


@lower_builtin(len, Lookup)
def _count(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.extract_value(args[0], [0, 1])


@lower_builtin("getiter", Table)
@lower_builtin("getiter", Lookup)
def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    is_lookup = isinstance(signature.args[0], Lookup)  # its entries begin with their keys
    iterator.table = builder.extract_value(args[0], 0) if is_lookup else args[0]
    iterator.index = cgutils.alloca_once_value(builder, I64(0))
    return iterator._getvalue()


@lower_builtin("iternext", TableIterator)
@iternext_impl(RefType.BORROWED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    iterator = context.make_helper(builder, signature.args[0], args[0])
    index = builder.load(iterator.index)
    is_valid = builder.icmp_signed("<", index, builder.extract_value(iterator.table, 1))
    result.set_valid(is_valid)
    with builder.if_then(is_valid):
        result.yield_(_item(context, builder, signature.args[0].table, iterator.table, index))
        builder.store(builder.add(index, I64(1)), iterator.index)


def _teach(operation: Any, *patterns: Any) -> Callable[[Function], Function]:
    """Make the decorated function an operator or a method, for arguments of these classes."""

    def register(function: Function) -> Function:
        def choose(*args: Any, **keywords: Any) -> Any:
            return function if all(map(isinstance, args, patterns)) else None

        choose.__signature__ = signature(function)  # type: ignore[attr-defined]
        if isinstance(operation, str):
            overload_method(patterns[0], operation, strict=False)(choose)
        else:
            overload(operation, strict=False)(choose)
        return function

    return register


@_teach(bool, Table | Lookup)
def _is_not_empty(table: Any) -> bool:
    return len(table) > 0


@_teach(operator.not_, Table | Lookup)
def _is_empty(table: Any) -> bool:
    return len(table) == 0


@_teach(operator.getitem, Table, types.SliceType)
def _slice(table: Any, part: Any) -> Any:
    start, stop, step = part.indices(len(table))
    return [table[k] for k in range(start, stop, step)]


@_teach("copy", Table)
def _copy(table: Any) -> Any:
    return [item for item in table]  # noqa: C416


@_teach(operator.add, Table, Table | types.List)
@_teach(operator.add, types.List, Table)
def _concatenate(first: Any, second: Any) -> Any:
    return [item for item in first] + [item for item in second]  # noqa: C416


@_teach(operator.eq, Table, Table | types.List)
@_teach(operator.eq, types.List, Table)
def _are_equal(first: Any, second: Any) -> bool:
    k = 0
    while k < len(first) == len(second) and equals(first[k], second[k]):
        k += 1
    return k == len(first) == len(second)


@_teach(operator.ne, Table, Table | types.List)
@_teach(operator.ne, types.List, Table)
def _differ(first: Any, second: Any) -> bool:
    return not first == second  # noqa: SIM201


@helper
def _position(table: Any, wanted: Any) -> int:
    k = 0
    while k < len(table) and not equals(table[k], wanted):
        k += 1
    return k


@_teach(operator.contains, Table)
def _has_item(table: Any, wanted: Any) -> bool:
    return _position(table, wanted) < len(table)


@_teach("index", Table)
def _index(table: Any, wanted: Any) -> int:
    position = _position(table, wanted)
    if position == len(table):
        raise ValueError("the value is not in the list")
    return position


@_teach("count", Table)
@_teach("count", types.UniTuple)
def _occurrences(table: Any, wanted: Any) -> int:
    total = 0
    for item in table:
        total += equals(item, wanted)
    return total


# Dicts and sets


@helper
def _find(lookup: Any, key: Any) -> int:
    """The number of the key's entry, counted from 1. 0 if there is none."""
    slots, place = lookup._slots, first_slot(key)
    while len(slots):
        entry = slots[place & len(slots) - 1]
        if not entry or equals(lookup._entries[entry - 1][0], key):
            return entry
        place += 1
    return 0


def _can_hold(lookup: Any, key: Any) -> bool:
    """False for a table with no keys at all, whose type of key is unknown."""
    if lookup.dtype != types.none and not _is_like(types.unliteral(key), lookup.dtype):
        raise TypingError(f"<<the keys of this table are {lookup.dtype}, not {key}>>")
    return bool(lookup.dtype != types.none)


def _is_like(key: Any, own: Any) -> bool:
    if isinstance(key, types.BaseTuple) and isinstance(own, types.BaseTuple):
        return len(key) == len(own) and all(map(_is_like, key, own))
    whole = (*WHOLE, types.IntEnumMember)
    return key == own or (isinstance(key, whole) and isinstance(own, whole))


@overload(operator.contains, strict=False)
def _has_key(lookup: Any, key: Any) -> Any:
    if not isinstance(lookup, Lookup):
        return None
    if not _can_hold(lookup, key):
        return lambda lookup, key: False
    return lambda lookup, key: _find(lookup, key) > 0


@overload(operator.getitem, strict=False)
def _value(lookup: Any, key: Any) -> Any:
    if not isinstance(lookup, Lookup) or lookup.value_type == types.none:
        return None
    if lookup.members["default"] != types.none:
        return lambda lookup, key: lookup.get(key, lookup._default)

    def value(lookup: Any, key: Any) -> Any:
        found = lookup.get(key)
        if found is None:
            raise KeyError
        return _present(found)

    return value


@overload_method(Lookup, "get", strict=False)
def _get(lookup: Any, key: Any, default: Any = None) -> Any:
    if isinstance(lookup.value_type, Table | Lookup) and default == types.Tuple(()):
        return lambda lookup, key, default: lookup.get(key, _empty_value(lookup))
    if not _can_hold(lookup, key):
        return lambda lookup, key, default=None: default if len(lookup) == 0 else _any_value(lookup)

    def get(lookup: Any, key: Any, default: Any = None) -> Any:
        entry = _find(lookup, key)
        return lookup._entries[entry - 1][1] if entry else default

    return get


@helper
def _any_value(lookup: Any) -> Any:
    return lookup._entries[0][1]


@intrinsic
def _present(typing: Any, optional: Any) -> Any:
    return optional.type(optional.type), lambda context, builder, _, args: args[0]


@intrinsic
def _empty_value(typing: Any, lookup: Any) -> Any:
    kind = lookup.value_type
    return kind(lookup), lambda c, builder, _, args: assemble(c, builder, kind, repeat(I64(0)))


@intrinsic
def _keys(typing: Any, lookup: Any) -> Any:
    kind = lookup.iterator_type.table
    return kind(lookup), lambda context, builder, _, args: builder.extract_value(args[0], 0)


_teach("keys", Lookup)(lambda lookup: _keys(lookup))
_teach("items", Lookup)(lambda lookup: lookup._entries)
_teach("values", Lookup)(lambda lookup: [value for _, value in lookup._entries])
