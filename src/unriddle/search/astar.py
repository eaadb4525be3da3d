"""A* (Hart, Nilsson and Raphael): expand the state whose cost plus estimate is least.

The heuristic must never overestimate. It needn't be consistent: a state that is reached more
cheaply after it was expanded is simply queued again. The queue is that of `dijkstra`, except that
the newest trail of a priority goes first, which on a plateau dives for the goal.
"""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from math import inf

from unriddle.search.problem import Cost, Problem, State, Trail, checked_cost, checked_estimate
from unriddle.search.watch import Watch


def goals(problem: Problem, best: dict[State, Cost], watch: Watch) -> Iterator[Trail]:
    """Trails to goals, a shortest one first. Fills `best` with the least cost seen for a state."""
    successors, is_goal, heuristic = problem.successors, problem.is_goal, problem.heuristic
    assert heuristic is not None
    best.update(dict.fromkeys(problem.starts, 0))
    waiting: dict[Cost, list[Trail]] = {0: [(start, 0, None) for start in problem.starts]}
    priorities: list[Cost] = [0]
    ceiling = min(watch.horizon, watch.max_cost)
    usual: type = int
    expanded = generated = due = 0
    while priorities:
        priority = priorities[0]
        trails = waiting[priority]
        trail = trails.pop()
        if not trails:
            del waiting[heappop(priorities)]
        state, cost, _ = trail
        if cost > best[state]:
            continue
        if priority > ceiling and watch.is_past_horizon(priority):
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
                estimate = heuristic(child)
                if type(estimate) not in (int, float) or not estimate >= 0:
                    estimate = checked_estimate(child, estimate)
                priority = total + estimate
                if priority in waiting:
                    waiting[priority].append((child, total, trail))
                elif priority < inf:
                    waiting[priority] = [(child, total, trail)]
                    heappush(priorities, priority)
    watch.record(expanded, generated, len(best))
