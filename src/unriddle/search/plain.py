"""The plain engine: the algorithms as they stand, on any hashable state."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import inf

from unriddle.search import astar, bfs, dijkstra, ida, iddfs
from unriddle.search.paths import PathGraph, ancestry
from unriddle.search.problem import Cost, Move, Problem, Route, Seen, State, checked_cost
from unriddle.search.watch import Watch

_GOALS = {"bfs": bfs.goals, "dijkstra": dijkstra.goals, "astar": astar.goals}


def shortest_path(problem: Problem, algorithm: str, table_size: int, watch: Watch) -> Route | None:
    if algorithm not in _GOALS:
        return iddfs.deepen(ida.Passes(problem.bound(), table_size, watch), watch)
    seen = Seen({}, {})
    return next(map(seen.route, _GOALS[algorithm](problem.bound(), seen, watch)), None)


def distances(problem: Problem, algorithm: str, watch: Watch) -> Mapping[State, Cost]:
    best: dict[State, Cost] = {}
    next(_GOALS[algorithm](problem.bound(), Seen(best, {}), watch), None)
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
    noting = problem._replace(successors=noting_arrivals)
    for goal in _GOALS[algorithm](noting, Seen(best, {}), watch):
        goals.append(goal)
        watch.horizon = best[goal]
    if not goals:
        return None
    return watch.horizon, PathGraph(frozenset(problem.starts), goals, ancestry(goals, parents_of))
