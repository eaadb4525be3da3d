"""The built-in functions that loop."""

import functools
import math
import sys
from collections.abc import Iterator
from typing import Any

from unriddle.translate.library.table import stands_for, stands_for_starred
from unriddle.translate.prelude.intrinsics import (
    as_sequence,
    by_place,
    each_of,
    hand_back_unless,
    is_float,
    is_shuffled,
    is_straight,
    marked,
    require_plain_sum,
    sort_by,
)

_CORRECTS_SUMS = sys.version_info >= (3, 12)

ABSENT: Any = ...  # an argument that was not given


@stands_for(any)
def any_(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@stands_for(all)
def all_(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


@stands_for(sum)
def sum_(items: Any, start: Any = 0) -> Any:
    """Python corrects a sum of floats. Whether it does among ints depends on their sizes."""
    total, others = start, 0
    floats: Any = [] if _CORRECTS_SUMS and not is_straight() else ()  # vectors allow no list
    for item in items:
        if _CORRECTS_SUMS and is_float(item):
            floats += (item,)
        else:
            total = total + item
            others += 1
    require_plain_sum(total)
    if _CORRECTS_SUMS and (floats or is_float(start)):
        hand_back_unless(not others)
    return _corrected_sum(floats, total) if floats else total


def number_of(items: Any) -> int:
    """`len(list(items))`."""
    count = 0
    for _ in items:
        count += 1
    return count


def _corrected_sum(floats: Any, start: Any) -> float:
    """Neumaier's summation. Python begins it once the total is a float."""
    hand_back_unless(is_float(start) or (type(start) is int and abs(start) < 1 << 31))
    total, lost = start + floats[0] if isinstance(start, int) else start, 0.0
    for item in floats[isinstance(start, int) :]:
        rounded = total + item
        lost += (total - rounded) + item if abs(total) >= abs(item) else (item - rounded) + total
        total = rounded
    return total + lost if lost and math.isfinite(lost) else total


def extreme(items: Any, key: Any, default: Any, is_greatest: bool) -> Any:
    """`min` or `max`. Of equal keys the first wins, so among shuffled items a tie is undecided."""
    given = as_sequence(items)
    if not given:
        if default is ABSENT:
            raise ValueError
        return default
    row = marked(given, False)
    best = row[0]
    best_key = best if key is None else key(best)
    is_tied = False
    for k in range(1, len(row)):
        item = row[k]
        its_key = item if key is None else key(item)
        if its_key > best_key if is_greatest else its_key < best_key:
            best, best_key, is_tied = item, its_key, False
        elif is_shuffled(given) and not (its_key < best_key if is_greatest else its_key > best_key):
            is_tied = is_tied or item != best or type(item) is not type(best)
    hand_back_unless(not is_tied)
    return best


@stands_for(sorted)
def sorted_(items: Any, *, key: Any = None, reverse: Any = False) -> list[Any]:
    given = as_sequence(items)
    result = list(marked(given, False))
    _sort(result, key, reverse, is_shuffled(given))
    return result


@stands_for(list.sort)
def sort(items: list[Any], *, key: Any = None, reverse: Any = False) -> None:
    _sort(items, key, reverse, False)


def _sort(items: list[Any], key: Any, reverse: Any, ties_matter: bool) -> None:
    if reverse:
        items.reverse()
    sort_by(items, items if key is None else [key(item) for item in items], ties_matter)
    if reverse:
        items.reverse()


@stands_for(enumerate)
def enumerate_(iterable: Any, start: int = 0) -> Iterator[Any]:
    number = int(start)
    for item in iterable:
        yield number, item
        number += 1


@stands_for(zip)
def zip_(first: Any, *others: Any, strict: bool = False) -> Iterator[Any]:
    rows, k = each_of(by_place, others), 0
    for item in first:
        if False in each_of(lambda row: _has_place(k, *row), rows):  # noqa: B023
            hand_back_unless(not strict)
            return
        yield item, *each_of(lambda row: _at_place(k, *row), rows)  # noqa: B023
        k += 1
    hand_back_unless(not strict or True not in each_of(lambda row: _has_place(k, *row), rows))


def _has_place(k: int, is_endless: bool, row: Any) -> bool:
    return is_endless or k < len(row)


def _at_place(k: int, is_endless: bool, row: Any) -> Any:
    return row(k) if is_endless else row[k]


@stands_for_starred(zip)
def transposed(table: Any) -> Iterator[Any]:
    rows = [as_sequence(row) for row in table]
    for k in range(min(map(len, rows), default=0)):
        yield tuple(row[k] for row in rows)


@stands_for(map)
def map_(function: Any, first: Any, *others: Any) -> Iterator[Any]:
    if others:
        for items in zip(first, *others, strict=False):
            yield function(*items)
    else:
        for item in first:
            yield function(item)


@stands_for(filter)
def filter_(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if item if function is None else function(item):
            yield item


@stands_for(reversed)
def reversed_(items: Any) -> Iterator[Any]:
    hand_back_unless(not isinstance(items, Iterator))
    row = items if type(items) is range else as_sequence(items)
    for k in range(len(row) - 1, -1, -1):
        yield row[k]


@stands_for(iter)
def iter_(items: Any) -> Iterator[Any]:
    yield from items


def first_of(items: Any, default: Any = ABSENT) -> Any:
    """`next`, of a generator that is not used again."""
    for item in items:
        return item
    if default is ABSENT:
        raise StopIteration
    return default


@stands_for(functools.reduce)
def reduce(function: Any, items: Any, initial: Any = ABSENT) -> Any:
    row = as_sequence(items)
    if initial is ABSENT:
        hand_back_unless(row)
    result = row[0] if initial is ABSENT else initial
    for k in range(initial is ABSENT, len(row)):
        result = function(result, row[k])
    return result
