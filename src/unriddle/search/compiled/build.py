"""Compiling a problem's functions into a loop, once for as long as they stay the same."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from unriddle.native import user
from unriddle.native.user import FloatCosts, Packed, Program, share, snapshot, unpacker
from unriddle.search.compiled import store
from unriddle.search.compiled.work import FULL, Puzzle, Work
from unriddle.search.problem import Problem, State, wants_context
from unriddle.search.shape import Shape


class Loop(NamedTuple):
    """A compiled `run(work, context)`, and the type of cost that its work must have."""

    run: Callable[[Work, Any], int]
    cost_type: Any
    program: Program  # it owns the globals' tables


def compile_loop(
    problem: Problem, shape: Shape, context: Packed, run: Any, example: Callable[[Any], Work]
) -> Loop:
    """`run` around the problem's functions, for work like `example(cost_type)`."""
    functions = problem.successors, problem.is_goal, problem.heuristic or _no_estimate
    state_type = user.type_of(shape.zero)
    known = _slot(run, state_type, context.kind, *map(snapshot, functions))
    if not known:
        program = Program(shape.zero)
        wants = [wants_context(function, problem.context) for function in functions]
        whole = _whole(
            run,
            unpacker(context.kind),
            program.expander(functions[0], wants[0]),
            program.evaluator(functions[1], wants[1]),
            program.evaluator(functions[2], wants[2], number=True),
        )

        def for_costs(kind: Any) -> Loop:
            return Loop(user.compile_loop(whole, example(kind), context.words), kind, program)

        try:
            known.append(for_costs(np.int64))
        except FloatCosts:
            known.append(for_costs(np.float64))
    return known[0]


@lru_cache(64)
def _slot(*key: Any) -> list[Loop]:
    return []


def _whole(
    run: Any, unpack: Any, successors: Any, is_goal: Any, heuristic: Any
) -> Callable[[Work, Any], int]:
    def whole(counted: Work, context: Any) -> int:
        work = share(counted)
        if not store.catch_up(work):
            return FULL
        at = work.cursor
        for k in range(1 if at.is_over else at.pending):  # Python gives states with no hash
            work.moves[k].code = store.hash_of(work.moves[k])
        if at.is_over:
            return store.find(work.nodes, work.index, work.moves[0])[0]
        return run(work, share(Puzzle(successors, is_goal, heuristic, (unpack(context),))))

    return whole


def _no_estimate(state: State) -> int:
    return 0
