"""The Monte Carlo player's loop as a kernel, which makes the same choices as `MonteCarlo.hint`."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from unriddle.game2048.chance import draw_at, move_stream
from unriddle.game2048.engines import array
from unriddle.game2048.engines.jobs import Job, Outcomes, Playouts, new_outcomes
from unriddle.game2048.engines.lanes import kernels as lanes
from unriddle.game2048.ranks import Cells, copy, worth
from unriddle.game2048.reference import OPENING_TILES
from unriddle.native import U64, Array, Array2D, helper, kernel


class Workspace(NamedTuple):
    """The player's settings, and room to try the legal moves of one position."""

    size: int
    branches: int
    depth: int
    directions: Array[np.uint8]
    afterstates: Array2D[np.uint8]
    streams: Array[np.uint64]
    outcomes: Outcomes


SelfPlay = Callable[[Cells, int, int, Workspace, Array[np.uint8]], tuple[int, int]]


def new_workspace(size: int, branches: int, depth: int) -> Workspace:
    afterstates, outcomes = np.empty((4, size * size), np.uint8), new_outcomes(4 * branches)
    directions, streams = np.empty(4, np.uint8), np.empty(4, np.uint64)
    return Workspace(size, branches, depth, directions, afterstates, streams, outcomes)


@helper
def list_moves(work: Workspace, cells: Cells, stream: int, move: int) -> int:
    """Fill the workspace with the legal moves, and give their number."""
    legal = 0
    for direction in range(4):
        copy(work.afterstates[legal], cells)
        if array.slide_left(work.afterstates[legal], array.facing(work.size, direction)):
            work.directions[legal] = direction
            work.streams[legal] = move_stream(stream, move, direction)
            legal += 1
    return legal


@helper
def best_move(work: Workspace, cells: Cells, legal: int) -> int:
    """The first of the listed moves with the highest total over its playouts."""
    best, best_total = 0, -1
    for choice in range(legal):
        total = (worth(work.afterstates[choice]) - worth(cells)) * work.branches
        for branch in range(work.branches):
            total += work.outcomes.scores[choice * work.branches + branch]
        if total > best_total:
            best, best_total = choice, total
    return best


def _self_play(run: Playouts) -> SelfPlay:
    @kernel
    def play(
        cells: Cells, stream: U64, first_move: int, work: Workspace, directions: Array[np.uint8]
    ) -> tuple[int, int]:
        """Play until `directions` is full or the game is over. Gives the moves and the gain."""
        gain = 0
        for made in range(len(directions)):
            legal = list_moves(work, cells, stream, first_move + made)
            if legal == 0:
                return made, gain
            choice = 0
            if legal > 1:
                starts = work.afterstates[:legal]
                job = Job(work.size, starts, work.streams, 0, work.branches, 1, work.depth)
                run(job, work.outcomes)
                choice = best_move(work, cells, legal)
            directions[made] = work.directions[choice]
            gain += worth(work.afterstates[choice]) - worth(cells)
            copy(cells, work.afterstates[choice])
            draw = draw_at(stream, OPENING_TILES + first_move + made)
            array.spawn(cells, array.upright(work.size), draw)
        return len(directions), gain

    return play


KERNELS = {"array": _self_play(array.run), "lanes": _self_play(lanes.run)}
