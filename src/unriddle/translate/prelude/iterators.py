"""`itertools`. A tuple of a small, known size is built by nested loops, and stays in registers."""

import itertools
from collections.abc import Iterator
from typing import Any

from unriddle.translate.library.table import stands_for, stands_for_starred
from unriddle.translate.prelude.builtins import ABSENT
from unriddle.translate.prelude.intrinsics import (
    each_of,
    endless,
    hand_back_unless,
    in_any_order,
    is_short_record,
    is_shuffled,
    is_small_constant,
    marked,
    read_ahead,
)


@stands_for(itertools.product)
def product(*iterables: Any, repeat: int = 1) -> Any:
    hand_back_unless(repeat >= 0)
    pools = each_of(tuple, iterables) * repeat
    return _nested(pools) if is_short_record(pools) else product_of_all(pools)


def _nested(pools: Any) -> Iterator[Any]:
    if pools:
        for head in pools[0]:
            for tail in _nested(pools[1:]):
                yield head, *tail
    else:
        yield ()


@stands_for_starred(itertools.product)
def product_of_all(iterables: Any) -> Any:
    return _odometer([tuple(iterable) for iterable in iterables])


def _odometer(pools: Any) -> Iterator[Any]:
    places, k = [0] * len(pools), 0 if all(pools) else -1
    while k >= 0:
        yield tuple(pools[j][places[j]] for j in range(len(pools)))
        k = len(pools) - 1
        while k >= 0 and places[k] == len(pools[k]) - 1:
            places[k] = 0
            k -= 1
        if k >= 0:
            places[k] += 1


@stands_for(itertools.combinations)
def combinations(iterable: Any, r: int) -> Any:
    return _choose(tuple(iterable), r, 1)


@stands_for(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable: Any, r: int) -> Any:
    return _choose(tuple(iterable), r, 0)


def _choose(items: Any, r: int, gap: int) -> Any:
    """The places of two chosen items are at least `gap` apart."""
    hand_back_unless(r >= 0)
    pool, is_mixed = marked(items, False), is_shuffled(items)
    if is_small_constant(r) and (r < 2 or not is_mixed):
        return in_any_order(_choose_few(pool, r, gap, 0), is_mixed)
    return in_any_order(_choose_any(pool, r, gap, is_mixed), is_mixed)


def _choose_few(pool: Any, r: int, gap: int, first: int) -> Iterator[Any]:
    if r:
        for k in range(first, len(pool)):
            head = pool[k]
            for tail in _choose_few(pool, r - 1, gap, k + gap):
                yield head, *tail
    else:
        yield ()


def _choose_any(pool: Any, r: int, gap: int, is_mixed: bool) -> Iterator[Any]:
    places = [j * gap for j in range(r)]
    k = 0 if not r or places[-1] < len(pool) else -1
    while k >= 0:
        yield marked(tuple(pool[place] for place in places), is_mixed)
        k = r - 1
        while k >= 0 and places[k] == len(pool) - 1 - (r - 1 - k) * gap:
            k -= 1
        if k >= 0:
            places[k] += 1
            for j in range(k + 1, r):
                places[j] = places[j - 1] + gap


@stands_for(itertools.permutations)
def permutations(iterable: Any, r: Any = None) -> Any:
    items = tuple(iterable)
    pool, size = marked(items, False), len(items) if r is None else r
    hand_back_unless(size >= 0)
    if is_small_constant(size):
        return in_any_order(_arrange_few(pool, size, ()), is_shuffled(items))
    return in_any_order(_arrange_any(pool, size), is_shuffled(items))


def _arrange_few(pool: Any, r: int, taken: Any) -> Iterator[Any]:
    if r:
        for k in range(len(pool)):
            if k not in taken:
                yield from _arrange_few(pool, r - 1, (*taken, k))
    else:
        yield each_of(lambda k: pool[k], taken)


def _arrange_any(pool: Any, r: int) -> Iterator[Any]:
    """It steps through whole permutations, and skips those that differ only after the first `r`."""
    places = list(range(len(pool)))
    k = 0 if r <= len(pool) else -1
    while k >= 0:
        yield tuple(pool[places[j]] for j in range(r))
        places[r:] = places[r:][::-1]
        k = len(pool) - 2
        while k >= 0 and places[k] > places[k + 1]:
            k -= 1
        if k >= 0:
            j = len(pool) - 1
            while places[j] < places[k]:
                j -= 1
            places[k], places[j] = places[j], places[k]
            places[k + 1 :] = places[:k:-1]


@stands_for(itertools.chain)
def chain(*iterables: Any) -> Iterator[Any]:
    for items in iterables:
        yield from items


@stands_for_starred(itertools.chain)
@stands_for(itertools.chain.from_iterable)
def flatten(iterables: Any) -> Iterator[Any]:
    for items in iterables:
        yield from items


@stands_for(itertools.pairwise)
def pairwise(iterable: Any) -> Iterator[Any]:
    row = read_ahead(iterable)
    for k in range(1, len(row)):
        yield row[k - 1], row[k]


@stands_for(itertools.accumulate)
def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    row = read_ahead(iterable)
    if initial is None and not row:
        return
    total = row[0] if initial is None else initial
    for k in range(initial is None, len(row) + 1):
        yield total
        if k < len(row):
            total = total + row[k] if func is None else func(total, row[k])


@stands_for(itertools.count)
def count(start: Any = 0, step: Any = 1) -> Any:
    if type(start) is int and type(step) is int:
        return endless(_count(start, step), lambda k: start + k * step)
    return _count(start, step)


def _count(start: Any, step: Any) -> Iterator[Any]:
    while True:
        yield start
        start += step


@stands_for(itertools.repeat)
def repeat(item: Any, times: Any = ABSENT) -> Any:
    if times is ABSENT:
        return endless((item for _ in range(1 << 61)), lambda _: item)
    return (item for _ in range(times))


@stands_for(itertools.cycle)
def cycle(iterable: Any) -> Any:
    if isinstance(iterable, tuple | str):
        return endless(_cycle(iterable), lambda k: _in_turn(iterable, k))
    return _cycle(iterable)


def _cycle(iterable: Any) -> Iterator[Any]:
    saved = []
    for item in iterable:
        saved.append(item)
        yield item
    while saved:
        yield from saved


def _in_turn(items: Any, k: int) -> Any:
    hand_back_unless(items)
    return items[k % len(items)]


@stands_for(itertools.islice)
def islice(iterable: Any, first: Any, *rest: Any) -> Iterator[Any]:
    start, stop, step = (first or 0, *rest, 1)[:3] if rest else (0, first, 1)
    hand_back_unless(start >= 0 and (stop is None or stop > start) and step > 0)
    for k, item in enumerate(iterable):
        if k >= start and (k - start) % step == 0:
            yield item
        if k + 1 == stop:
            return


@stands_for(itertools.takewhile)
def takewhile(test: Any, iterable: Any) -> Iterator[Any]:
    for item in iterable:
        if not test(item):
            return
        yield item


@stands_for(itertools.dropwhile)
def dropwhile(test: Any, iterable: Any) -> Iterator[Any]:
    has_begun = False
    for item in iterable:
        has_begun = has_begun or not test(item)
        if has_begun:
            yield item


@stands_for(itertools.filterfalse)
def filterfalse(test: Any, iterable: Any) -> Any:
    return (item for item in iterable if not (item if test is None else test(item)))


@stands_for(itertools.compress)
def compress(data: Any, selectors: Any) -> Any:
    return (item for item, is_chosen in zip(data, selectors, strict=False) if is_chosen)


@stands_for(itertools.starmap)
def starmap(function: Any, iterable: Any) -> Any:
    return (function(*arguments) for arguments in iterable)


@stands_for(itertools.zip_longest)
def zip_longest(*iterables: Any, fillvalue: Any = None) -> Iterator[Any]:
    rows = each_of(read_ahead, iterables)
    for k in range(max(each_of(len, rows))):
        yield each_of(lambda row: row[k] if k < len(row) else fillvalue, rows)  # noqa: B023


@stands_for(itertools.groupby)
def groupby(iterable: Any, key: Any = None) -> Iterator[Any]:
    row, first = tuple(read_ahead(iterable)), 0
    keys = row if key is None else tuple(map(key, row))
    for k in range(1, len(row) + 1):
        if k == len(row) or keys[k] != keys[first]:
            yield keys[first], iter(row[first:k])
            first = k
