"""The quickest kernel that a rule can have.

vector   a vector of cells at a time, if the function is arithmetic once its loops are unrolled
tables   makes it so, if it is pure and has few states
scalar   one cell at a time, for any function that can be translated

Before the last, the function is tried on vectors again, written out for each state of the cell.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial

import numpy as np

from unriddle.automata.functions.cells import HIGHEST_STATE, States
from unriddle.automata.functions.kernels import tables
from unriddle.automata.functions.kernels.scalar import ScalarKernel, next_state
from unriddle.automata.functions.kernels.vector import NextState, VectorKernel
from unriddle.automata.functions.padded import Kernel
from unriddle.automata.functions.rule import Function, FunctionRule, Way
from unriddle.translate.backend.lanes import NotInLanes
from unriddle.translate.language.translator import Translator
from unriddle.translate.program import Refused
from unriddle.translate.types import Int
from unriddle.translate.values import Value

_MOST_BY_PYTHON, _MOST_BY_KERNEL = 70_000, 2_000_000  # entries of a table
_MOST_STATES_APART = 16
_SECONDS_OF_A_VECTOR_STEP, _SECONDS_OF_A_SCALAR_NEIGHBOUR = 2e-12, 3e-9  # for each cell


def best_way(rule: FunctionRule, highest: int) -> Way:
    """For cells with states up to `highest`. Raises `Refused` if the rule has to stay in Python."""
    with suppress(NotInLanes, Refused):
        return _in_vectors(partial(next_state, rule.function), rule.neighbours, highest)
    scalar = cache(partial(ScalarKernel, rule))
    if rule.is_pure and (table := _closed_table(rule, max(highest, 1) + 1, scalar)) is not None:
        with suppress(NotInLanes, Refused):
            return _in_vectors(partial(tables.from_table, table), rule.neighbours, len(table) - 1)
    with suppress(NotInLanes, Refused):
        return _in_vectors(partial(_state_by_state, rule.function), rule.neighbours, highest)
    for remark in scalar().python_calls[:1]:
        rule.warn("the rule calls Python", remark)
    return Way(scalar(), HIGHEST_STATE, (1 + rule.neighbours) * _SECONDS_OF_A_SCALAR_NEIGHBOUR)


def _in_vectors(emit: NextState, neighbours: int, highest: int) -> Way:
    kernel = VectorKernel(emit, neighbours, max(highest, 1))
    return Way(kernel, kernel.highest, kernel.steps * _SECONDS_OF_A_VECTOR_STEP)


def _state_by_state(
    function: Function, t: Translator, cell: Value, neighbours: Sequence[Value], state: int = 0
) -> Value:
    """The rule once for each state of the cell, so that `RULES[cell]` is a constant."""
    assert isinstance(cell.type, Int)
    if cell.type.high >= _MOST_STATES_APART:
        raise NotInLanes
    here = partial(next_state, function, t, t.known(state), neighbours)
    if state == cell.type.high:
        return here()
    higher = partial(_state_by_state, function, t, cell, neighbours, state + 1)
    return t.choose(t.compare("eq", cell.register, state), here, higher)


def _closed_table(rule: FunctionRule, states: int, scalar: Callable[[], Kernel]) -> States | None:
    """The table for these states and all that they lead to, if that is not too large."""
    while (size := states ** (1 + rule.neighbours)) <= _MOST_BY_KERNEL:
        compute = rule.in_python if size <= _MOST_BY_PYTHON else partial(_by_kernel, scalar())
        table = tables.tabulated(compute, rule.neighbours, states)
        if table is None or table.max() < states:
            return table
        states = int(table.max()) + 1
    return None


def _by_kernel(kernel: Kernel, cells: States, neighbours: States) -> States:
    """The cells are one long row, with a row below it for each neighbour."""
    source, target = np.vstack([cells, neighbours]), np.empty_like(cells)
    starts, distances = (
        np.zeros(1, np.int64),
        len(cells) * np.arange(1, len(source), dtype=np.int64),
    )
    rows = source.ctypes.data, target.ctypes.data, starts.ctypes.data, 1
    if not kernel(*rows, len(cells), distances.ctypes.data):
        raise ValueError("the rule fails for some neighbourhood")
    return target
