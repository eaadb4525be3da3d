"""Between functions and the bit planes' rules, which have two states on 3 × 3 cells."""

from functools import partial
from itertools import product

import numpy as np

from unriddle._errors import InputError
from unriddle.automata.functions.cells import States
from unriddle.automata.functions.grid import StateGrid
from unriddle.automata.functions.kernels.tables import tabulated
from unriddle.automata.functions.rule import Function
from unriddle.automata.rules import LIFE, AnyRule
from unriddle.automata.rules.tables import as_counts, rule_of_table

_BLOCK = list(product((-1, 0, 1), repeat=2))  # in reading order, as a table's index has them
_WORTH_ITS_OWN_KERNEL = 10**10  # cells to compute


def two_state_rule(grid: StateGrid, cells: int) -> AnyRule | None:
    """The same rule for the bit planes, if they can run this grid. `cells` are to be computed."""
    states, rule = grid.states, grid.rule
    if states.ndim != 2 or len(grid.offsets) > len(_BLOCK) or not set(grid.offsets) <= set(_BLOCK):
        return None
    if states.max(initial=0) > 1 or grid.fixed is not None or not rule.is_pure:
        return None
    table = tabulated(rule.in_python, rule.neighbours, 2)
    if table is None or table.max() > 1:
        return None
    blocks = np.indices((2,) * len(_BLOCK)).reshape(len(_BLOCK), -1)
    read = (blocks[_BLOCK.index(offset)] for offset in ((0, 0), *grid.offsets))
    listed = rule_of_table(table[*read].tolist())
    counted = as_counts(listed)
    return counted if str(counted) == LIFE or cells > _WORTH_ITS_OWN_KERNEL else listed


def as_function(rule: AnyRule, states: States, neighbourhood: object) -> Function:
    """A named rule as a function of a Moore neighbourhood, if it suits these cells."""
    if neighbourhood is not None:
        raise InputError(f"the rule {rule} has its own neighbourhood; another needs a function")
    if states.ndim != 2:
        raise InputError(f"the rule {rule} is for 2 dimensions; {states.ndim} need a function")
    if (highest := states.max(initial=0)) >= rule.states:
        raise InputError(f"the rule {rule} has no state {highest}")
    return partial(_by_table, rule.table, rule.states)


def _by_table(table: bytes, states: int, cell: int, neighbours: tuple[int, ...]) -> int:
    """With over two states, a cell that does not survive grows older, as in Generations."""
    index = 0
    for state in (*neighbours[:4], cell, *neighbours[4:]):
        index = 2 * index + (state == 1)
    if cell <= 1 and table[index]:
        return 1
    return (cell + 1) % states if cell else 0
