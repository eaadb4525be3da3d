"""The errors, and the checks on arguments that every solver shares."""

import numbers
import operator
import sys
import warnings
from collections.abc import Callable, Collection
from contextvars import ContextVar
from math import inf
from typing import Any, TypeVar

_T = TypeVar("_T")


class UnriddleError(Exception):
    """The base of every error that unriddle raises on purpose."""

    __module__ = "unriddle"


class NoSolution(UnriddleError):
    """There is provably no answer."""

    __module__ = "unriddle"


class InputError(UnriddleError, ValueError):
    """The input or an argument is wrong. `line` and `column` count from 1, where they are known."""

    __module__ = "unriddle"

    def __init__(self, cause: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(cause)
        self.cause, self.line, self.column = cause, line, column

    def __str__(self) -> str:
        if self.line is None:
            return self.cause
        column = "" if self.column is None else f", column {self.column}"
        return f"line {self.line}{column}: {self.cause}"


class LimitExceeded(UnriddleError):
    """A limit of size, memory or work was reached before the answer."""

    __module__ = "unriddle"


class InputWarning(UserWarning):
    """The input was read, on an assumption that the user should check."""

    __module__ = "unriddle"


def warn(remark: str) -> None:
    """Tell the user, in one line, what a doubtful input was taken for."""
    warnings.warn(remark, InputWarning, stacklevel=2)


flag_finder: ContextVar[Callable[[str], str | None] | None] = ContextVar("flags", default=None)
"""Set by the command: gives the flag that stands for a Python argument, if there is one."""


def argument(name: str, value: object = None) -> str:
    """An argument as this user writes it: `memory='2G'` in Python, `--memory 2G` in the command."""
    find = flag_finder.get()
    if flag := find and find(name):
        return flag if value is None or value is True else f"{flag} {value}"
    return name if value is None else f"{name}={value!r}"


def whole_number(name: str, value: Any, least: int = 0, most: int | None = None) -> int:
    """`value` as an int, if it is a whole number from `least` to `most`."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{argument(name)} must be a whole number, not {value!r}")
    number = operator.index(value)
    if number < least or (most is not None and number > most):
        allowed = f"at least {least}" if most is None else f"from {least} to {most}"
        shown = number if number.bit_length() < 200 else "a number that large"
        raise InputError(f"{argument(name)} must be {allowed}, not {shown}")
    return number


def one_of(name: str, value: _T, choices: Collection[_T]) -> _T:
    """`value`, if it is among the choices."""
    if value not in tuple(choices):
        listed = ", ".join(map(str, choices))
        raise InputError(f"{argument(name)} must be one of {listed}, not {value!r}")
    return value


def limit(name: str, value: float | None) -> float:
    """`value`, if it is a number from zero up. None is no limit, which is infinity."""
    if value is None:
        return inf
    if not isinstance(value, numbers.Number) or not value >= 0:
        raise InputError(f"{argument(name)} must be a number, zero or more, not {value!r}")
    return value if value < sys.float_info.max else inf
