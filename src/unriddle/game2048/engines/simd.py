"""Three engines for 4x4 that keep one board in one vector. Each adds one idea to the one before.

simd              packs with loops over the job's size, in a fresh buffer for each playout
simd-plus         reuses one buffer, and fixes the size at 4 so that the loops unroll
simd-branchless   turns, packs and spawns with no branch, and so needs no buffer

An engine is only its way to slide and to take a turn. `simd_rules.py` has the parts.
"""

from collections.abc import Callable

import numpy as np

from unriddle.game2048.chance import draw_at
from unriddle.game2048.engines import simd_rules as rules
from unriddle.game2048.engines.array import top_rank
from unriddle.game2048.engines.jobs import Job, Outcomes, Playouts, SlideCells, record
from unriddle.game2048.engines.simd_rules import BOARD, FACE, FACE_BACK
from unriddle.game2048.ranks import Cells, worth
from unriddle.native import Array2D, helper, kernel
from unriddle.native.hints import scratch
from unriddle.native.random import split
from unriddle.native.vectors import Vector, load, store

Turn = tuple[Vector, bool, int]  # The new board, whether it moved, and 1 if a 4 spawned.
SlideLeft = Callable[[Vector, Cells, int], Vector]  # Of a board, a buffer and the size.
TakeTurn = Callable[[Vector, int, Cells, int], Turn]  # Of a board, a draw, a buffer and the size.


@helper
def slide_by_loops(board: Vector, buffer: Cells, size: int) -> Vector:
    return rules.pack_by_loops(rules.merge(rules.pack_by_loops(board, buffer, size)), buffer, size)


@helper
def turn_by_loops(board: Vector, draw: int, buffer: Cells, size: int) -> Turn:
    facing = rules.turn_by_branches(board, draw)
    slid = slide_by_loops(facing, buffer, size)
    if not rules.differs(slid, facing):
        return facing, False, 0
    spawned, four = rules.spawn_by_loop(slid, draw)
    return spawned, True, four


@helper
def slide_branchless(board: Vector, buffer: Cells, size: int) -> Vector:
    return rules.slide_left(board)


@helper
def turn_branchless(board: Vector, draw: int, buffer: Cells, size: int) -> Turn:
    facing = rules.turn(board, draw)
    slid = rules.slide_left(facing)
    moved = rules.differs(slid, facing)
    spawned, four = rules.spawn(slid, draw, moved)
    return spawned, moved, four


def _engine(slide_left: SlideLeft, take_turn: TakeTurn, plus: bool) -> tuple[SlideCells, Playouts]:
    """An engine's kernels. With `plus`, they reuse one buffer, and the size is a constant."""

    @kernel
    def slide(cells: Cells, size: int, direction: int) -> int:
        before = worth(cells)
        facing = rules.reordered(load(BOARD, cells, 0), FACE, direction)
        slid = slide_left(facing, scratch(BOARD), 4 if plus else size)
        store(cells, 0, rules.reordered(slid, FACE_BACK, direction))
        return worth(cells) - before

    @helper
    def playout(job: Job, start: Cells, stream: int, buffer: Cells) -> tuple[int, int]:
        """The same playout as `reference.playout`. The buffer gets its last board."""
        board, fours = load(BOARD, start, 0), 0
        for turn in range(job.dealt):
            board, four = rules.spawn_by_loop(board, draw_at(stream, turn))
            fours += four
        length, turn, size = 0, job.dealt, 4 if plus else job.size
        while length < job.depth and not rules.is_over(board):
            board, moved, four = take_turn(board, draw_at(stream, turn), buffer, size)
            length, fours, turn = length + moved, fours + four, turn + 1
        store(buffer, 0, board)
        return worth(buffer) - worth(start) - 4 * fours, length

    @kernel
    def run(job: Job, outcomes: Outcomes, buffers: Array2D[np.uint8]) -> None:
        for index in range(len(outcomes.scores)):
            start, branch = index // job.each, index % job.each
            buffer = buffers[index % len(buffers)]
            stream = split(job.streams[start], job.first + branch)
            score, length = playout(job, job.starts[start], stream, buffer)
            record(outcomes, index, score, length, top_rank(buffer))

    def playouts(job: Job, outcomes: Outcomes) -> None:
        buffers = 1 if plus else len(outcomes.scores)
        run(job, outcomes, np.empty((buffers, BOARD.lanes), np.uint8))

    return slide, playouts


KERNELS = {
    "simd": _engine(slide_by_loops, turn_by_loops, plus=False),
    "simd-plus": _engine(slide_by_loops, turn_by_loops, plus=True),
    "simd-branchless": _engine(slide_branchless, turn_branchless, plus=True),
}
