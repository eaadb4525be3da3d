"""What happens when compiled code fails on a state. The first of these that applies decides:

    Python has returned something new       translate again
    an int has overflowed, several times    translate again, with wider ints
    hand-backs are safe, and few            the user's real function does this one state
    a table has held something new          translate again, after looking at all of it
    otherwise                               go on with the plain search

Only counts decide, and never the clock.
"""

from math import inf

from unriddle.search.compiled.entries import Entries
from unriddle.search.compiled.loops.records import Search
from unriddle.search.plain.bfs import first_cost
from unriddle.search.problem import Cost, Move, State, checked_cost, checked_estimate
from unriddle.translate.program import Refused
from unriddle.translate.runtime.machine import MISFIT, OVERFLOW, REASON_BITS, SIDE_EFFECT, TOO_LARGE
from unriddle.translate.types import is_numpy, is_set, parts

_OVERFLOWS_TO_WIDEN = 8
_EXPANSIONS_A_HAND_BACK = 16  # with fewer, the plain engine is as quick
_FIRST_CREDIT, _MOST_CREDIT = 100, 2000  # hand-backs in a row
_PRICE_OF_A_FULL_HEAP = 30  # in hand-backs: filling it takes milliseconds


class TooNarrow(Exception):
    """The facts have changed, so the puzzle has to be translated again."""


class HandBack:
    """Python's side of one run. Its methods raise `TooNarrow` or `Refused` to end that."""

    def __init__(self, entries: Entries, vm: Search, expanded: int) -> None:
        self.count = 0
        self._entries, self._vm, self._problem = entries, vm, entries.problem.bound()
        self._overflows = 0
        self._credit: float = _FIRST_CREDIT
        self._credited = expanded

    def expand(self, state: State) -> bool | list[Move]:
        """True for a goal, and otherwise the moves."""
        vm, state = self._vm, self._entries.exact(state)
        if vm.reason:
            self._judge()
        if self._problem.is_goal(state):
            return True
        given = self._problem.successors(state)
        moves = [(child, +checked_cost(state, step)) for child, step in given]  # no bools
        unit = vm.unit if vm.unit >= 0 else next((step for _, step in moves if step < inf), 0)
        for child, step in moves:
            hash(child)
            if vm.is_breadth_first and step not in (unit, inf):
                first_cost(state, step, int(unit) if unit % 1 == 0 else unit)
        if moves and self._entries.observe([child for child, _ in moves]):
            raise TooNarrow
        return moves

    def estimate(self, state: State) -> Cost:
        assert self._problem.heuristic
        self._judge()
        state = self._entries.exact(state)
        return +checked_estimate(state, self._problem.heuristic(state))

    def _judge(self) -> None:
        """Returns if Python should do this one step."""
        facts, expanded = self._entries.facts, self._vm.expanded
        reason = self._vm.reason % (1 << REASON_BITS)
        earned = max(expanded - self._credited, 0) / _EXPANSIONS_A_HAND_BACK
        price = _PRICE_OF_A_FULL_HEAP if reason == TOO_LARGE else 1
        self._credit, self._credited = min(self._credit + earned, _MOST_CREDIT) - price, expanded
        self._overflows += reason == OVERFLOW
        can_go_on = self._is_safe() and self._credit > 0 and reason != SIDE_EFFECT
        if reason in (MISFIT, OVERFLOW) and facts.learn_results():
            raise TooNarrow
        should_widen = self._overflows >= _OVERFLOWS_TO_WIDEN or not can_go_on
        if reason == OVERFLOW and should_widen and facts.widen_ints():
            raise TooNarrow
        if not can_go_on:
            if reason == MISFIT and facts.look_closer():
                raise TooNarrow
            raise Refused(self._entries.program.remark_on(self._vm.reason))
        self.count += 1

    def _is_safe(self) -> bool:
        """Python must get the state as it would have had it, and must change nothing."""
        entries, kinds = self._entries, list(parts(self._entries.state))
        may_show_order = bool(entries.program.untranslated) and any(map(is_set, kinds))
        return not (entries.may_have_effects or may_show_order or any(map(is_numpy, kinds)))
