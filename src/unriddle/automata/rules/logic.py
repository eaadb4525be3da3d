"""A rule as the kernels apply it, by gates or by its table: a row is read once, and used thrice."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from unriddle.automata.rules import AnyRule, Rule
from unriddle.automata.rules.adders import ROW_SUMS, Word, next_state, total
from unriddle.native import helper

Gates: TypeAlias = Rule | None
"""What a kernel is compiled for: one B/S rule, or with None any table."""
Pair: TypeAlias = tuple[Word, Word]
OwnRow: TypeAlias = tuple[Word, Pair]


class RowLogic(NamedTuple):
    """Two helpers on vectors of cells."""

    read: Callable[[Word, Word, Word], tuple[OwnRow, Pair]]
    """From a row's western neighbours, its cells and their eastern neighbours, what the row itself
    needs, and what the rows above and below it need."""
    fate: Callable[[Pair, OwnRow, Pair, Any], Word]
    """A row's next cells, from what was read above it, in it and below it, and the packed table."""


def gates_of(rule: AnyRule) -> Gates:
    return rule if isinstance(rule, Rule) else None


@lru_cache(maxsize=16)
def table_of(rule: AnyRule) -> np.ndarray[Any, np.dtype[np.uint8]]:
    """The packed table that the rule's kernels take. Gates need none."""
    if isinstance(rule, Rule):
        return np.zeros(0, np.uint8)
    from unriddle.automata.rules.lookups import packed

    return packed(rule.table)


@cache
def row_logic(gates: Gates, dtype: Any, lanes: int) -> RowLogic:
    """The helpers for vectors of this type."""
    if gates is None:
        from unriddle.automata.rules.lookups import table_reader

        return RowLogic(_as_they_are, table_reader(dtype, lanes))
    apply_gates = next_state(gates)

    @helper
    def fate(above: Pair, row: OwnRow, below: Pair, table: Any) -> Word:
        return apply_gates(row[0], total(above, row[1], below))

    return RowLogic(ROW_SUMS[gates.neighbours], fate)


@helper
def _as_they_are(west: Word, row: Word, east: Word) -> tuple[OwnRow, Pair]:
    return (row, (west, east)), (west, east)
