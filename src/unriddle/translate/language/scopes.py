"""Where names live, and where `return`, `break` and exceptions lead."""

from __future__ import annotations

import ast
from collections.abc import Callable
from types import FunctionType
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from unriddle.translate.analysis.names import assigned_in, local_names, yields
from unriddle.translate.analysis.source import is_prelude
from unriddle.translate.values import Value

if TYPE_CHECKING:
    from unriddle.translate.emitter.flow import Label

Variable: TypeAlias = tuple["Frame", str]
Assigned: TypeAlias = dict[Variable, bool]
"""The variables that a loop assigns, and whether each is an accumulator."""

_NOTHING: Assigned = {}


class Frame:
    """One inlined call, or one comprehension."""

    returns: Label
    on_yield: Callable[[Value], object]

    def __init__(self, node: ast.AST, function: FunctionType, parent: Frame | None = None) -> None:
        self.node, self.parent = node, parent
        self.function = function  # the outermost, which has the globals and the closure
        self.names = local_names(node)
        self.consumers: Assigned = {}  # what is assigned while this generator is suspended
        self.is_captured = False  # whether a nested function may outlive the call

    @property
    def is_prelude(self) -> bool:
        return is_prelude(self.function)

    def variable(self, name: str) -> Variable | None:
        """The variable that a name stands for here, unless it is from outside translated code."""
        if name in self.names:
            return self, name
        return self.parent.variable(name) if self.parent else None

    def is_function_apart_from(self, other: Frame) -> bool:
        """Whether an enclosing frame belongs to another function than this one does."""
        if self is other or self.parent is None:
            return False
        is_function = isinstance(self.node, ast.FunctionDef | ast.Lambda)
        return is_function or self.parent.is_function_apart_from(other)

    def assigned_by(self, *nodes: ast.AST) -> Assigned:
        names = (pair for node in nodes for pair in assigned_in(node).items())
        return {variable: is_sum for name, is_sum in names if (variable := self.variable(name))}

    def consumers_of(self, loop: ast.AST) -> Assigned:
        return self.consumers if yields(loop) else {}


class Handler(NamedTuple):
    errors: tuple[type[BaseException], ...]
    label: Label


class Scope(NamedTuple):
    frame: Frame
    handlers: tuple[Handler, ...] = ()  # the innermost first
    exits: tuple[Label, Label] | None = None  # of `continue` and `break`
    assigned: Assigned = _NOTHING  # by the loop that is about to be emitted
    line: tuple[str, int] = ("", 0)  # the user's, even within the prelude
    calls: tuple[ast.AST, ...] = ()  # the functions that are being inlined
    chain: int = -1  # the site of the innermost of those calls
