"""The one table of built-in functions and methods."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

_F = TypeVar("_F", bound=Callable[..., Any])


class Entry(NamedTuple):
    function: Callable[..., Any]
    emits: bool  # it takes the translator and `Value`s; otherwise it is a function of the prelude
    whole: int | None  # from this argument on, a union is passed as it is, not member by member


BUILTINS: dict[Any, Entry] = {}
"""By the function, or for a method by what its class has, such as `str.join`."""

STARRED: dict[Any, Callable[..., Any]] = {}
"""For `f(*rows)` with any number of rows: a function of the prelude that takes `rows` itself.

For a bound method, it takes `self` after that.
"""


def emits(*originals: Any, whole: int | None = None) -> Callable[[_F], _F]:
    """Enter a function that emits the code for a call of these."""

    def enter(function: _F) -> _F:
        BUILTINS.update(dict.fromkeys(originals, Entry(function, True, whole)))
        return function

    return enter


def stands_for(*originals: Any) -> Callable[[_F], _F]:
    """Enter a function that does the same as these, in Python that can be translated."""

    def enter(function: _F) -> _F:
        BUILTINS.update(dict.fromkeys(originals, Entry(function, False, None)))
        return function

    return enter


def stands_for_starred(original: Any) -> Callable[[_F], _F]:
    def enter(function: _F) -> _F:
        STARRED[original] = function
        return function

    return enter


def entry_for(function: Any) -> Entry | None:
    try:
        return BUILTINS.get(function)
    except TypeError:  # it is not hashable
        return None
