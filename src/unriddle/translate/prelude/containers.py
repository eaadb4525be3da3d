"""Methods of lists, deques, dicts and Counters, and the modules that work on lists."""

import bisect
import copy
import heapq
from collections import Counter, deque
from functools import partial
from typing import Any

from unriddle.translate.library.table import stands_for, stands_for_starred
from unriddle.translate.prelude.builtins import ABSENT
from unriddle.translate.prelude.intrinsics import (
    as_sequence,
    hand_back_unless,
    is_shuffled,
    marked,
    require_immutable,
    shuffle_keys,
    stored_value,
)


@stands_for(list.count, tuple.count, deque.count)
def count(items: Any, wanted: Any) -> int:
    return sum(wanted in (item,) for item in items)  # `in` tries identity first, as `count` does


def has_equal(items: Any, wanted: Any) -> bool:
    return any(item == wanted for item in items)


@stands_for(bytes.count, bytearray.count)
def count_bytes(data: Any, wanted: int) -> int:
    hand_back_unless(0 <= wanted | 0 < 256)
    return sum(byte == wanted for byte in data)


@stands_for(list.remove, deque.remove)
def remove(items: Any, wanted: Any) -> None:
    del items[items.index(wanted)]


@stands_for(deque.popleft)
def popleft(items: Any) -> Any:
    first = items[0]
    del items[0]
    return first


@stands_for(deque.appendleft)
def appendleft(items: Any, item: Any) -> None:
    items.insert(0, item)


@stands_for(deque.extendleft)
def extendleft(items: Any, others: Any) -> None:
    for item in others:
        items.insert(0, item)


@stands_for(deque.rotate)
def rotate(items: Any, steps: int = 1) -> None:
    for _ in range(-steps % len(items) if items else 0):
        items.append(items.popleft())


@stands_for(int.__eq__, str.__eq__, bytes.__eq__, tuple.__eq__, frozenset.__eq__)
def equals(first: Any, second: Any) -> Any:
    hand_back_unless(type(first) is type(second))  # or else it may be NotImplemented
    return first == second


@stands_for(set.__contains__, frozenset.__contains__, dict.__contains__)
def contains(container: Any, wanted: Any) -> bool:
    return wanted in container


def _combined(cls: Any, method: Any, rows: Any, first: Any = ABSENT) -> Any:
    """`first.union(*rows)` and its like. With no `first`, it is `set.union(*rows)`."""
    hand_back_unless(first is not ABSENT or (rows and isinstance(rows[0], cls)))
    result = (rows[0] if first is ABSENT else first).copy()
    for k in range(first is ABSENT, len(rows)):
        result = method(result, rows[k])
    return result


for _cls in (set, frozenset):
    for _method in (_cls.union, _cls.intersection, _cls.difference):
        stands_for_starred(_method)(partial(_combined, _cls, _method))


def get_or_make(table: Any, key: Any, factory: Any) -> Any:
    """`table[key]`, for a defaultdict."""
    if key not in table:
        table[key] = factory()
    return stored_value(table, key)


@stands_for(dict.setdefault)
def setdefault(table: Any, key: Any, default: Any = None) -> Any:
    return get_or_make(table, key, lambda: default)


@stands_for(dict.pop)
def pop(table: Any, key: Any, default: Any = ABSENT) -> Any:
    if default is not ABSENT and key not in table:
        return default
    value = stored_value(table, key)
    del table[key]
    return value


@stands_for(dict.update)
def update(table: Any, other: Any) -> None:
    for key, value in other.items() if isinstance(other, dict) else other:
        table[key] = value


@stands_for(dict.fromkeys)
def fromkeys(keys: Any, value: Any = None) -> Any:
    return {key: value for key in keys}  # noqa: C420


@stands_for(Counter.update)
def tally(counts: Any, items: Any) -> None:
    if isinstance(items, dict):
        for key, number in items.items():
            counts[key] += number
    else:
        row = as_sequence(items)
        shuffle_keys(counts, is_shuffled(row))
        for item in marked(row, False):
            counts[item] += 1


@stands_for(Counter.subtract)
def subtract(counts: Any, items: Any) -> None:
    for key, number in Counter(items).items():
        counts[key] -= number


@stands_for(Counter.elements)
def elements(counts: Any) -> Any:
    return (key for key, number in counts.items() for _ in range(number))


def combine_counts(first: Any, second: Any, operation: Any) -> Any:
    """`+`, `-`, `|` or `&` of two Counters, which keep only what is positive."""
    result: Any = Counter()
    for key, number in first.items():
        if (combined := operation(number, second[key])) > 0:
            result[key] = combined
    for key, number in second.items():
        if key not in first and (combined := operation(0, number)) > 0:
            result[key] = combined
    return result


def compare_counts(first: Any, second: Any, test: Any) -> bool:
    return all(test(n, second[key]) for key, n in first.items()) and all(
        test(first[key], n) for key, n in second.items()
    )


@stands_for(Counter.total)
def total(counts: Any) -> Any:
    return sum(counts.values())


@stands_for(Counter.most_common)
def most_common(counts: Any, n: int | None = None) -> list[Any]:
    hand_back_unless(n is None or n >= 0)
    return sorted(counts.items(), key=lambda entry: entry[1], reverse=True)[:n]


@stands_for(copy.copy)
def shallow_copy(value: Any) -> Any:
    return value if isinstance(value, tuple | frozenset | str | int) else value.copy()


@stands_for(copy.deepcopy)
def deep_copy(rows: Any) -> Any:
    """Of a list, or a list of lists. A row that is there twice would have to stay shared."""
    copies = []
    for k, row in enumerate(rows):
        if isinstance(row, list):
            hand_back_unless(not any(row is rows[j] for j in range(k)))
            copies.append([require_immutable(item) for item in row])
        else:
            copies.append(require_immutable(row))
    return copies if isinstance(rows, list) else require_immutable(rows)


@stands_for(heapq.heappush)
def heappush(heap: list[Any], item: Any) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, 0)


@stands_for(heapq.heappop)
def heappop(heap: list[Any]) -> Any:
    least = heap[0]
    heap[0] = heap[-1]
    heap.pop()
    if heap:
        _sink(heap, 0)
    return least


@stands_for(heapq.heapify)
def heapify(heap: list[Any]) -> None:
    for k in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, k)


@stands_for(heapq.heapreplace)
def heapreplace(heap: list[Any], item: Any) -> Any:
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


@stands_for(heapq.heappushpop)
def heappushpop(heap: list[Any], item: Any) -> Any:
    hand_back_unless(isinstance(heap, list))
    return heapreplace(heap, item) if heap and heap[0] < item else item


@stands_for(heapq.nsmallest)
def nsmallest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    hand_back_unless(n > 0)
    return sorted(iterable, key=key)[:n]


@stands_for(heapq.nlargest)
def nlargest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    hand_back_unless(n > 0)
    return sorted(iterable, key=key, reverse=True)[:n]


def _rise(heap: list[Any], place: int, top: int) -> None:
    item = heap[place]
    while place > top and item < heap[(place - 1) // 2]:
        heap[place] = heap[(place - 1) // 2]
        place = (place - 1) // 2
    heap[place] = item


def _sink(heap: list[Any], top: int) -> None:
    """To the bottom and then back up, as `heapq` does, so that the list comes out the same."""
    place, item = top, heap[top]
    while (child := 2 * place + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[place] = heap[child]
        place = child
    heap[place] = item
    _rise(heap, place, top)


def _bisect(items: Any, low: int, high: int | None, is_further: Any) -> int:
    hand_back_unless(low >= 0 and (high is None or high >= 0))
    end = len(items) if high is None else high
    while low < end:
        middle = (low + end) // 2
        if is_further(items[middle]):
            low = middle + 1
        else:
            end = middle
    return low


@stands_for(bisect.bisect_left)
def bisect_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _bisect(a, lo, hi, lambda item: (item if key is None else key(item)) < x)


@stands_for(bisect.bisect_right)
def bisect_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _bisect(a, lo, hi, lambda item: not x < (item if key is None else key(item)))


@stands_for(bisect.insort_left)
def insort_left(a: Any, x: Any) -> None:
    a.insert(bisect_left(a, x), x)


@stands_for(bisect.insort_right)
def insort(a: Any, x: Any) -> None:
    a.insert(bisect_right(a, x), x)
