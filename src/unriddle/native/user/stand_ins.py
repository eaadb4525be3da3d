"""Python that is compiled in place of built-ins that Numba lacks.

Each function named `..._for` chooses the code for the type of its first argument.
"""

from typing import Any

import numpy as np
from numba.core import types
from numba.core.errors import TypingError
from numba.cpython.unsafe.tuple import tuple_setitem

from unriddle.native.marks import Function
from unriddle.native.user.operations import WHOLE, emit
from unriddle.native.user.tuples import is_flat_tuple


def tuple_for(kind: Any, width: int) -> Function:
    """A tuple's length is part of its type, so one made from a list gets the state's length."""
    if isinstance(kind, types.BaseTuple):
        return lambda members: members
    if not isinstance(getattr(kind, "dtype", None), WHOLE):
        raise TypingError(f"<<tuple() can be made only of integers, not of {kind}>>")
    blank = (0,) * width

    def to_tuple(members: Any) -> Any:
        if len(members) != len(blank):
            raise ValueError("tuple() can make only a tuple of the state's length")
        result = blank
        for k in range(len(blank)):
            result = tuple_setitem(result, k, np.int64(members[k]))
        return result

    return to_tuple


def slice_for(kind: Any) -> Function:
    if is_flat_tuple(kind):
        return lambda whole, part: [member for member in whole][part]  # noqa: C416
    return lambda whole, part: whole[part]


def reversed_for(kind: Any) -> Function:
    if isinstance(kind, types.RangeType):
        return lambda r: range(r.start + (len(r) - 1) * r.step, r.start - r.step, -r.step)
    return lambda members: members[::-1]


def any_of(members: Any) -> bool:
    return sum(1 for member in members if member) > 0


def all_of(members: Any) -> bool:
    return sum(1 for member in members if not member) == 0


def emit_all(moves: Any, returned: Any) -> int:
    count = 0
    for move in returned:
        count = emit(moves, count, move)
    return count
