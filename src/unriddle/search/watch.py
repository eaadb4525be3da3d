"""The limits of one search, and the counts that become its statistics."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from time import perf_counter
from typing import NamedTuple

from unriddle._errors import InputError, LimitExceeded, argument, limit
from unriddle.compute.memory import NEGLIGIBLE, Memory, budget, format_size
from unriddle.compute.progress import Meter, check_in
from unriddle.search.problem import Cost, Frontier

SLICE_SECONDS = 0.02  # the work between two looks at the limits
UNWATCHED_SECONDS = 0.5  # so short a search is not worth asking the system about its memory
SMALLEST_STATE_BYTES = 64  # a dictionary entry and its key, in plain Python
RESIZE_BYTES = 120  # for each state, what the dictionaries take on top when they are full


class _Counts(NamedTuple):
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
    """Time for which the search stood still to be translated and compiled."""
    memory: int | None
    """The most bytes that the compiled engine's tables held; None for the plain engine."""


class Stats(_Counts):
    """The work that a search did. As a tuple it has the seven counts, and not the two texts."""

    engine: str = "plain"
    """The engine that finished the search: "plain" or "compiled"."""
    reason: str = ""
    """Why that one, and anything that stayed in Python."""

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, engine={self.engine!r}, reason={self.reason!r})"


class Watch:
    """Counts a search's work, and raises `LimitExceeded` when it passes a limit.

    Looking at the clock costs as much as a move, so a search asks for an `allowance` of
    expansions, and pauses when that is spent.
    """

    def __init__(
        self,
        max_states: int | None,
        max_cost: Cost | None,
        max_seconds: float | None,
        memory: Memory,
        max_memory: Memory,
    ) -> None:
        if memory is not None and max_memory is not None:
            raise InputError("memory and max_memory are two names for one limit: give only one")
        self._memory_name = "max_memory" if memory is None else "memory"
        memory = max_memory if memory is None else memory
        self.max_states = limit("max_states", max_states)
        self.max_cost = limit("max_cost", max_cost)
        self.max_seconds = limit("max_seconds", max_seconds)
        self.max_memory = None if memory is None else budget(memory)
        self.horizon: Cost = inf  # the search ends, with no error, at paths that cost more
        self.expanded = self.generated = self.stored = 0
        self.passes = 1
        self.compile_seconds = 0.0
        self.engine = "plain"
        self.memory = 0  # the most that the compiled engine has held
        self.reason = "as asked"
        self.meter: Meter | None = None
        self.on_pause: Callable[[Callable[[], Frontier] | None], None] | None = None
        self.milestone = 0  # a count of expansions at which there must be a pause
        self.slice_seconds = SLICE_SECONDS
        self._started = self._looked = perf_counter()
        self._stride = 1
        self._resident_before: int | None = None
        self._available: int | None = None

    @property
    def counts(self) -> tuple[int, int, int]:
        return self.expanded, self.generated, self.stored

    @property
    def seconds(self) -> float:
        return perf_counter() - self._started - self.compile_seconds

    @contextmanager
    def compiling(self) -> Iterator[None]:
        """Time that counts towards no limit."""
        began = perf_counter()
        try:
            yield
        finally:
            self.compile_seconds += perf_counter() - began

    @contextmanager
    def compiled(self) -> Iterator[None]:
        """The compiled engine runs. If it gives up, the counts are again the plain engine's."""
        before = self.counts, self.passes, self.horizon, self._stride
        self.engine, self.slice_seconds = "compiled", SLICE_SECONDS
        try:
            yield
        except Exception:
            counts, self.passes, self.horizon, self._stride = before
            self.record(*counts)
            self.engine = "plain"
            raise

    def stats(self) -> Stats:
        memory = self.memory if self.engine == "compiled" else None
        stats = Stats(*self.counts, self.passes, self.seconds, self.compile_seconds, memory)
        stats.engine, stats.reason = self.engine, self.reason
        return stats

    def record(self, expanded: int, generated: int, stored: int) -> None:
        self.expanded, self.generated, self.stored = expanded, generated, stored
        if self.meter:
            self.meter.done = expanded

    def allowance(
        self,
        expanded: int,
        generated: int,
        stored: int,
        frontier: Callable[[], Frontier] | None = None,
    ) -> int:
        """The count of expansions at which to pause again. It is more than `expanded`."""
        self.record(expanded, generated, stored)
        if expanded + 1 > self.max_states:
            raise LimitExceeded(f"the search stopped at {argument('max_states', self.max_states)}")
        self.check_time()
        if self.engine == "plain":
            self._check_python_memory(stored)
        is_quick = perf_counter() - self._looked < self.slice_seconds / 2
        self._stride = min(2 * self._stride, expanded + 1) if is_quick else (self._stride + 1) // 2
        if self.on_pause:
            self.on_pause(frontier)
        self._looked = perf_counter()
        due = min(expanded + self._stride, self.max_states)
        return int(min(due, self.milestone) if expanded < self.milestone else due)

    def pause_often(self, seconds: float) -> None:
        if seconds < self.slice_seconds:
            self._stride = int(self._stride * seconds / self.slice_seconds) + 1
            self.slice_seconds = seconds

    def check_time(self) -> None:
        if self.seconds > self.max_seconds:
            raise LimitExceeded(
                f"the search stopped at {argument('max_seconds', self.max_seconds)}"
            )
        check_in()

    def is_past_horizon(self, cost: Cost) -> bool:
        """Whether the search is over, now that every path left costs `cost` or more."""
        if cost > self.max_cost < self.horizon:
            raise LimitExceeded(f"the search stopped at {argument('max_cost', self.max_cost)}")
        return cost > self.horizon

    def reserve(self, held: int, more: int) -> None:
        """Let the compiled engine, which holds `held` bytes, allocate `more`."""
        self.check_memory(held, more)
        self.memory = max(self.memory, held + more)

    def _check_python_memory(self, stored: int) -> None:
        """A state's size can't be known, so go by how much the process has grown."""
        if self.max_memory is None and self.seconds < UNWATCHED_SECONDS:
            return
        if self._resident_before is None:
            self._resident_before = _resident()
        grown = _resident() - self._resident_before
        self.check_memory(max(grown, stored * SMALLEST_STATE_BYTES), stored * RESIZE_BYTES)

    def check_memory(self, held: int, more: int) -> None:
        if self.max_memory is not None:
            allowed, name = self.max_memory, f"{argument(self._memory_name)} allows"
        elif held + more > NEGLIGIBLE:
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
