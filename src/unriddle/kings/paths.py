"""The default engine for full boards with even sides: Knuth's path count, as jobs.

`layout` stores a layer, `sweeps` steps it, and `halfway` joins the board's two halves.
This module orders their passes. Sizes are in blocks, and the width is the short side.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from unriddle.kings.halfway import Sweep, copies, whole_count
from unriddle.kings.layout import (
    Layout,
    Table,
    all_sums,
    block_offsets,
    bytes_needed,
    entries_needed,
    layout_for,
    new_table,
    start_of,
)
from unriddle.kings.pairing import copy_summed, pair_slices
from unriddle.kings.problem import Problem, halves, upper_bound
from unriddle.kings.reference import pushed_down
from unriddle.kings.residues import Crew, Needs
from unriddle.kings.sweeps import (
    mirror_slices,
    repeat_steps,
    rolling_plane,
    sum_slices,
    turn_slices,
)
from unriddle.native import Array

# Each pass's seconds for an entry of one plane, on a desktop core, for estimates and the bar.
_TURN, _SUM, _MIRROR, _COPY, _PAIR = 1.2e-9, 0.35e-9, 1.2e-9, 0.6e-9, 0.9e-9

_NARROW = 10  # up to this width, a call to a kernel costs as much as its pass
_MANY_STEPS = 20


class FullBoards(NamedTuple):
    """The job of counting all full placements."""

    width: int
    length: int

    def name(self) -> str:
        return f"full placements on {2 * self.width}x{2 * self.length}"

    def bound(self) -> int:
        return upper_bound(Problem(2 * self.width, 2 * self.length, self.width * self.length))

    def needs(self) -> Needs:
        layout = layout_for(self.width)
        meeting = layout.splits * _PAIR
        if self.length % 2 == 0:
            meeting += layout.splits * (_COPY + _SUM) + 2 * _MIRROR + layout.middle * _PAIR
        return _needs(layout, self.length, meeting)

    def residue(self, prime: int, crew: Crew) -> int:
        passes = _upper_half(self.width, self.length, prime, crew)
        total = whole_count(passes, self.width, self.length)
        # A phantom block's kings change from high to low at any of length + 1 places.
        return total * pow(self.length + 1, -passes.layout.phantoms, prime) % prime


class HalfTurnBoards(NamedTuple):
    """The job of counting the full placements that a half turn fixes."""

    width: int
    length: int

    def name(self) -> str:
        return f"{FullBoards(*self).name()} fixed by a half turn"

    def bound(self) -> int:
        width, length = self
        return int((width + 1) ** halves(length) * (length + 1) ** halves(width))

    def needs(self) -> Needs:
        needs = _needs(layout_for(self.width), self.length, 0)
        return needs._replace(memory=needs.memory + 64 * 3 ** (self.width // 2))

    def residue(self, prime: int, crew: Crew) -> int:
        table = _upper_half(self.width, self.length, prime, crew).table
        ends = _own_images if self.length % 2 else _followed_by_own_image
        total = 0
        for split in range(table.layout.splits):
            ways = table.entries[start_of(table.layout, 0, split) + ends(table.layout, split)]
            total += copies(split, self.width) * int(ways.sum(dtype=np.uint64))
        return total % prime


def _needs(layout: Layout, length: int, at_the_end: float) -> Needs:
    step = layout.splits * (_TURN + _SUM) + 2 * _MIRROR
    entries = layout.slices * layout.size
    return Needs(bytes_needed(layout), entries * ((halves(length) - 1) * step + at_the_end))


class _Passes:
    """The kernels, each run over a whole table by a crew."""

    def __init__(self, table: Table, crew: Crew) -> None:
        self.table, self.layout, self._crew = table, table.layout, crew
        self._entries = self.layout.slices * self.layout.size

    def turn(self, is_first: bool, is_last: bool) -> None:
        cost = self.layout.splits * _TURN * (2 - is_first - is_last) / 2
        self._over_slices(partial(turn_slices, self.table, is_first, is_last), cost)

    def sum_over_slices(self, plane: int, planes: int) -> None:
        work, stripes = partial(sum_slices, self.table, plane), planes * self.layout.stripes
        self._crew.share(work, stripes, self._entries * planes * _SUM)

    def mirror(self, target: int, source: int) -> None:
        self._over_slices(partial(mirror_slices, self.table, target, source), _MIRROR)

    def begin_step(self, is_first: bool) -> None:
        """Finish the step before, if there is one, and do all that the next needs."""
        self.turn(is_first, is_last=False)
        self.sum_over_slices(0, self.layout.splits)
        for split in (self.layout.middle, self.layout.middle + 1):
            self.mirror(rolling_plane(self.layout, split), self.layout.width - split)

    def repeat(self, steps: int) -> None:
        """`begin_step`, many times over."""
        seconds = _needs(self.layout, 2 * steps + 1, 0).seconds
        self._crew.in_order(partial(repeat_steps, self.table), steps, seconds)

    def subset_sums(self, target: int, source: int) -> None:
        self._over_slices(partial(copy_summed, self.table, target, source), _COPY)
        self.sum_over_slices(target, 1)

    def pair(self, split: int, sweep: Sweep) -> int:
        return sum(self._over_slices(partial(pair_slices, self.table, split, sweep), _PAIR))

    def _over_slices(self, work: Callable[[int, int], Any], cost: float) -> list[Any]:
        return self._crew.share(work, self.layout.slices, self._entries * cost)


def _upper_half(width: int, length: int, prime: int, crew: Crew) -> _Passes:
    """The layer of the middle row, or of the upper of the two middle rows."""
    layout = layout_for(width)
    passes = _Passes(new_table(layout, prime, crew.room(entries_needed(layout))), crew)
    steps = halves(length) - 1
    if width <= _NARROW and steps > _MANY_STEPS:
        passes.begin_step(is_first=True)
        passes.repeat(steps - 1)
    else:
        for step in range(steps):
            passes.begin_step(is_first=step == 0)
    passes.turn(is_first=steps == 0, is_last=True)
    return passes


def _own_images(layout: Layout, split: int) -> Array[np.int64]:
    """Where a plane has the rows that a half turn maps to themselves."""
    if 2 * split != layout.width:
        return np.zeros(0, np.int64)
    offsets = block_offsets(layout)[: layout.width]
    return all_sums((offsets[block], offsets[~block]) for block in range(split))


def _followed_by_own_image(layout: Layout, split: int) -> Array[np.int64]:
    """Where a plane has the rows that lead to their own image under a half turn."""
    width = layout.width

    def one_sided(weights: list[int]) -> Array[np.int64]:
        """Each set with no two opposite blocks, as the sum of its blocks' weights."""
        return all_sums((0, weights[block], weights[~block]) for block in range(width // 2))

    bits = [1 << block for block in range(width)]
    low, high_in_image = one_sided(bits), one_sided(bits[::-1])
    fits = pushed_down(split, low, width - split) & high_in_image == 0
    return one_sided(block_offsets(layout)[:width])[fits]
