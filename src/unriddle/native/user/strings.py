"""What puzzles do with strings, at the speed of an array: `row[c]`, `==`, `in`, `ord` and `int`.

Numba allocates a new string for each `row[c]`. Here it is a view of the row, known to be one
character long, so that LLVM reduces `row[c] == "#"` to comparing a byte. It is still Numba's own
type of string, and its other operations take it as they would any.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.cpython.unicode import UnicodeModel
from numba.extending import intrinsic, lower_builtin, register_model

from unriddle.native.marks import helper
from unriddle.native.user.operations import checked_index, standard
from unriddle.native.user.words import I64, WHOLE

I32 = ir.IntType(32)


class Characters(types.Type):
    """A string that is about to be indexed."""


CHARACTERS = Characters("str to index")
register_model(Characters)(UnicodeModel)


@infer_global(operator.getitem)
class _Index(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        return types.unicode_type(CHARACTERS, types.int64) if args[0] == CHARACTERS else None


@lower_builtin(operator.getitem, Characters, types.Integer)
def _character(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    text = context.make_helper(builder, types.unicode_type, args[0])
    index = checked_index(context, builder, args[1], text.length)
    point = point_at(builder, text, index)
    is_under = [builder.icmp_unsigned("<", point, I64(1 << bits)) for bits in (7, 8, 16)]
    text.data = _address(builder, text, index)  # the low bytes come first
    text.kind = builder.select(is_under[1], I32(1), builder.select(is_under[2], I32(2), I32(4)))
    text.length, text.hash, text.is_ascii = I64(1), I64(-1), builder.zext(is_under[0], I32)
    text.parent = cgutils.get_null_value(text.parent.type)
    return impl_ret_borrowed(context, builder, types.unicode_type, text._getvalue())


def _address(builder: Any, text: Any, index: Any) -> Any:
    return builder.gep(text.data, [builder.mul(index, builder.zext(text.kind, I64))])


def point_at(builder: Any, text: Any, index: Any) -> Any:
    """The code point at an index that is in range."""
    point = cgutils.alloca_once(builder, I64)

    def load(size: int) -> None:
        units = builder.bitcast(text.data, ir.IntType(8 * size).as_pointer())
        builder.store(builder.zext(builder.load(builder.gep(units, [index])), I64), point)

    def has_size(size: int) -> Any:
        return builder.icmp_unsigned("==", text.kind, I32(size))

    with builder.if_else(has_size(1), likely=True) as (narrow, wide):
        with narrow:
            load(1)
        with wide, builder.if_else(has_size(2)) as (half, full):
            with half:
                load(2)
            with full:
                load(4)
    return builder.load(point)


@intrinsic
def _point(typing: Any, text: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return point_at(builder, context.make_helper(builder, text, args[0]), args[1])

    return types.int64(text, types.int64), generate


@helper
def _has_at(text: Any, part: Any, start: int) -> bool:
    k = 0
    while k < part._length and _point(text, start + k) == _point(part, k):
        k += 1
    return k == part._length


@helper
def _equals(first: Any, second: Any) -> bool:
    return first._length == second._length and _has_at(first, second, 0)


@helper
def _differs(first: Any, second: Any) -> bool:
    return not _equals(first, second)


@helper
def _has_part(text: Any, part: Any) -> bool:
    start = 0
    while start + part._length <= text._length and not _has_at(text, part, start):
        start += 1
    return start + part._length <= text._length


@helper
def _has_member(texts: Any, wanted: Any) -> bool:
    found = False
    for text in texts:
        found |= _equals(text, wanted)
    return found


@helper
def ordinal(text: Any) -> int:
    if text._length != 1:
        raise TypeError("ord() needs one character")
    return _point(text, 0)


@helper
def _parse(text: Any) -> int:
    is_negative = text._length > 0 and _point(text, 0) == 45
    k, value = int(is_negative), 0
    if not 0 < text._length - k < 19:
        raise ValueError("int() needs 1 to 18 digits")
    while k < text._length:
        digit = _point(text, k) - 48
        if not 0 <= digit <= 9:
            raise ValueError("int() needs the digits 0 to 9")
        k, value = k + 1, 10 * value + digit
    return -value if is_negative else value


@intrinsic
def integer(typing: Any, value: Any) -> Any:
    """`int(value)`."""
    if isinstance(value, WHOLE):  # Numba's own takes long to compile
        return types.int64(value), lambda c, b, _, args: c.cast(b, args[0], value, types.int64)
    return standard(typing, _parse if value == types.unicode_type else int, value)


def _comparison(otherwise: Any, of_texts: Any, of_tuple: Any = None) -> Any:
    @intrinsic
    def compare(typing: Any, first: Any, second: Any) -> Any:
        function = otherwise
        if second == types.unicode_type:
            if first == types.unicode_type:
                function = of_texts
            elif isinstance(first, types.UniTuple) and first.dtype == types.unicode_type:
                function = of_tuple or otherwise
        return standard(typing, function, first, second)

    return compare


equals = _comparison(operator.eq, _equals)
differs = _comparison(operator.ne, _differs)
contains = _comparison(operator.contains, _has_part, _has_member)
