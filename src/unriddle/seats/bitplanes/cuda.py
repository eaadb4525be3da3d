"""Rounds on a GPU. The adjacent rule is an automaton there too; this adds the sight rule.

Rays that sweep down the rows would leave a card idle. So a thread takes one word of seats, and
looks outwards in each direction, 64 lines of sight at a time, until every one has met a seat.
"""

import numpy as np

from unriddle.automata.grids.cuda import CudaGrid, PlaneShape, StepKernel, life_like
from unriddle.automata.rules.adders import Word, add2, add3, total
from unriddle.compute.gpu import gpu_kernel
from unriddle.native import Array, Const, helper
from unriddle.native.bits import i64, u32, u64
from unriddle.seats.bitplanes.sight import next_occupants
from unriddle.seats.layout import PackedLayout, SeatingRule


def planes_on_gpu(layout: PackedLayout, rule: SeatingRule) -> CudaGrid:
    """The layout on the card."""
    (seats, occupants), width = layout
    step = StepKernel(_step, 1, (rule.tolerance,)) if rule.sight else life_like(rule.life_like())
    return CudaGrid(occupants, width, step, False, seats)


@helper
def _window(plane: Array[np.uint64], shape: PlaneShape, y: int, column: int) -> Word:
    """The 64 cells of row y from this column on, of which some lie on the grid."""
    x, shift = column >> 6, column & 63
    low = u64(plane[y * shape.words + x]) if x >= 0 else u64(0)
    high = u64(plane[y * shape.words + x + 1]) if shift and x + 1 < shape.words else u64(0)
    return u64(low >> shift) | u64(high << (-shift & 63))


@helper
def _seen(
    grid: tuple[Array[np.uint64], Array[np.uint64], PlaneShape], y: int, x: int, dy: int, dx: int
) -> Word:
    """The seats of word x in row y that see an occupant in one direction."""
    seats, occupants, shape = grid
    looking, seen = u64(seats[y * shape.words + x]), u64(0)
    y, column = y + dy, 64 * x + dx
    while looking and 0 <= y < shape.height and -64 < column < shape.width:
        seen |= looking & _window(occupants, shape, y, column)
        looking &= u64(~_window(seats, shape, y, column))
        y, column = y + dy, column + dx
    return seen


@gpu_kernel
def _step(
    thread: int,
    old: Const[Array[np.uint64]],
    new: Array[np.uint64],
    seats: Const[Array[np.uint64]],
    shape: PlaneShape,
    changed: Array[np.uint8],
    age: int,
    tolerance: int,
) -> None:
    y = i64(u32(thread) // u32(shape.words))
    x, grid = thread - y * shape.words, (seats, old, shape)
    count = total(
        add3(_seen(grid, y, x, -1, -1), _seen(grid, y, x, -1, 0), _seen(grid, y, x, -1, 1)),
        add2(_seen(grid, y, x, 0, -1), _seen(grid, y, x, 0, 1)),
        add3(_seen(grid, y, x, 1, -1), _seen(grid, y, x, 1, 0), _seen(grid, y, x, 1, 1)),
    )
    occupants = u64(old[thread])
    following = next_occupants(u64(seats[thread]), occupants, count, tolerance)
    new[thread] = following
    if following != occupants:
        changed[age] = 1
