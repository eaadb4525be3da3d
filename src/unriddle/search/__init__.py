"""Optimal search over a graph that is given by its moves.

A *state* is any hashable value. `successors(state)` yields its *moves*, each a pair
`(next_state, cost)`. A *heuristic* estimates the cost from a state to the nearest goal, and never
overestimates it.

>>> found = shortest_path(1, lambda n: [(n + 1, 1), (2 * n, 1)], lambda n: n == 10)
>>> found.cost, found.path
(4, [1, 2, 4, 5, 10])

Every function here takes these keywords:

engine
    `"plain"` runs your functions as they are. `"compiled"` compiles them together with the
    search; states must then be integers or tuples of integers, and arithmetic wraps at 64 bits.
context
    Any tables that your functions need. Each that has a second parameter receives it there.
max_states, max_cost, max_seconds, max_memory
    Limits on states expanded, on the cost of a path, on time and on bytes. Reaching one raises
    `LimitExceeded`.
"""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Protocol

from unriddle._errors import (
    InputError,
    NoSolution,
    UnriddleError,
    one_of,
    whole_number,
)
from unriddle.compute.memory import Memory, out_of_memory_is_a_limit
from unriddle.search import plain
from unriddle.search.paths import AllShortestPaths, Distances, PathGraph, ShortestPath
from unriddle.search.problem import AnyOf, Cost, Problem, Route, S, never, pose
from unriddle.search.watch import Stats, Watch, check_limit

__all__ = [
    "ALGORITHMS",
    "ENGINES",
    "AllShortestPaths",
    "AnyOf",
    "Distances",
    "ShortestPath",
    "Stats",
    "all_shortest_paths",
    "distances",
    "shortest_path",
]

ALGORITHMS = ("bfs", "dijkstra", "astar", "iddfs", "ida")
ENGINES = ("plain", "compiled")

_UNINFORMED = {"astar": "dijkstra", "ida": "iddfs"}  # what each is with no heuristic


@out_of_memory_is_a_limit
def shortest_path(
    start: S | AnyOf[S],
    successors: Callable[..., Iterable[tuple[S, Cost]]],
    is_goal: Callable[..., object],
    heuristic: Callable[..., Cost] | None = None,
    *,
    algorithm: str | None = None,
    engine: str = "plain",
    context: object = None,
    table_size: int = 1 << 20,
    max_states: int | None = None,
    max_cost: Cost | None = None,
    max_seconds: float | None = None,
    max_memory: Memory = None,
) -> ShortestPath[S]:
    """A cheapest path from `start` to a goal. Raises `NoSolution` if there is none.

    `algorithm` is one of `ALGORITHMS`: by default A* with a heuristic, and Dijkstra's without.
    `"iddfs"` and `"ida"` remember at most `table_size` states.
    """
    problem = pose(start, successors, is_goal, heuristic, context)
    algorithm = _choose(algorithm, ALGORITHMS, problem)
    table_size = whole_number("table_size", table_size)
    watch = Watch(max_states, max_cost, max_seconds, max_memory)
    with _running(engine, watch) as solver:
        route = solver.shortest_path(problem, algorithm, table_size, watch)
    if route is None:
        raise _no_solution()
    return ShortestPath(*route, watch.stats())


@out_of_memory_is_a_limit
def distances(
    start: S | AnyOf[S],
    successors: Callable[..., Iterable[tuple[S, Cost]]],
    *,
    within: Cost | None = None,
    algorithm: str | None = None,
    engine: str = "plain",
    context: object = None,
    max_states: int | None = None,
    max_cost: Cost | None = None,
    max_seconds: float | None = None,
    max_memory: Memory = None,
) -> Distances[S]:
    """The least cost of each state that can be reached, or reached for at most `within`.

    `algorithm` is `"dijkstra"` (the default) or `"bfs"`.
    """
    problem = pose(start, successors, never, None, context)
    algorithm = _choose(algorithm, ("bfs", "dijkstra"), problem)
    watch = Watch(max_states, max_cost, max_seconds, max_memory)
    watch.horizon = check_limit("within", within)
    with _running(engine, watch) as solver:
        return Distances(solver.distances(problem, algorithm, watch), watch.stats())


@out_of_memory_is_a_limit
def all_shortest_paths(
    start: S | AnyOf[S],
    successors: Callable[..., Iterable[tuple[S, Cost]]],
    is_goal: Callable[..., object],
    heuristic: Callable[..., Cost] | None = None,
    *,
    algorithm: str | None = None,
    engine: str = "plain",
    context: object = None,
    max_states: int | None = None,
    max_cost: Cost | None = None,
    max_seconds: float | None = None,
    max_memory: Memory = None,
) -> AllShortestPaths[S]:
    """Every cheapest path from `start` to a goal. Raises `NoSolution` if there is none.

    `algorithm` is `"bfs"`, `"dijkstra"` or `"astar"`, with the default of `shortest_path`.
    """
    problem = pose(start, successors, is_goal, heuristic, context)
    algorithm = _choose(algorithm, ("bfs", "dijkstra", "astar"), problem)
    watch = Watch(max_states, max_cost, max_seconds, max_memory)
    with _running(engine, watch) as solver:
        found = solver.all_shortest_paths(problem, algorithm, watch)
    if found is None:
        raise _no_solution()
    return AllShortestPaths(*found, watch.stats())


class _Engine(Protocol):
    def shortest_path(
        self, problem: Problem, algorithm: str, table_size: int, watch: Watch
    ) -> Route | None: ...

    def distances(self, problem: Problem, algorithm: str, watch: Watch) -> Mapping[Any, Cost]: ...

    def all_shortest_paths(
        self, problem: Problem, algorithm: str, watch: Watch
    ) -> tuple[Cost, PathGraph[Any]] | None: ...


def _choose(algorithm: str | None, allowed: tuple[str, ...], problem: Problem) -> str:
    if algorithm is None:
        return "dijkstra" if problem.heuristic is None else "astar"
    one_of("algorithm", algorithm, allowed)
    if problem.heuristic is None:
        return _UNINFORMED.get(algorithm, algorithm)
    if algorithm not in _UNINFORMED:
        raise InputError(f"algorithm={algorithm!r} uses no heuristic: choose 'astar' or 'ida'")
    return algorithm


@contextmanager
def _running(engine: str, watch: Watch) -> Iterator[_Engine]:
    """The engine of that name. Errors from the user's own code pass through as they are."""
    one_of("engine", engine, ENGINES)
    if engine == "compiled":
        with watch.compiling():
            from unriddle.search import compiled
    try:
        yield compiled if engine == "compiled" else plain
    except UnriddleError:
        raise
    except (TypeError, ValueError) as error:
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__package__") != __name__:
            raise
        raise InputError(
            "successors must give (next_state, cost) pairs, with hashable states, "
            f"and costs and estimates must be numbers: {error}"
        ) from error


def _no_solution() -> NoSolution:
    return NoSolution("no goal can be reached from the start")
