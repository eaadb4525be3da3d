"""Optimal search over a graph that is given by its moves.

A *state* is any hashable value. `successors(state)` yields its *moves*, each a pair
`(next_state, cost)`. A *heuristic* estimates the cost from a state to the nearest goal, and never
overestimates it.

>>> found = shortest_path(1, lambda n: [(n + 1, 1), (2 * n, 1)], lambda n: n == 10)
>>> found.cost, found.path
(4, [1, 2, 4, 5, 10])

Every function here takes these keywords:

engine
    By default a search starts in plain Python, and once it has run for long enough your functions
    are translated to machine code. `"plain"` never does that, and `"compiled"` does it at once.
cost
    The cost of every move, if `successors` gives bare states.
context
    Any tables that your functions need. Each that has a second parameter receives it there.
max_states, max_cost, max_seconds, memory
    Limits on states expanded, on the cost of a path, on time and on bytes. Reaching one raises
    `LimitExceeded`. `max_memory` is another name for `memory`.
progress
    A function that is told now and then how many states have been expanded.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from math import inf

from unriddle._errors import InputError, LimitExceeded, NoSolution, limit, one_of, whole_number
from unriddle.compute.memory import Memory, out_of_memory_is_a_limit
from unriddle.compute.progress import Meter, Reporter, supervised
from unriddle.search import plain, switch
from unriddle.search.paths import AllShortestPaths, Distances, PathGraph, ShortestPath, ancestry
from unriddle.search.problem import AnyOf, Cost, Problem, S, Seen, has_forgotten_costs, never, pose
from unriddle.search.watch import Stats, Watch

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
ENGINES = ("plain", "compiled", "auto")

_UNINFORMED = {"astar": "dijkstra", "ida": "iddfs"}  # what each is with no heuristic
_NO_GOAL = "no goal can be reached from the start"
_ADD_COST = "Give each move its cost, or pass cost=1 if all cost the same"


@out_of_memory_is_a_limit
def shortest_path(
    start: S | AnyOf[S],
    successors: Callable[..., Iterable[tuple[S, Cost]] | Iterable[S]],
    is_goal: Callable[..., object],
    heuristic: Callable[..., Cost] | None = None,
    *,
    algorithm: str | None = None,
    engine: str | None = "auto",
    cost: Cost | None = None,
    context: object = None,
    table_size: int = 1 << 20,
    max_states: int | None = None,
    max_cost: Cost | None = None,
    max_seconds: float | None = None,
    memory: Memory = None,
    max_memory: Memory = None,
    progress: Reporter = None,
) -> ShortestPath[S]:
    """A cheapest path from `start` to a goal. Raises `NoSolution` if there is none.

    `algorithm` is one of `ALGORITHMS`: by default A* with a heuristic, and Dijkstra's without.
    `"iddfs"` and `"ida"` remember at most `table_size` states.
    """
    problem = pose(start, successors, is_goal, heuristic, context, cost)
    algorithm = _choose(algorithm, ALGORITHMS, problem)
    table_size = whole_number("table_size", table_size)
    watch = Watch(max_states, max_cost, max_seconds, memory, max_memory)
    with _running(problem, watch, progress):
        if algorithm in plain.BEST_FIRST:
            goals, explored = switch.explore(problem, algorithm, _engine(engine), watch)
            route = explored.route(goals[0]) if goals else None
        else:
            route = switch.deepen(problem, table_size, _engine(engine), watch)
        if route is None:
            raise NoSolution(_NO_GOAL)
    return ShortestPath(*route, watch.stats())


@out_of_memory_is_a_limit
def distances(
    start: S | AnyOf[S],
    successors: Callable[..., Iterable[tuple[S, Cost]] | Iterable[S]],
    *,
    within: Cost | None = None,
    algorithm: str | None = None,
    engine: str | None = "auto",
    cost: Cost | None = None,
    context: object = None,
    max_states: int | None = None,
    max_cost: Cost | None = None,
    max_seconds: float | None = None,
    memory: Memory = None,
    max_memory: Memory = None,
    progress: Reporter = None,
) -> Distances[S]:
    """The least cost of each state that can be reached, or reached for at most `within`.

    `algorithm` is `"dijkstra"` (the default) or `"bfs"`.
    """
    problem = pose(start, successors, never, None, context, cost)
    algorithm = _choose(algorithm, ("bfs", "dijkstra"), problem)
    watch = Watch(max_states, max_cost, max_seconds, memory, max_memory)
    watch.horizon = horizon = limit("within", within)
    with _running(problem, watch, progress):
        _, explored = switch.explore(problem, algorithm, _engine(engine), watch)
    if isinstance(explored, Seen) and horizon < inf:
        near = {state: cost for state, cost in explored.best.items() if cost <= horizon}
        explored = explored._replace(best=near)
    return Distances(explored.best, watch.stats(), explored)


@out_of_memory_is_a_limit
def all_shortest_paths(
    start: S | AnyOf[S],
    successors: Callable[..., Iterable[tuple[S, Cost]] | Iterable[S]],
    is_goal: Callable[..., object],
    heuristic: Callable[..., Cost] | None = None,
    *,
    algorithm: str | None = None,
    engine: str | None = "auto",
    cost: Cost | None = None,
    context: object = None,
    max_states: int | None = None,
    max_cost: Cost | None = None,
    max_seconds: float | None = None,
    memory: Memory = None,
    max_memory: Memory = None,
    progress: Reporter = None,
) -> AllShortestPaths[S]:
    """Every cheapest path from `start` to a goal. Raises `NoSolution` if there is none.

    `algorithm` is `"bfs"`, `"dijkstra"` or `"astar"`, with the default of `shortest_path`.
    """
    problem = pose(start, successors, is_goal, heuristic, context, cost)
    algorithm = _choose(algorithm, ("bfs", "dijkstra", "astar"), problem)
    watch = Watch(max_states, max_cost, max_seconds, memory, max_memory)
    with _running(problem, watch, progress):
        goals, explored = switch.explore(problem, algorithm, _engine(engine), watch, wants_all=True)
        if not goals:
            raise NoSolution(_NO_GOAL)
    graph = PathGraph(frozenset(problem.starts), goals, ancestry(goals, explored.parents_of))
    return AllShortestPaths(explored.best[goals[-1]], graph, watch.stats())


def _engine(engine: str | None) -> str:
    return "auto" if engine is None else one_of("engine", engine, ENGINES)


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
def _running(problem: Problem, watch: Watch, progress: Reporter) -> Iterator[None]:
    """The user's own errors pass through as they are, unless a forgotten cost led to one."""
    try:
        with supervised(progress, None), Meter("states expanded") as watch.meter:
            yield
    except LimitExceeded:
        raise
    except Exception as error:
        if has_forgotten_costs(problem):
            if isinstance(error, NoSolution):
                raise NoSolution(
                    f"{error}; but successors seems to give bare states. {_ADD_COST}"
                ) from None
            raise InputError(f"successors seems to give bare states. {_ADD_COST}") from error
        import traceback

        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        is_ours = frame.f_globals.get("__name__", "").startswith(__name__)
        if isinstance(error, InputError) or not (
            is_ours and isinstance(error, TypeError | ValueError)
        ):
            raise
        moves = "(next_state, cost) pairs" if problem.cost is None else "states"
        advice = f". {_ADD_COST}" if "unpack" in str(error) or "'str'" in str(error) else ""
        raise InputError(
            f"successors must give {moves}, with hashable states, and costs and estimates must be "
            f"numbers: {error}{advice}"
        ) from error
