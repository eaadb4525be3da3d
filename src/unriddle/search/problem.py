"""What a search is asked: states, moves, goals, and the checks that every engine makes on them."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import repeat
from types import FunctionType
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from unriddle._errors import InputError, limit

S = TypeVar("S")

State: TypeAlias = Any
Cost: TypeAlias = float  # or an int, which stays an int
Move: TypeAlias = tuple[State, Cost]
Route: TypeAlias = tuple[Cost, list[State]]


class Seen(NamedTuple):
    """What a search has learned: each state's least cost, and the state before it on that path."""

    best: dict[State, Cost]
    parents: dict[State, State]
    arrivals: dict[State, list[Move]] | None = None  # if ties are wanted: each parent, and the cost

    def route(self, goal: State) -> Route:
        path = [goal]
        while path[-1] in self.parents:
            path.append(self.parents[path[-1]])
        return self.best[goal], path[::-1]

    def parents_of(self, state: State) -> list[State]:
        """The states that come just before this one on its cheapest paths."""
        arrivals = (self.arrivals or {}).get(state, ())
        return [parent for parent, cost in arrivals if cost == self.best[state]]


class Frontier(NamedTuple):
    """The queue of a search that has paused."""

    entries: list[tuple[Cost, Cost, State]]
    """A priority, a cost and a state. The first is the least, and equals are oldest first."""
    unit: Cost | None = None
    """For breadth-first search, the cost of a move, or NaN before the first."""


class AnyOf(Generic[S]):
    """Several starts, given in place of one: a path may begin at any of them."""

    def __init__(self, states: Iterable[S]) -> None:
        self.states = tuple(states)

    def __repr__(self) -> str:
        return f"AnyOf({list(self.states)!r})"


class Problem(NamedTuple):
    """The user's puzzle. Its functions take a state, and also `context` if `wants_context`."""

    starts: tuple[State, ...]
    successors: Callable[..., Iterable[Any]]
    is_goal: Callable[..., object]
    heuristic: Callable[..., Cost] | None
    context: object = None
    cost: Cost | None = None  # of every move, if `successors` gives bare states

    def bound(self) -> Problem:
        """The same problem, with functions that take a state alone, and moves that have costs."""
        successors, costs = _bind(self.successors, self.context), repeat(self.cost)
        return Problem(
            self.starts,
            successors if self.cost is None else lambda state: zip(successors(state), costs),  # noqa: B905
            _bind(self.is_goal, self.context),
            None if self.heuristic is None else _bind(self.heuristic, self.context),
        )


def pose(
    start: object,
    successors: Callable[..., Iterable[Any]],
    is_goal: Callable[..., object],
    heuristic: Callable[..., Cost] | None,
    context: object,
    cost: Cost | None,
) -> Problem:
    """The problem that the arguments of a public function describe."""
    _check_function("successors", successors, context)
    _check_function("is_goal", is_goal, context)
    if heuristic is not None:
        _check_function("heuristic", heuristic, context)
    limit("cost", cost)
    return Problem(_distinct_starts(start), successors, is_goal, heuristic, context, cost)


def _distinct_starts(start: object) -> tuple[State, ...]:
    states = start.states if isinstance(start, AnyOf) else (start,)
    if not states:
        raise InputError("AnyOf was given no state to start from")
    try:
        return tuple(dict.fromkeys(states))
    except TypeError as error:
        raise InputError(
            f"a state must be hashable, and the start is not ({error}): use a tuple for a list "
            "and a frozenset for a set, or search.AnyOf(states) for several starts"
        ) from None


def _check_function(name: str, function: object, context: object) -> None:
    if not callable(function):
        raise InputError(f"{name} must be a function of a state, not {show(function)}")
    if context is None and not _accepts(function, 1) and _accepts(function, 2):
        raise InputError(f"{name} takes two arguments, but no context= was given for the second")


def _accepts(function: Callable[..., object], count: int) -> bool:
    import inspect

    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # some built-ins don't publish a signature
        return count == 1
    return True


def wants_context(function: Callable[..., object], context: object) -> bool:
    """Whether there is a context, and `function` has a second parameter to receive it."""
    import inspect

    return context is not None and not inspect.isbuiltin(function) and _accepts(function, 2)


def _bind(function: Callable[..., S], context: object) -> Callable[..., S]:
    if not wants_context(function, context):
        return function
    if not isinstance(function, FunctionType) or function.__code__.co_argcount != 2:
        return lambda state: function(state, context)
    # As the default of a copy, the context costs no extra call.
    copy = FunctionType(
        function.__code__, function.__globals__, None, (context,), function.__closure__
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def has_forgotten_costs(problem: Problem) -> bool:
    """Whether the start is a pair, and the first move from it looks like a state and not a move."""
    start = problem.starts[0]
    if problem.cost is not None or not isinstance(start, tuple) or len(start) != 2:
        return False
    with suppress(Exception):
        return _outline(next(iter(problem.bound().successors(start)))) == _outline(start)
    return False


def _outline(value: object) -> object:
    """How its pairs are nested."""
    is_pair = isinstance(value, tuple) and len(value) == 2
    return tuple(map(_outline, value)) if is_pair else None  # type: ignore[call-overload]


def never(state: State) -> bool:
    """The goal test of a search that visits everything."""
    return False


def show(value: object) -> str:
    """A state or another value of the user's, short enough for a message."""
    brief = reprlib.Repr()
    brief.maxtuple, brief.maxstring, brief.maxother = 25, 80, 80
    return brief.repr(value)


def checked_cost(state: State, cost: Cost) -> Cost:
    """The cost of a move from `state`, if it is neither negative nor NaN.

    The loops call this only for a cost that is bad, or of another type than the last.
    """
    if not cost >= 0:
        raise InputError(f"a move from {show(state)} costs {cost}, but a cost must be zero or more")
    return _unboxed(cost)


def kind_and_zero(number: Cost) -> tuple[Any, Cost]:
    """What the loops test the next number against. Python compares fastest within one type."""
    return type(number), 0.0 if isinstance(number, float) else 0


def checked_estimate(state: State, estimate: Cost) -> Cost:
    """The heuristic's value for `state`, raised to zero if it is negative. NaN is refused."""
    if estimate < 0:
        return 0
    if not estimate >= 0:
        raise InputError(f"the heuristic gives {estimate} for {show(state)}, not a number")
    return _unboxed(estimate)


def _unboxed(number: Any) -> Cost:
    """A NumPy scalar as a Python number: a sum of uint8 weights would wrap at 256."""
    return number.item() if hasattr(number, "item") else number
