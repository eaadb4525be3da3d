"""Stack arrays, prefetching and hints to the optimiser."""

from typing import Any

import numpy as np

from unriddle.native.marks import primitive
from unriddle.native.vectors import Vector, VectorType


@primitive
def scratch(kind: VectorType) -> Vector:
    """An uninitialised array of `kind.lanes` elements on the stack. Pass it down, never back up."""
    return np.empty(kind.lanes, kind.dtype)


@primitive
def prefetch(array: Any, index: int) -> None:
    """Start bringing `array[index]` into the cache. Any index is safe."""


@primitive
def unlikely(condition: bool) -> bool:
    """`condition`, with the advice to keep its branch out of the hot path."""
    return bool(condition)


@primitive
def opaque(number: int) -> int:
    """`number`, hidden from the optimiser.

    A loop up to it is not unrolled whole, one that calls it is not unrolled in part, and a load at
    it is not replaced by a value kept in a register.
    """
    return number
