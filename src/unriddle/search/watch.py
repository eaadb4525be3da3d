"""The limits of one search, and the counts that become its statistics."""

from __future__ import annotations

import numbers
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import perf_counter
from typing import NamedTuple

from unriddle._errors import InputError, LimitExceeded
from unriddle.compute.memory import Memory, budget, format_size
from unriddle.search.problem import Cost, show

SLICE_SECONDS = 0.02  # the work between two looks at the limits
SMALLEST_STATE_BYTES = 64  # a dictionary entry and its key, in plain Python
RESIZE_BYTES = 120  # for each state, what the dictionaries take on top when they are full
UNCHECKED_BYTES = 32 << 20  # asking what is free would cost more than so small a search


class Stats(NamedTuple):
    """The work that a search did."""

    expanded: int
    """Calls of `successors`. A state counts again each time that it is expanded."""
    generated: int
    """Moves that those calls gave."""
    stored: int
    """States held in memory at the end."""
    passes: int
    """Thresholds tried by iterative deepening; 1 for the other algorithms."""
    seconds: float
    """Time spent, apart from compiling."""
    compile_seconds: float
    """Time spent compiling; 0 for the plain engine."""
    memory: int | None
    """The most bytes that the compiled engine's tables held; None for the plain engine."""


def check_limit(name: str, value: float | None) -> float:
    """A limit as a number, infinite where there is none."""
    if value is None:
        return inf
    if not isinstance(value, numbers.Number) or not value >= 0:
        raise InputError(f"{name} must be a number, zero or more, not {show(value)}")
    return value if value < sys.float_info.max else inf


class Watch:
    """Counts a search's work, and raises `LimitExceeded` when it passes a limit.

    Looking at the clock costs as much as a move, so a search asks for an `allowance` of
    expansions, and comes back when that is spent.
    """

    def __init__(
        self,
        max_states: int | None,
        max_cost: Cost | None,
        max_seconds: float | None,
        max_memory: Memory,
    ) -> None:
        self.max_states = check_limit("max_states", max_states)
        self.max_cost = check_limit("max_cost", max_cost)
        self.max_seconds = check_limit("max_seconds", max_seconds)
        self.max_memory = None if max_memory is None else budget(max_memory)
        self.horizon: Cost = inf  # the search ends, with no error, at paths that cost more
        self.expanded = self.generated = self.stored = 0
        self.passes = 1
        self.compile_seconds = 0.0
        self.memory: int | None = None
        self._started = self._looked = perf_counter()
        self._stride = 1
        self._resident_before: int | None = None
        self._available: int | None = None

    @property
    def seconds(self) -> float:
        return perf_counter() - self._started - self.compile_seconds

    @contextmanager
    def compiling(self) -> Iterator[None]:
        """Time that counts towards no limit."""
        began = perf_counter()
        yield
        self.compile_seconds += perf_counter() - began

    def stats(self) -> Stats:
        counts = self.expanded, self.generated, self.stored, self.passes
        return Stats(*counts, self.seconds, self.compile_seconds, self.memory)

    def record(self, expanded: int, generated: int, stored: int) -> None:
        self.expanded, self.generated, self.stored = expanded, generated, stored

    def allowance(self, expanded: int, stored: int) -> int:
        """The count of expansions at which to ask again. It is more than `expanded`."""
        if expanded + 1 > self.max_states:
            raise LimitExceeded(f"the search stopped at max_states={self.max_states}")
        self.check_time()
        if self.memory is None:
            self._check_python_memory(stored)
        now = perf_counter()
        quick = now - self._looked < SLICE_SECONDS / 2
        self._stride = min(2 * self._stride, expanded + 1) if quick else (self._stride + 1) // 2
        self._looked = now
        return int(min(expanded + self._stride, self.max_states))

    def check_time(self) -> None:
        if self.seconds > self.max_seconds:
            raise LimitExceeded(f"the search stopped at max_seconds={self.max_seconds}")

    def is_past_horizon(self, cost: Cost) -> bool:
        """Whether the search is over, now that every path left costs `cost` or more."""
        if cost > self.max_cost < self.horizon:
            raise self.too_dear()
        return cost > self.horizon

    def too_dear(self) -> LimitExceeded:
        return LimitExceeded(f"the search stopped at max_cost={self.max_cost}")

    def reserve(self, held: int, more: int) -> None:
        """Let the compiled engine, which holds `held` bytes, allocate `more`."""
        self._check_memory(held, more)
        self.memory = held + more

    def _check_python_memory(self, stored: int) -> None:
        """A state's size can't be known, so go by how much the process has grown."""
        if self.max_memory is None and self.seconds < SLICE_SECONDS:
            return
        if self._resident_before is None:
            self._resident_before = _resident()
        grown = _resident() - self._resident_before
        self._check_memory(max(grown, stored * SMALLEST_STATE_BYTES), stored * RESIZE_BYTES)

    def _check_memory(self, held: int, more: int) -> None:
        if self.max_memory is not None:
            allowed, name = self.max_memory, "max_memory allows"
        elif held + more > UNCHECKED_BYTES:
            if self._available is None:  # with a tenth left for the path and for the caller
                self._available = (held + budget(None)) * 9 // 10
            allowed, name = self._available, "is free"
        else:
            return
        if held + more > allowed:
            raise LimitExceeded(
                f"the search needs {format_size(held + more)} of memory to go on, "
                f"and {format_size(allowed)} is all that {name}"
            )


def _resident() -> int:
    import psutil

    return psutil.Process().memory_info().rss
