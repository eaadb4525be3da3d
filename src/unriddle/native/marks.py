"""Marks for the functions that kernels call. A marked function is still plain Python."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias, TypeVar

Function: TypeAlias = Callable[..., Any]
Role: TypeAlias = Literal["helper", "subroutine", "primitive"]

_F = TypeVar("_F", bound=Function)

ROLES: dict[Function, Role] = {}


def helper(function: _F) -> _F:
    """Let kernels call `function`. It is compiled for each call's types, and inlined."""
    ROLES[function] = "helper"
    return function


def subroutine(function: _F) -> _F:
    """Like `helper`, but never inlined: for a large or rarely used step."""
    ROLES[function] = "subroutine"
    return function


def primitive(function: _F) -> _F:
    """Mark an operation that the module of the same name in `compiler/` emits as LLVM.

    The Python body is its definition, which the tests hold the machine code to.
    """
    ROLES[function] = "primitive"
    return function
