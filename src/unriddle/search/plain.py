"""The plain engine: the algorithms as they stand, on any hashable state."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import inf

from unriddle.search import astar, bfs, dijkstra, ida, iddfs
from unriddle.search.paths import PathGraph, ancestry
from unriddle.search.problem import Cost, Move, Problem, Route, State, checked_cost, route
from unriddle.search.watch import Watch

_GOALS = {"bfs": bfs.goals, "dijkstra": dijkstra.goals, "astar": astar.goals}


def shortest_path(problem: Problem, algorithm: str, table_size: int, watch: Watch) -> Route | None:
    if algorithm not in _GOALS:
        return iddfs.deepen(ida.Passes(problem.bound(), table_size, watch), watch)
    trail = next(_GOALS[algorithm](problem.bound(), {}, watch), None)
    return None if trail is None else route(trail)


def distances(problem: Problem, algorithm: str, watch: Watch) -> Mapping[State, Cost]:
    best: dict[State, Cost] = {}
    next(_GOALS[algorithm](problem.bound(), best, watch), None)
    if watch.horizon == inf:
        return best
    return {state: cost for state, cost in best.items() if cost <= watch.horizon}


def all_shortest_paths(
    problem: Problem, algorithm: str, watch: Watch
) -> tuple[Cost, PathGraph[State]] | None:
    problem = problem.bound()
    best: dict[State, Cost] = {}
    arrivals: dict[State, list[Move]] = {}

    def noting_arrivals(state: State) -> Iterator[Move]:
        cost = best[state]
        for child, step in problem.successors(state):
            step = checked_cost(state, step)
            yield child, step
            if cost + step == best.get(child):
                arrivals.setdefault(child, []).append((state, cost + step))

    def parents_of(state: State) -> list[State]:
        return [parent for parent, cost in arrivals.get(state, ()) if cost == best[state]]

    goals = []
    for goal, cost, _ in _GOALS[algorithm](
        problem._replace(successors=noting_arrivals), best, watch
    ):
        goals.append(goal)
        watch.horizon = cost
    if not goals:
        return None
    return watch.horizon, PathGraph(frozenset(problem.starts), goals, ancestry(goals, parents_of))
