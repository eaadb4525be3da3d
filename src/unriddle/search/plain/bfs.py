"""Breadth-first search, for puzzles whose moves all cost the same.

States are expanded in the order in which they were found, a layer at a time, so the first path
to reach a state is a shortest one, and no priority queue is needed.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import inf, isnan, nan

from unriddle._errors import InputError
from unriddle.search.problem import Cost, Frontier, Problem, Seen, State, checked_cost, show
from unriddle.search.watch import Watch


def goals(problem: Problem, seen: Seen, watch: Watch) -> Iterator[State]:
    """The goals, nearest first."""
    successors, is_goal = problem.successors, problem.is_goal
    best, parents, _ = seen
    best.update(dict.fromkeys(problem.starts, 0))
    layer = list(problem.starts)
    cost: Cost = 0
    unit: Cost = nan  # the cost of every move, once one has been seen
    expanded = generated = due = 0
    while layer and not watch.is_past_horizon(cost):
        states, layer = layer, []
        for state in states:
            if is_goal(state):
                watch.record(expanded, generated, len(best))
                yield state
                continue
            if expanded == due:
                frontier = partial(_frontier, state, states, cost, layer, unit)
                due = watch.allowance(expanded, generated, len(best), frontier)
            expanded += 1
            for child, step in successors(state):
                generated += 1
                if step != unit:
                    if step == inf:
                        continue
                    unit = first_cost(state, step, unit)
                if child not in best:
                    best[child], parents[child] = cost + unit, state
                    layer.append(child)
        cost += unit
    watch.record(expanded, generated, len(best))


def _frontier(
    state: State, states: list[State], cost: Cost, layer: list[State], unit: Cost
) -> Frontier:
    rest = [(cost, cost, peer) for peer in states[states.index(state) :]]
    return Frontier(rest + [(cost + unit, cost + unit, child) for child in layer], unit)


def first_cost(state: State, step: Cost, unit: Cost) -> Cost:
    """`step`, which differs from `unit`: that is allowed only for the first move of a search."""
    step = checked_cost(state, step)
    if not isnan(unit):
        raise InputError(
            f"breadth-first search needs moves of one cost, but a move from {show(state)} costs "
            f"{step} and an earlier one {unit}: use algorithm='dijkstra'"
        )
    return step
