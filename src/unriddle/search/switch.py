"""When a search changes from the plain engine to the compiled one.

Every search starts plain, and pauses now and then for its limits. Once it has run long enough to
pay for it, a pause translates the user's functions. LLVM then works on another thread, and the
first pause after it has made a draft hands the work over. A later pause takes up the final code.

Both engines make the same choices, so the moment of the change has no effect on the result. The
exception is a function that gives its moves in the order of a set. For that the change comes at a
*milestone*: a count of expansions, by which the translation has always been made.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from math import ceil
from typing import TYPE_CHECKING, Any

from unriddle.search import plain
from unriddle.search.paths import Explored
from unriddle.search.problem import Frontier, Problem, Route, Seen, State
from unriddle.search.watch import SLICE_SECONDS, Watch

if TYPE_CHECKING:
    from unriddle.search.compiled.takeover import Takeover
    from unriddle.translate.facts import Remark

SECONDS_TO_PAY = 0.025
WORK_TO_PAY = 600_000  # expansions and moves, times the size of a state

_SECONDS_TO_THE_MILESTONE = 0.1  # about what that work takes
_FIRST_LOOK = 32  # expansions
_FIRST_WAIT = 0.12  # mostly enough for LLVM, and what is found meanwhile would have to be copied
_SAMPLES = 200
_EARLY_SLICE = 0.004  # so as not to overshoot the moment to translate
_WAITING_SLICE = 0.001  # LLVM's thread needs the GIL between its steps

# A program that makes many short searches of one large table must not copy that for each of them.
_last_setups: dict[object, float] = {}  # seconds, by the code of `successors`


class _Finished(BaseException):
    """The compiled engine has the result, so the plain loop is abandoned."""

    def __init__(self, result: Any) -> None:
        self.result = result


def explore(
    problem: Problem, algorithm: str, engine: str, watch: Watch, wants_all: bool = False
) -> tuple[list[State], Explored]:
    """The nearest goal, or all that are as near, by a best-first search; and what it learned."""
    seen, goals = Seen({}, {}, {} if wants_all else None), []
    switch = _Switch(problem, engine, watch, seen, lambda t, at: t.explore(seen, at, wants_all))
    try:
        with closing(switch):
            for goal in plain.goals(problem, algorithm, seen, watch):
                goals.append(goal)
                watch.horizon = seen.best[goal]
                if not wants_all:
                    break
    except _Finished as finished:
        more_goals, table = finished.result
        return goals + more_goals, table
    return goals, seen


def deepen(problem: Problem, table_size: int, engine: str, watch: Watch) -> Route | None:
    """Iterative deepening. The compiled engine begins again, from the first pass."""
    switch = _Switch(problem, engine, watch, Seen({}, {}), lambda t, _: t.deepen(table_size))
    try:
        with closing(switch):
            return plain.deepen(problem, table_size, watch)
    except _Finished as finished:
        return finished.result


class _Switch:
    """`finish` does the rest of the search, given the `Takeover` and the plain loop's frontier."""

    def __init__(
        self,
        problem: Problem,
        engine: str,
        watch: Watch,
        seen: Seen,
        finish: Callable[[Takeover, Any], Any],
    ) -> None:
        self._problem, self._watch, self._seen = problem, watch, seen
        self._at_once, self._finish = engine == "compiled", finish
        self._takeover: Takeover | None = None
        self._has_put_off = False
        self._code = getattr(problem.successors, "__code__", None)
        self._seconds_to_pay = max(SECONDS_TO_PAY, 2 * _last_setups.get(self._code, 0))
        if engine != "plain":
            watch.on_pause = self._pause
            watch.pause_often(_EARLY_SLICE)
            watch.milestone = 0 if self._at_once else _FIRST_LOOK
            watch.reason = "the search was over before compiling would have paid"

    def close(self) -> None:
        self._watch.on_pause, self._watch.slice_seconds = None, SLICE_SECONDS
        if self._takeover:
            self._takeover.compilation.is_wanted = False
            _last_setups[self._code] = self._takeover.setup_seconds

    def _pause(self, frontier: Callable[[], Frontier] | None) -> None:
        watch = self._watch
        if watch.expanded == watch.milestone == _FIRST_LOOK:
            latest = next(reversed(self._seen.best), self._problem.starts[0])
            watch.milestone = _milestone(latest, watch.generated)
        is_due = watch.expanded >= watch.milestone
        if not (self._takeover or is_due or watch.seconds > self._seconds_to_pay):
            return
        with self._staying_plain_on_refusal():
            patience = 1e-6 if self._takeover else _FIRST_WAIT
            takeover = self._takeover = self._takeover or self._translate()
            if self._at_once or (
                takeover.entries.keeps_order and self._is_ready(takeover, patience)
            ):
                self._hand_over(takeover, frontier)
            elif takeover.entries.may_have_effects:
                self._stay_plain(
                    takeover.entries.program.untranslated[0]
                )  # or tables could go stale
            elif is_due and not takeover.entries.keeps_order and not self._puts_off(takeover):
                self._hand_over(takeover, frontier)

    def _puts_off(self, takeover: Takeover) -> bool:
        """Large tables move the milestone on, once."""
        if self._has_put_off or not takeover.seconds_to_pay:
            return False
        milestones = 1 + takeover.seconds_to_pay / _SECONDS_TO_THE_MILESTONE
        self._watch.milestone, self._has_put_off = ceil(milestones * self._watch.milestone), True
        return True

    def _is_ready(self, takeover: Takeover, patience: float) -> bool:
        if self._watch.seconds < takeover.seconds_to_pay:
            return False
        self._watch.pause_often(_WAITING_SLICE)
        with self._watch.compiling():
            return takeover.is_ready(patience)

    def _translate(self) -> Takeover:
        from unriddle.native.exclusive import without_collecting

        with self._watch.compiling(), without_collecting():
            from unriddle.search.compiled.takeover import Takeover

            samples = [*self._problem.starts, *islice(reversed(self._seen.best), _SAMPLES)]
            return Takeover(self._problem, self._watch, samples, wants_draft=not self._at_once)

    def _hand_over(self, takeover: Takeover, frontier: Callable[[], Frontier] | None) -> None:
        watch = self._watch
        watch.on_pause, expanded = None, watch.expanded
        with watch.compiled():
            result = self._finish(takeover, frontier and frontier())
        remarks = dict.fromkeys(takeover.entries.program.python_calls)
        told = ["as asked" if self._at_once else f"after {expanded:,} expansions"]
        told += (f"Python is called {_where(remark)}" for remark in remarks)
        if takeover.handed_back:
            told.append(f"states handed back to Python: {takeover.handed_back:,}")
        watch.reason = "; ".join(told)
        for remark in remarks:
            self._warn("this is called in Python", remark)
        for remark in dict.fromkeys(takeover.entries.program.gaps if takeover.handed_back else ()):
            self._warn("a state that gets here is expanded in Python", remark)
        raise _Finished(result)

    @contextmanager
    def _staying_plain_on_refusal(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            from unriddle.translate.program import Refused

            if not isinstance(error, Refused):
                raise
            self._stay_plain(error.remark)

    def _stay_plain(self, remark: Remark) -> None:
        self.close()
        self._watch.reason = f"it stays in Python {_where(remark)}"
        self._warn("the search stays in Python", remark)

    def _warn(self, what: str, remark: Remark) -> None:
        if self._at_once:
            file, line = remark.line
            message = f"{what}, since {remark.cause}"
            warnings.warn_explicit(message, RuntimeWarning, file or __file__, line)


def _where(remark: Remark) -> str:
    file, line = remark.line
    return f"at line {line} of {file}, " * bool(file) + f"since {remark.cause}"


def _milestone(state: State, generated: int) -> int:
    """The expansions that pay for compiling, judged from the first few and not by the clock."""
    work_of_one = _size(state) * (_FIRST_LOOK + generated) // _FIRST_LOOK
    return _FIRST_LOOK + 1 + WORK_TO_PAY // work_of_one


def _size(state: object) -> int:
    if isinstance(state, frozenset):
        return 12 * (1 + sum(map(_size, state)))  # work on sets is dear
    parts = state if isinstance(state, tuple) else getattr(state, "__dict__", {}).values()
    return 1 + sum(_size(part) if isinstance(part, tuple | frozenset) else 1 for part in parts)
