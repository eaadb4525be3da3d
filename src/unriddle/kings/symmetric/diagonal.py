"""The diagonal flip: its placements come down to rectangles no wider than half the board.

A block on the diagonal has its king at the top left or at the bottom right, and the first kind
cannot follow the second. Say that `corner` blocks are of the first kind. Below the diagonal,

    K                     the first `corner` rows have all their kings on the left,
    l K
    . . k                 and the columns from there on have all theirs low.
    . . b k
    . . b b k

So only `corner` columns are free, and a row's splits beyond them all act alike: one more
column, always low, stands for the rest. Flipping the board in its other diagonal swaps the two
kinds, so `corner` need only go up to half the side.
"""

from typing import NamedTuple

import numpy as np

from unriddle.kings.full.numpy_step import next_layer
from unriddle.kings.modular.jobs import Needs, Workspace

_ENTRY_SECONDS = 50e-9  # for one step, on a desktop core
_ENTRY_BYTES = 32


class DiagonalBoards(NamedTuple):
    """The job of counting the full placements that transposition fixes, on `side` blocks."""

    side: int

    def name(self) -> str:
        return f"full placements on {2 * self.side}x{2 * self.side} fixed by a diagonal"

    def bound(self) -> int:
        return int((self.side + 1) ** self.side)  # the rows' splits fix the columns' too

    def needs(self) -> Needs:
        corners = range(self.side // 2 + 1)
        steps = sum((self.side - corner) * _entries(corner) for corner in corners)
        return Needs(_ENTRY_BYTES * _entries(corners[-1]), _ENTRY_SECONDS * steps, shareable=False)

    def residue(self, prime: int, workspace: Workspace) -> int:
        total = 0
        above = np.ones(1, np.uint64)  # the ways to fill the corner, by its last row's low blocks
        for corner in range(self.side // 2 + 1):
            layer = np.zeros((corner + 2, 2 << corner), np.uint64)
            layer[-1, 1 << corner :] = above
            for splits_beyond in range(self.side - corner):
                layer = next_layer(layer) % np.uint64(prime)
                layer[-1] = layer[-1] * np.uint64(splits_beyond) % np.uint64(prime)
                workspace.report(_ENTRY_SECONDS * _entries(corner))
            total += (1 if 2 * corner == self.side else 2) * int(layer.sum())
            # A new first column, whose kings can turn low in any of `corner` rows.
            above = np.outer(above, np.array([1, corner], np.uint64)).ravel() % np.uint64(prime)
        return total % prime


def _entries(corner: int) -> int:
    return (corner + 2) << (corner + 1)
