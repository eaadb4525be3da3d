"""Taking a search over from the plain engine, and what to do when compiled code hands work back.

A state that is handed back is expanded by the user's real functions, and the run goes on. If that
shows that the translation was too narrow, it is made again, and the run starts afresh from where
the plain search stopped. If it is frequent, or is not safe, the plain search goes on instead.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from typing import TypeVar

from unriddle._errors import LimitExceeded
from unriddle.search.compiled.engine import Engine
from unriddle.search.compiled.entries import Entries
from unriddle.search.compiled.loops import best_first, calls, ida, queue, records, store, transfer
from unriddle.search.compiled.loops.records import Search
from unriddle.search.compiled.table import StateTable
from unriddle.search.plain.bfs import first_cost
from unriddle.search.problem import (
    Cost,
    Frontier,
    Move,
    Problem,
    Route,
    Seen,
    State,
    checked_cost,
    checked_estimate,
)
from unriddle.search.watch import Watch
from unriddle.translate.facts import TOO_WIDE, Remark
from unriddle.translate.memory import Blocks
from unriddle.translate.observe import needs_restoring, restored
from unriddle.translate.program import NOWHERE, Compilation, Refused
from unriddle.translate.runtime.machine import MISFIT, OVERFLOW, REASON_BITS, SIDE_EFFECT
from unriddle.translate.session import Failed, Session
from unriddle.translate.types import is_numpy, is_set, parts
from unriddle.translate.values import Untranslatable

_T = TypeVar("_T")

LOOPS = (records, calls, store, queue, best_first, ida, transfer)

_MOST_TRANSLATIONS = 12
_OVERFLOWS_TO_WIDEN = 8
_EXPANSIONS_A_HAND_BACK = 16  # with fewer, the plain engine is as quick
_FIRST_CREDIT, _MOST_CREDIT = 100, 2000  # hand-backs in a row


class _TooNarrow(Exception):
    """The facts have changed, so the puzzle has to be translated again."""


@contextmanager
def _refusing_on_faults() -> Iterator[None]:
    """The plain engine can solve any puzzle, so not even a fault in the translator may stop it."""
    try:
        yield
    except (Refused, LimitExceeded):
        raise
    except Untranslatable as error:
        raise Refused(Remark(str(error), NOWHERE)) from None
    except Exception as error:
        raise Refused(Remark(f"translating it failed, with {error!r}", NOWHERE)) from error


class Takeover:
    """Raises `Refused`, from any of its methods, if the search has to stay in Python."""

    def __init__(self, problem: Problem, watch: Watch, samples: list[State]) -> None:
        self._problem, self._bound, self._watch = problem, problem.bound(), watch
        self._entries = Entries(problem)
        self._session: Session[Search] | None = None
        self.handed_back = 0
        self._observe(samples)
        self._translate()

    @property
    def keeps_order(self) -> bool:
        """Whether compiled code will find the very path that the plain engine would."""
        return self._entries.keeps_order

    def is_ready(self, patience: float) -> bool:
        """It waits only if our own routines are built: a short search must not wait for those."""
        with _refusing_on_faults():
            return self.compilation.is_done(patience if self.compilation.routines else 1e-6)

    def _observe(self, states: list[State]) -> bool:
        with _refusing_on_faults():
            return self._entries.observe(states)

    def _translate(self) -> None:
        with _refusing_on_faults():
            self.program = self._entries.translate()
            self.compilation = Compilation(self.program, LOOPS)
            if self.compilation.routines:  # then the tables can be copied while LLVM works
                self._load()

    def _load(self) -> Session[Search]:
        known, watch = self._entries.facts.classes, self._watch
        self._session = self._session or Session(
            self.compilation.routines, Search, known, Blocks(watch.reserve), watch.check_time
        )
        try:
            self._session.load(self.program.constants)
        except Failed:
            cause = "a table has a key that compiled code can't compare, such as NaN or a Fraction"
            raise Refused(Remark(cause, NOWHERE)) from None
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
                if self._observe(list(seen.best)):
                    raise _TooNarrow from None
                raise
            goals = engine.goals(wants_all)
            table = StateTable(engine, self._entries.state, seen, horizon, self.compilation.entries)
            return list(map(table.state_at, goals)), table

        return self._run(run)

    def deepen(self, table_size: int) -> Route | None:
        route = self._run(lambda engine: engine.deepen(self._problem.starts, table_size))
        return route and (route[0], [self._exact(state) for state in route[1]])

    def _run(self, job: Callable[[Engine], _T]) -> _T:
        hooks = self._expand_in_python, self._estimate_in_python
        for _ in range(_MOST_TRANSLATIONS):
            try:
                return job(self._start_engine(hooks))
            except _TooNarrow:
                kept_order = self.keeps_order
                with self._watch.compiling():
                    self._translate()
                if kept_order and not self.keeps_order:
                    raise Refused(Remark("its moves come in the order of a set", NOWHERE)) from None
            except RecursionError:  # perhaps only because compiled code has left a cache empty
                raise Refused(Remark("it recurses too deeply", NOWHERE)) from None
            except Failed:
                cause = "a state is too large, or a cost is not a float or an int below 2**52"
                raise Refused(Remark(cause, NOWHERE)) from None
        raise Refused(Remark("the types of its values keep changing", NOWHERE))

    def _start_engine(self, hooks: tuple[object, object]) -> Engine:
        watch, compilation = self._watch, self.compilation
        with watch.compiling():
            with _refusing_on_faults():
                while not compilation.is_done(patience=0.2):  # on Windows, Ctrl-C can't end a wait
                    pass
            session = self._load()
        vm = session.vm
        for name in self.program.entries:
            setattr(vm, name, compilation.entries[name])
        vm.on_expand, vm.on_estimate = map(id, hooks)
        self._overflows, self._credit, self._last_hand_back = (
            0,
            float(_FIRST_CREDIT),
            watch.expanded,
        )
        self._needs_restoring = needs_restoring(self._entries.state)
        return Engine(session, watch)

    # Handing back

    def _exact(self, state: State) -> State:
        return restored(state, self._entries.state) if self._needs_restoring else state

    def _expand_in_python(self, state: State) -> bool | list[Move]:
        assert self._session
        vm, state = self._session.vm, self._exact(state)
        if vm.reason:
            self._judge_failure(vm)
        if self._bound.is_goal(state):
            return True
        moves = [
            (child, +checked_cost(state, step)) for child, step in self._bound.successors(state)
        ]
        unit = vm.unit if vm.unit >= 0 else next((step for _, step in moves if step < inf), 0)
        for child, step in moves:
            hash(child)
            if vm.is_breadth_first and step not in (unit, inf):
                first_cost(state, step, int(unit) if unit % 1 == 0 else unit)
        if moves and self._observe([child for child, _ in moves]):
            raise _TooNarrow
        return moves

    def _estimate_in_python(self, state: State) -> Cost:
        assert self._session and self._bound.heuristic
        self._judge_failure(self._session.vm)
        state = self._exact(state)
        return +checked_estimate(state, self._bound.heuristic(state))

    def _judge_failure(self, vm: Search) -> None:
        """Returns if Python should do this one step. The first of these that applies decides:

        Python has returned something new       translate again
        an int has overflowed, several times    translate again, with wider ints
        hand-backs are safe, and few            hand this one back
        a table has held something new          translate again, after looking at all of it
        otherwise                               go on with the plain search
        """
        facts, reason = self._entries.facts, vm.reason % (1 << REASON_BITS)
        is_safe = self._is_safe_to_hand_back()
        earned = max(vm.expanded - self._last_hand_back, 0) / _EXPANSIONS_A_HAND_BACK
        self._credit, self._last_hand_back = (
            min(self._credit + earned, _MOST_CREDIT) - 1,
            vm.expanded,
        )
        self._overflows += reason == OVERFLOW
        can_go_on = is_safe and self._credit > 0 and reason != SIDE_EFFECT
        if reason in (MISFIT, OVERFLOW) and facts.learn_results():
            raise _TooNarrow
        is_due = self._overflows >= _OVERFLOWS_TO_WIDEN or not can_go_on
        if reason == OVERFLOW and is_due and facts.widen_ints():
            raise _TooNarrow
        if not can_go_on:
            if reason == MISFIT and facts.look_closer():
                raise _TooNarrow
            raise Refused(self._explain(reason, vm.reason >> REASON_BITS))
        self.handed_back += 1

    @property
    def may_have_effects(self) -> bool:
        """Whether the user's functions, run in Python, might change what has been translated."""
        problem = self._problem
        functions = filter(None, (problem.successors, problem.is_goal, problem.heuristic))
        is_pure = self._entries.facts.is_pure
        if self.program.unseen and self._entries.facts.asks_for_default_keys:
            return True
        return bool(self._untranslated) and not all(map(is_pure, functions))

    @property
    def _untranslated(self) -> list[Remark]:
        return self.program.gaps + self.program.unseen

    def _is_safe_to_hand_back(self) -> bool:
        """Python must get the state as it would have had it, and must change nothing."""
        kinds = list(parts(self._entries.state))
        may_show_order = bool(self._untranslated) and any(map(is_set, kinds))
        return not (self.may_have_effects or may_show_order or any(map(is_numpy, kinds)))

    def refusal(self) -> Refused:
        return Refused(self._untranslated[0])

    def _explain(self, reason: int, place: int) -> Remark:
        line = self.program.lines[place]
        here = [remark for remark in self._untranslated if remark.line == line]
        if here or self.program.gaps:
            return (here or self.program.gaps)[0]
        causes = {
            SIDE_EFFECT: "it changes a cached result",
            OVERFLOW: TOO_WIDE,
            MISFIT: "its values keep having other types than before",
        }
        return Remark(causes.get(reason, "it keeps meeting a case that only Python handles"), line)
