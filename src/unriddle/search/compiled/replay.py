"""The check on compiled code: what it found is walked again by the user's functions, uncompiled."""

from math import inf, isclose
from typing import Any

from unriddle._errors import InputError
from unriddle.search.problem import Cost, Move, Problem, Route, State, checked_cost, show
from unriddle.search.shape import Shape


def walk(problem: Problem, shape: Shape, rows: Any) -> Route:
    """The path whose states have these words, as plain Python computes its states and its cost."""
    first, *others = shape.states(rows)
    cost: Cost = 0
    path = [_choose([(start, 0) for start in problem.starts], first, shape)[0]]
    for expected in others:
        state, step = _choose(list(problem.successors(path[-1])), expected, shape, path[-1])
        cost += checked_cost(path[-1], step)
        path.append(state)
    return cost, path


def _choose(moves: list[Move], expected: State, shape: Shape, source: State = None) -> Move:
    """The cheapest of the moves to `expected`, or to a state with the same bits."""
    matches = [move for move in moves if move[0] == expected]
    if len(matches) == 1:
        return matches[0]
    matches = matches or [move for move in moves if shape.words(move[0]) == shape.words(expected)]
    if not matches:
        raise disagreement(f"only compiled code moves from {show(source)} to {show(expected)}")
    return min(matches, key=lambda move: move[1])


def confirm(problem: Problem, shape: Shape, rows: Any, cost: Cost, is_goal: bool) -> Route:
    """`walk`, which must come to the same cost, and agree on whether it ends at a goal."""
    true_cost, path = walk(problem, shape, rows)
    # Under a heuristic that overestimates, a batch may reach a goal as its path gets cheaper.
    may_have_fallen = problem.heuristic is not None and true_cost < cost
    if not (same_cost(true_cost, cost) or may_have_fallen):
        raise disagreement(f"the path to {show(path[-1])} costs {true_cost}, but {cost} compiled")
    if bool(problem.is_goal(path[-1])) != is_goal:
        who = "compiled" if is_goal else "plain"
        raise disagreement(f"only {who} code takes {show(path[-1])} for a goal")
    return true_cost, path


def same_cost(first: Cost, second: Cost) -> bool:
    """Equal, but for the last digits of floats, where two maths libraries may differ."""
    is_inexact = isinstance(first, float) or isinstance(second, float)
    return first == second or (is_inexact and first < inf and isclose(first, second))


def disagreement(what: str) -> InputError:
    return InputError(
        f"your functions act differently when compiled: {what}. Compiled integers are signed and "
        "wrap at 64 bits, and the functions must depend on nothing that changes during the search"
    )
