"""A pure rule's results for every neighbourhood of its states, and the rule again from those.

However the function was written, its table can become a few comparisons. If the order of the
neighbours proves not to matter, those are of the count of each state, and so are far fewer.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from unriddle.automata.functions.cells import States

if TYPE_CHECKING:
    from unriddle.translate.language.translator import Translator
    from unriddle.translate.values import Value

MOST_ORDERED = 70_000  # entries of a table in which the order matters

Compute = Callable[[States, States], States]
"""The next states of some cells, given a row of neighbours for each offset."""


def tabulated(compute: Compute, neighbours: int, states: int) -> States | None:
    """`table[cell, *neighbours]`. None if the rule raises for any, which may never be met."""
    shape = (states,) * (1 + neighbours)
    every = np.indices(shape, np.uint8).reshape(len(shape), -1)
    try:
        return compute(every[0], every[1:]).reshape(shape)
    except Exception:
        return None


def from_table(
    table: States, t: "Translator", cell: "Value", neighbours: Sequence["Value"]
) -> "Value":
    """Emit a cell's next state."""
    from unriddle.translate.library.numbers.decisions import decide
    from unriddle.translate.values import Untranslatable, record

    if _ignores_order(table):
        row = record(*neighbours)
        counts = [
            t.call(t.known(tuple.count), row, t.known(state)) for state in range(1, len(table))
        ]
        return decide(t, [cell, *counts], tuple(_by_counts(part, len(table), ()) for part in table))
    if table.size > MOST_ORDERED:
        raise Untranslatable("its table is too large")
    return decide(t, [cell, *neighbours], _as_tuples(table.tolist()))


def _ignores_order(table: States) -> bool:
    """One swap and one rotation generate every order."""
    if table.ndim < 3:
        return False
    others = (table.swapaxes(1, 2), np.moveaxis(table, 1, -1))
    return all(np.array_equal(table, other) for other in others)


def _by_counts(table: States, states: int, counts: tuple[int, ...]) -> Any:
    """One cell's table by the counts of the states from 1 up, given the first few of those."""
    if sum(counts) > table.ndim:
        return None
    if len(counts) == states - 1:
        return int(table[*np.repeat(range(states), [table.ndim - sum(counts), *counts])])
    return tuple(_by_counts(table, states, (*counts, count)) for count in range(table.ndim + 1))


def _as_tuples(rows: Any) -> Any:
    return tuple(map(_as_tuples, rows)) if isinstance(rows, list) else rows
