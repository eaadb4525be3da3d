"""Taking a search over from the plain engine.

If a run shows that the translation was too narrow, that is made again, and the run starts afresh
from where the plain search stopped.
"""

from collections.abc import Callable
from time import perf_counter
from typing import TypeVar

from unriddle._errors import LimitExceeded
from unriddle.search.compiled.engine import Engine
from unriddle.search.compiled.entries import Entries
from unriddle.search.compiled.handback import HandBack, TooNarrow
from unriddle.search.compiled.loops import best_first, calls, ida, queue, records, store, transfer
from unriddle.search.compiled.loops.records import Search
from unriddle.search.compiled.table import StateTable
from unriddle.search.problem import Frontier, Problem, Route, Seen, State
from unriddle.search.watch import Watch
from unriddle.translate.backend.code import DRAFT, FINAL
from unriddle.translate.memory import Blocks
from unriddle.translate.observe import weight_of
from unriddle.translate.program import Compilation, refusal, refusing_on_faults
from unriddle.translate.session import Failed, Session

_T = TypeVar("_T")

_LOOPS = (records, calls, store, queue, best_first, ida, transfer)
_MOST_TRANSLATIONS = 12
_SECONDS_AN_OBJECT = 3e-7  # to copy it
_FREE_SECONDS, _PAYBACK = 0.2, 10  # longer copying may add only a tenth to the search so far
_CANNOT_BE_HELD = (
    "a state is too large, holds a NaN or equals one of another size, "
    "or a path's cost is not a float or an int below 2**52"
)


class Takeover:
    """Raises `Refused`, from any of its methods, if the search has to stay in Python."""

    seconds_to_pay: float  # of plain search, for copying large tables; it is reckoned, not timed

    def __init__(
        self, problem: Problem, watch: Watch, samples: list[State], wants_draft: bool
    ) -> None:
        self.entries, self._watch = Entries(problem), watch
        self._efforts = (DRAFT, FINAL) if wants_draft else (FINAL,)
        self.handed_back = 0
        self.setup_seconds = 0.0  # the part of compiling that a later search would pay again
        self._session: Session[Search] | None = None
        self.entries.observe(samples)
        self._translate()

    def is_ready(self, patience: float) -> bool:
        """It waits only if our own routines are built: a short search must not wait for those."""
        with refusing_on_faults():
            return self.compilation.is_done(patience if self.compilation.routines else 1e-6)

    def _translate(self) -> None:
        with refusing_on_faults():
            began = perf_counter()
            self.entries.translate()
            self.setup_seconds = perf_counter() - began
            self.compilation = Compilation(self.entries.program, _LOOPS, self._efforts)
            copying = _SECONDS_AN_OBJECT * self._weight_of_tables()
            self.seconds_to_pay = _PAYBACK * max(copying - _FREE_SECONDS, 0)
            may_copy = not (self.seconds_to_pay or self.entries.facts.asks_for_default_keys)
            if may_copy and self.compilation.routines:
                self._load()  # while LLVM works

    def _weight_of_tables(self) -> int:
        """Caches don't count: the moment of the change can decide a path, and they must not."""
        caches = {id(memo) for memo, _ in self.entries.facts.caches.values()}
        return sum(weight_of(c) for c in self.entries.program.constants if id(c) not in caches)

    def _load(self) -> Session[Search]:
        known, watch, began = self.entries.facts.classes, self._watch, perf_counter()
        try:
            self._session = self._session or Session(
                self.compilation.routines, Search, known, Blocks(watch.reserve), watch.check_time
            )
            self._session.load(self.entries.program.constants)
            watch.check_memory(self._session.tables_bytes, self._session.tables_bytes)
        except Failed:
            raise refusal("a table has a key that can't be compared, such as NaN") from None
        except LimitExceeded:
            raise refusal("copies of its tables would take half of the memory") from None
        self.setup_seconds += perf_counter() - began
        return self._session

    def explore(
        self, seen: Seen, frontier: Frontier, wants_all: bool
    ) -> tuple[list[State], StateTable]:
        """Go on with a best-first search. Returns the goals that it finds."""
        watch, counts, horizon = self._watch, self._watch.counts, self._watch.horizon

        def run(engine: Engine) -> tuple[list[State], StateTable]:
            watch.record(*counts)
            watch.horizon = horizon
            try:
                engine.take_over(seen, frontier)
            except Failed:
                if self.entries.observe(list(seen.best)):
                    raise TooNarrow from None
                raise
            goals = engine.goals(wants_all)
            table = StateTable(engine, self.entries.state, seen, horizon)
            return list(map(table.state_at, goals)), table

        return self._run(run)

    def deepen(self, table_size: int) -> Route | None:
        route = self._run(lambda engine: engine.deepen(self.entries.problem.starts, table_size))
        return route and (route[0], list(map(self.entries.exact, route[1])))

    def _run(self, job: Callable[[Engine], _T]) -> _T:
        for _ in range(_MOST_TRANSLATIONS):
            try:
                return self._run_once(job)
            except TooNarrow:
                kept_order = self.entries.keeps_order
                with self._watch.compiling():
                    self._translate()
                if kept_order and not self.entries.keeps_order:
                    raise refusal("its moves come in the order of a set") from None
            except RecursionError:  # perhaps only because compiled code has left a cache empty
                raise refusal("it recurses too deeply") from None
            except Failed:
                raise refusal(_CANNOT_BE_HELD) from None
        raise refusal("the types of its values keep changing")

    def _run_once(self, job: Callable[[Engine], _T]) -> _T:
        with self._watch.compiling(), refusing_on_faults():
            while not self.compilation.is_done(patience=0.2):  # Windows' Ctrl-C can't end a wait
                pass
            session = self._load()
        vm, python = session.vm, HandBack(self.entries, session.vm, self._watch.expanded)
        hooks = python.expand, python.estimate
        vm.on_expand, vm.on_estimate = map(id, hooks)
        result = job(Engine(session, self.compilation, self._watch))
        self.handed_back = python.count
        return result
