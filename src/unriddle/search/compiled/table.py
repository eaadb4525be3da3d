"""The nodes of a finished search, as a mapping from state to cost that holds no Python objects."""

from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from math import inf
from typing import Any

import numpy as np

from unriddle.search.compiled import build, replay
from unriddle.search.compiled.machine import Machine
from unriddle.search.compiled.work import DEAD_END
from unriddle.search.problem import Cost, State, checked_cost, show
from unriddle.search.shape import leaves

SAMPLES = 64
BATCH = 1 << 14  # states that are made into Python objects at a time


class Table(Mapping[State, Cost]):
    """The states that cost at most the horizon, once a search has expanded them all."""

    def __init__(self, machine: Machine) -> None:
        self._shape, self._horizon = machine.shape, machine.watch.horizon
        self._nodes, self._index = machine.work.nodes, machine.work.index
        self._stored = self._nodes[1 : machine.at["stored"] + 1]
        with machine.watch.compiling():
            self._find = build.compile_find(self._nodes.dtype)
        self._length = sum(map(len, self._batches()))
        learn_signs(machine)
        self._spot_check(machine)

    def __getitem__(self, state: State) -> Cost:
        cost = self._stored_cost(state)
        if cost > self._horizon or cost == inf:
            raise KeyError(state)
        return cost

    def __iter__(self) -> Iterator[State]:
        for batch in self._batches():
            yield from self._shape.states(batch["state"])

    def __len__(self) -> int:
        return self._length

    def costs(self) -> Iterator[Cost]:
        for batch in self._batches():
            yield from batch["cost"].tolist()

    def values(self) -> ValuesView[Cost]:
        return _Values(self)

    def items(self) -> ItemsView[State, Cost]:
        return _Items(self)

    def arrays(self) -> tuple[Any, Any]:
        within = self._within(self._stored)
        return self._shape.array(within["state"]), within["cost"].copy()

    def _batches(self) -> Iterator[Any]:
        for first in range(0, len(self._stored), BATCH):
            yield self._within(self._stored[first : first + BATCH])

    def _within(self, records: Any) -> Any:
        return records if self._horizon == inf else records[records["cost"] <= self._horizon]

    def _stored_cost(self, state: State) -> Cost:
        """The cost in the node of `state`, or infinity."""
        words = self._shape.words(state)
        if words is None:
            return inf
        if min(words) < 0:  # -1 and 2**64 - 1 have the same word, but are not the same state
            signs = zip(words, leaves(state), self._shape.unsigned, strict=True)
            if any(word < 0 and (n > 0) != unsigned for word, n, unsigned in signs):
                return inf
        probe = np.zeros(1, self._nodes.dtype)
        probe["state"] = words
        node = self._find(self._nodes, self._index, probe)
        return self._nodes["cost"].item(node) if node else inf

    def _spot_check(self, machine: Machine) -> None:
        """With no goal's path to replay, replay another, and the moves from a sample of states."""
        problem = machine.problem
        chosen = np.unique(np.linspace(1, len(self._stored), SAMPLES).astype(np.int64))
        chosen = chosen[self._nodes["cost"][chosen] <= self._horizon]
        if "estimate" in self._nodes.dtype.names:
            chosen = chosen[self._nodes["estimate"][chosen] != DEAD_END]
        states, costs = (
            self._shape.states(self._nodes["state"][chosen]),
            self._nodes["cost"][chosen],
        )
        if len(chosen):
            replay.confirm(problem, self._shape, machine.path_to(chosen[-1]), costs.item(-1), False)
        for state, cost in zip(states, costs.tolist(), strict=True):
            if problem.is_goal(state):
                raise replay.disagreement(f"only plain code takes {show(state)} for a goal")
            for child, step in problem.successors(state):
                offered, held = cost + checked_cost(state, step), self._stored_cost(child)
                if offered < held and not replay.same_cost(offered, held):
                    move = f"from {show(state)} to {show(child)} for {step}"
                    raise replay.disagreement(f"only plain code moves {move}")


def learn_signs(machine: Machine) -> None:
    """Find out, by replaying the path to one, what the negative words of each column stand for."""
    for column in machine.work.nodes["state"].T:
        if column.min() < 0:
            rows = machine.path_to(int(np.argmax(column < 0)))
            machine.shape.learn_signs(replay.walk(machine.problem, machine.shape, rows)[1][-1])


class _Values(ValuesView[Cost]):
    _mapping: Table

    def __iter__(self) -> Iterator[Cost]:
        return self._mapping.costs()


class _Items(ItemsView[State, Cost]):
    _mapping: Table

    def __iter__(self) -> Iterator[tuple[State, Cost]]:
        return zip(self._mapping, self._mapping.costs(), strict=True)
