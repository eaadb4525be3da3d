"""Dijkstra's algorithm: always expand the cheapest state that is waiting.

States are discovered as the search goes. The queue is a heap of the distinct costs, with a list
of trails for each. So states are never compared with each other, and where many share a cost,
most of them skip the heap. A trail that has been beaten stays queued, and is dropped in its turn.
"""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from math import inf

from unriddle.search.problem import Cost, Problem, State, Trail, checked_cost
from unriddle.search.watch import Watch


def goals(problem: Problem, best: dict[State, Cost], watch: Watch) -> Iterator[Trail]:
    """A shortest trail to each goal, nearest first. Fills `best` with the cost of each state."""
    successors, is_goal = problem.successors, problem.is_goal
    best.update(dict.fromkeys(problem.starts, 0))
    waiting: dict[Cost, list[Trail]] = {0: [(start, 0, None) for start in problem.starts]}
    costs: list[Cost] = [0]
    ceiling = min(watch.horizon, watch.max_cost)
    usual: type = int
    expanded = generated = due = 0
    while costs:
        for trail in waiting.pop(heappop(costs)):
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
                if type(step) is not usual or not step >= 0:
                    step = checked_cost(state, step)
                    usual = type(step)
                total = cost + step
                if total < best.get(child, inf):
                    best[child] = total
                    if total in waiting:
                        waiting[total].append((child, total, trail))
                    else:
                        waiting[total] = [(child, total, trail)]
                        heappush(costs, total)
    watch.record(expanded, generated, len(best))
