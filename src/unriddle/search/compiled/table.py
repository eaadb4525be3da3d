"""The nodes of a finished search, as a mapping from state to cost that holds no Python objects."""

from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from math import inf
from typing import Any

from unriddle.search.compiled.machine import Machine
from unriddle.search.problem import Cost, State

BATCH = 1 << 14  # states that are made into Python objects at a time


class Table(Mapping[State, Cost]):
    """The states that cost at most the horizon, once a search has expanded them all."""

    def __init__(self, machine: Machine) -> None:
        self._shape, self._horizon = machine.shape, machine.watch.horizon
        self._stored = machine.work.nodes[1 : machine.at["stored"] + 1]
        self._stored_cost = machine.stored_cost
        self._length = sum(map(len, self._batches()))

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


class _Values(ValuesView[Cost]):
    _mapping: Table

    def __iter__(self) -> Iterator[Cost]:
        return self._mapping.costs()


class _Items(ItemsView[State, Cost]):
    _mapping: Table

    def __iter__(self) -> Iterator[tuple[State, Cost]]:
        return zip(self._mapping, self._mapping.costs(), strict=True)
