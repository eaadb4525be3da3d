"""The four functions that a puzzle is translated into, which the loops call.

expand      tests the packed state at the reader for a goal, and otherwise writes its moves
estimate    gives the bits of the heuristic's value for that state
pack        writes a boxed state
unpack      gives that state boxed
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from unriddle.search.compiled.loops import records
from unriddle.search.compiled.loops.records import IS_FLOAT, LARGEST_INT
from unriddle.search.problem import Problem, State, wants_context
from unriddle.translate import packing
from unriddle.translate.emitter.boxing import describe, from_registers, llvm_types, registers_of
from unriddle.translate.emitter.writer import VM
from unriddle.translate.facts import Facts
from unriddle.translate.language import calls, unpacking
from unriddle.translate.language.translator import Translator
from unriddle.translate.library.containers.common import require_definite
from unriddle.translate.library.numbers import floats, integers
from unriddle.translate.observe import needs_restoring, restored
from unriddle.translate.program import Program, Refused, refusing_on_faults, translate
from unriddle.translate.runtime.machine import UNUSUAL
from unriddle.translate.types import NEVER, UNKNOWN, Float, Int, Type, join, parts, with_ints
from unriddle.translate.values import DeadEnd, Untranslatable, Value

_INT_COSTS = Int(int, 0, LARGEST_INT - 1)


class Entries:
    """One puzzle's translation, which is made again whenever running it has taught us more."""

    state: Type
    program: Program

    def __init__(self, problem: Problem) -> None:
        self.problem, self.facts = problem, Facts()
        self.keeps_order = True  # whether moves come in the order in which Python gives them
        self._known = NEVER  # of the states that have been seen, or that the code can make
        self._has_moves = False

    def observe(self, states: Sequence[State]) -> bool:
        """Make room for states like these. Returns whether that changes anything."""
        with refusing_on_faults():
            kind = self.facts.observer.type_of(states)
            if UNKNOWN in parts(kind):
                raise Untranslatable(self.facts.observer.complaint())
            return self._include(kind)

    def exact(self, state: State) -> State:
        """A state from compiled code, whose sets have their members in their simplest forms."""
        return restored(state, self.state) if needs_restoring(self.state) else state

    def _include(self, kind: Type) -> bool:
        before, known = getattr(self, "state", None), join(self._known, kind)
        self.state, self._known = packing.storable(known), known
        return self.state != before

    def translate(self) -> None:
        widths = (part.bits for part in parts(self.state) if isinstance(part, Int))
        self.facts.int_bits = max(self.facts.int_bits, *widths, 0)  # which saves a pass
        self.program = translate(self.facts, self._define)
        is_guessing = any(call.is_guess for call in self.facts.python_calls.values())
        if self.program.gaps and not self._has_moves and not is_guessing:
            raise Refused(self.program.gaps[0])

    @property
    def may_have_effects(self) -> bool:
        """Whether the user's functions, run in Python, might change what has been translated."""
        problem, facts = self.problem, self.facts
        functions = filter(None, (problem.successors, problem.is_goal, problem.heuristic))
        if not self.program.untranslated:
            return False
        return facts.asks_for_default_keys or not all(map(facts.is_pure, functions))

    def _define(self, t: Translator) -> None:
        kind, self.keeps_order, self._has_moves = self.state, True, False
        with t.function("write", llvm_types(kind), "internal") as registers:
            state = from_registers(kind, iter(registers))
            if packing.needs_a_key(t, kind):
                packing.write(t, state, as_key=True)
                t.runtime(records.end_key)
            packing.write(t, state)
            t.give("0")
        with t.function("pack") as (word,):
            _write(t, t.unbox(word, kind), kind)
            t.give("0")
        with t.function("unpack"):
            t.give(t.box(packing.read(t, kind)))
        with t.function("expand"):
            self._expand(t, packing.read(t, kind))
        if self.problem.heuristic:
            with t.function("estimate"):
                value = self._call(t, self.problem.heuristic, packing.read(t, kind))
                number = t.split(partial(_as_estimate, t), value).register
                t.give(t.emit(f"bitcast double {number} to i64"))

    def _call(self, t: Translator, function: Any, state: Value, natively: bool = False) -> Value:
        context = self.problem.context
        arguments = [state, *[t.known(context, varies=True)] * wants_context(function, context)]
        return calls.call_from_outside(t, function, arguments, natively)

    def _expand(self, t: Translator, state: Value) -> None:
        goal, onward = t.label(), t.label()
        t.branch(t.truth(self._call(t, self.problem.is_goal, state)), goal, onward)
        with suppress(DeadEnd):
            t.land(goal)
            t.give("1")
        t.land(onward)
        moves = self._call(t, self.problem.successors, state, natively=True)
        t.each(moves, lambda move: t.split(partial(self._add_move, t, state.type), move))
        t.give("0")

    def _add_move(self, t: Translator, kind: Type, move: Value) -> Value:
        with t.within(handlers=()):
            if self.problem.cost is None:
                child, cost = unpacking.items_of(t, move, 2)
            else:
                child, cost = move, t.known(self.problem.cost, varies=True)
        require_definite(child)
        self._has_moves = True
        self.keeps_order &= not t.order.note_change(None, "add")
        t.facts.are_new |= self._include(with_ints(child.type, lambda n: Int(n.cls, 0, 0)))
        if self.state == kind:
            _write(t, child, kind)
            t.split(partial(_end_move, t), cost)
        return t.known(None)


def _write(t: Translator, state: Value, kind: Type) -> None:
    operands = zip(llvm_types(kind), registers_of(t.convert(state, kind)), strict=True)
    t.code.call("i64", "write", ("i64", VM), *operands)


def _as_float(t: Translator, number: Value) -> str:
    """A cost or an estimate, unless it is negative, NaN, or an int that is too large."""
    if isinstance(number.type, Int):
        return floats.real(t, t.narrow(number, _INT_COSTS, UNUSUAL))
    if not isinstance(number.type, Float):
        raise Untranslatable(f"a cost or an estimate is {describe(number)}, not an int or a float")
    t.guard(floats.test(t, "oge", floats.real(t, number)))
    return t.emit(f"fadd double {floats.real(t, number)}, 0.0")  # which turns -0.0 into 0.0


def _end_move(t: Translator, cost: Value) -> Value:
    cost = t.equivalent(cost)
    t.runtime(records.end_move, _as_float(t, cost), IS_FLOAT * isinstance(cost.type, Float))
    return t.known(None)


def _as_estimate(t: Translator, value: Value) -> Value:
    number = t.lower(t.equivalent(value))
    if isinstance(number.type, Int):
        number = integers.least(t, integers.plain(t, number), t.lower(t.known(0)), is_greatest=True)
    elif isinstance(number.type, Float):
        is_negative = floats.test(t, "olt", number.register)
        number = Value(number.type, t.select(is_negative, "0.0", number.register, "double"))
    return Value(Float(float), _as_float(t, number))
