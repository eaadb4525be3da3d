"""The kernel that computes one cell at a time, for any function that can be translated."""

import ctypes
import threading
from collections.abc import Sequence
from functools import partial
from typing import Any

from unriddle.automata.functions.cells import HIGHEST_STATE
from unriddle.automata.functions.rule import FunctionRule
from unriddle.compute.threads import stop_if_cancelled
from unriddle.translate.emitter.flow import Label
from unriddle.translate.facts import Facts, Remark
from unriddle.translate.language import calls
from unriddle.translate.language.translator import Translator
from unriddle.translate.memory import Blocks
from unriddle.translate.program import Compilation, Refused, refusing_on_faults, translate
from unriddle.translate.runtime import machine
from unriddle.translate.session import Failed, Session
from unriddle.translate.types import BYTE, Int
from unriddle.translate.values import Value, record

_FEW_NEIGHBOURS = 8  # loops over so many are unrolled
_ROWS_TO_WARN = 100  # that are handed back
_ROW = 6  # the word after the arguments, which has the row in hand


def next_state(function: Any, t: Translator, cell: Value, neighbours: Sequence[Value]) -> Value:
    """Emit a call of the rule, which fails unless it gives a state."""

    def as_state(value: Value) -> Value:
        number = t.equivalent(value)
        if not isinstance(number.type, Int):
            raise t.fail()
        return t.narrow(number, Int(int, 0, HIGHEST_STATE), machine.UNUSUAL)

    return t.split(as_state, calls.call_from_outside(t, function, [cell, record(*neighbours)]))


class _Code:
    """One translation, and the sessions for it that no thread is using."""

    def __init__(self, rule: FunctionRule, facts: Facts) -> None:
        reached: list[bool] = []
        with refusing_on_faults():
            self.program = translate(facts, lambda t: reached.append(_define(rule, t)))
            if self.program.gaps and not self.program.python_calls and not reached[-1]:
                raise Refused(self.program.gaps[0])
            self.compilation = Compilation(self.program, ())
            while not self.compilation.is_done(patience=0.1):
                stop_if_cancelled()
        self.idle: list[Session[machine.Machine]] = []


class ScalarKernel:
    """A `Kernel`. Where Python could not safely do a row in its place, it raises `Refused`."""

    def __init__(self, rule: FunctionRule) -> None:
        self._rule, self._facts = rule, Facts(is_straight=rule.neighbours <= _FEW_NEIGHBOURS)
        self._code, self._lock = _Code(rule, self._facts), threading.Lock()
        self._handed_back = 0

    @property
    def python_calls(self) -> list[Remark]:
        return self._code.program.python_calls

    def __call__(self, *arguments: int) -> int:
        code, words = self._code, (ctypes.c_int64 * (_ROW + 1))(*arguments)
        session = self._session(code)
        try:
            return session.run(code.compilation.entries["rows"], ctypes.addressof(words))
        except Failed:
            with self._lock:
                if code is self._code:
                    self._judge(session.vm.reason)
            return words[_ROW]
        finally:
            code.idle.append(session)

    def _session(self, code: _Code) -> Session[machine.Machine]:
        with self._lock:
            if code.idle:
                return code.idle.pop()
            with refusing_on_faults():
                blocks, known = Blocks(lambda held, more: None), self._facts.classes
                session = Session(
                    code.compilation.routines, machine.Machine, known, blocks, stop_if_cancelled
                )
                session.load(code.program.constants)
            return session

    def _judge(self, why: int) -> None:
        """Returns if Python should do the row. The rows after it may get a better translation."""
        program, facts = self._code.program, self._facts
        remark = program.remark_on(why)
        reason = why % (1 << machine.REASON_BITS)
        if reason == machine.SIDE_EFFECT or (program.untranslated and not self._rule.is_pure):
            raise Refused(remark)
        has_learned = (
            (reason in (machine.MISFIT, machine.OVERFLOW) and facts.learn_results())
            or (reason == machine.OVERFLOW and facts.widen_ints())
            or (reason == machine.MISFIT and facts.look_closer())
        )
        if has_learned:
            self._code = _Code(self._rule, facts)
        self._handed_back += 1
        if self._handed_back == _ROWS_TO_WARN:
            self._rule.warn("many rows are computed in Python", remark)


def _define(rule: FunctionRule, t: Translator) -> bool:
    """Emit the kernel. Returns whether any path through the rule gives a state."""
    states: list[Value] = []

    def count_to(stop: str, turn: Any) -> None:
        def step(count: Value, done: Label) -> None:
            t.leave_unless(t.compare("slt", count.register, stop), done)
            turn(count.register)

        t.loop(step)

    with t.function("rows") as (words,):
        source, target, starts, rows, width, distances = (
            t.code.load(words, k) for k in range(_ROW)
        )
        away = ["0", *(t.code.load(distances, k) for k in range(rule.neighbours))]
        sources = [t.emit(f"add i64 {source}, {distance}") for distance in away]

        def compute_row(row: str) -> None:
            t.code.store(row, words, _ROW)
            t.runtime(machine.release_gil)
            count_to(width, partial(compute_cell, t.code.load(starts, row)))

        def compute_cell(start: str, column: str) -> None:
            t.runtime(machine.empty_scratch)
            place = t.emit(f"add i64 {start}, {column}")
            loaded = (t.emit(f"zext i8 {t.code.load(at, place, 'i8')} to i64") for at in sources)
            cell, *neighbours = (Value(BYTE, register) for register in loaded)
            states.append(next_state(rule.function, t, cell, neighbours))
            t.code.store(t.resize(states[-1], 8), target, place, "i8")

        count_to(rows, compute_row)
        t.give(rows)
    return bool(states)
