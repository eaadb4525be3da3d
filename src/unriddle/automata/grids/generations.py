"""Grids for Generations rules, at a byte a cell.

A leap copies a *block* of cells with a margin, as wide as the leap is long, and steps it alone. The
block of a bounded grid is all of it. An unbounded one has a block for each square tile.
"""

import copy
from typing import Any, Self

import numpy as np

from unriddle.automata.grids.listed import CellList, ListedGrid
from unriddle.automata.planes import Cells, row_blocks
from unriddle.automata.rules import AnyRule
from unriddle.automata.rules.logic import table_of
from unriddle.automata.rules.lookups import table_entries
from unriddle.automata.runs import KEY_ROW, RUN_BYTES, Box, Numbers, places_of, sorted_set
from unriddle.compute.memory import Memory, require
from unriddle.compute.threads import choose_threads, run_all
from unriddle.native import Array, Array2D, Const, helper, kernel
from unriddle.native.vectors import Vector, VectorType, load, select, store

_STATES = VectorType(np.uint8)
_SIDE, _LEAP = 96, 16
_BAND_ROWS = 256
_WORTH_THREADS = 1 << 20  # cells


def bytes_needed(height: int, width: int) -> int:
    """The memory of a bounded grid: its cells, mask and next cells, with margins, and a copy."""
    margin = 2 * _margin(height, width)
    return 6 * (height + margin) * (width + margin)


def _margin(height: int, width: int) -> int:
    return max(1, min(_LEAP, min(height, width) // 8))


class GenerationsRectangle(ListedGrid):
    """A bounded grid, whose blocks are bands of rows."""

    def __init__(
        self,
        cells: Cells,
        rule: AnyRule,
        wrap: bool,
        mask: Cells | None,
        threads: int | None,
        memory: Memory,
    ) -> None:
        self._rule, self._wrap, self._threads, self._memory = rule, wrap, threads, memory
        mask = np.ones(cells.shape, np.uint8) if mask is None else mask
        self._cells, self._allowed = cells.astype(np.uint8) * mask, self._with_margin(mask * 255)
        _advance.load()

    def _with_margin(self, cells: Cells) -> Cells:
        margin = _margin(len(cells), cells.shape[1])
        return np.pad(cells, margin, "wrap") if self._wrap else np.pad(cells, margin)

    def leap(self, most: int) -> tuple[int, bool]:
        height, width = self._cells.shape
        old, new = self._with_margin(self._cells), np.empty_like(self._cells)
        margin = _margin(height, width)
        generations, rows = min(most, margin), max(_BAND_ROWS, _BAND_ROWS**2 // width)

        def advance(top: int) -> None:
            band = slice(top, top + rows + 2 * margin)
            block = _advanced(old[None, band], self._allowed[band], self._rule, generations)
            new[top : top + rows] = block[0, margin:-margin, margin:-margin]

        threads = choose_threads(self._threads, new.size >= _WORTH_THREADS)
        run_all(advance, range(0, height, rows), threads)
        self._cells = new
        return generations, False

    def cell_list(self) -> CellList:
        require(RUN_BYTES * self.population(), "listing this pattern", self._memory)
        return CellList.of_array(self._cells)

    def population(self) -> int:
        return int(np.count_nonzero(self._cells))

    def box(self) -> Box:
        return Box(0, 0, *self._cells.shape)

    def window(self, box: Box) -> Cells:
        return self._cells.copy() if box == self.box() else super().window(box)

    def looks_like(self, other: Self) -> bool:
        return np.array_equal(self._cells, other._cells)

    def size_in_bytes(self) -> int:
        return bytes_needed(*self._cells.shape)

    def copy(self) -> Self:
        return copy.copy(self)  # a leap replaces the cells, and never changes them


class GenerationsPlane(ListedGrid):
    """An unbounded grid. Its tiles are in the order of their keys, with an empty one last."""

    def __init__(self, cells: CellList, rule: AnyRule, threads: int | None, memory: Memory) -> None:
        self._rule, self._threads, self._memory = rule, threads, memory
        (down, y), (across, x) = np.divmod(cells.rows, _SIDE), np.divmod(cells.columns, _SIDE)
        self._keys, tile = np.unique(down * KEY_ROW + across, return_inverse=True)
        self._tiles = self._new_tiles(len(self._keys))
        self._tiles[tile, y, x] = cells.states
        _advance.load()

    def _new_tiles(self, count: int) -> Cells:
        require(3 * count * _SIDE**2, f"a pattern with room for {count:,} tiles", self._memory)
        return np.zeros((count + 1, _SIDE, _SIDE), np.uint8)

    def leap(self, most: int) -> tuple[int, bool]:
        if not len(self._keys):
            return 0, True
        generations, keys = min(most, _LEAP), self._keys_in_reach()
        tiles, everywhere = self._new_tiles(len(keys)), np.full((_SIDE + 2 * _LEAP) ** 2, 255, "u1")

        def advance(part: slice) -> None:
            blocks = _advanced(self._blocks(keys[part]), everywhere, self._rule, generations)
            tiles[part] = blocks[:, _LEAP:-_LEAP, _LEAP:-_LEAP]

        threads = choose_threads(self._threads, tiles.size >= _WORTH_THREADS)
        run_all(advance, row_blocks(len(keys), 2 * _SIDE**2), threads)
        kept = np.append(tiles[:-1].any(axis=(1, 2)), True)
        self._keys, self._tiles = keys[kept[:-1]], tiles[kept]
        return generations, False

    def _keys_in_reach(self) -> Numbers:
        """The keys of the tiles that have a cell in their block."""
        reached = [
            self._keys[self._tiles[:-1, *source].any(axis=(1, 2))] - step
            for step, source, _ in _NEIGHBOURS
        ]
        return sorted_set(np.concatenate(reached))

    def _blocks(self, keys: Numbers) -> Cells:
        blocks = np.empty((len(keys), _SIDE + 2 * _LEAP, _SIDE + 2 * _LEAP), np.uint8)
        for step, source, target in _NEIGHBOURS:
            places = np.minimum(self._keys.searchsorted(keys + step), len(self._keys) - 1)
            places[self._keys[places] != keys + step] = -1
            blocks[:, *target] = self._tiles[places, *source]
        return blocks

    def cell_list(self) -> CellList:
        require(RUN_BYTES * self.population(), "listing this pattern", self._memory)
        tile, y, x = self._tiles.nonzero()
        down, across = places_of(self._keys)
        return CellList(down[tile] * _SIDE + y, across[tile] * _SIDE + x, self._tiles[tile, y, x])

    def population(self) -> int:
        return int(np.count_nonzero(self._tiles))

    def size_in_bytes(self) -> int:
        return 3 * self._tiles.nbytes

    def copy(self) -> Self:
        return copy.copy(self)  # a leap replaces the tiles, and never changes them


_SOURCES = {-1: np.s_[-_LEAP:], 0: np.s_[:], 1: np.s_[:_LEAP]}
_TARGETS = {-1: np.s_[:_LEAP], 0: np.s_[_LEAP:-_LEAP], 1: np.s_[-_LEAP:]}
_NEIGHBOURS = [
    (y * KEY_ROW + x, (_SOURCES[y], _SOURCES[x]), (_TARGETS[y], _TARGETS[x]))
    for y in _SOURCES
    for x in _SOURCES
]
"""For each tile in a block: the step to its key, the part of it that is copied, and where to."""


def _advanced(blocks: Cells, allowed: Cells, rule: AnyRule, generations: int) -> Cells:
    """The blocks, later, and wrong near their edges. `allowed` is 255 where a cell may live."""
    count, _, width = blocks.shape
    spare = _STATES.lanes  # for the last vector to overhang
    cells = np.pad(blocks.reshape(count, -1), ((0, 0), (0, spare)))
    allowed, other = np.pad(allowed.ravel(), (0, spare)), np.zeros_like(cells[0])
    _advance(cells, other, allowed, width, table_of(rule), rule.states, generations)
    return cells[:, :-spare].reshape(blocks.shape)


@kernel
def _advance(
    blocks: Array2D[np.uint8],
    other: Array[np.uint8],
    allowed: Const[Array[np.uint8]],
    width: int,
    table: Const[Array[np.uint8]],
    states: int,
    generations: int,
) -> None:
    size = len(other) - _STATES.lanes
    for i in range(len(blocks)):
        old, new = blocks[i], other
        for age in range(1, generations + 1):
            for at in range(age * width + 1, size - age * width - 1, _STATES.lanes):
                fates = _next_states(old, at, width, table, states)
                store(new, at, fates & load(_STATES, allowed, at))
            old, new = new, old
        for at in range(0, size * (generations & 1), _STATES.lanes):
            store(new, at, load(_STATES, old, at))


@helper
def _next_states(cells: Any, at: int, width: int, table: Any, states: int) -> Vector:
    own = load(_STATES, cells, at)
    index = _three_cells(cells, at - width) | ((load(_STATES, cells, at - 1) == 1) & 8)
    east, below = load(_STATES, cells, at + 1) == 1, _three_cells(cells, at + width)
    lives = table_entries(table, index, own == 1, east, below) & ((own & 0xFE) == 0)
    older = select((own == 0) | (own == states - 1), own ^ own, own + 1)
    return select(lives, lives & 1, older)


@helper
def _three_cells(cells: Any, at: int) -> Vector:
    """Which of these cells' western neighbours, themselves and their eastern ones are alive."""
    west, east = load(_STATES, cells, at - 1) == 1, load(_STATES, cells, at + 1) == 1
    return (west & 1) | ((load(_STATES, cells, at) == 1) & 2) | (east & 4)
