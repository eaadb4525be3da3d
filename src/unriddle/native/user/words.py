"""Values as runs of 64-bit words, which is how states and tables reach compiled code.

    integer, bool, Enum, float     the word itself
    None                           nothing
    tuple                          its members' words:   ((3, 4), True)  <->  | 3 | 4 | 1 |
    str                            | address | length | bytes a character | is it ASCII |
    array                          | address | shape ... | strides ... |
    `Table`                        | address | length |
    `Lookup`                       | its entries' Table | its slots' Table | its default |

Python keeps alive whatever an address points to, so these values have no reference counts.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

I64 = ir.IntType(64)
WHOLE = (types.Integer, types.Boolean)


class Table(types.IterableType):
    """A read-only list, whose items are `stride` bytes apart. A stride of 1 means bytes."""

    def __init__(self, dtype: Any, stride: int) -> None:
        self.dtype, self.stride = dtype, stride
        super().__init__(f"list of {dtype} <{stride}>")

    @property
    def key(self) -> Any:  # not the name, which two NamedTuples may share
        return self.dtype, self.stride

    @property
    def iterator_type(self) -> Any:
        return TableIterator(self)


class TableIterator(types.SimpleIteratorType):
    def __init__(self, table: Table) -> None:
        self.table = table
        super().__init__(f"iterator over {table}", table.dtype)

    @property
    def key(self) -> Any:
        return self.table


class Lookup(types.IterableType):
    """A read-only dict, or with values of None a set. Only a defaultdict has a `default`.

    The entries are pairs, in order. A slot of the hash table has 0, or an entry's number from 1.
    """

    def __init__(self, entries: Table, default: Any) -> None:
        self.members = {"entries": entries, "slots": Table(types.int64, 8), "default": default}
        self.dtype, self.value_type = entries.dtype
        name = "set of" if self.value_type == types.none else f"dict of {self.value_type} by"
        super().__init__(f"{name} {self.dtype} <{default != types.none}>")

    @property
    def key(self) -> Any:
        return tuple(self.members.values())

    @property
    def iterator_type(self) -> Any:
        return TableIterator(Table(self.dtype, self.members["entries"].stride))


def leaves(kind: Any) -> list[Any]:
    """The types within nested tuples, in order."""
    if isinstance(kind, types.BaseTuple):
        return [leaf for member in kind for leaf in leaves(member)]
    return [kind]


def blank(kind: Any) -> Any:
    """The Python value of this type, an integer or nested tuples of them, that is all zeros."""
    if not isinstance(kind, types.BaseTuple):
        return 0
    return getattr(getattr(kind, "instance_class", tuple), "_make", tuple)(map(blank, kind))


def leaf_values(builder: Any, kind: Any, value: Any) -> Iterator[tuple[Any, Any]]:
    """Each of the `leaves`, with its part of `value`."""
    if isinstance(kind, types.BaseTuple):
        for k, member in enumerate(kind):
            yield from leaf_values(builder, member, builder.extract_value(value, k))
    else:
        yield kind, value


def word_at(builder: Any, memory: Any, index: int | Any) -> Any:
    index = I64(index) if isinstance(index, int) else index
    return builder.gep(builder.bitcast(memory, I64.as_pointer()), [index])


def words_from(builder: Any, memory: Any) -> Iterator[Any]:
    return (builder.load(word_at(builder, memory, k), align=4) for k in count())


def assemble(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    """The value of type `kind` that the next of the words stand for."""
    if isinstance(kind, types.BaseTuple):
        members = [assemble(context, builder, member, words) for member in kind]
        return context.make_tuple(builder, kind, members)
    if kind == types.none:
        return context.get_dummy_value()
    if isinstance(kind, types.Float):
        return builder.bitcast(next(words), ir.DoubleType())
    if isinstance(kind, types.Integer | types.EnumMember):
        return next(words)
    if isinstance(kind, types.Boolean):
        return builder.trunc(next(words), ir.IntType(1))
    return _assemble_structure(context, builder, kind, words)


def _assemble_structure(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    fields = cgutils.create_struct_proxy(kind)(context, builder)
    if isinstance(kind, Lookup):
        for name, member in kind.members.items():
            setattr(fields, name, assemble(context, builder, member, words))
        return fields._getvalue()
    fields.data = builder.inttoptr(next(words), fields.data.type)
    if isinstance(kind, types.Array):
        shape, strides = ([next(words) for _ in range(kind.ndim)] for _ in range(2))
        size = context.get_abi_sizeof(fields.data.type.pointee)
        context.populate_array(
            fields, data=fields.data, shape=shape, strides=strides, itemsize=size, meminfo=None
        )
        return fields._getvalue()
    fields.length = next(words)
    if isinstance(kind, types.UnicodeType):
        fields.kind, fields.is_ascii = (builder.trunc(next(words), ir.IntType(32)) for _ in "ab")
        fields.hash = I64(-1)
    return fields._getvalue()
