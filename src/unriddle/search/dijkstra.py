"""Dijkstra's algorithm: always expand the cheapest state that is waiting.

States are discovered as the search goes. The queue is a heap of the distinct costs, each with its
one trail or a list of several. So states are never compared with each other, and where many share
a cost, most of them skip the heap. A trail that has been beaten is dropped when its turn comes.

The loop is written out, here and in `astar`, because a Python call would cost as much as a move.
"""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from math import inf
from typing import Any

from unriddle.search.problem import Cost, Problem, State, Trail, checked_cost, kind_and_zero
from unriddle.search.watch import Watch


def goals(problem: Problem, best: dict[State, Cost], watch: Watch) -> Iterator[Trail]:
    """A shortest trail to each goal, nearest first. Fills `best` with the cost of each state."""
    successors, is_goal = problem.successors, problem.is_goal
    best.update(dict.fromkeys(problem.starts, 0))
    waiting: dict[Cost, Any] = {0: [(start, 0, None) for start in problem.starts]}
    costs: list[Cost] = [0]
    ceiling = min(watch.horizon, watch.max_cost)
    kind, zero = kind_and_zero(0)
    expanded = generated = due = 0
    while costs:
        peers = waiting.pop(heappop(costs))
        for trail in peers if type(peers) is list else (peers,):
            state, cost, _ = trail
            if cost > best[state]:
                continue
            if cost > ceiling and watch.is_past_horizon(cost):
                costs.clear()
                break
            if is_goal(state):
                watch.record(expanded, generated, len(best))
                yield trail
                ceiling = min(ceiling, watch.horizon)
                continue
            if expanded == due:
                due = watch.allowance(expanded, len(best))
            expanded += 1
            for child, step in successors(state):
                generated += 1
                if type(step) is not kind or not step >= zero:
                    step = checked_cost(state, step)
                    kind, zero = kind_and_zero(step)
                total = cost + step
                if total < best.get(child, inf):
                    best[child] = total
                    longer = child, total, trail
                    peers = waiting.setdefault(total, longer)
                    if peers is longer:
                        heappush(costs, total)
                    elif type(peers) is list:
                        peers.append(longer)
                    else:
                        waiting[total] = [peers, longer]
    watch.record(expanded, generated, len(best))
