"""A grid with no edges: the tiles that live (see `tiles`), and which of them need advancing.

A tile's next leap depends only on the nine tiles about it. If none of those changed in the last
leap, and this one is as long, then the tile will not change either, and is skipped. Results go to
free slots of the pool, so a leap ends by changing the index, and copies nothing.
"""

import copy
from typing import TYPE_CHECKING, Self

import numpy as np

from unriddle.automata.grids import Grid, tiles
from unriddle.automata.grids.tiles import (
    POPULATION,
    SIDE,
    SIDE_WORDS,
    TILE_WORDS,
    TileIndex,
    TilePool,
)
from unriddle.automata.planes import Cells, Plane, row_blocks, unpack
from unriddle.automata.rules import AnyRule
from unriddle.automata.rules.logic import gates_of, table_of
from unriddle.automata.runs import (
    KEY_ROW,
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
from unriddle.compute.memory import Memory, allocate, require
from unriddle.compute.threads import choose_threads, run_all
from unriddle.native.bits import ceil_div

if TYPE_CHECKING:
    from unriddle.automata.hashlife.quadtree import Quadtree

_TILE_BYTES = 8 * TILE_WORDS + 1000  # with its share of the lists that a leap makes
_TILES_PER_CALL = 256
_WORTH_THREADS = 2000  # tiles times generations


class UnboundedGrid(Grid):
    """The whole plane. It starts with these cells, and a plane's first cell is at (0, 0)."""

    def __init__(
        self, cells: Plane | RunBlocks, rule: AnyRule, threads: int | None, memory: Memory
    ) -> None:
        self._rule, self._threads, self._memory = rule, threads, memory
        tiles.leap_kernel(gates_of(rule)).load()  # compile now, while Ctrl-C is not held back
        if not isinstance(cells, RunBlocks):
            self._start_with_plane(cells)
        elif shape := cells.dense_shape():
            self._start_with_plane(cells.plane(*shape))
        else:
            self._start_with_runs(cells.listed(memory))
        self._changed, self._last_leap = self._index.keys, 0

    def _start_with_plane(self, plane: Plane) -> None:
        height, words = plane.shape
        down, across = ceil_div(height, SIDE), ceil_div(words, SIDE_WORDS)
        self._pool = self._new_pool(down * across + 2)
        grid = self._tiles()[1:-1].reshape(down, across, SIDE, SIDE_WORDS)
        for y in range(down):
            rows = plane[y * SIDE : (y + 1) * SIDE]
            rows = np.pad(rows, ((0, SIDE - len(rows)), (0, across * SIDE_WORDS - words)))
            grid[y] = rows.reshape(SIDE, across, SIDE_WORDS).swapaxes(0, 1)
        self._start((np.arange(down)[:, None] * KEY_ROW + np.arange(across)).ravel())

    def _start_with_runs(self, runs: Runs) -> None:
        """Cut the runs into pieces where tiles meet, and paint those into the pool."""
        keys, pieces = cut_into_squares(runs, SIDE, self._memory)
        self._pool = self._new_pool(len(keys) + 2)
        paint(self._tiles().reshape(-1, SIDE_WORDS), pieces, SIDE, 0)
        self._start(keys)

    def _start(self, keys: Numbers) -> None:
        """Index the tiles that lie in order from slot 1."""
        for block in row_blocks(len(keys), TILE_WORDS):
            tiles.summarise(self._pool, block.start + 1, block.stop + 1)
        self._reindex(keys, np.arange(1, len(keys) + 1))

    def _reindex(self, keys: Numbers, slots: Numbers) -> None:
        """Make an index of those of these tiles that are alive."""
        order = keys.argsort(kind="stable")
        order = order[self._pool.summaries[slots[order], POPULATION] > 0]
        self._index = TileIndex(keys[order], slots[order])

    def _new_pool(self, slots: int) -> TilePool:
        require(slots * _TILE_BYTES, f"a pattern with room for {slots:,} tiles", self._memory)
        return TilePool(allocate(slots * TILE_WORDS, np.uint64), allocate((slots, 5), np.int32))

    def _tiles(self) -> Plane:
        return self._pool.words.reshape(-1, SIDE, SIDE_WORDS)

    def _corners(self) -> tuple[Numbers, Numbers]:
        """The first row and column of each live tile."""
        rows, columns = places_of(self._index.keys)
        return rows * SIDE, columns * SIDE

    def population(self) -> int:
        return int(self._pool.summaries[self._index.slots, POPULATION].sum(dtype=np.int64))

    def box(self) -> Box:
        if not len(self._index.keys):
            return Box(0, 0, 0, 0)
        (rows, columns), summary = self._corners(), self._pool.summaries[self._index.slots].T
        top, left = (rows + summary[tiles.TOP]).min(), (columns + summary[tiles.LEFT]).min()
        bottom, right = (rows + summary[tiles.BOTTOM]).max(), (columns + summary[tiles.RIGHT]).max()
        return Box(int(top), int(left), int(bottom - top), int(right - left))

    def window(self, box: Box) -> Cells:
        cells = np.zeros((box.height, box.width), np.uint8)
        rows, columns = self._corners()
        rows, columns = rows - box.top, columns - box.left
        seen = (rows > -SIDE) & (rows < box.height) & (columns > -SIDE) & (columns < box.width)
        for y, x, slot in zip(rows[seen], columns[seen], self._index.slots[seen], strict=True):
            tile = unpack(self._tiles()[slot], SIDE)
            part = tile[max(0, -y) : box.height - y, max(0, -x) : box.width - x]
            cells[max(0, y) : y + SIDE, max(0, x) : x + SIDE] = part
        return cells

    def runs(self) -> Runs:
        stacked = self._tiles()[self._index.slots].reshape(-1, SIDE_WORDS)
        runs, (rows, columns) = runs_in(stacked, self._memory), self._corners()
        tile, row = np.divmod(runs[:, 0], SIDE)
        runs[:, 0] = rows[tile] + row
        runs[:, 1] += columns[tile]
        return joined(runs[runs[:, 0].argsort(kind="stable")])

    def quadtree(self) -> "Quadtree":
        from unriddle.automata.hashlife.quadtree import Quadtree

        require(2 * self.size_in_bytes(), "this pattern as a quadtree", self._memory)
        return Quadtree.of_planes(self._tiles()[self._index.slots], *self._corners())

    def size_in_bytes(self) -> int:
        return _TILE_BYTES * len(self._pool.summaries)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._move_to(self._new_pool(len(self._index.keys) + 2))
        return twin

    def _move_to(self, pool: TilePool) -> None:
        keys, slots = self._index
        old_tiles, old_summaries, self._pool = self._tiles(), self._pool.summaries, pool
        np.take(old_tiles, slots, 0, self._tiles()[1 : len(slots) + 1], mode="clip")
        pool.summaries[1 : len(slots) + 1] = old_summaries[slots]
        self._index = TileIndex(keys, np.arange(1, len(slots) + 1))

    def leap(self, most: int) -> tuple[int, bool]:
        generations = min(most, tiles.LEAP)
        if generations != self._last_leap:
            self._changed, self._last_leap = self._index.keys, generations
        if not len(self._changed):  # every further leap of this length would do nothing too
            return most - most % generations, False
        keys, batch = self._plan(generations)
        threads = choose_threads(self._threads, len(keys) * generations >= _WORTH_THREADS)
        size = max(1, min(_TILES_PER_CALL, ceil_div(len(keys), 1 if threads == 1 else 8 * threads)))

        kernel = tiles.leap_kernel(gates_of(self._rule)).load()

        def advance(first: int) -> None:
            kernel(self._pool, batch, first, min(first + size, len(keys)))

        run_all(advance, range(0, len(keys), size), threads)
        self._changed = keys[batch.changed]
        slots = self._index.slots.copy()
        replaced = batch.around[batch.changed, 4] != tiles.EMPTY
        slots[self._index.keys.searchsorted(self._changed[replaced])] = tiles.EMPTY
        new_slots = batch.targets[batch.changed]
        self._reindex(np.append(self._index.keys, self._changed), np.append(slots, new_slots))
        return generations, False

    def _plan(self, generations: int) -> tuple[Numbers, tiles.TileBatch]:
        """The tiles that may change, and the slots that their leap reads and writes."""
        while True:
            keys = sorted_set((self._changed + tiles.AROUND[:, None]).ravel())
            around = np.empty((len(keys), len(tiles.AROUND)), np.int64)
            count = tiles.find_neighbours(self._pool, self._index, keys, around, generations)
            free = np.ones(len(self._pool.summaries) - 1, bool)
            free[tiles.EMPTY] = free[self._index.slots] = False
            if len(targets := free.nonzero()[0][:count]) == count:
                changed, table = np.empty(count, bool), table_of(self._rule)
                batch = tiles.TileBatch(around[:count], targets, changed, generations, table)
                return keys[:count], batch
            self._move_to(self._new_pool((len(self._index.keys) + count) * 5 // 4 + 16))
