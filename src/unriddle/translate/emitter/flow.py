"""Branches, loops and variables, written straight in SSA form.

A variable is just the `Value` that was last assigned to it. Where paths meet, those that differ
become `Merged`, and get their phi nodes only if they are read (after Braun and others, "Simple and
Efficient Construction of Static Single Assignment Form"). So a dead variable needs no common type.

A loop's top is such a place too, but its later edges are not known when it is first read:

    total = 0               top:  %t = phi i64 [0, entry], [%u, body]      made when `total` is read
    for x in row:           body: %u = add i64 %t, %x
        total += x                br top                                   adds the second edge

If the second edge brings a wider type, that is noted, and the pass is made again.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from unriddle.translate.backend.code import Block, Register
from unriddle.translate.emitter.boxing import Boxing, from_registers, llvm_types, registers_of
from unriddle.translate.emitter.order import AnyOrder, Order
from unriddle.translate.facts import Facts, Remark
from unriddle.translate.runtime.machine import MISFIT
from unriddle.translate.types import (
    NONE,
    SMALL,
    STATIC,
    UNBOUND,
    WORD,
    Int,
    Type,
    Union,
    join,
    join_all,
    members,
    signed,
    with_ints,
)
from unriddle.translate.values import (
    CLOCK,
    DeadEnd,
    Known,
    NeedsConstant,
    Range,
    Untranslatable,
    Value,
    record,
)

_NO_VALUE = Value(UNBOUND)
RESULT = "result"  # the variable that carries the value of a jump


class Edge:
    """A jump to a label. Conversions can be added to it until the function ends."""

    def __init__(self, block: Block, variables: dict[Hashable, Any]) -> None:
        self.block, self.variables = block, variables


class Label:
    def __init__(self, depth: int) -> None:
        self.edges: list[Edge] = []
        self.depth = depth  # of loops over sets


class Merged:
    """A variable where paths meet."""

    def __init__(self, block: Block, edges: list[Edge], name: Hashable) -> None:
        self.block, self.edges, self.name = block, edges, name
        self.value: Value | None = None
        self.born = next(CLOCK)
        self.incoming: list[list[Register]] = []  # for each edge so far


class Carried(Merged):
    """A variable at the top of a loop, whose later edges may not have been seen yet."""

    fact: Hashable


class Flow(Boxing):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self.variables: dict[Hashable, Value | Merged] = {}
        self.order = Order()
        self.unseen: list[Remark] = []
        self.innermost_loop: object = None
        self._landings: list[tuple[Edge, Block]] = []

    @contextmanager
    def new_function(
        self, name: str, parameters: Sequence[str], linkage: str
    ) -> Iterator[list[Register]]:
        outer = self.variables, self._landings, self.innermost_loop
        self.variables, self._landings, self.innermost_loop = {}, [], name
        with super().new_function(name, parameters, linkage) as registers:
            try:
                yield registers
            finally:
                for edge, block in self._landings:
                    edge.block.ending = edge.block.ending or f"br label {block.label}"
                self.variables, self._landings, self.innermost_loop = outer

    # Jumps

    def label(self) -> Label:
        return Label(len(self.order.loops))

    def jump(self, label: Label, value: Value | None = None) -> DeadEnd:
        """Go to a label, with a result if it expects one. The caller raises what this returns."""
        variables = dict(self.variables)
        if value is not None:
            variables[RESULT] = value
        self.order.leave(label, label.depth, variables, value)
        label.edges.append(Edge(self.code.block, variables))
        return DeadEnd()

    def branch(self, condition: Register, yes: Label, no: Label) -> None:
        """Go to one label or the other. Nothing may follow but `land`."""
        if condition in ("true", "false"):
            self.jump(yes if condition == "true" else no)
            return
        blocks = self.code.new_block(), self.code.new_block()
        self.code.branch(condition, *blocks)
        for self.code.block, label in zip(blocks, (yes, no), strict=True):
            self.jump(label)

    def leave_unless(self, condition: Register, label: Label) -> None:
        onward = self.label()
        self.branch(condition, onward, label)
        self.land(onward)

    def require(self, condition: Register, error: type[Exception]) -> None:
        """Python raises this error unless the condition holds."""
        for errors, label in self.scope.handlers:
            if issubclass(error, errors):
                return self.leave_unless(condition, label)
        return self.guard(condition)

    def throw(self, error: type[Exception]) -> DeadEnd:
        with suppress(DeadEnd):
            self.require("false", error)
        return DeadEnd()

    def land(self, label: Label) -> None:
        """Go on from a label, once all the jumps to it are made."""
        if not label.edges:
            raise DeadEnd
        first, *others = label.edges
        self.code.block, self.variables = first.block, dict(first.variables)
        if others:
            self.code.block = block = self.code.new_block()
            self._landings += ((edge, block) for edge in label.edges)
            for edge in others:
                differing = first.variables.items() ^ edge.variables.items()
                for name in {name for name, _ in differing}:
                    self.variables[name] = Merged(block, label.edges, name)

    def result_at(self, label: Label) -> Value:
        self.land(label)
        result = self.read(RESULT)
        del self.variables[RESULT]
        return result

    def path(self, start: Label | None, action: Callable[[], Any], end: Label) -> None:
        """From `start`, or from here, do something and go to `end` with its result, if any."""
        with suppress(DeadEnd):
            if start:
                self.land(start)
            self.jump(end, action())

    def choose(
        self, condition: Register, yes: Callable[[], Value], no: Callable[[], Value]
    ) -> Value:
        first, second, end = self.label(), self.label(), self.label()
        self.branch(condition, first, second)
        self.path(first, yes, end)
        self.path(second, no, end)
        return self.result_at(end)

    def split(self, action: Callable[..., Value], *values: Value) -> Value:
        """Apply `action`, on a path of its own for each member of any union among the values."""
        place = next((k for k, v in enumerate(values) if isinstance(v.type, Union)), None)
        if place is None:
            return action(*values)
        union = values[place]

        def case(member: Type) -> Value:
            value = self.unbox(union.register, member, is_checked=True)
            return self.split(action, *values[:place], value, *values[place + 1 :])

        end, errors = self.label(), []
        for member in members(union.type):
            yes, no = self.label(), self.label()
            self.branch(self.has_family_of(union.register, member), yes, no)
            try:
                self.path(yes, partial(case, member), end)
            except Untranslatable as error:  # most likely Python raises here, as with None + 1
                if member != NONE:
                    errors.append(error)
            self.land(no)
        self.fail(MISFIT)
        if errors and (not end.edges or any(isinstance(e, NeedsConstant) for e in errors)):
            raise errors[0]
        for swallowed in errors:
            self.note_unseen(str(swallowed))
        return self.result_at(end)

    def note_unseen(self, cause: str) -> None:
        """Python, handed a state, might run code here that has not been translated."""
        self.unseen.append(Remark(cause, self.scope.line))
        self.order.note_gap()

    # Loops

    def loop(self, turn: Callable[[Value, Label], object]) -> None:
        """Repeat `turn(count, exit)` until it jumps to the exit. The count starts from zero."""
        site, top, exit_ = self.new_site(), self.code.new_block(), self.label()
        edges = [Edge(self.code.block, self.variables)]
        carried = {name: Carried(top, edges, name) for name in self.scope.assigned}
        for name, variable in carried.items():
            variable.fact = site, getattr(name[0], "node", None), name[1]
        self.code.block, self.variables = top, dict([*self.variables.items(), *carried.items()])
        at_top, count, counts = dict(self.variables), self.code.new_register(), ["0"]
        top.phis.append(partial(_phi, count, "i64", counts, edges))
        outer, self.innermost_loop = self.innermost_loop, top
        try:
            with suppress(DeadEnd):
                turn(Value(Int(int, 0, 1 << 48), count), exit_)
                changes = at_top.items() - self.variables.items()
                if not all(
                    n in carried or _is_still(self.variables.get(n, v), v) for n, v in changes
                ):
                    raise Untranslatable("a loop changes a variable through `nonlocal`")
                counts.append(self.emit(f"add nuw nsw i64 {count}, 1"))
                edges.append(Edge(self.code.block, self.variables))
                for variable in carried.values():
                    if variable.value:
                        self._connect(variable)
        finally:
            self.innermost_loop = outer
            self._landings += ((edge, top) for edge in edges)
        self.land(exit_)

    @contextmanager
    def in_any_order(self, is_shuffled: bool = True) -> Iterator[AnyOrder | None]:
        """The loops that are emitted in this block turn in an order that may not be Python's."""
        if not is_shuffled:
            yield None
            return
        loop = self.order.enter(self.scope.assigned, self.variables, self.scope.line)
        try:
            yield loop
        finally:
            self.order.finish(loop)
        loop.forget_temporaries(self.variables)

    # Variables

    def read(self, name: Hashable) -> Value:
        value = self.peek(name)
        if UNBOUND in members(value.type):
            self.require(
                "false" if value.type == UNBOUND else self.compare("ne", value.register, 0),
                NameError,
            )
            return self.unbox(
                value.register, join_all(m for m in members(value.type) if m != UNBOUND)
            )
        return value

    def peek(self, name: Hashable) -> Value:
        return self._resolve(self.variables.get(name, _NO_VALUE))

    def _resolve(self, variable: Value | Merged) -> Value:
        if isinstance(variable, Value):
            return variable
        if variable.value is None:
            values = [
                self._on_edge(edge, variable) for edge in variable.edges[: self._seen(variable)]
            ]
            if isinstance(variable, Carried):
                self._make_phis(variable, self._loop_type(variable, values[0].type))
            elif same := _common(values):
                variable.value = same
            elif all(spans := [_span_of(self, value) for value in values]):
                variable.value = self._merge_ranges(variable, spans)
            else:
                self._make_phis(variable, join_all(value.type for value in values))
        assert variable.value is not None
        return variable.value

    def _merge_ranges(self, variable: Merged, spans: list[Any]) -> Range:
        """Ranges meet as their three numbers."""
        numbers = Merged(variable.block, variable.edges, (variable.name, Range))
        for edge, span in zip(variable.edges, spans, strict=True):
            edge.variables[numbers.name] = record(*span)
        return Range(*self._resolve(numbers).fields)

    def _seen(self, variable: Merged) -> int:
        return 1 if isinstance(variable, Carried) else len(variable.edges)

    def _on_edge(self, edge: Edge, variable: Merged) -> Value:
        return self._resolve(edge.variables.get(variable.name, _NO_VALUE))

    def _loop_type(self, variable: Carried, first: Type) -> Type:
        """An int that changes in a loop is taken to have any value."""

        def any_value(number: Int) -> Int:
            anything = signed(max(number.bits, self.facts.int_bits, WORD.bits) - 1)
            return Int(number.cls, anything.low, anything.high)

        return with_ints(join(first, self.facts.types.get(variable.fact, first)), any_value)

    def _make_phis(self, variable: Merged, kind: Type) -> None:
        if any(part == STATIC for part in _flat(kind)):
            values = (edge.variables.get(variable.name) for edge in variable.edges)
            if any(self.order.is_forgotten(value) for value in values):
                raise Untranslatable("a variable's value depends on the order of a set")
            raise NeedsConstant("it chooses a function or a generator as it runs")
        kinds = llvm_types(kind)
        registers = [self.code.new_register() for _ in kinds]
        variable.value = from_registers(kind, iter(registers))
        variable.value.born = variable.born
        for place, (register, llvm) in enumerate(zip(registers, kinds, strict=True)):
            operands = _Column(variable.incoming, place)
            variable.block.phis.append(partial(_phi, register, llvm, operands, variable.edges))
        self._connect(variable)

    def _connect(self, variable: Merged) -> None:
        """Convert the variable on each edge that has not been dealt with."""
        assert variable.value is not None
        kind, here = variable.value.type, self.code.block
        while len(variable.incoming) < len(variable.edges):
            edge = variable.edges[len(variable.incoming)]
            registers = ["poison"] * len(llvm_types(kind))
            variable.incoming.append(registers)
            try:
                value = self._on_edge(edge, variable)
                if isinstance(variable, Carried) and join(kind, value.type) != kind:
                    self.facts.types[variable.fact] = join(kind, value.type)
                    self.facts.are_new = True
                    continue
                is_here, self.code.block = edge.block is here, edge.block
                registers[:] = registers_of(self.convert(value, kind))
                edge.block = self.code.block
                here = edge.block if is_here else here
            except (DeadEnd, Untranslatable) as error:
                self.order.refuse(str(error) or "a variable has no type", self.scope.line)
            finally:
                self.code.block = here


class _Column(Sequence[Register]):
    def __init__(self, rows: list[list[Register]], place: int) -> None:
        self._rows, self._place = rows, place

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        return self._rows[index][self._place]


def _is_still(now: Any, before: Value | Merged) -> bool:
    """Whether a variable has only been narrowed by tests, and not assigned."""
    if now is before or (isinstance(before, Merged) and now is before.value):
        return True
    if type(now) is Merged:
        return all(_is_still(edge.variables.get(now.name), before) for edge in now.edges)
    return isinstance(now, Value) and now.origin is not None and _is_still(now.origin, before)


def _span_of(t: Flow, value: Value) -> tuple[Value, ...]:
    """A range's start, stop and step. Anything else has none."""
    if isinstance(value, Known) and type(span := value.value) is range:
        numbers = span.start, span.stop, span.step
        fits = all(SMALL.low <= number <= SMALL.high for number in numbers)
        return tuple(t.known(number, value.varies) for number in numbers if fits)
    return (value.start, value.stop, value.step) if isinstance(value, Range) else ()


def _flat(kind: Type) -> Iterator[Type]:
    yield kind
    for field in getattr(kind, "fields", ()):
        yield from _flat(field)


def _phi(register: Register, kind: str, operands: Sequence[Register], edges: list[Edge]) -> str:
    pairs = (
        f"[{operand}, {edge.block.label}]" for operand, edge in zip(operands, edges, strict=True)
    )
    return f"{register} = phi {kind} {', '.join(pairs)}"


def _common(values: list[Value]) -> Value | None:
    """The one value that these all are, if there is one."""
    first = values[0]
    if isinstance(first, Known) and all(
        isinstance(v, Known) and v.value is first.value for v in values
    ):
        return first
    if all(value is first for value in values):
        return first
    origin = first.origin or first
    return origin if all((value.origin or value) is origin for value in values) else None
