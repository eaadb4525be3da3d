"""What a search returns: one shortest path, all of them, or the distance to every state."""

from __future__ import annotations

from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping, ValuesView
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from unriddle.search.problem import Cost, Route, S, Seen
from unriddle.search.watch import Stats

K = TypeVar("K")


class ShortestPath(NamedTuple, Generic[S]):
    """A cheapest way from a start to a goal."""

    cost: Cost
    path: list[S]
    """The states in order, with the start and the goal."""
    stats: Stats


class Explored(Protocol):
    """What a search has learned, under either engine."""

    @property
    def best(self) -> Mapping[Any, Cost]: ...

    def route(self, goal: Any) -> Route: ...

    def parents_of(self, state: Any) -> list[Any]: ...


class Distances(Mapping[S, Cost]):
    """A read-only mapping from each state reached to its least cost, with the search's `stats`."""

    def __init__(
        self, costs: Mapping[S, Cost], stats: Stats, explored: Explored | None = None
    ) -> None:
        self._explored: Explored = Seen(costs, {}) if explored is None else explored  # type: ignore[arg-type]
        self.stats = stats

    @property
    def _costs(self) -> Mapping[S, Cost]:
        return self._explored.best

    def __getitem__(self, state: S) -> Cost:
        return self._costs[state]

    def __iter__(self) -> Iterator[S]:
        return iter(self._costs)

    def __len__(self) -> int:
        return len(self._costs)

    def items(self) -> ItemsView[S, Cost]:
        return self._costs.items()

    def values(self) -> ValuesView[Cost]:
        return self._costs.values()

    def path_to(self, state: S) -> list[S]:
        """A cheapest path from a start to `state`. Raises `KeyError` if that was not reached."""
        if state not in self:
            raise KeyError(state)
        return self._explored.route(state)[1]

    def arrays(self) -> tuple[Any, Any]:
        """The states and their costs as two NumPy arrays, for states that are made of integers.

        A state that is a tuple becomes a row.
        """
        import numpy as np

        from unriddle.search.arrays import as_array

        return as_array(list(self)), np.array(list(self.values()))

    def __repr__(self) -> str:
        return f"<Distances to {len(self)} states>"


class AllShortestPaths(Generic[S]):
    """Every cheapest way from a start to a goal. Iterating gives the paths, one at a time.

    A path ends at the first goal that it meets, and never repeats a state. `count` and `states`
    are found without listing the paths, unless moves that cost nothing form a cycle on them.
    """

    def __init__(self, cost: Cost, graph: PathGraph[S], stats: Stats) -> None:
        self.cost = cost
        self.stats = stats
        self._graph = graph

    @cached_property
    def states(self) -> frozenset[S]:
        """The states that lie on at least one of the paths."""
        if self._in_order is None:
            return frozenset(state for path in self for state in path)
        return frozenset(self._in_order)

    @cached_property
    def count(self) -> int:
        """How many paths there are."""
        if self._in_order is None:
            return sum(1 for _ in self)
        starts, goals, parents = self._graph
        ways: dict[S, int] = {}
        for state in self._in_order:
            ways[state] = (state in starts) + sum(ways[parent] for parent in parents[state])
        return sum(ways[goal] for goal in goals)

    @cached_property
    def _in_order(self) -> list[S] | None:
        """The states, each after its parents. None if free moves form a cycle."""
        try:
            return list(TopologicalSorter(self._graph.parents).static_order())
        except CycleError:
            return None

    def __iter__(self) -> Iterator[list[S]]:
        starts, goals, parents = self._graph
        backwards: dict[S, None] = {}  # a stack that can be searched at once
        stack = [iter(goals)]
        while stack:
            for state in stack[-1]:
                if state not in backwards:
                    backwards[state] = None
                    if state in starts:
                        yield list(reversed(backwards))
                    stack.append(iter(parents[state]))
                    break
            else:
                stack.pop()
                if backwards:
                    backwards.popitem()

    def __repr__(self) -> str:
        return f"<AllShortestPaths of cost {self.cost}>"


class PathGraph(NamedTuple, Generic[S]):
    """The shortest paths, merged: for each state on one, the states that may come just before."""

    starts: frozenset[S]
    goals: list[S]
    parents: dict[S, list[S]]


def ancestry(goals: Iterable[K], parents_of: Callable[[K], Iterable[K]]) -> dict[K, list[K]]:
    """The distinct parents of the goals, of those parents, and so on."""
    parents: dict[K, list[K]] = {}
    pending = list(goals)
    while pending:
        state = pending.pop()
        if state not in parents:
            parents[state] = [p for p in dict.fromkeys(parents_of(state)) if p != state]
            pending += parents[state]
    return parents
