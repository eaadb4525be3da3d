"""The quarter turn: its placements are counted on the top left quadrant.

Row i of the quadrant runs on into the image of column i. So if that row ends in a king on the
right, all of the column's kings are high. Take each set of such *turned* rows in turn, and count
paths over only the columns that are left free. That is 3^half states in all, and hardly any memory.

The king nearest the centre is high, or on the left, or both. Transposition shows that the first
two cases are equally common, so the last column is never free.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from unriddle.kings.modular.arithmetic import add_mod, subtract_mod
from unriddle.kings.modular.jobs import Needs, Workspace
from unriddle.native import Array, Array2D, helper, kernel
from unriddle.native.bits import has_bit, i64

_ENTRY_SECONDS = 2e-9  # for one step, on a desktop core


class QuarterTurnBoards(NamedTuple):
    """The job of counting the full placements that a quarter turn fixes, on twice `half` blocks."""

    half: int

    def name(self) -> str:
        return f"full placements on {4 * self.half}x{4 * self.half} fixed by a quarter turn"

    def bound(self) -> int:
        return int((self.half + 1) ** (2 * self.half))

    def needs(self) -> Needs:
        entries = 2 * 3 ** (self.half - 1) * (self.half + 1)
        memory = (12 * (self.half + 1)) << (self.half - 1)
        return Needs(memory, _ENTRY_SECONDS * entries * self.half, shareable=False)

    def residue(self, prime: int, workspace: Workspace) -> int:
        ways, left, right = np.zeros((3, self.half + 1, 1 << (self.half - 1)), np.uint32)
        quadrant = Quadrant(ways, left, right, np.zeros(self.half + 2, np.int64), self.half, prime)
        count = partial(count_quadrants, quadrant)
        totals: list[int] = workspace.run(count, 1 << self.half, self.needs().seconds, False)
        return sum(totals) % prime


class Quadrant(NamedTuple):
    """The paths by [split, set of low blocks]. A set has bits only for the free columns."""

    ways: Array2D[np.uint32]
    left: Array2D[np.uint32]  # the ways in from this split or one to its left
    right: Array2D[np.uint32]
    bits: Array[np.int64]  # each block's bit, or 0; blocks count from 1
    half: int
    prime: int


@helper
def _sum_subsets(plane: Array[np.uint32], sets: int, prime: int) -> None:
    bit = 1
    while bit < sets:
        for start in range(0, sets, 2 * bit):
            for low in range(start, start + bit):
                plane[low + bit] = add_mod(plane[low + bit], plane[low], prime)
        bit *= 2


@helper
def _sweep(quadrant: Quadrant, sums: Array2D[np.uint32], step: int, sets: int) -> None:
    """Add up the ways in from the splits behind, going right if `step` is 1 and left if -1."""
    own, prime = quadrant.ways, quadrant.prime
    split = 0 if step > 0 else quadrant.half
    for low in range(sets):
        sums[split, low] = own[split, low]
    for _ in range(quadrant.half):
        split += step
        block = split if step > 0 else split + 1
        pusher, pushed = quadrant.bits[block - step], quadrant.bits[block]
        for low in range(sets):
            arriving = sums[split - step, low]
            if low & pusher and not low & pushed:  # from further back, the pusher was high
                further = sums[split - 2 * step, low ^ pusher]
                arriving = add_mod(own[split - step, low], further, prime)
            sums[split, low] = add_mod(own[split, low], arriving, prime)


@helper
def _next_row(quadrant: Quadrant, was_turned: bool, is_turned: bool, sets: int) -> None:
    """A turned row has any split but the last, and another row has only the last."""
    ways, left, right, _, half, prime = quadrant
    for split in range(0 if was_turned else half, half if was_turned else half + 1):
        _sum_subsets(ways[split], sets, prime)
    if is_turned:
        _sweep(quadrant, left, 1, sets)
        _sweep(quadrant, right, -1, sets)
        for split in range(half):
            for low in range(sets):
                both = add_mod(left[split, low], right[split, low], prime)
                ways[split, low] = subtract_mod(both, ways[split, low], prime)
        ways[half, :sets] = 0
    elif was_turned:
        _sweep(quadrant, left, 1, sets)
        ways[:, :sets] = 0
        for low in range(sets):
            ways[half, low] = left[half, low]


@helper
def _fitting_the_seam(quadrant: Quadrant, turned: int, sets: int) -> int:
    """The paths whose last row has no low king on the right just before a turned row's image."""
    total, barred = 0, 0
    for split in range(quadrant.half, -1, -1):
        if has_bit(turned, split + 1):
            barred |= quadrant.bits[split + 1]
        for low in range(sets):
            if not low & barred:
                total += i64(quadrant.ways[split, low]) * (1 if split == quadrant.half else 2)
    return total % quadrant.prime


@kernel
def count_quadrants(quadrant: Quadrant, first: int, stop: int) -> int:
    """A number with the residue of the count, for these sets of turned rows."""
    total = 0
    for turned in range(first, stop):
        sets = 1
        for block in range(1, quadrant.half):
            is_free = not has_bit(turned, block - 1)
            quadrant.bits[block] = sets if is_free else 0
            sets <<= is_free
        quadrant.ways[:, :sets] = 0
        quadrant.ways[quadrant.half, 0] = 1  # a row above the board, which pushes nothing down
        for row in range(quadrant.half):
            _next_row(quadrant, has_bit(turned << 1, row), has_bit(turned, row), sets)
        total += _fitting_the_seam(quadrant, turned, sets)
    return total
