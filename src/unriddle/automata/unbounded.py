"""A grid with no edges: the tiles that live (see `tiles`), and which of them need advancing.

A tile's next leap depends only on the nine tiles about it. If none of those changed in the last
leap, and this one is as long, then the tile will not change either, and is skipped. Results go to
free slots of the pool, so a leap ends by changing the index, and copies nothing.
"""

import copy
from typing import Any

import numpy as np

from unriddle.automata import tiles
from unriddle.automata.planes import (
    RUN_BYTES,
    Box,
    Cells,
    Plane,
    Runs,
    joined,
    paint,
    row_blocks,
    runs_in,
    unpack,
    word_count,
)
from unriddle.automata.rules import Rule
from unriddle.automata.sketches import Sketch
from unriddle.automata.tiles import KEY_ROW, POPULATION, SIDE, SIDE_WORDS, TILE_WORDS, Index, Pool
from unriddle.compute.memory import Memory, allocate, require
from unriddle.compute.threads import choose_threads, run_all

_Numbers = np.ndarray[Any, np.dtype[np.int64]]

_TILE_BYTES = 8 * TILE_WORDS + 1000  # with its share of the lists that a leap makes
_TILES_PER_CALL = 256
_WORTH_THREADS = 2000  # tiles times generations


class Unbounded:
    """The whole plane. Every cell starts dead."""

    def __init__(self, rule: Rule, threads: int | None, memory: Memory) -> None:
        self._kernel, self._threads, self._memory = tiles.leap_kernel(rule).load(), threads, memory
        self._pool = self._new_pool(2)
        self._index = Index(np.empty(0, np.int64), np.empty(0, np.int64))
        self._changed, self._last_leap = self._index.keys, 0

    def start_with_sketch(self, sketch: Sketch) -> None:
        """Bring to life the cells of a sketch."""
        box = sketch.box
        height, width = box.top + box.height, box.left + box.width
        is_dense = height * word_count(width) <= sketch.run_count
        if is_dense and min(box.top, box.left) >= 0:  # a plane is the short way
            self.start_with_plane(sketch.plane(height, width))
        else:
            self._start_with_runs(sketch.runs(self._memory))

    def start_with_plane(self, plane: Plane) -> None:
        """Bring to life the cells of a plane whose top left corner is (0, 0)."""
        height, words = plane.shape
        down, across = -(-height // SIDE), word_count(64 * words, SIDE_WORDS) // SIDE_WORDS
        self._pool = self._new_pool(down * across + 2)
        grid = self._tiles()[1:-1].reshape(down, across, SIDE, SIDE_WORDS)
        for y in range(down):
            rows = plane[y * SIDE : (y + 1) * SIDE]
            rows = np.pad(rows, ((0, SIDE - len(rows)), (0, across * SIDE_WORDS - words)))
            grid[y] = rows.reshape(SIDE, across, SIDE_WORDS).swapaxes(0, 1)
        self._start((np.arange(down)[:, None] * KEY_ROW + np.arange(across)).ravel())

    def _start_with_runs(self, runs: Runs) -> None:
        rows, columns, lengths = runs.T
        first = columns // SIDE
        spans = (columns + lengths - 1) // SIDE + 1 - first
        require(RUN_BYTES * int(spans.sum()), "this pattern", self._memory)
        run = np.repeat(np.arange(len(runs)), spans)  # each piece's, once cut where tiles meet
        tile = first[run] + np.arange(len(run)) - (spans.cumsum() - spans)[run]
        left = np.maximum(columns[run] - tile * SIDE, 0)
        right = np.minimum((columns + lengths)[run] - tile * SIDE, SIDE)
        piece_keys = rows[run] // SIDE * KEY_ROW + tile
        keys = _distinct(piece_keys)
        self._pool = self._new_pool(len(keys) + 2)
        pool_rows = (keys.searchsorted(piece_keys) + 1) * SIDE + rows[run] % SIDE
        paint(
            self._tiles().reshape(-1, SIDE_WORDS),
            np.stack([pool_rows, left, right - left], 1),
            0,
            0,
        )
        self._start(keys)

    def _start(self, keys: _Numbers) -> None:
        """Index the tiles that lie in order from slot 1."""
        for block in row_blocks(len(keys), TILE_WORDS):
            tiles.summarise(self._pool, block.start + 1, block.stop + 1)
        self._enter(keys, np.arange(1, len(keys) + 1))

    def _enter(self, keys: _Numbers, slots: _Numbers) -> None:
        """Make an index of those of these tiles that are alive."""
        order = keys.argsort(kind="stable")
        order = order[self._pool.summaries[slots[order], POPULATION] > 0]
        self._index = Index(keys[order], slots[order])

    def _new_pool(self, slots: int) -> Pool:
        require(slots * _TILE_BYTES, f"a pattern with room for {slots:,} tiles", self._memory)
        return Pool(allocate(slots * TILE_WORDS, np.uint64), allocate((slots, 5), np.int32))

    def _tiles(self) -> Plane:
        return self._pool.words.reshape(-1, SIDE, SIDE_WORDS)

    def _corners(self) -> tuple[_Numbers, _Numbers]:
        """The first row and column of each live tile."""
        rows = (self._index.keys + KEY_ROW // 2) // KEY_ROW
        return rows * SIDE, (self._index.keys - rows * KEY_ROW) * SIDE

    def population(self) -> int:
        return int(self._pool.summaries[self._index.slots, POPULATION].sum(dtype=np.int64))

    def box(self) -> Box:
        if not len(self._index.keys):
            return Box(0, 0, 0, 0)
        (rows, columns), summary = self._corners(), self._pool.summaries[self._index.slots].T
        top, left = (
            int((rows + summary[tiles.TOP]).min()),
            int((columns + summary[tiles.LEFT]).min()),
        )
        bottom, right = (rows + summary[tiles.BOTTOM]).max(), (columns + summary[tiles.RIGHT]).max()
        return Box(top, left, int(bottom) - top, int(right) - left)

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

    def copy(self) -> "Unbounded":
        twin = copy.copy(self)
        twin._move_to(self._new_pool(len(self._index.keys) + 2))
        return twin

    def _move_to(self, pool: Pool) -> None:
        keys, slots = self._index
        old_tiles, old_summaries, self._pool = self._tiles(), self._pool.summaries, pool
        np.take(old_tiles, slots, 0, self._tiles()[1 : len(slots) + 1], mode="clip")
        pool.summaries[1 : len(slots) + 1] = old_summaries[slots]
        self._index = Index(keys, np.arange(1, len(slots) + 1))

    def looks_like(self, other: "Unbounded") -> bool:
        """Whether the patterns are the same, wherever they lie."""
        if self.population() != other.population():
            return False
        mine, theirs = self.box(), other.box()
        shift = (theirs.top - mine.top, theirs.left - mine.left, 0)
        return mine[2:] == theirs[2:] and np.array_equal(self.runs() + shift, other.runs())

    def leap(self, most: int) -> tuple[int, bool]:
        """Advance by 1 to `most` generations. Gives how many, and False: see `Bounded.leap`."""
        generations = min(most, tiles.LEAP)
        if generations != self._last_leap:
            self._changed, self._last_leap = self._index.keys, generations
        if not len(self._changed):  # every further leap of this length would do nothing too
            return most - most % generations, False
        keys, batch = self._plan(generations)
        threads = choose_threads(self._threads, len(keys) * generations >= _WORTH_THREADS)
        size = max(1, min(_TILES_PER_CALL, -(-len(keys) // (1 if threads == 1 else 8 * threads))))

        def advance(first: int) -> None:
            self._kernel(self._pool, batch, first, min(first + size, len(keys)))

        run_all(advance, range(0, len(keys), size), threads)
        self._changed = keys[batch.changed]
        slots = self._index.slots.copy()
        replaced = batch.around[batch.changed, 4] != tiles.EMPTY
        slots[self._index.keys.searchsorted(self._changed[replaced])] = tiles.EMPTY
        new_slots = batch.targets[batch.changed]
        self._enter(np.append(self._index.keys, self._changed), np.append(slots, new_slots))
        return generations, False

    def _plan(self, generations: int) -> tuple[_Numbers, tiles.Batch]:
        """The tiles that may change, and the slots that their leap reads and writes."""
        while True:
            keys = _distinct((self._changed + tiles.AROUND[:, None]).ravel())
            around = np.empty((len(keys), len(tiles.AROUND)), np.int64)
            count = tiles.link(self._pool, self._index, keys, around, generations)
            free = np.ones(len(self._pool.summaries) - 1, bool)
            free[tiles.EMPTY] = free[self._index.slots] = False
            if len(targets := free.nonzero()[0][:count]) == count:
                batch = tiles.Batch(around[:count], targets, np.empty(count, bool), generations)
                return keys[:count], batch
            self._move_to(self._new_pool((len(self._index.keys) + count) * 5 // 4 + 16))


def _distinct(keys: _Numbers) -> _Numbers:
    keys = np.sort(keys)
    return np.append(keys[:1], keys[1:][keys[1:] != keys[:-1]])
