"""IDA* (Korf): iterative deepening on cost plus estimate. This is one pass; `iddfs` repeats it.

Memory is the current path and a transposition table of bounded size. The table has the least cost
seen for a state, and the pass that last entered it at that cost. A path is dropped if it is
dearer than the table says, or equal to one that this pass has tried. A full table admits no new
states, so it keeps those of the early passes, which stand at the top of the largest subtrees.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

from unriddle.search.problem import (
    Cost,
    Move,
    Problem,
    Route,
    State,
    checked_cost,
    checked_estimate,
)
from unriddle.search.watch import Watch


class Passes:
    """The passes of one search, which share a table. With no heuristic, every estimate is 0."""

    def __init__(self, problem: Problem, table_size: int, watch: Watch) -> None:
        self.problem, self.table_size, self.watch = problem, table_size, watch
        self.table: dict[State, tuple[Cost, int]] = {}
        self.due = 0

    def __call__(self, floor: Cost, threshold: Cost) -> Route | Cost:
        """The cheapest route within `threshold`, or else the least cost that was cut off."""
        is_goal, heuristic = self.problem.is_goal, self.problem.heuristic
        found: Route | None = None
        to_beat = cut_off = inf
        path: dict[State, None] = {}  # a stack that can be searched at once
        stack: list[Iterator[Move]] = [((start, 0) for start in self.problem.starts)]
        while stack:
            for state, cost in stack[-1]:
                if state in path:
                    continue
                estimate = heuristic(state) if heuristic else 0
                if type(estimate) is not int or estimate < 0:
                    estimate = checked_estimate(state, estimate)
                bound = cost + estimate
                if bound >= to_beat:
                    continue
                if bound > threshold:
                    if bound < cut_off and not self._is_beaten(state, cost):
                        cut_off = bound
                elif is_goal(state):
                    found, to_beat = (cost, [*path, state]), cost
                    if cost <= floor:
                        return found
                elif not self._is_beaten(state, cost):
                    self._remember(state, cost)
                    path[state] = None
                    stack.append(self._expand(state, cost))
                    break
            else:
                stack.pop()
                if path:
                    path.popitem()
        return found or cut_off

    def _is_beaten(self, state: State, cost: Cost) -> bool:
        least, entered = self.table.get(state, (inf, 0))
        return cost > least or (cost == least and entered == self.watch.passes)

    def _remember(self, state: State, cost: Cost) -> None:
        if len(self.table) < self.table_size or state in self.table:
            self.table[state] = cost, self.watch.passes
            self.watch.stored = len(self.table)

    def _expand(self, state: State, cost: Cost) -> Iterator[Move]:
        """The children of `state`, each with its cost from the start."""
        watch = self.watch
        if watch.expanded == self.due:
            self.due = watch.allowance(*watch.counts)
        watch.expanded += 1
        children = []
        for child, step in self.problem.successors(state):
            if type(step) is not int or step < 0:
                step = checked_cost(state, step)
            children.append((child, cost + step))
        watch.generated += len(children)
        return iter(children)
