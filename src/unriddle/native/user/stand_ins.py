"""Python that is compiled in place of built-ins that Numba lacks.

Each function named `..._for` chooses the code for the type of its first argument.
"""

import itertools
import operator
from typing import Any

from numba.core import types
from numba.core.errors import TypingError
from numba.cpython.unsafe.tuple import tuple_setitem

from unriddle.native.marks import Function
from unriddle.native.user.operations import emit
from unriddle.native.user.tuples import as_member, is_even_tuple, part_with_members
from unriddle.native.user.words import blank


def tuple_for(kind: Any, state: Any) -> Function:
    """A tuple's length is part of its type, so one made from a list is like one in the state."""
    if isinstance(kind, types.BaseTuple):
        return lambda members: members
    if not isinstance(kind, types.IterableType):
        raise TypingError(f"<<tuple() cannot be made of {kind}>>")
    empty = blank(part_with_members(state, kind.iterator_type.yield_type))
    wrong_length = f"tuple() can make only a tuple of the state's length, {len(empty)}"

    def to_tuple(members: Any) -> Any:
        result, length = empty, 0
        for member in members:
            if length < len(empty):
                result = tuple_setitem(result, length, as_member(member, empty))
            length += 1
        if length != len(empty):
            raise ValueError(wrong_length)
        return result

    return to_tuple


def slice_for(kind: Any) -> Function:
    if is_even_tuple(kind):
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


# `min`, `max` and `sorted` with keywords. Numba has no `key` for the first two, and its sort is not
# stable.


def _extreme(beats: Any) -> Function:
    def extreme(members: Any, key: Any = None, default: Any = None) -> Any:
        items = [member for member in members]  # noqa: C416
        if default is not None:  # noqa: SIM102 (Numba drops the branch only if it stands alone)
            if not items:
                return default
        best = items[0]
        for item in items:
            if beats(item, best) if key is None else beats(key(item), key(best)):
                best = item
        return best

    return extreme


def _sorted(members: Any, key: Any, reverse: bool = False) -> Any:
    items, sign = [member for member in members], -1 if reverse else 1  # noqa: C416
    order = sorted([(key(item), sign * k) for k, item in enumerate(items)], reverse=reverse)
    return [items[abs(k)] for _, k in order]


WITH_KEYWORDS = {min: _extreme(operator.lt), max: _extreme(operator.gt), sorted: _sorted}


# The pairs of `itertools`, as lists


def _product(first: Any, second: Any) -> Any:
    seconds = [member for member in second]  # noqa: C416
    return [(a, b) for a in first for b in seconds]


def _square(members: Any) -> Any:
    items = [member for member in members]  # noqa: C416
    return [(a, b) for a in items for b in items]


def _pairs_where(is_wanted: Any) -> Function:
    def pairs(members: Any) -> Any:
        items = [member for member in members]  # noqa: C416
        places = range(len(items))
        return [(items[i], items[j]) for i in places for j in places if is_wanted(i, j)]

    return pairs


def _pairwise(members: Any) -> Any:
    items = [member for member in members]  # noqa: C416
    return [(items[k - 1], items[k]) for k in range(1, len(items))]


ITERTOOLS = {itertools.product: _product, itertools.pairwise: _pairwise}
ITERTOOLS_BY_TWO = {
    itertools.product: _square,
    itertools.permutations: _pairs_where(operator.ne),
    itertools.combinations: _pairs_where(operator.lt),
    itertools.combinations_with_replacement: _pairs_where(operator.le),
}
