"""The kernel for bounded grids: many generations in one pass over memory.

A board is two planes, which take turns as the old and the new generation. Each has a spare row
above and below, and each row ends in a spare vector:

    row -1   | dead, or a copy of the last row      | spare |
    row 0    | cells 0 … width-1 | dead, or cell 0  | spare | <- its last bit: row 1's last cell
    row 1    | …

Spare cells are dead, except on a torus, where they are written with the rows that they copy.

A row can advance as soon as its two neighbours have. So a few rows are taken through all the
generations of a *leap* while they are in the cache, each generation one row behind the last. That
also lets threads work apart. They take bands that narrow by a row a generation at both ends,
and then the widening *seams* between the bands are filled in. No cell is computed twice.

    generation 3    ssAAAAssssBBBBss
    generation 2    sAAAAAAssBBBBBBs       A, B: bands     s: seams
    generation 1    AAAAAAAABBBBBBBB       rows run across the page
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from unriddle.automata.rules import Rule
from unriddle.automata.sweep import Walk, strip_stepper
from unriddle.native import Array, Const, Kernel, helper, kernel, subroutine
from unriddle.native.bits import low_bits, u64
from unriddle.native.vectors import VectorType, any_lane, load, splat, store

WORDS = VectorType(np.uint64)


class Board(NamedTuple):
    """Two planes in one array, and the mask of the cells that may live."""

    cells: Array[np.uint64]
    mask: Const[Array[np.uint64]]
    mask_stride: int  # 0 if one row serves for all
    height: int
    width: int
    stride: int
    wrap: bool


class Band(NamedTuple):
    """Rows `top` to `bottom`, less `slope` rows at each end for every generation gone by."""

    top: int
    bottom: int
    slope: int
    rows_at_once: int


@helper
def row_start(board: Board, plane: int, y: int) -> int:
    """The index of a row's first word. One vector comes before everything, as row -1's west."""
    return WORDS.lanes + (plane * (board.height + 2) + y + 1) * board.stride


@cache
def leap_kernel(rule: Rule) -> Kernel[[Board, int, Band, Array[np.bool_]], None]:
    """The kernel for one rule."""
    step_strip = strip_stepper(rule, WORDS.lanes)

    @subroutine
    def step_rows(board: Board, plane: int, top: int, bottom: int) -> None:
        old, new = row_start(board, plane, top), row_start(board, plane ^ 1, top)
        for x in range(0, board.stride - WORDS.lanes, WORDS.lanes):
            strip = Walk(old + x, board.stride)
            allowed = Walk(top * board.mask_stride + x, board.mask_stride)
            step_strip(board.cells, strip, new + x, board.mask, allowed, bottom - top)
        if board.wrap:
            _copy_edges(board, plane ^ 1, top, bottom)

    @kernel
    def leap(board: Board, plane: int, band: Band, changed: Array[np.bool_]) -> None:
        """Advance a band from `plane`, by a generation for each flag; set those that changed it."""
        generations = len(changed)
        for front in range(band.top, band.bottom + 2 * generations, band.rows_at_once):
            for age in range(generations):
                top = max(band.top + band.slope * age, front - age)
                bottom = min(band.bottom - band.slope * age, front + band.rows_at_once - age)
                old = (plane + age) & 1
                if band.slope < 0 and top < min(bottom, 0):  # the seam that closes a torus
                    step_rows(board, old, board.height + top, board.height + min(bottom, 0))
                top, bottom = max(top, 0), min(bottom, board.height)
                if top < bottom:
                    step_rows(board, old, top, bottom)
                    if not changed[age] and _planes_differ(board, top, bottom):
                        changed[age] = True

    return leap


@helper
def _planes_differ(board: Board, top: int, bottom: int) -> bool:
    first, second = row_start(board, 0, top), row_start(board, 1, top)
    difference = splat(WORDS, 0)
    for i in range(0, (bottom - top) * board.stride, WORDS.lanes):
        difference |= load(WORDS, board.cells, first + i) ^ load(WORDS, board.cells, second + i)
    return any_lane(difference != 0)


@helper
def _copy_edges(board: Board, plane: int, top: int, bottom: int) -> None:
    """Copy the outermost cells of these rows to beyond the opposite edges."""
    cells, last, beyond = board.cells, board.width - 1, board.width
    for y in range(top, bottom):
        row = row_start(board, plane, y)
        cells[row - 1] = cells[row + (last >> 6)] << (63 - (last & 63))
        inside = cells[row + (beyond >> 6)] & u64(low_bits(beyond & 63))
        cells[row + (beyond >> 6)] = inside | (cells[row] & u64(1)) << (beyond & 63)
    if top == 0:
        _copy_row(board, row_start(board, plane, 0), row_start(board, plane, board.height))
    if bottom == board.height:
        _copy_row(board, row_start(board, plane, bottom - 1), row_start(board, plane, -1))


@helper
def _copy_row(board: Board, source: int, target: int) -> None:
    for i in range(-1, board.stride - 1, WORDS.lanes):
        store(board.cells, target + i, load(WORDS, board.cells, source + i))


@kernel
def close_torus(board: Board, plane: int) -> None:
    """Fill the spare cells around a first generation."""
    _copy_edges(board, plane, 0, board.height)
