"""A* (Hart, Nilsson and Raphael): expand the state whose cost plus estimate is least.

The heuristic must never overestimate. It needn't be consistent: a state that is reached more
cheaply after it was expanded is simply queued again. The queue is that of `dijkstra`, except that
the newest entry of a priority goes first, which on a plateau dives for the goal. A priority below
the one being served counts as equal to it, since no goal can be cheaper than that.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from heapq import heappop, heappush
from math import inf
from typing import Any

from unriddle.search.plain.dijkstra import as_list
from unriddle.search.problem import (
    Cost,
    Frontier,
    Problem,
    Seen,
    State,
    checked_cost,
    checked_estimate,
    kind_and_zero,
)
from unriddle.search.watch import Watch


def goals(problem: Problem, seen: Seen, watch: Watch) -> Iterator[State]:
    """The goals, a nearest one first."""
    successors, is_goal, heuristic = problem.successors, problem.is_goal, problem.heuristic
    assert heuristic is not None
    best, parents, _ = seen
    best.update(dict.fromkeys(problem.starts, 0))
    waiting: dict[Cost, Any] = {0: [(start, 0) for start in problem.starts]}
    priorities: list[Cost] = [0]
    ceiling = min(watch.horizon, watch.max_cost)
    kind, zero = estimate_kind, estimate_zero = kind_and_zero(0)
    expanded = generated = due = 0
    entries: list[Any] = []  # those of the least priority
    while entries or priorities:
        if entries:
            entry = entries.pop()
        else:
            least = heappop(priorities)
            entry = waiting.pop(least)
            if type(entry) is list:
                entries, entry = entry, entry.pop()
        state, cost = entry
        if cost > best[state]:
            continue
        if least >= ceiling and (least == inf or watch.is_past_horizon(least)):
            break
        if is_goal(state):
            watch.record(expanded, generated, len(best))
            yield state
            ceiling = min(ceiling, watch.horizon)
            continue
        if expanded == due:
            frontier = partial(_frontier, least, entries, entry, waiting)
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
                estimate = heuristic(child)
                if type(estimate) is not estimate_kind or not estimate >= estimate_zero:
                    estimate = checked_estimate(child, estimate)
                    estimate_kind, estimate_zero = kind_and_zero(estimate)
                priority, entry = total + estimate, (child, total)
                if priority <= least:
                    entries.append(entry)
                elif (peers := waiting.setdefault(priority, entry)) is entry:
                    heappush(priorities, priority)
                elif type(peers) is list:
                    peers.append(entry)
                else:
                    waiting[priority] = [peers, entry]
    watch.record(expanded, generated, len(best))


def _frontier(least: Cost, entries: list[Any], entry: Any, waiting: dict[Cost, Any]) -> Frontier:
    groups = ((least, [*entries, entry]), *waiting.items())
    return Frontier([(key, cost, state) for key, peers in groups for state, cost in as_list(peers)])
