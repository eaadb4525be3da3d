"""Compiling a problem's functions into a loop, once for as long as they stay the same."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from unriddle.native import user
from unriddle.native.user import FloatCosts, Program, as_spans, borrow, snapshot
from unriddle.search.compiled import store
from unriddle.search.compiled.work import FULL, Puzzle, Records, Work
from unriddle.search.problem import Problem, State, wants_context
from unriddle.search.shape import Shape


class Loop(NamedTuple):
    """A compiled `run(work, context)`, and the type of cost that its work must have."""

    run: Callable[[Work, Any], int]
    cost_type: Any


def compile_loop(
    problem: Problem, shape: Shape, context: Any, run: Any, example: Callable[[Any], Work]
) -> Loop:
    """`run` around the problem's functions, for work like `example(cost_type)`."""
    functions = problem.successors, problem.is_goal, problem.heuristic or _no_estimate
    types = user.type_of(shape.zero), user.type_of(context)
    known = _slot(run, types, *map(snapshot, functions))
    if not known:
        program = Program(shape.zero)
        wants = [wants_context(function, problem.context) for function in functions]
        whole = _whole(
            run,
            program.expander(functions[0], wants[0]),
            program.evaluator(functions[1], wants[1]),
            program.evaluator(functions[2], wants[2], number=True),
        )
        try:
            known.append(Loop(user.compile_loop(whole, example(np.int64), context), np.int64))
        except FloatCosts:
            run = user.compile_loop(whole, example(np.float64), context)
            known.append(Loop(run, np.float64))
    return known[0]


@lru_cache(64)
def _slot(*key: Any) -> list[Loop]:
    return []


def _whole(run: Any, successors: Any, is_goal: Any, heuristic: Any) -> Callable[[Work, Any], int]:
    def whole(counted: Work, context: Any) -> int:
        work = as_spans(borrow(counted))
        if not store.catch_up(work):
            return FULL
        return run(work, Puzzle(successors, is_goal, heuristic, borrow(context)))

    return whole


def _no_estimate(state: State) -> int:
    return 0


@lru_cache
def compile_find(node_type: Any) -> Callable[[Records, Any, Any], int]:
    """A compiled `find(nodes, index, probe)`: the node with the state of `probe[0]`, or 0."""

    def find(nodes: Records, index: Any, probe: Records) -> int:
        return store.find(nodes, index, probe[0])[0]

    nodes = np.zeros(1, node_type)
    return user.compile_loop(find, nodes, np.zeros(0, np.uint32), nodes)
