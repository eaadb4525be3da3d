"""Instructions, calls of the runtime, constants, and guards."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from unriddle.translate.backend import routines
from unriddle.translate.backend.code import Block, Function, Module, Register
from unriddle.translate.facts import Facts, Site
from unriddle.translate.language.scopes import Scope
from unriddle.translate.runtime import machine
from unriddle.translate.runtime.dialect import fields
from unriddle.translate.runtime.machine import REASON_BITS, UNUSUAL, Machine
from unriddle.translate.types import BOOL, NONE, STATIC, UNKNOWN, Int, Type, rounded
from unriddle.translate.values import DeadEnd, Known

VM = "%a0"  # every function's first argument is the machine

Line = tuple[str, int]


class Address(NamedTuple):
    """A constant that is passed as it is, not boxed. It points into `owner`."""

    word: int
    owner: object


class Writer:
    code: Function
    scope: Scope

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.module = Module()
        self.constants: list[Any] = []  # the objects that `Machine.constants` must have
        self.lines: dict[Line, int] = {}  # where code can fail, numbered
        self.node: ast.AST | None = None  # the syntax in hand
        self._places: dict[int, int] = {}
        self._bases: dict[str, Register] = {}
        self._visits: Counter[Any] = Counter()
        self._failures: dict[int, Block] = {}

    @contextmanager
    def new_function(
        self, name: str, parameters: Sequence[str], linkage: str
    ) -> Iterator[list[Register]]:
        """Write a function of the machine and these parameters, perhaps in the midst of another."""
        outer = getattr(self, "code", None), self._failures
        self.code, self._failures = (
            Function(self.module, name, "i64", ["i64", *parameters], linkage),
            {},
        )
        try:
            yield self.code.arguments[1:]
        finally:
            failure = self._failure(machine.UNTRANSLATED)  # for any path that was abandoned
            for block in self.code.blocks:
                block.ending = block.ending or f"br label {failure.label}"
            self.code, self._failures = outer  # type: ignore[assignment]

    def give(self, word: Register) -> None:
        """Return from the function."""
        self.code.block.ending = f"ret i64 {word}"

    def new_site(self) -> Site:
        """The same number in every pass, for this visit to the syntax in hand."""
        place = self.code.name, self.scope.chain, self.node
        self._visits[place] += 1
        return self.facts.site(*place, self._visits[place])

    def emit(self, instruction: str) -> Register:
        return self.code.emit(instruction)

    def compare(
        self, predicate: str, a: Register | int, b: Register | int, bits: int = 64
    ) -> Register:
        return self.emit(f"icmp {predicate} i{bits} {a}, {b}")

    def select(
        self, bit: Register, a: Register | int, b: Register | int, kind: str = "i64"
    ) -> Register:
        return self.emit(f"select i1 {bit}, {kind} {a}, {kind} {b}")

    def negate(self, bit: Register) -> Register:
        return {"true": "false", "false": "true"}.get(bit) or self.emit(f"xor i1 {bit}, true")

    def all_of(self, *bits: Register) -> Register:
        if "false" in bits:
            return "false"
        result, *others = [bit for bit in bits if bit != "true"] or ["true"]
        for bit in others:
            result = self.emit(f"and i1 {result}, {bit}")
        return result

    def any_of(self, *bits: Register) -> Register:
        if "true" in bits:
            return "true"
        result, *others = [bit for bit in bits if bit != "false"] or ["false"]
        for bit in others:
            result = self.emit(f"or i1 {result}, {bit}")
        return result

    def get(self, struct: type, address: Register, name: str) -> Register:
        index, annotation, _ = fields(struct)[name]
        return self.code.load(address, index, "double" if annotation == "float" else "i64")

    def put(self, struct: type, address: Register, name: str, word: Register | int) -> None:
        self.code.store(word, address, fields(struct)[name][0])

    def runtime(self, routine: Callable[..., Any], *arguments: Register | int) -> Register:
        """Call a routine in the dialect. The machine is passed if it takes one."""
        parameters, returns = routines.signature(routine)
        operands = (VM, *arguments) if "vm" in parameters else arguments
        words = (int(operand) if isinstance(operand, bool) else operand for operand in operands)
        pairs = zip(map(routines.llvm_type, parameters.values()), words, strict=True)
        kind, name = routines.llvm_type(returns), routines.callee(routine)
        return self.code.call(kind, name, *pairs, attributes=routines.attributes(routine))

    def holds(self, routine: Callable[..., Any], *arguments: Register | int) -> Register:
        """Call a routine that answers yes or no."""
        return self.compare("ne", self.runtime(routine, *arguments), 0)

    # Constants

    def known(self, value: Any, varies: bool = False) -> Known:
        varies = varies and not self.facts.is_straight
        return Known(self._type_of(value, varies), value, varies)

    def _type_of(self, value: Any, varies: bool) -> Type:
        if value is None:
            return NONE
        if type(value) is bool:
            return BOOL
        if type(value) is int and not varies:
            return Int(int, value, value)
        observed = self.facts.observed
        if id(value) not in observed:
            kind = STATIC if callable(value) else self.facts.observer.type_of([value])
            observed[id(value)] = value, STATIC if kind == UNKNOWN else kind
        return rounded(observed[id(value)][1], 32 if varies else 0)

    def constant(self, value: Any) -> Register:
        """The boxed copy of an object, which is made before the code runs."""
        place = self._places.setdefault(id(value), len(self.constants))
        if place == len(self.constants):
            self.constants.append(value)
        return self.code.load(self._constants_base(), place)

    def _constants_base(self) -> Register:
        """It is loaded once, at the top of the function."""
        if self.code.name not in self._bases:
            here, self.code.block = self.code.block, Block("")
            self._bases[self.code.name] = self.get(Machine, VM, "constants")
            self.code.entry.lines[:0], self.code.block = self.code.block.lines, here
        return self._bases[self.code.name]

    # Giving up

    def guard(self, condition: Register, reason: int = UNUSUAL) -> None:
        """Hand the work back to Python unless the condition holds."""
        if condition == "false":
            raise self.fail(reason)
        if condition != "true":
            onward = self.code.new_block()
            self.code.branch(condition, onward, self._failure(reason))
            self.code.block = onward

    def fail(self, reason: int = UNUSUAL) -> DeadEnd:
        """Hand the work back to Python. The caller raises the result."""
        self.code.jump(self._failure(reason))
        return DeadEnd()

    def _failure(self, reason: int) -> Block:
        reason |= self.lines.setdefault(self.scope.line, len(self.lines)) << REASON_BITS
        if reason not in self._failures:
            here, self.code.block = self.code.block, self.code.new_block()
            self.runtime(machine.fail, reason)
            self._failures[reason], self.code.block.ending = self.code.block, "unreachable"
            self.code.block = here
        return self._failures[reason]

    def when_rarely(
        self, condition: Register, routine: Callable[..., Any], *words: Register
    ) -> None:
        rare, onward = self.code.new_block(), self.code.new_block()
        self.code.branch(condition, rare, onward)
        self.code.block = rare
        self.runtime(routine, *words)
        self.code.jump(onward)
        self.code.block = onward

    def burn_fuel(self) -> None:
        """Count a turn of a loop that may be endless."""
        fuel = self.emit(f"add i64 {self.get(Machine, VM, 'fuel')}, -1")
        self.put(Machine, VM, "fuel", fuel)
        self.when_rarely(self.compare("eq", fuel, 0), machine.refuel)
