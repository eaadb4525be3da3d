"""A pattern as a tree in which equal squares may be shared, and what can be read from it.

NumPy answers each question a level at a time. Numbers that may not fit 64 bits are Python's.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from unriddle._errors import LimitExceeded
from unriddle.automata.planes import Cells, Plane, row_blocks
from unriddle.automata.runs import (
    KEY_ROW,
    RUN_BYTES,
    Box,
    Numbers,
    RunBlocks,
    Runs,
    cut_into_squares,
    joined,
    paint,
    places_of,
    runs_in,
    sorted_set,
)
from unriddle.compute.memory import Memory, require
from unriddle.compute.threads import stop_if_cancelled
from unriddle.native.bits import ceil_div

LEAF_SIDE = 16
_FARTHEST = 1 << 60
_DOWN, _RIGHT = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])  # where each child lies
_BATCH = 1 << 14


class Quadtree(NamedTuple):
    """Nodes are numbered within their level, where 0 is the empty one, and no other is empty."""

    leaves: Numbers  # 16 rows of 16 bits for each
    levels: list[Numbers]  # upwards, four children for each node; the very last is the root
    centre: tuple[int, int] = (0, 0)  # the first cell of the root's south-eastern quarter

    @classmethod
    def of_runs(cls, runs: RunBlocks, memory: Memory) -> "Quadtree":
        if shape := runs.dense_shape():
            return cls.of_plane(runs.plane(*shape))
        keys, pieces = cut_into_squares(runs.listed(memory), LEAF_SIDE, memory)
        rows = np.zeros((len(keys) * LEAF_SIDE, 1), np.uint64)
        paint(rows, pieces, 0, 0)
        return cls.of_leaves(*places_of(keys), rows.astype(np.uint16).reshape(-1, LEAF_SIDE))

    @classmethod
    def of_plane(cls, plane: Plane) -> "Quadtree":
        padded = np.pad(plane, ((0, -len(plane) % LEAF_SIDE), (0, 0)))
        return cls.of_planes(padded[None], *np.zeros((2, 1), np.int64))

    @classmethod
    def of_planes(cls, planes: Numbers, tops: Numbers, lefts: Numbers) -> "Quadtree":
        """The tree with these planes, whose corners and heights are multiples of a leaf's side."""
        count, height, words = planes.shape
        shape = count, height // LEAF_SIDE, LEAF_SIDE, 64 * words // LEAF_SIDE
        leaves = np.ascontiguousarray(planes).view(np.uint16).reshape(shape).swapaxes(2, 3)
        plane, y, x = places = np.nonzero(leaves.any(axis=3))
        rows, columns = tops[plane] // LEAF_SIDE + y, lefts[plane] // LEAF_SIDE + x
        return cls.of_leaves(rows, columns, leaves[places])

    @classmethod
    def of_leaves(cls, rows: Numbers, columns: Numbers, leaves: Numbers) -> "Quadtree":
        """The tree with these leaves, none empty, at distinct places that are counted in leaves."""
        levels = []
        while True:
            at_root = not np.any((rows + 1) >> 1) and not np.any((columns + 1) >> 1)
            rows, columns = rows + at_root, columns + at_root
            keys = (rows >> 1) * KEY_ROW + (columns >> 1)
            _, firsts, parents = np.unique(keys, return_index=True, return_inverse=True)
            levels.append(np.zeros((len(firsts) + 1, 4), np.int32))
            levels[-1][parents + 1, 2 * (rows & 1) + (columns & 1)] = np.arange(1, len(rows) + 1)
            if at_root:
                return cls(np.pad(leaves, ((1, 0), (0, 0))), levels)
            rows, columns = rows[firsts] >> 1, columns[firsts] >> 1

    @property
    def side(self) -> int:
        return LEAF_SIDE << len(self.levels)

    @property
    def node_count(self) -> int:
        return len(self.leaves) + sum(map(len, self.levels))

    def population(self) -> int:
        return self._bits_in_all(self.leaves)

    def _bits_in_all(self, leaves: Numbers) -> int:
        """The ones in the whole pattern, if its leaves were these."""
        counts = np.bitwise_count(leaves).sum(axis=1, dtype=np.int64)
        for level in self.levels:
            counts = counts.astype(object) if counts.max() > _FARTHEST else counts
            counts = counts[level].sum(axis=1)
        return int(counts[-1])

    def box(self) -> Box:
        """The box around the live cells."""
        if not self.levels[-1][-1].any():
            return Box(0, 0, 0, 0)
        (top, bottom), (left, right) = (
            (self._edge(axis, False), self._edge(axis, True) + 1) for axis in (0, 1)
        )
        return Box(top, left, bottom - top, right - left)

    def _edge(self, axis: int, last: bool) -> int:
        """The first or the last row, or column, with a live cell."""
        numbers, place = np.array([len(self.levels[-1]) - 1]), 0
        for level in reversed(self.levels):
            halves = level[numbers].reshape(-1, 2, 2).swapaxes(0, axis + 1)
            half = int(last if halves[int(last)].any() else not last)
            numbers, place = sorted_set(halves[half].ravel()), 2 * place + half
        lines = np.flatnonzero(_unpacked(self.leaves[numbers]).any(axis=(0, 2 - axis)))
        return self.centre[axis] - self.side // 2 + LEAF_SIDE * place + int(lines[-last])

    def moved(self, down: int, right: int) -> "Quadtree":
        return self._replace(centre=(self.centre[0] + down, self.centre[1] + right))

    def run_blocks(self, memory: Memory) -> RunBlocks:
        """The live cells, from the corner of their box on. They are listed only when asked for."""
        box, count = self.box(), self._bits_in_all(self.leaves & ~(self.leaves << 1))

        def blocks() -> Iterator[Runs]:
            require(RUN_BYTES * count, "listing this pattern's cells", memory)
            if max(box[2:]) > _FARTHEST:
                raise LimitExceeded("the pattern is too wide for any file but a macrocell file")
            found = [np.zeros((0, 3), np.int64)]
            for leaves, rows, columns in self._leaves_in(box, lambda *_: True):
                runs = runs_in(leaves.reshape(-1, 1).astype(np.uint64), memory)
                leaf, row = np.divmod(runs[:, 0], LEAF_SIDE)
                runs[:, 0], runs[:, 1] = rows[leaf] + row, columns[leaf] + runs[:, 1]
                found.append(runs)
            runs = np.concatenate(found)
            yield joined(runs[np.lexsort((runs[:, 1], runs[:, 0]))])

        return RunBlocks(blocks, Box(0, 0, *box[2:]), count)

    def window(self, box: Box, scale: int) -> Cells:
        """A byte for each square of the box with that side: 1 if anything in it lives."""
        pixels = np.zeros((ceil_div(box.height, scale), ceil_div(box.width, scale)), np.uint8)
        if not pixels.size:
            return pixels
        if (
            scale >= LEAF_SIDE
            and scale.bit_count() == 1
            and not box.height % scale + box.width % scale
        ):
            nodes = self.recentred(box[:2])._nodes_from_centre(box.height, box.width, scale)
            pixels[: len(nodes), : nodes.shape[1]] = nodes > 0
            return pixels

        def pixel(places: Numbers, axis: int) -> Numbers:
            return (np.clip(places, 0, box[2 + axis] - 1) // scale).astype(np.int64)

        def is_undecided(rows: Numbers, columns: Numbers, side: int) -> Any:
            """Light the pixels that hold a whole node, and find the nodes that may light more."""
            if side > scale:
                return True
            top, bottom = pixel(rows, 0), pixel(rows + (side - 1), 0)
            left, right = pixel(columns, 1), pixel(columns + (side - 1), 1)
            whole = (top == bottom) & (left == right) & _within(box, rows, columns, 0, side)
            pixels[top[whole], left[whole]] = 1
            lit = pixels[top, left] & pixels[top, right]
            return (lit & pixels[bottom, left] & pixels[bottom, right]) == 0

        for leaves, rows, columns in self._leaves_in(box, is_undecided):
            leaf, y, x = _unpacked(leaves).nonzero()
            y, x = rows[leaf] + y, columns[leaf] + x
            inside = _within(box, y, x, 0, 1)
            pixels[pixel(y[inside], 0), pixel(x[inside], 1)] = 1
        return pixels

    def _nodes_from_centre(self, height: int, width: int, least_side: int) -> Numbers:
        """Not 0 for each live square of that side, in a box that starts at the centre."""
        nodes, side = self.levels[-1][-1:, -1:], self.side // 2
        for level in reversed(self.levels[:-1]):
            if side > least_side:
                side, (rows, columns) = side // 2, nodes.shape
                level = level if side > least_side else level > 0  # a quarter of the memory
                quarters = level[nodes].reshape(rows, columns, 2, 2).swapaxes(1, 2)
                nodes = quarters.reshape(2 * rows, 2 * columns)
                nodes = nodes[: ceil_div(height, side), : ceil_div(width, side)]
        return nodes

    def _leaves_in(
        self, box: Box, is_wanted: Callable[[Numbers, Numbers, int], Any]
    ) -> Iterator[tuple[Numbers, Numbers, Numbers]]:
        """Batches of the leaves that touch the box, with their rows and columns from its corner.

        Only the nodes for which `is_wanted(rows, columns, side)` holds are looked into.
        """
        top, left = (np.array([self.centre[i] - self.side // 2 - box[i]], object) for i in (0, 1))
        stack = [(len(self.levels), np.array([len(self.levels[-1]) - 1]), top, left)]
        while stack:
            stop_if_cancelled()
            depth, numbers, rows, columns = stack.pop()
            side = LEAF_SIDE << depth
            kept = (numbers > 0) & _within(box, rows, columns, 1 - side, 1)
            kind = np.int64 if max(side, *box[2:]) <= _FARTHEST else object
            numbers, rows, columns = (
                numbers[kept],
                rows[kept].astype(kind),
                columns[kept].astype(kind),
            )
            kept = np.broadcast_to(is_wanted(rows, columns, side), len(numbers))
            numbers, rows, columns = numbers[kept], rows[kept], columns[kept]
            if not depth:
                yield self.leaves[numbers], rows, columns
                continue
            for part in row_blocks(len(numbers), (4 << 20) // _BATCH):
                below = self.levels[depth - 1][numbers[part]].ravel()
                down = (rows[part, None] + _DOWN.astype(kind) * (side // 2)).ravel()
                right = (columns[part, None] + _RIGHT.astype(kind) * (side // 2)).ravel()
                stack.append((depth - 1, below, down, right))

    def recentred(self, centre: tuple[int, int]) -> "Quadtree":
        """The same cells in the one smallest tree about this centre that repeats no node.

        A new node is cut from a block of 2 × 2 old ones, at a place that is the same for its level.
        """
        moves = [new - old for new, old in zip(centre, self.centre, strict=True)]
        old = self._padded()
        while old.side < 2 * self.side + 4 * max(map(abs, moves)):
            old = old._padded()
        side, blocks, levels = old.side // 2, old.levels[-1][[0, -1]], []
        y, x = (side // 2 + move for move in moves)
        for level in reversed(old.levels[:-1]):
            side //= 2
            (top, y), (left, x) = divmod(y, side), divmod(x, side)
            sixteen = level[blocks].reshape(-1, 2, 2, 2, 2).swapaxes(2, 3).reshape(-1, 4, 4)
            quarters = sixteen[:, top + _DOWN[:, None] + _DOWN, left + _RIGHT[:, None] + _RIGHT]
            blocks, numbers = distinct(quarters.reshape(-1, 4))
            levels.append(numbers.reshape(-1, 4))
        west, east = (old.leaves[blocks[:, i::2]].reshape(len(blocks), -1) for i in (0, 1))
        rows = (west | (east.astype(np.uint32) << LEAF_SIDE))[:, y : y + LEAF_SIDE]
        leaves, numbers = distinct((rows >> x).astype(np.uint16))
        levels.reverse()
        for depth, level in enumerate(levels):
            levels[depth], numbers = distinct(numbers[level])
        return Quadtree(leaves, levels, centre)._trimmed()

    def _padded(self) -> "Quadtree":
        """With a root of twice the side."""
        quarters = self.levels[-1][-1]
        corners = np.vstack([0 * quarters, np.fliplr(np.diag(quarters))])
        root = np.array([0 * quarters, np.arange(1, 5) * (quarters > 0)])
        return self._replace(levels=[*self.levels[:-1], corners, root])

    def _trimmed(self) -> "Quadtree":
        """With the smallest root."""
        levels = list(self.levels)
        while len(levels) > 1:
            sixteen = levels[-2][levels[-1][-1]]
            middle = np.fliplr(sixteen).diagonal()
            if np.count_nonzero(sixteen) > np.count_nonzero(middle):
                break
            levels[-2:] = [np.array([0 * middle, middle])]
        return self._replace(levels=levels)


def distinct(rows: Numbers) -> tuple[Numbers, Numbers]:
    """The distinct rows in an order that has the one of zeros first, and each row's place there."""
    rows = np.ascontiguousarray(rows)
    keys = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return rows[firsts], places.astype(np.int32)


def _unpacked(leaves: Numbers) -> Cells:
    bits = np.unpackbits(leaves.view(np.uint8), bitorder="little")
    return bits.reshape(-1, LEAF_SIDE, LEAF_SIDE)


def _within(box: Box, rows: Numbers, columns: Numbers, least: int, side: int) -> Numbers:
    """Which squares start at `least` or beyond, and end in the box. Places are from its corner."""
    starts = (rows >= least) & (columns >= least)
    return starts & (rows <= box.height - side) & (columns <= box.width - side)
