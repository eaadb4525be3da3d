"""The kernel for bounded grids: many generations in one pass over memory.

There are two planes, which take turns as the old and the new generation. Each has a spare row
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

from unriddle.automata.grids.sweep import Walk, strip_stepper
from unriddle.automata.rules.logic import Gates
from unriddle.native import Array, Const, Kernel, helper, kernel, subroutine
from unriddle.native.bits import low_bits, u64
from unriddle.native.vectors import VectorType, any_lane, load, splat, store

WORDS = VectorType(np.uint64)


class PlanePair(NamedTuple):
    """Two planes in one array, the mask of the cells that may live, and the rule's table."""

    cells: Array[np.uint64]
    mask: Const[Array[np.uint64]]
    mask_stride: int  # 0 if one row serves for all
    height: int
    width: int
    stride: int
    wrap: bool
    table: Const[Array[np.uint8]]


class Band(NamedTuple):
    """Rows `top` to `bottom`, less `slope` rows at each end for every generation gone by."""

    top: int
    bottom: int
    slope: int
    rows_at_once: int


@helper
def row_start(planes: PlanePair, plane: int, y: int) -> int:
    """The index of a row's first word. One vector comes before everything, as row -1's west."""
    return WORDS.lanes + (plane * (planes.height + 2) + y + 1) * planes.stride


@cache
def leap_kernel(gates: Gates) -> Kernel[[PlanePair, int, Band, Array[np.bool_]], None]:
    """The kernel for one rule."""
    step_strip = strip_stepper(gates, WORDS.lanes)

    @subroutine
    def step_rows(planes: PlanePair, plane: int, top: int, bottom: int) -> None:
        old, new = row_start(planes, plane, top), row_start(planes, plane ^ 1, top)
        for x in range(0, planes.stride - WORDS.lanes, WORDS.lanes):
            strip = Walk(old + x, planes.stride)
            allowed = Walk(top * planes.mask_stride + x, planes.mask_stride)
            step_strip(
                planes.cells, strip, new + x, planes.mask, allowed, bottom - top, planes.table
            )
        if planes.wrap:
            _copy_edges(planes, plane ^ 1, top, bottom)

    @kernel
    def leap(planes: PlanePair, plane: int, band: Band, changed: Array[np.bool_]) -> None:
        """Advance a band from `plane`, by a generation for each flag; set those that changed it."""
        generations = len(changed)
        for front in range(band.top, band.bottom + 2 * generations, band.rows_at_once):
            for age in range(generations):
                top = max(band.top + band.slope * age, front - age)
                bottom = min(band.bottom - band.slope * age, front + band.rows_at_once - age)
                old = (plane + age) & 1
                if band.slope < 0 and top < min(bottom, 0):  # the seam that closes a torus
                    step_rows(planes, old, planes.height + top, planes.height + min(bottom, 0))
                top, bottom = max(top, 0), min(bottom, planes.height)
                if top < bottom:
                    step_rows(planes, old, top, bottom)
                    if not changed[age] and _planes_differ(planes, top, bottom):
                        changed[age] = True

    return leap


@helper
def _planes_differ(planes: PlanePair, top: int, bottom: int) -> bool:
    first, second = row_start(planes, 0, top), row_start(planes, 1, top)
    difference = splat(WORDS, 0)
    for i in range(0, (bottom - top) * planes.stride, WORDS.lanes):
        difference |= load(WORDS, planes.cells, first + i) ^ load(WORDS, planes.cells, second + i)
    return any_lane(difference != 0)


@helper
def _copy_edges(planes: PlanePair, plane: int, top: int, bottom: int) -> None:
    """Copy the outermost cells of these rows to beyond the opposite edges."""
    cells, last, beyond = planes.cells, planes.width - 1, planes.width
    for y in range(top, bottom):
        row = row_start(planes, plane, y)
        cells[row - 1] = cells[row + (last >> 6)] << (63 - (last & 63))
        inside = cells[row + (beyond >> 6)] & u64(low_bits(beyond & 63))
        cells[row + (beyond >> 6)] = inside | ((cells[row] & u64(1)) << (beyond & 63))
    if top == 0:
        _copy_row(planes, row_start(planes, plane, 0), row_start(planes, plane, planes.height))
    if bottom == planes.height:
        _copy_row(planes, row_start(planes, plane, bottom - 1), row_start(planes, plane, -1))


@helper
def _copy_row(planes: PlanePair, source: int, target: int) -> None:
    for i in range(-1, planes.stride - 1, WORDS.lanes):
        store(planes.cells, target + i, load(WORDS, planes.cells, source + i))


@kernel
def close_torus(planes: PlanePair, plane: int) -> None:
    """Fill the spare cells around a first generation."""
    _copy_edges(planes, plane, 0, planes.height)
