"""States that are made of integers, as a NumPy array with a row for each."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from unriddle._errors import InputError
from unriddle.search.problem import State, show


def as_array(states: Sequence[State]) -> Any:
    """The integers of each state side by side. A state that is one integer makes no row."""
    columns = list(_columns(states, states[0]))
    low, high = min(map(min, columns), default=0), max(map(max, columns), default=0)
    if not columns or low < -(1 << 63) or high >= 1 << 64:
        raise InputError(f"an array holds integers of 64 bits, unlike those of {show(states[0])}")
    if low < 0 and high >= 1 << 63:
        raise InputError(
            "no array holds both negative numbers and those of 2**63 or more; use items()"
        )
    table = np.array(columns, np.uint64 if high >= 1 << 63 else np.int64)
    return np.ascontiguousarray(table.T) if isinstance(states[0], tuple) else table[0]


def _columns(values: Sequence[Any], example: State) -> Iterator[Sequence[int]]:
    classes = set(map(type, values))
    if all(issubclass(cls, int | np.integer | np.bool_) for cls in classes):
        yield values if classes == {int} else list(map(int, values))
    elif all(issubclass(cls, tuple) for cls in classes) and len(set(map(len, values))) == 1:
        for column in zip(*values, strict=True):
            yield from _columns(column, example)
    else:
        raise InputError(
            "to be put in an array, the states must be integers, or tuples of them that all have "
            f"one form; the first is {show(example)}"
        )
