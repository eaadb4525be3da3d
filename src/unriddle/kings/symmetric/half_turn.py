"""The half turn: its placements are read from the middle row of the ordinary path count."""

from typing import NamedTuple

import numpy as np

from unriddle.kings.full.halfway import copies
from unriddle.kings.full.job import FullBoards, half_needs, upper_half
from unriddle.kings.full.storage import SliceLayout, all_sums, block_offsets, layout_for, start_of
from unriddle.kings.modular.jobs import Needs, Workspace
from unriddle.kings.problem import halves
from unriddle.kings.reference import pushed_down
from unriddle.native import Array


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
        needs = half_needs(layout_for(self.width), self.length, 0)
        return needs._replace(memory=needs.memory + 64 * 3 ** (self.width // 2))

    def residue(self, prime: int, workspace: Workspace) -> int:
        layer = upper_half(self.width, self.length, prime, workspace).layer
        ends = _own_images if self.length % 2 else _followed_by_own_image
        total = 0
        for split in range(layer.layout.splits):
            ways = layer.entries[start_of(layer.layout, 0, split) + ends(layer.layout, split)]
            total += copies(split, self.width) * int(ways.sum(dtype=np.uint64))
        return total % prime


def _own_images(layout: SliceLayout, split: int) -> Array[np.int64]:
    """Where a plane has the rows that a half turn maps to themselves."""
    if 2 * split != layout.width:
        return np.zeros(0, np.int64)
    offsets = block_offsets(layout)[: layout.width]
    return all_sums((offsets[block], offsets[~block]) for block in range(split))


def _followed_by_own_image(layout: SliceLayout, split: int) -> Array[np.int64]:
    """Where a plane has the rows that lead to their own image under a half turn."""
    width = layout.width

    def one_sided(weights: list[int]) -> Array[np.int64]:
        """Each set with no two opposite blocks, as the sum of its blocks' weights."""
        return all_sums((0, weights[block], weights[~block]) for block in range(width // 2))

    bits = [1 << block for block in range(width)]
    low, high_in_image = one_sided(bits), one_sided(bits[::-1])
    fits = pushed_down(split, low, width - split) & high_in_image == 0
    return one_sided(block_offsets(layout)[:width])[fits]
