"""The result of four leaves: 32 × 32 cells stay in registers for up to eight generations.

A row is a lane. The rows are dealt out like cards, 0 4 8 … 28 | 1 5 … 29 | 2 6 … | 3 7 …, so that
the rows above a register's are, three times in four, simply another register. What comes in at the
edges is wrong, and does not reach the middle.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from unriddle.automata.rules.logic import Gates, row_logic
from unriddle.native import helper
from unriddle.native.bits import u16, u32
from unriddle.native.vectors import Vector, concatenate, shuffle

_SIDE = 32
_DEALT = tuple(row for first in range(4) for row in range(first, _SIDE, 4))
_ABOVE = tuple(_DEALT.index((row - 1) % _SIDE) for row in _DEALT)
_BELOW = tuple(_DEALT.index((row + 1) % _SIDE) for row in _DEALT)
_MIDDLE = tuple(_DEALT.index(row) for row in range(8, 24))


@cache
def leaf_stepper(gates: Gates) -> Callable[[Vector, Vector, Vector, Vector, int, Any], Vector]:
    """A helper that gives the leaf in the middle of four, after 0 to 8 generations."""
    read, fate = row_logic(gates, np.uint32, _SIDE)

    @helper
    def step_leaves(
        nw: Vector, ne: Vector, sw: Vector, se: Vector, generations: int, table: Any
    ) -> Vector:
        rows = shuffle(u32(concatenate(nw, sw)) | (u32(concatenate(ne, se)) << 16), _DEALT)
        for _ in range(generations):
            own, (first, second) = read(rows << 1, rows, rows >> 1)
            above = shuffle(first, _ABOVE), shuffle(second, _ABOVE)
            below = shuffle(first, _BELOW), shuffle(second, _BELOW)
            rows = fate(above, own, below, table)
        return u16(shuffle(rows, _MIDDLE) >> 8)

    return step_leaves
