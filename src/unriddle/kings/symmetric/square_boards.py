"""The symmetries that only a square has, a diagonal flip and a quarter turn, counted in NumPy."""

from typing import NamedTuple

import numpy as np

from unriddle.kings.full.numpy_step import Layer, next_layer, sum_subsets
from unriddle.kings.modular.jobs import Needs, Workspace

_ENTRY_SECONDS = 40e-9  # for one step, on a desktop core
_ENTRY_BYTES = 8


class DiagonalBoards(NamedTuple):
    """The job of counting those fixed by transposition, on `side` by `side` blocks.

    Row i of the lower triangle has i blocks. Its last block lies on the diagonal, so its king
    is at the top left or the bottom right. The block before that must not have its king at
    the top right, where it would touch its own image.
    """

    side: int

    def name(self) -> str:
        return f"full placements on {2 * self.side}x{2 * self.side} fixed by a diagonal"

    def bound(self) -> int:
        return int((self.side + 1) ** self.side)  # the rows' splits fix the columns' too

    def needs(self) -> Needs:
        memory = (_ENTRY_BYTES * (4 * self.side + 8)) << (self.side - 1)
        return Needs(memory, sum(map(_step_seconds, range(1, self.side))), shareable=False)

    def residue(self, prime: int, workspace: Workspace) -> int:
        layer = np.array([[0, 1], [1, 0]], np.uint64)
        for width in range(1, self.side):
            layer = _next_triangle_row(layer, prime)
            workspace.report(_step_seconds(width))
        return _total(layer, prime)


def _step_seconds(width: int) -> float:
    return _ENTRY_SECONDS * ((width + 1) << width)


def _next_triangle_row(layer: Layer, prime: int) -> Layer:
    width, sets = len(layer) - 1, layer.shape[1]
    wider = np.zeros((width + 2, 2 * sets), np.uint64)
    # A new king at the top left needs the last one at the top left too.
    wider[width + 1, :sets] = layer[width]
    sum_subsets(wider[width + 1, :sets])
    wider[width + 1] %= prime
    for split, plane in enumerate(next_layer(layer)):
        lowest = 0 if split == width else sets // 2  # a king on the right has to be low
        wider[split, sets + lowest :] = plane[lowest:] % prime
    return wider


class QuarterTurnBoards(NamedTuple):
    """The job of counting those fixed by a quarter turn, on twice `half` blocks a side.

    Row i of the top left quadrant runs on into the image of its column i. So the layer gets
    a third index, the set of rows that end in a king on the right, which must avoid what the
    last row pushes. The king nearest the centre is high, or on the left, or both; and
    transposition shows that the first two cases are equally common.
    """

    half: int

    def name(self) -> str:
        return f"full placements on {4 * self.half}x{4 * self.half} fixed by a quarter turn"

    def bound(self) -> int:
        return int((self.half + 1) ** (2 * self.half))

    def needs(self) -> Needs:
        memory = (_ENTRY_BYTES * (2 * self.half + 6)) << (2 * self.half)
        return Needs(memory, sum(map(self._row_seconds, range(self.half))), shareable=False)

    def residue(self, prime: int, workspace: Workspace) -> int:
        half = self.half
        layer = np.zeros((half + 1, 1 << half, 1), np.uint64)
        layer[0, 0] = 1
        for row in range(half):
            layer = _next_quadrant_row(layer, prime)
            workspace.report(self._row_seconds(row))
        low, ending_right = np.ogrid[: 1 << half, : 1 << half]
        totals = []
        for split, plane in enumerate(layer):
            past_split = (low >> split) << split
            pushed = low | (past_split << 1)
            totals.append(_total(plane * (pushed & ending_right == 0), prime))
        return (2 * sum(totals) - totals[half]) % prime

    def _row_seconds(self, row: int) -> float:
        return _step_seconds(self.half) * (1 << row)


def _next_quadrant_row(layer: Layer, prime: int) -> Layer:
    """The next layer, among those whose last column has only high kings."""
    splits, sets, histories = layer.shape
    longer = np.zeros((splits, sets, 2, histories), np.uint64)
    for split, plane in enumerate(next_layer(layer)):
        longer[split, : sets // 2, int(split < splits - 1)] = plane[: sets // 2] % prime
    return longer.reshape(splits, sets, 2 * histories)


def _total(residues: Layer, prime: int) -> int:
    return sum(int(row.sum()) for row in residues) % prime
