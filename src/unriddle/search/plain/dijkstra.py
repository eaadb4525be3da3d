"""Dijkstra's algorithm: always expand the cheapest state that is waiting.

States are discovered as the search goes. The queue is a heap of the distinct costs, each with its
one state or a list of several. So states are never compared with each other, and where many share
a cost, most of them skip the heap. An entry that has been beaten is dropped when its turn comes.

The loop is written out, here and in `astar`, because a Python call would cost as much as a move.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from heapq import heappop, heappush
from math import inf
from typing import Any

from unriddle.search.problem import (
    Cost,
    Frontier,
    Problem,
    Seen,
    State,
    checked_cost,
    kind_and_zero,
)
from unriddle.search.watch import Watch


def goals(problem: Problem, seen: Seen, watch: Watch) -> Iterator[State]:
    """The goals, nearest first."""
    successors, is_goal = problem.successors, problem.is_goal
    best, parents, _ = seen
    best.update(dict.fromkeys(problem.starts, 0))
    waiting: dict[Cost, Any] = {0: list(problem.starts)}
    costs: list[Cost] = [0]
    ceiling = min(watch.horizon, watch.max_cost)
    kind, zero = kind_and_zero(0)
    expanded = generated = due = 0
    while costs:
        least = heappop(costs)
        states = waiting.pop(least)
        for state in states if type(states) is list else (states,):
            cost = best[state]
            if cost < least:
                continue
            if cost > ceiling and watch.is_past_horizon(cost):
                costs.clear()
                break
            if is_goal(state):
                watch.record(expanded, generated, len(best))
                yield state
                ceiling = min(ceiling, watch.horizon)
                continue
            if expanded == due:
                frontier = partial(_frontier, state, states, cost, waiting)
                due = watch.allowance(expanded, generated, len(best), frontier)
            expanded += 1
            for child, step in successors(state):
                generated += 1
                if type(step) is not kind or not step >= zero:
                    step = checked_cost(state, step)
                    kind, zero = kind_and_zero(step)
                total = cost + step
                if total < best.get(child, inf):
                    best[child] = total
                    parents[child] = state
                    peers = waiting.setdefault(total, child)
                    if peers is child:
                        heappush(costs, total)
                    elif type(peers) is list:
                        peers.append(child)
                    else:
                        waiting[total] = [peers, child]
    watch.record(expanded, generated, len(best))


def _frontier(state: State, states: Any, cost: Cost, waiting: dict[Cost, Any]) -> Frontier:
    rest = states[states.index(state) :] if type(states) is list else state
    groups = ((cost, rest), *waiting.items())
    return Frontier([(total, total, peer) for total, peers in groups for peer in as_list(peers)])


def as_list(peers: Any) -> list[Any]:
    """The entries that wait under one priority."""
    return peers if type(peers) is list else [peers]
