"""Reduce a B/S rule to a few Boolean gates.

A cell's fate depends on five bits: its own state, and the four in which the adders of `adders`
leave its neighbour count. So a rule is a truth table of 32 rows, held here as a 32-bit number, and
so is any formula over those bits. Rows that no count can produce are free to take either value.

Every formula of up to four gates is listed, cheapest first. A table that is not in the list is
split on a simple formula `s`, and both halves are solved in the same way:

    wanted = outside ^ (s & inside)

Life comes out as four gates, and a random rule as about ten.
"""

import operator
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unriddle.automata.rules import Rule
from unriddle.native.bits import has_bit

TruthTable: TypeAlias = int
Formula: TypeAlias = "str | tuple[str, Formula, Formula]"  # a leaf, or a gate and its two inputs

INPUTS = ("alive", "ones", "twos", "more_twos", "fours")
_WEIGHTS = (0, 1, 2, 2, 4)
_ROWS = range(1 << len(INPUTS))
_ALL: TruthTable = (1 << len(_ROWS)) - 1
_LISTED_GATES = 4

_GATES: dict[str, Callable[[Any, Any], Any]] = {
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "& ~": lambda a, b: a & (b ^ _ALL),  # one instruction on x86 and on Arm
}
_LEAVES: dict[str, TruthTable] = {
    "(alive ^ alive)": 0,
    "~(alive ^ alive)": _ALL,
    **{
        name: sum(1 << row for row in _ROWS if has_bit(row, bit)) for bit, name in enumerate(INPUTS)
    },
}


def expression(rule: Rule) -> str:
    """The rule as a Python expression over `INPUTS`, which may be words or vectors."""
    wanted, possible = _truth_table(rule)
    plain, inverse = (_solve(table, possible, at_top=True) for table in (wanted, wanted ^ _ALL))
    # A last NOT is free, since it merges with the AND that applies the mask.
    return f"~{_spell(inverse)}" if _gate_count(inverse) < _gate_count(plain) else _spell(plain)


def _truth_table(rule: Rule) -> tuple[TruthTable, TruthTable]:
    """The rows in which the cell lives, and the rows that can occur."""
    wanted = possible = 0
    for row in _ROWS:
        count = sum(weight for bit, weight in enumerate(_WEIGHTS) if has_bit(row, bit))
        if count <= rule.neighbours:
            possible |= 1 << row
            wanted |= (count in (rule.survivals if row & 1 else rule.births)) << row
    return wanted, possible


def _gate_count(formula: Formula) -> int:
    return 0 if isinstance(formula, str) else 1 + sum(map(_gate_count, formula[1:]))


def _spell(formula: Formula) -> str:
    if isinstance(formula, str):
        return formula
    gate, left, right = formula
    return f"({_spell(left)} {gate} {_spell(right)})"


def _table(formula: Formula) -> TruthTable:
    if isinstance(formula, str):
        return _LEAVES[formula]
    gate, left, right = formula
    return int(_GATES[gate](_table(left), _table(right)))


def _solve(wanted: TruthTable, possible: TruthTable, at_top: bool = False) -> Formula:
    """A formula that equals `wanted` on the rows in `possible`."""
    listed = _catalogue()
    matches = (listed.tables ^ wanted) & possible == 0
    if matches[first := int(matches.argmax())]:
        return listed.formula(first)
    # Below the top, one splitter is enough: trying all would multiply the search.
    splitters = map(listed.formula, range(listed.ends[1])) if at_top else [_evenest_input(possible)]
    return min((f for s in splitters for f in _splits(wanted, possible, s)), key=_gate_count)


def _evenest_input(possible: TruthTable) -> Formula:
    """The input that comes closest to halving the rows in `possible`."""
    return min(
        INPUTS, key=lambda s: abs(2 * (_LEAVES[s] & possible).bit_count() - possible.bit_count())
    )


def _splits(wanted: TruthTable, possible: TruthTable, splitter: Formula) -> Iterator[Formula]:
    """Formulas that solve the rows on each side of `splitter` apart."""
    for gate, side in (("&", _table(splitter)), ("& ~", _table(splitter) ^ _ALL)):
        inner, outer = possible & side, possible & ~side
        if not inner or not outer:
            return
        if not wanted & outer:
            yield gate, _solve(wanted, inner), splitter
        elif gate == "& ~" and not ~wanted & outer:
            yield "|", _solve(wanted, inner), splitter
        else:
            outside = _solve(wanted, outer)
            yield "^", outside, (gate, _solve(wanted ^ _table(outside), inner), splitter)


class _Catalogue(NamedTuple):
    """The distinct tables of all small formulas, in order of size."""

    tables: NDArray[np.uint32]
    recipes: NDArray[np.int32]  # a row for each table: its gate, and the indices of the two inputs
    ends: list[int]  # ends[n] tables need at most n gates

    def formula(self, index: int) -> Formula:
        if index < len(_LEAVES):
            return list(_LEAVES)[index]
        gate, left, right = self.recipes[index]
        return list(_GATES)[gate], self.formula(left), self.formula(right)


@cache
def _catalogue() -> _Catalogue:
    tables = np.array(list(_LEAVES.values()), np.uint32)
    recipes = np.zeros((len(tables), 3), np.int32)
    levels = [np.arange(len(tables), dtype=np.int32)]
    for _ in range(_LISTED_GATES):
        pairs = [np.meshgrid(a, b) for a, b in zip(levels, reversed(levels), strict=True)]
        left, right = (np.concatenate([pair[i].ravel() for pair in pairs]) for i in (0, 1))
        known = len(tables)
        for number, gate in enumerate(_GATES.values()):
            tables = np.concatenate([tables, gate(tables[left], tables[right])])
            recipes = np.vstack([recipes, np.stack([np.full_like(left, number), left, right], 1)])
        firsts = np.sort(np.unique(tables, return_index=True)[1])
        tables, recipes = tables[firsts], recipes[firsts]
        levels.append(np.arange(known, len(tables), dtype=np.int32))
    return _Catalogue(tables, recipes, [int(level[-1]) + 1 for level in levels])
