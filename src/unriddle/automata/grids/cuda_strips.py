"""A GPU's kernel for several generations at once, with the CPU's adders and gates on single words.

A thread walks down a strip of rows, with a word of each:

    bits 0-7     bits 8-55                 bits 56-63
    margin       the thread's own cells    margin

Each generation spoils one more bit at either end, so eight generations leave the middle right. The
strip has as many extra rows above and below. Its rows pass through a pipeline, with a stage for
each generation: a stage takes in one row and gives out the row above it, a generation later. Stages
live in registers, so a launch reads and writes the grid once, and threads exchange nothing.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from unriddle.automata.rules import Rule
from unriddle.automata.rules.adders import ROW_SUMS, Word, next_state, total
from unriddle.compute.gpu import GpuKernel, gpu_kernel_with
from unriddle.native import Array, Const, helper
from unriddle.native.bits import ceil_div, i64, low_bits, u16, u32, u64
from unriddle.native.vectors import VectorType, maximum, minimum

MARGIN = 8
_OWN_CELLS, _OWN_QUARTERS = 48, 3  # a quarter is 16 bits of a plane's word
_THREADS_TO_FILL, _TALLEST = 1 << 17, 256

# A stage's words: the last row that it took in, and that row's mask; and three sums of two words.
_CELLS, _ALLOWED, _ABOVE, _BESIDE, _ACROSS, _STAGE = 0, 1, 2, 4, 6, 8


class PlaneShape(NamedTuple):
    """The dimensions of a plane that is stored flat."""

    height: int
    width: int
    words: int
    mask_words: int  # 0 if one row of the mask serves for all
    wrap: bool


class Strips(NamedTuple):
    """How a plane is cut among the threads."""

    abreast: int
    rows: int


def strips_of(shape: PlaneShape, generations: int) -> Strips:
    """Tall strips waste less on their extra rows, but there must be enough to fill a card."""
    abreast = ceil_div(4 * shape.words, _OWN_QUARTERS)
    rows = abreast * shape.height // _THREADS_TO_FILL
    return Strips(abreast, min(max(rows, 2 * generations), _TALLEST))


@helper
def window(plane: Array[np.uint64], shape: PlaneShape, row: int, column: int) -> Word:
    """64 cells from this column on, of the row that starts at word `row`. Some lie in its words."""
    x, shift = column >> 6, column & 63
    low = u64(plane[u64(row + x)]) if x >= 0 else u64(0)
    high = u64(plane[u64(row + x + 1)]) if shift and x + 1 < shape.words else u64(0)
    return u64(low >> shift) | u64(high << (-shift & 63))


@helper
def _wrapped_window(plane: Array[np.uint64], shape: PlaneShape, row: int, column: int) -> Word:
    """On a torus the row begins again where it ends, and a narrow one does so many times."""
    cells, filled = window(plane, shape, row, column), shape.width - column
    while shape.wrap and filled < 64:
        cells |= u64(u64(plane[u64(row)]) << filled)
        filled += shape.width
    return cells


@helper
def _cells_and_mask(
    plane: Array[np.uint64], mask: Array[np.uint64], shape: PlaneShape, y: int, column: int
) -> tuple[Word, Word]:
    if not 0 <= y < shape.height:
        if not shape.wrap:
            return u64(0), u64(0)
        y %= shape.height
    return (
        _wrapped_window(plane, shape, y * shape.words, column),
        _wrapped_window(mask, shape, y * shape.mask_words, column),
    )


@helper
def _write_own(quarters: Array[np.uint16], shape: PlaneShape, y: int, x: int, cells: Word) -> None:
    for part in range(_OWN_QUARTERS):
        quarter = _OWN_QUARTERS * x + part
        if quarter < 4 * shape.words:
            quarters[u64(4 * y * shape.words + quarter)] = u16(cells >> (MARGIN + 16 * part))


@cache
def strip_kernel(rule: Rule, generations: int) -> GpuKernel:
    """The kernel that advances by so many generations, at most `MARGIN`."""
    sums, fate = ROW_SUMS[rule.neighbours], next_state(rule)

    @helper
    def through_stage(
        words: Array[np.uint64], at: int, cells: Word, allowed: Word
    ) -> tuple[Word, Word, Word]:
        """The row above `cells`: a generation later, as it was, and its mask."""
        own, below = sums(u64(cells << 1), cells, cells >> 1)
        before, its_mask = u64(words[at + _CELLS]), u64(words[at + _ALLOWED])
        above = u64(words[at + _ABOVE]), u64(words[at + _ABOVE + 1])
        beside = u64(words[at + _BESIDE]), u64(words[at + _BESIDE + 1])
        words[at + _CELLS], words[at + _ALLOWED] = cells, allowed
        words[at + _ABOVE], words[at + _ABOVE + 1] = words[at + _ACROSS], words[at + _ACROSS + 1]
        words[at + _BESIDE], words[at + _BESIDE + 1] = own[1]
        words[at + _ACROSS], words[at + _ACROSS + 1] = below
        return u64(fate(before, total(above, beside, below))) & its_mask, before, its_mask

    @gpu_kernel_with(VectorType(np.uint64, _STAGE * generations))
    def advance(
        thread: int,
        stages: Array[np.uint64],
        old: Const[Array[np.uint64]],
        new: Array[np.uint16],
        mask: Const[Array[np.uint64]],
        shape: PlaneShape,
        changed: Array[np.uint8],
        launch: int,
        strips: Strips,
    ) -> None:
        if launch and not changed[launch - 1]:
            return
        down = i64(u32(thread) // u32(strips.abreast))
        top, x = down * strips.rows, thread - down * strips.abreast
        column = _OWN_CELLS * x - MARGIN
        column = column % shape.width if shape.wrap else column
        on_grid = minimum(maximum(shape.width - _OWN_CELLS * x, 0), _OWN_CELLS)
        own, changes = u64(low_bits(on_grid) << MARGIN), u64(0)
        for at in range(_STAGE * generations):
            stages[at] = 0
        for y in range(top - generations, minimum(top + strips.rows, shape.height) + generations):
            cells, allowed = _cells_and_mask(old, mask, shape, y, column)
            before = cells
            for stage in range(generations):
                cells, before, allowed = through_stage(stages, _STAGE * stage, cells, allowed)
            if y - generations >= top:
                _write_own(new, shape, y - generations, x, cells & own)
                changes |= cells ^ before
        if changes & own:
            changed[launch] = 1

    return advance
