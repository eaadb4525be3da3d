"""What a compiled search has learned. It holds no Python objects, and makes them on demand."""

import ctypes
import struct
import threading
from collections.abc import Callable, ItemsView, Iterator, Mapping, ValuesView
from functools import cached_property
from itertools import chain
from typing import Any

from unriddle.search.compiled.engine import Engine, rounded_down
from unriddle.search.compiled.loops import store, transfer
from unriddle.search.compiled.loops.records import PARENT_MASK, StateRecord
from unriddle.search.problem import Cost, Route, Seen, State
from unriddle.translate.observe import needs_restoring, restored
from unriddle.translate.session import Failed
from unriddle.translate.types import Type


class StateTable(Mapping[State, Cost]):
    """The least cost of each state up to the horizon. `earlier` is what the plain search knew."""

    def __init__(self, engine: Engine, kind: Type, earlier: Seen, horizon: Cost) -> None:
        self._engine, self._kind, self._arrivals = engine, kind, earlier.arrivals
        self._needs_restoring = needs_restoring(kind)
        self._lock = threading.RLock()
        self._horizon = engine.vm.ceiling = rounded_down(horizon)

    def _record(self, node: int) -> StateRecord:
        return self._engine.record_at(node)

    def _take(self, routine: Callable[..., Any], argument: int) -> tuple[list[Any], int]:
        results: list[Any] = []
        with self._lock:
            return results, self._engine.take(routine, argument, results)

    def _exact(self, states: list[State]) -> list[State]:
        return [restored(s, self._kind) for s in states] if self._needs_restoring else states

    def _node(self, state: State) -> int:
        hash(state)
        with self._lock:
            for is_last in (False, True):
                try:
                    return self._engine.give(transfer.find_given, [state])
                except Failed:  # it is not of our type, but may equal something that is
                    state = state if is_last else restored(state, self._kind)
        return 0

    def state_at(self, node: int) -> State:
        return self._exact(self._take(transfer.give_state, self._record(node))[0])[0]

    def __getitem__(self, state: State) -> Cost:
        node = self._node(state)
        if not node or self._record(node).cost > self._horizon:
            raise KeyError(state)
        return self._take(transfer.give_cost, self._record(node))[0][0]

    def _chunks(self, routine: Callable[..., Any]) -> Iterator[list[Any]]:
        node = store.FIRST_NODE
        while node < self._engine.vm.node_words:
            chunk, node = self._take(routine, node)
            yield chunk

    def __iter__(self) -> Iterator[State]:
        return chain.from_iterable(map(self._exact, self._chunks(transfer.give_states)))

    def costs(self) -> Iterator[Cost]:
        return chain.from_iterable(self._chunks(transfer.give_costs))

    def __len__(self) -> int:
        return self._length

    @cached_property
    def _length(self) -> int:
        return self._take(transfer.count_states, 0)[1]

    def values(self) -> ValuesView[Cost]:
        return _Values(self)

    def items(self) -> ItemsView[State, Cost]:
        return _Items(self)

    # The same methods as `Seen` has.

    @property
    def best(self) -> Mapping[State, Cost]:
        return self

    def route(self, goal: State) -> Route:
        node = self._node(goal)
        (cost,), _ = self._take(transfer.give_cost, self._record(node))
        return cost, self._exact(self._take(transfer.give_path, node)[0])[::-1]

    def parents_of(self, state: State) -> list[State]:
        node = self._node(state)
        record = self._record(node)
        earlier = [p for p, cost in (self._arrivals or {}).get(state, ()) if cost == record.cost]
        ties = [parent for parent, cost in self._ties.get(node, ()) if cost == record.cost]
        return [*earlier, *map(self.state_at, filter(None, [record.header & PARENT_MASK, *ties]))]

    @cached_property
    def _ties(self) -> dict[int, list[tuple[int, float]]]:
        vm, ties = self._engine.vm, {}  # type: ignore[var-annotated]
        for node, *tie in struct.iter_unpack("qqd", ctypes.string_at(vm.ties, 8 * vm.tie_words)):
            ties.setdefault(node, []).append(tie)
        return ties

    def __reduce__(self) -> tuple[Any, ...]:
        """It is pickled and copied as the plain search's tables."""
        parents = chain.from_iterable(self._chunks(transfer.give_parents))
        pairs = zip(self, parents, strict=True)
        steps = {state: self._exact([*parent])[0] for state, parent in pairs if parent}
        return Seen, (dict(self.items()), steps)


class _Values(ValuesView[Cost]):
    _mapping: StateTable

    def __iter__(self) -> Iterator[Cost]:
        return self._mapping.costs()


class _Items(ItemsView[State, Cost]):
    _mapping: StateTable

    def __iter__(self) -> Iterator[tuple[State, Cost]]:
        return zip(self._mapping, self._mapping.costs(), strict=True)
