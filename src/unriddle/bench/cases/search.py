"""Search: the same functions under a hand-written `heapq` loop, and under each engine."""

from collections.abc import Callable, Iterator
from functools import partial
from heapq import heappop, heappush
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from unriddle import search
from unriddle._errors import InputError
from unriddle._text import Source
from unriddle.bench.runner import Case

Moves: TypeAlias = Iterator[tuple[int, int]]

SIDE, SEED = 250, 1

# The eight puzzle has a hexadecimal digit for each place, and 0 for the blank.
SCRAMBLED, SORTED = 0x102_348_765, 0x123_456_780  # 19 moves apart
BESIDE = [[1, 3], [0, 2, 4], [1, 5], [0, 4, 6], [1, 3, 5, 7], [2, 4, 8], [3, 7], [4, 6, 8], [5, 7]]


class _Found(NamedTuple):
    cost: float
    goal: int
    table_bytes: int


def cases(source: Source | None) -> Iterator[Case]:
    if source is not None:
        raise InputError("search reads no file; a search's own time is in its `stats`")
    yield _case("the eight puzzle", SCRAMBLED, _slides, _is_sorted, BESIDE)
    prices = np.random.default_rng(SEED).integers(1, 10, SIDE * SIDE).tolist()
    yield _case(f"a {SIDE}×{SIDE} grid with prices", 0, _steps, _is_far_corner, prices)


def _slides(tiles: int, beside: list[list[int]]) -> Moves:
    blank = 0
    while tiles >> 4 * blank & 15:
        blank += 1
    for place in beside[blank]:
        tile = tiles >> 4 * place & 15
        yield tiles - (tile << 4 * place) + (tile << 4 * blank), 1


def _is_sorted(tiles: int) -> bool:
    return tiles == SORTED


def _steps(cell: int, prices: list[int]) -> Moves:
    row, column = divmod(cell, SIDE)
    for r, c in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
        if 0 <= r < SIDE and 0 <= c < SIDE:
            yield r * SIDE + c, prices[r * SIDE + c]


def _is_far_corner(cell: int) -> bool:
    return cell == SIDE * SIDE - 1


def _case(
    title: str,
    start: int,
    successors: Callable[[int, Any], Moves],
    is_goal: Callable[[int], bool],
    context: Any,
) -> Case:
    def by_heapq() -> _Found:
        costs, parents, heap = {start: 0}, {start: start}, [(0, start)]
        while not is_goal(heap[0][1]):
            cost, state = heappop(heap)
            if cost == costs[state]:
                for after, price in successors(state, context):
                    if after not in costs or cost + price < costs[after]:
                        costs[after], parents[after] = cost + price, state
                        heappush(heap, (cost + price, after))
        return _Found(*heap[0], 0)

    def by_engine(engine: str) -> _Found:
        found = search.shortest_path(start, successors, is_goal, engine=engine, context=context)
        return _Found(found.cost, found.path[-1], found.stats.memory or 0)

    engines = {engine: partial(by_engine, engine) for engine in search.ENGINES}
    return Case(
        title=f"search: {title}",
        entrants={"heapq": by_heapq, **engines},
        answer=lambda found: (found.cost, found.goal),
        mapped=lambda found: found.table_bytes,
    )
