"""States as rows of 64-bit words, and back."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from unriddle._errors import InputError
from unriddle.search.problem import Cost, State, show

Words: TypeAlias = list[int]

WIDEST = 128

_MIXED_SIGNS = "no array holds both negative numbers and those of 2**63 or more; use items()"


class Shape:
    """The form that all the states of a search have: an integer, or a tuple of such forms."""

    def __init__(self, start: State) -> None:
        self.zero = _zeroed(start)
        words = self.words(start)
        if words is None or not 1 <= len(words) <= WIDEST:
            raise InputError(
                "to be compiled or put in an array, a state must be a 64-bit integer or a tuple of "
                f"at most {WIDEST} of them, not {show(start)}"
            )
        self.width = len(words)
        self.unsigned = [False] * self.width  # where a negative word stands for 2**63 or more

    def words(self, state: State) -> Words | None:
        """The words of `state`, or None if it has another form or needs more than 64 bits."""
        words: Words = []
        return words if _flatten(state, self.zero, words) else None

    def states(self, rows: Any) -> list[State]:
        """The state in each row of an array of words."""
        columns = (
            column.view(np.uint64) if unsigned else column
            for column, unsigned in zip(rows.T, self.unsigned, strict=True)
        )
        return _assemble(self.zero, columns)

    def array(self, rows: Any) -> Any:
        """A copy of an array of words for the user: unsigned if need be, and flat for integers."""
        if any(self.unsigned) and (rows[:, np.logical_not(self.unsigned)] < 0).any():
            raise InputError(_MIXED_SIGNS)
        words = rows.astype(np.uint64 if any(self.unsigned) else np.int64)
        return words if isinstance(self.zero, tuple) else words[:, 0]

    def has_the_signs_of(self, state: State) -> bool:
        """-1 and 2**64 - 1 have the same word, but only one of them can be in a given place."""
        signs = zip(_leaves(state), self.unsigned, strict=True)
        return all(n >= 0 if unsigned else n < 1 << 63 for n, unsigned in signs)

    def learn_signs(self, state: State) -> None:
        """Note the words in which `state`, as Python computed it, has 2**63 or more."""
        self.unsigned = [
            u or n >= 1 << 63 for u, n in zip(self.unsigned, _leaves(state), strict=True)
        ]


def as_arrays(costs: Mapping[State, Cost]) -> tuple[Any, Any]:
    """The keys of `costs` as words, and its values."""
    shape = Shape(next(iter(costs)))
    rows = []
    for state in costs:
        rows.append(shape.words(state))
        if rows[-1] is None:
            raise InputError(
                f"the states must have one form, and 64-bit words, unlike {show(state)}"
            )
        shape.learn_signs(state)
    if any(shape.unsigned) and any(n < 0 for state in costs for n in _leaves(state)):
        raise InputError(_MIXED_SIGNS)
    return shape.array(np.array(rows, np.int64)), np.array(list(costs.values()))


def _leaves(state: State) -> Iterator[int]:
    if isinstance(state, tuple):
        for member in state:
            yield from _leaves(member)
    else:
        yield int(state)


def _zeroed(state: State) -> State:
    if isinstance(state, tuple):
        return getattr(state, "_make", tuple)(map(_zeroed, state))
    return 0


def _flatten(state: State, form: State, words: Words) -> bool:
    if isinstance(form, tuple):
        fits = isinstance(state, tuple) and len(state) == len(form)
        return fits and all(_flatten(*pair, words) for pair in zip(state, form, strict=True))
    if not isinstance(state, int | np.integer | np.bool_):
        return False
    number = int(state)
    words.append(number if number < 1 << 63 else number - (1 << 64))
    return -(1 << 63) <= number < 1 << 64


def _assemble(form: State, columns: Iterator[Any]) -> list[State]:
    if not isinstance(form, tuple):
        return next(columns).tolist()
    rows = zip(*(_assemble(member, columns) for member in form), strict=True)
    return list(map(form._make, rows) if hasattr(form, "_make") else rows)
