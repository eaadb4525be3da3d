"""A user's globals and captured values, frozen as they are when the code is compiled."""

from enum import Enum
from types import EllipsisType, NoneType
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import intrinsic

from unriddle.native.user.tables import LONGEST_TUPLE, Packed, as_word, tabulate
from unriddle.native.user.words import I64, assemble


class Frozen:
    """A table whose address is compiled in, so it must outlive the code. `fetch()` gives it."""

    def __init__(self, packed: Packed) -> None:
        self._memory, kind, words = packed.memory, packed.kind, packed.words.tolist()

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return assemble(context, builder, kind, map(I64, words))

        self.fetch = intrinsic(lambda typing: (kind(), generate))


def freeze(value: Any, state_width: int) -> Any:
    """A constant that Numba knows where `value` is small, and otherwise a `Frozen` table."""
    if isinstance(value, str | Enum | EllipsisType | np.dtype):
        return value
    if isinstance(value, list | set | frozenset) and _is_short_and_even(value, state_width):
        value = tuple(value)  # a loop over it can then be unrolled
    packed = tabulate(value, state_width, copy_arrays=True)
    return _as_constant(value) if _is_constant(value, packed.kind) else Frozen(packed)


def _is_short_and_even(members: Any, state_width: int) -> bool:
    if not 0 < len(members) <= LONGEST_TUPLE:
        return False
    kind = tabulate(tuple(members), state_width).kind
    return isinstance(kind, types.UniTuple) and _is_constant(tuple(members), kind)


def _is_constant(value: Any, kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return isinstance(value, tuple) and all(map(_is_constant, value, kind))
    return isinstance(value, int | float | str | np.generic | Enum | NoneType)


def _as_constant(value: Any) -> Any:
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_as_constant, value))
    value = value.item() if isinstance(value, np.generic) else value
    return as_word(value) if type(value) is int else value
