"""The plain engine: the algorithms as they stand, on any hashable state. It is the reference."""

from __future__ import annotations

from collections.abc import Iterator

from unriddle.search.plain import astar, bfs, dijkstra, ida, iddfs
from unriddle.search.problem import Move, Problem, Route, Seen, State, checked_cost
from unriddle.search.watch import Watch

BEST_FIRST = {"bfs": bfs.goals, "dijkstra": dijkstra.goals, "astar": astar.goals}


def goals(problem: Problem, algorithm: str, seen: Seen, watch: Watch) -> Iterator[State]:
    """The goals within the horizon, nearest first. `seen` is filled on the way."""
    problem, best, arrivals = problem.bound(), seen.best, seen.arrivals
    successors = problem.successors

    def noting_arrivals(state: State) -> Iterator[Move]:
        assert arrivals is not None
        cost = best[state]
        for child, step in successors(state):
            step = checked_cost(state, step)
            yield child, step
            if cost + step == best.get(child):
                arrivals.setdefault(child, []).append((state, cost + step))

    if arrivals is not None:
        problem = problem._replace(successors=noting_arrivals)
    return BEST_FIRST[algorithm](problem, seen, watch)


def deepen(problem: Problem, table_size: int, watch: Watch) -> Route | None:
    return iddfs.deepen(ida.Passes(problem.bound(), table_size, watch), watch)
