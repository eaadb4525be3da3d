"""A table of ints as a decision diagram: comparisons and selections, with no load and no branch.

A table is a nested tuple, with a level for each key. Neighbouring entries that agree become one
run, and equal parts are emitted once. None is never asked for, and agrees with any entry.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from unriddle.translate.library.numbers.integers import bounds
from unriddle.translate.types import join
from unriddle.translate.values import Untranslatable, Value

if TYPE_CHECKING:
    from unriddle.translate.language.translator import Translator

_MOST_NODES = 200


def decide(t: Translator, keys: Sequence[Value], table: Any) -> Value:
    """`table[keys[0]][keys[1]]…`, where each key counts from its lower bound."""
    nodes: dict[Any, Value] = {}

    def node(level: int, part: Any) -> Value:
        if level == len(keys):
            return t.lower(t.known(int(part)))
        if part not in nodes:
            if len(nodes) > _MOST_NODES:
                raise Untranslatable("its table is too irregular")
            key, (*runs, (_, final)) = keys[level], _runs(part)
            result = node(level + 1, final)
            for last, entry in reversed(runs):
                here = node(level + 1, entry)
                is_here = t.compare("sle", key.register, bounds(key).low + last)
                chosen = t.select(is_here, here.register, result.register)
                result = Value(join(here.type, result.type), chosen)
            nodes[part] = result
        return nodes[part]

    return node(0, table)


def _runs(entries: Sequence[Any]) -> list[tuple[int, Any]]:
    """The last place of each run, and an entry that agrees with all of it."""
    runs = [(0, entries[0])]
    for place, entry in enumerate(entries):
        try:
            runs[-1] = place, _merged(runs[-1][1], entry)
        except ValueError:
            runs.append((place, entry))
    return runs


def _merged(first: Any, second: Any) -> Any:
    if first is None or second is None or first == second:
        return second if first is None else first
    if not isinstance(first, tuple):
        raise ValueError
    return tuple(map(_merged, first, second))
