"""Solving a puzzle's file, by hand or by the library. `python solve.py FILE WAY` prints the cost.

It imports nothing of ours until it has to, so that a fresh process pays only for its own way.
"""

import sys
from heapq import heappop, heappush
from math import inf
from types import ModuleType
from typing import Any

HEAPQ = "heapq"


def load(file: str) -> Any:
    """The module that defines `start`, `successors`, `is_goal`, and perhaps `heuristic`."""
    puzzle = sys.modules["puzzle"] = ModuleType("puzzle")
    puzzle.__file__, puzzle.heuristic = file, None  # type: ignore[attr-defined]
    with open(file, "rb") as source:  # noqa: PTH123
        exec(compile(source.read(), file, "exec"), vars(puzzle))
    return puzzle


def solve(puzzle: Any, way: str) -> tuple[float, int]:
    """The least cost, and the bytes that the compiled engine held."""
    if way == HEAPQ:
        return by_heapq(puzzle.start, puzzle.successors, puzzle.is_goal, puzzle.heuristic), 0
    from unriddle import search

    found = search.shortest_path(
        puzzle.start, puzzle.successors, puzzle.is_goal, puzzle.heuristic, engine=way
    )
    return found.cost, found.stats.memory or 0


def by_heapq(start: Any, successors: Any, is_goal: Any, heuristic: Any) -> float:
    """The loop that people write. It breaks ties as the library does, so as to do the same work."""
    costs, parents, heap = {start: 0}, {}, [(0, 0, 0, start)]
    serial, next_serial = 0, -1 if heuristic else 1
    while heap:
        _, _, cost, state = heappop(heap)
        if cost > costs[state]:
            continue
        if is_goal(state):
            return cost
        for child, step in successors(state):
            total = cost + step
            if total < costs.get(child, inf):
                costs[child], parents[child] = total, state
                serial += next_serial
                heappush(
                    heap, (total + heuristic(child) if heuristic else total, serial, total, child)
                )
    return inf


if __name__ == "__main__":
    print(float(solve(load(sys.argv[1]), sys.argv[2])[0]))
