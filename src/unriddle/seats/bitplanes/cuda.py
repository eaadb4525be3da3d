"""Rounds on a GPU. The adjacent rule is an automaton there too; this adds the sight rule.

Rays that sweep down the rows would leave a card idle. So a thread takes one word of seats, and
looks outwards in each direction, 64 lines of sight at a time, until every one has met a seat.
Such a line may cross the whole grid, so no tile can run ahead, and a launch is one round.
"""

import numpy as np

from unriddle.automata.grids.cuda import CudaGrid, CudaPlanes
from unriddle.automata.grids.cuda_strips import PlaneShape, window
from unriddle.automata.rules.adders import Word, add2, add3, total
from unriddle.compute.gpu import GpuArray, gpu_kernel
from unriddle.native import Array, Const, helper
from unriddle.native.bits import i64, u32, u64
from unriddle.seats.bitplanes.sight import next_occupants
from unriddle.seats.layout import PackedLayout, SeatingRule


def planes_on_gpu(layout: PackedLayout, rule: SeatingRule) -> CudaPlanes:
    """The layout on the card."""
    (seats, occupants), width = layout
    if rule.sight:
        return _CudaSight(layout, rule.tolerance)
    return CudaGrid(occupants, width, rule.life_like(), False, seats)


class _CudaSight(CudaPlanes):
    def __init__(self, layout: PackedLayout, tolerance: int) -> None:
        (seats, occupants), width = layout
        super().__init__(occupants, width, False, seats)
        self._tolerance = tolerance

    def _launch(self, generations: int, flags: GpuArray, number: int) -> None:
        planes, threads = (self._old, self._new, self._mask), self._old.shape[0]
        self._gpu.launch(_step, threads, *planes, self._shape, flags, number, self._tolerance)


@helper
def _seen(
    grid: tuple[Array[np.uint64], Array[np.uint64], PlaneShape], y: int, x: int, dy: int, dx: int
) -> Word:
    """The seats of word x in row y that see an occupant in one direction."""
    seats, occupants, shape = grid
    looking, seen = u64(seats[y * shape.words + x]), u64(0)
    y, column = y + dy, 64 * x + dx
    while looking and 0 <= y < shape.height and -64 < column < shape.width:
        seen |= looking & window(occupants, shape, y * shape.words, column)
        looking &= u64(~window(seats, shape, y * shape.words, column))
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
    launch: int,
    tolerance: int,
) -> None:
    if launch and not changed[launch - 1]:
        return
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
        changed[launch] = 1
