"""Runs of live cells along a row: the form in which patterns pass between files and grids."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from unriddle.automata.planes import Cells, Plane, population, row_blocks, unpack, word_count
from unriddle.compute.memory import Memory, require
from unriddle.compute.threads import stop_if_cancelled
from unriddle.native import Array2D, Const, helper, kernel
from unriddle.native.bits import ceil_div, low_bits, trailing_zeros, u64
from unriddle.native.hints import unlikely

Runs: TypeAlias = np.ndarray[Any, np.dtype[np.int64]]
"""A line for each run of live cells: its row, its first column and its length."""

Numbers: TypeAlias = np.ndarray[Any, Any]

KEY_ROW = 1 << 32
"""A square's key is its row times this, plus its column. Both may be negative."""
RUN_BYTES = 100
"""A run, with the temporary arrays that sort or cut it."""


class Box(NamedTuple):
    """A rectangle of cells."""

    top: int
    left: int
    height: int
    width: int


class RunBlocks(NamedTuple):
    """Runs that are produced on demand, a block at a time, with their box and at most how many.

    A list of all the runs of a dense pattern would take fifty times the memory of its plane.
    """

    blocks: Callable[[], Iterator[Runs]]
    box: Box
    run_count: int

    @classmethod
    def of(cls, blocks: Callable[[], Iterator[Runs]]) -> "RunBlocks":
        """Measure the runs that `blocks()` gives. It may reuse one array for every block."""
        measured = [(box_around(runs), len(runs)) for runs in blocks()]
        return cls(blocks, enclosing(box for box, _ in measured), sum(n for _, n in measured))

    @classmethod
    def of_array(cls, runs: Runs) -> "RunBlocks":
        return cls.of(lambda: iter([runs]))

    @classmethod
    def of_plane(cls, plane: Plane) -> "RunBlocks":
        def blocks() -> Iterator[Runs]:
            for rows in row_blocks(len(plane), 64 * plane.shape[1]):
                yield runs_in(plane[rows], None) + np.array([rows.start, 0, 0])

        return cls.of(blocks)

    def plane(self, height: int, width: int, corner: tuple[int, int] = (0, 0)) -> Plane:
        """A plane with the runs' (0, 0) at `corner`. They must fit."""
        plane = np.zeros((height, word_count(width)), np.uint64)
        for runs in self.blocks() if self.run_count else ():
            stop_if_cancelled()
            paint(plane, runs, *corner)
        return plane

    def dense_shape(self) -> tuple[int, int] | None:
        """The shape of a plane that holds these runs, if it has fewer words than there are runs."""
        top, left, height, width = self.box
        dense = min(top, left) >= 0 and (top + height) * word_count(left + width) <= self.run_count
        return (top + height, left + width) if dense else None

    def listed(self, memory: Memory) -> Runs:
        """All the runs in one array."""
        require(24 * self.run_count, "this pattern", memory)
        runs, found = np.empty((self.run_count, 3), np.int64), 0
        for block in self.blocks():
            runs[found : found + len(block)] = block
            found += len(block)
        return runs[:found]


def box_around(runs: Runs) -> Box:
    """The smallest box that holds these runs."""
    return Box(*_box_around(runs)) if len(runs) else Box(0, 0, 0, 0)


def enclosing(boxes: Iterable[Box]) -> Box:
    """The smallest box that holds all of these that are not empty."""
    kept = [box for box in boxes if box.height] or [Box(0, 0, 0, 0)]
    top, left = min(box.top for box in kept), min(box.left for box in kept)
    bottom, right = max(b.top + b.height for b in kept), max(b.left + b.width for b in kept)
    return Box(top, left, bottom - top, right - left)


def runs_in(plane: Plane, memory: Memory) -> Runs:
    """The plane's runs in reading order, cut wherever a word ends."""
    blocks = row_blocks(len(plane), plane.shape[1])
    count = sum(population(_run_starts(plane[rows])) for rows in blocks)
    require(RUN_BYTES * count, "listing this pattern", memory)
    runs = np.empty((count, 3), np.int64)
    found = 0
    for rows in blocks:
        found += _list_runs(np.ascontiguousarray(plane[rows]), rows.start, runs[found:])
    return runs


def _run_starts(plane: Plane) -> Plane:
    return plane & ~(plane << np.uint64(1))


def joined(runs: Runs) -> Runs:
    """Runs in reading order, with those that touch made one."""
    if not len(runs):
        return runs
    rows, columns, lengths = runs.T
    touches = (rows[1:] == rows[:-1]) & (columns[1:] == columns[:-1] + lengths[:-1])
    firsts = np.flatnonzero(np.concatenate([[True], ~touches]))
    whole = runs[firsts]
    whole[:, 2] = np.add.reduceat(lengths, firsts)
    return whole


def cut_into_squares(runs: Runs, side: int, memory: Memory) -> tuple[Numbers, Runs]:
    """The keys of the squares of this side that the runs touch, in order, and the runs in pieces.

    A piece's row counts through all these squares, as if they lay one below the other.
    """
    rows, columns, lengths = runs.T
    first = columns // side
    spans = (columns + lengths - 1) // side + 1 - first
    require(RUN_BYTES * int(spans.sum()), "this pattern", memory)
    run = np.repeat(np.arange(len(runs)), spans)  # for each piece, its run
    across = first[run] + np.arange(len(run)) - (spans.cumsum() - spans)[run]
    left = np.maximum(columns[run] - across * side, 0)
    right = np.minimum((columns + lengths)[run] - across * side, side)
    piece_keys = rows[run] // side * KEY_ROW + across
    keys = sorted_set(piece_keys)
    stacked_rows = keys.searchsorted(piece_keys) * side + rows[run] % side
    return keys, np.stack([stacked_rows, left, right - left], 1)


def places_of(keys: Numbers) -> tuple[Numbers, Numbers]:
    """The rows and the columns of these squares."""
    rows = (keys + KEY_ROW // 2) // KEY_ROW
    return rows, keys - rows * KEY_ROW


def sorted_set(keys: Numbers) -> Numbers:
    """`np.unique`, which is slower: it hashes."""
    keys = np.sort(keys)
    return np.append(keys[:1], keys[1:][keys[1:] != keys[:-1]])


def overview(runs: Runs, box: Box, scale: int) -> Cells:
    """A byte for each square of the box with that side: 1 if a run touches it."""
    rows, starts = runs[:, 0] - box.top, runs[:, 1] - box.left
    starts, stops = np.maximum(starts, 0), np.minimum(starts + runs[:, 2], box.width)
    first, last = starts // scale, (stops - 1) // scale
    inside = (rows >= 0) & (rows < box.height) & (starts < stops)
    height, width = ceil_div(box.height, scale), ceil_div(box.width, scale)
    plane = np.zeros((height, word_count(width)), np.uint64)
    paint(plane, np.stack([rows // scale, first, last + 1 - first], 1)[inside], 0, 0)
    return unpack(plane, width)


@kernel
def _box_around(runs: Const[Array2D[np.int64]]) -> tuple[int, int, int, int]:
    top, left, bottom, right = runs[0, 0], runs[0, 1], runs[0, 0], runs[0, 1]
    for i in range(len(runs)):
        top, bottom = min(top, runs[i, 0]), max(bottom, runs[i, 0])
        left, right = min(left, runs[i, 1]), max(right, runs[i, 1] + runs[i, 2])
    return top, left, bottom + 1 - top, right - left


@kernel
def _list_runs(plane: Const[Array2D[np.uint64]], top: int, runs: Array2D[np.int64]) -> int:
    found = 0
    for y in range(plane.shape[0]):
        for x in range(plane.shape[1]):
            word = plane[y, x]
            while word:
                first = trailing_zeros(word)
                length = trailing_zeros(~(word >> first))
                runs[found, 0], runs[found, 1], runs[found, 2] = top + y, 64 * x + first, length
                word &= ~u64(low_bits(first + length))
                found += 1
    return found


@kernel
def paint(plane: Array2D[np.uint64], runs: Const[Array2D[np.int64]], down: int, right: int) -> None:
    """Set the cells of these runs, moved so far down and right, which then lie within the plane."""
    for i in range(len(runs)):
        row, first = plane[runs[i, 0] + down], runs[i, 1] + right
        last = first + runs[i, 2] - 1
        x, cells = first >> 6, _bits_from(first & 63)
        while unlikely(x < (last >> 6)):
            row[x] |= u64(cells)
            x, cells = x + 1, -1
        row[x] |= u64(cells & _bits_through(last & 63))


@helper
def _bits_from(first: int) -> int:
    return -1 << first


@helper
def _bits_through(last: int) -> int:
    return ~(-2 << last)
