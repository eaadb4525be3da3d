"""The translator: one pass over the user's functions. The other modules here do its work."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from unriddle.translate.backend.code import Register
from unriddle.translate.emitter.flow import Flow
from unriddle.translate.facts import Facts, PythonCall, Remark, Site
from unriddle.translate.language import calls, expressions, folding, loops, python, statements
from unriddle.translate.language.recursion import Outlined
from unriddle.translate.language.scopes import Frame, Scope
from unriddle.translate.library import comparisons, functions, objects
from unriddle.translate.library.containers import strings
from unriddle.translate.prelude import containers, iterators
from unriddle.translate.types import NEVER, SMALL, Type
from unriddle.translate.values import Body, DeadEnd, NeedsConstant, Stream, Untranslatable, Value

_ENTER_THEMSELVES_IN_THE_TABLE = functions, strings, containers, iterators


class Translator(Flow):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self.scope = Scope(Frame(ast.Pass(), _nothing))  # type: ignore[arg-type]
        self.gaps: list[Remark] = []  # statements that hand the work back if they are reached
        self.python_calls: list[Remark] = []
        self.has_shared_a_display = False
        self.outlined: dict[object, Outlined] = {}
        self.unrollable: list[Site] = []  # the enclosing loops that are over constants

    @contextmanager
    def within(self, scope: Scope | None = None, **changes: Any) -> Iterator[None]:
        outer, self.scope = self.scope, (scope or self.scope)._replace(**changes)
        try:
            yield
        finally:
            self.scope = outer

    @contextmanager
    def function(
        self, name: str, parameters: Sequence[str] = ("i64",), linkage: str = ""
    ) -> Iterator[list[Register]]:
        """Write a function, which must `give` a word unless it fails."""
        with self.new_function(name, parameters, linkage) as registers, suppress(DeadEnd):
            try:
                yield registers
            except Untranslatable as error:
                self.leave_gap(error)

    def can_unroll_for(self, error: Untranslatable) -> bool:
        """If a constant is needed, try the next pass with one more loop unrolled."""
        if not isinstance(error, NeedsConstant) or not self.unrollable:
            return False
        self.facts.unrolled.add(self.unrollable[-1])
        self.facts.are_new = True
        return True

    def leave_gap(self, error: Untranslatable) -> None:
        if not self.can_unroll_for(error):
            self.gaps.append(Remark(str(error), self.scope.line))
            self.order.note_gap()
            self.facts.note_signs_shown()

    # The other modules reach each other through these, and so need not import each other.

    def evaluate(self, node: ast.expr) -> Value:
        return expressions.evaluate(self, node)

    def run(self, body: Sequence[ast.stmt]) -> None:
        statements.run(self, body)

    def assign(self, target: ast.expr, value: Value) -> None:
        statements.assign(self, target, value)

    def call(self, callee: Value, /, *arguments: Value, **keywords: Value) -> Value:
        return calls.call(self, callee, arguments, keywords)

    def fold(self, function: Any, *arguments: Value, is_part: bool = False) -> Value | None:
        return folding.fold(self, function, arguments, {}, is_part)

    def each(self, iterable: Value, body: Body) -> None:
        loops.each(self, iterable, body)

    def each_place(
        self, container: Value, word: Register, turn: Callable[[Register], object]
    ) -> None:
        loops.each_place(self, container, word, turn)

    def stream(self, feed: Callable[[Body], object]) -> Stream:
        return loops.once(self, feed)

    def truth(self, value: Value) -> Register:
        return comparisons.truth(self, value)

    def attribute(self, owner: Value, name: str) -> Value:
        return objects.attribute(self, owner, name)

    def ask_python(
        self, function: Any, arguments: Sequence[Value], key: Hashable, result: Type
    ) -> Value:
        """Call a function in Python, once for each choice of arguments."""
        expected = PythonCall(SMALL if result == NEVER else result, result == NEVER, key)
        return python.ask(self, function, arguments, key, expected, is_cached=True)


def _nothing() -> None:
    """The function that the outermost scope belongs to."""
