"""One run of the compiled loops: Python's side of it."""

import math
import struct
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from unriddle._errors import LimitExceeded
from unriddle.compute.memory import format_size
from unriddle.search.compiled.loops import best_first, ida, queue, store, transfer
from unriddle.search.compiled.loops.records import CEILING, GOAL, Search, StateRecord
from unriddle.search.plain.iddfs import deepen
from unriddle.search.problem import Cost, Frontier, Route, Seen, State
from unriddle.search.watch import Watch
from unriddle.translate.program import Compilation
from unriddle.translate.runtime.packing import SLACK
from unriddle.translate.session import Session

_MOVES_BYTES = 16 << 20
_MOST_BYTES = 8 * store.MOST_WORDS - (2 << 30)  # with room to go on to the next pause
_GROWING = ("nodes", "index", "ties", "now")


class Engine:
    def __init__(self, session: Session[Search], code: Compilation, watch: Watch) -> None:
        self.session, self.vm, self._watch = session, session.vm, watch
        self._allowance = partial(_allowance, session.vm, code, watch)
        _use_best_code(session.vm, code)
        vm, buffer = session.vm, session.blocks.buffer
        if not vm.moves:
            vm.moves = buffer(_MOVES_BYTES + SLACK)  # type: ignore[assignment]
            vm.writer_end = vm.moves + _MOVES_BYTES
        for name in _GROWING:
            setattr(vm, name, session.blocks.resize(getattr(vm, name), 0))
        for name in ("node_room", "stored", "index_mask", "node_mask", "tie_words", "tie_room"):
            setattr(vm, name, 0)
        vm.now_first = vm.now_words = vm.now_room = vm.occupied = 0
        vm.on_allowance, vm.batch = id(self._allowance), 1
        session.run(store.start)

    def record_at(self, node: int) -> StateRecord:
        return StateRecord(self.vm.nodes + 8 * node)

    def give(self, routine: Callable[..., Any], items: Iterable[Any]) -> int:
        """Run a routine on a list."""
        given = list(items)
        self.vm.given = id(given)
        return self.session.run(routine, len(given))

    def take(self, routine: Callable[..., Any], argument: int, results: list[Any]) -> int:
        """Run a routine that appends to a list."""
        self.vm.results = id(results)
        return self.session.run(routine, argument)

    def _run(self, loop: Callable[..., Any]) -> int:
        status = self.session.run(loop)
        self._watch.record(self.vm.expanded, self.vm.generated, self.vm.stored)
        return status

    # Breadth-first search, Dijkstra's algorithm and A*

    def take_over(self, seen: Seen, frontier: Frontier) -> None:
        vm, watch = self.vm, self._watch
        vm.buckets = self.session.blocks.buffer(8 * 64 * queue.BUCKET_WORDS)  # type: ignore[assignment]
        vm.entry_words, vm.wants_ties = 3 if vm.estimate else 2, seen.arrivals is not None
        (vm.floor,) = struct.unpack("q", struct.pack("d", frontier.entries[0][0]))
        vm.is_breadth_first = frontier.unit is not None
        vm.unit = -1.0 if frontier.unit is None or math.isnan(frontier.unit) else frontier.unit
        vm.expanded = vm.due = watch.expanded
        vm.generated = watch.generated
        self.give(transfer.take_costs, seen.best.items())
        self.give(transfer.take_parents, seen.parents.items())
        self.give(
            transfer.take_entries, (entry for entry in frontier.entries if entry[0] < math.inf)
        )

    def goals(self, wants_all: bool) -> list[int]:
        """The node of the nearest goal, or of each that is as near."""
        watch, vm, goals = self._watch, self.vm, []
        vm.ceiling = rounded_down(min(watch.horizon, watch.max_cost))
        while (status := self._run(best_first.run)) == GOAL:
            goals.append(vm.found)
            if not wants_all:
                break
            watch.horizon = self.record_at(vm.found).cost
            vm.ceiling = min(vm.ceiling, watch.horizon)
        if status == CEILING:
            watch.is_past_horizon(*struct.unpack("d", struct.pack("q", vm.floor)))
        return goals

    # Iterative deepening

    def deepen(self, starts: Iterable[State], table_size: int) -> Route | None:
        vm, buffer = self.vm, self.session.blocks.buffer
        vm.levels, vm.chains = buffer(2 * _MOVES_BYTES), buffer(8 << ida.CHAIN_BITS)  # type: ignore[assignment]
        vm.tries = buffer(_MOVES_BYTES)
        vm.table_size = min(table_size, store.MOST_WORDS)
        vm.expanded = vm.generated = vm.due = 0
        self._watch.record(0, 0, 0)
        self._watch.passes = 1

        def one_pass(floor: Cost, threshold: Cost) -> Route | Cost:
            found: Route | None = None
            vm.ceiling, vm.passes = rounded_down(threshold), self._watch.passes
            vm.cut_off = vm.to_beat = math.inf
            self.give(transfer.take_starts, starts)
            while self._run(ida.run) == GOAL:
                self.take(transfer.give_stack, 0, results := [])  # type: ignore[var-annotated]
                found, vm.to_beat = (results[0], results[1:]), results[0]
                if vm.to_beat <= floor:
                    break
            return found or vm.cut_off

        return deepen(one_pass, self._watch)


def _use_best_code(vm: Search, code: Compilation) -> None:
    for name, address in code.entries.items():
        setattr(vm, name, address)


def _allowance(vm: Search, code: Compilation, watch: Watch, expanded: int, stored: int) -> int:
    _use_best_code(vm, code)
    if 8 * vm.node_words > _MOST_BYTES:
        raise LimitExceeded(
            f"the compiled engine can hold only {format_size(_MOST_BYTES)} of states"
        )
    return watch.allowance(expanded, vm.generated, stored)


def rounded_down(limit: Cost) -> float:
    """The largest float that is not above the limit, which may be any kind of number."""
    return math.nextafter(float(limit), 0) if float(limit) > limit else float(limit)
