"""The Monte Carlo player's loop as a kernel, which makes the same choices as `MonteCarlo.hint`."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from unriddle.game2048.chance import draw, move_stream
from unriddle.game2048.engines import array
from unriddle.game2048.engines.jobs import Job, Outcomes, new_outcomes
from unriddle.game2048.engines.lanes import kernels as lanes
from unriddle.game2048.ranks import Cells, copy, worth
from unriddle.game2048.reference import OPENING_TILES
from unriddle.native import U64, Array, Array2D, helper, kernel


class Trial(NamedTuple):
    """The player's settings, and room to try the legal moves of one position."""

    size: int
    branches: int
    depth: int
    directions: Array[np.uint8]
    afterstates: Array2D[np.uint8]
    streams: Array[np.uint64]
    outcomes: Outcomes


SelfPlay = Callable[[Cells, int, int, Trial, Array[np.uint8]], tuple[int, int]]


def new_trial(size: int, branches: int, depth: int) -> Trial:
    afterstates, outcomes = np.empty((4, size * size), np.uint8), new_outcomes(4 * branches)
    directions, streams = np.empty(4, np.uint8), np.empty(4, np.uint64)
    return Trial(size, branches, depth, directions, afterstates, streams, outcomes)


@helper
def list_moves(trial: Trial, cells: Cells, stream: int, move: int) -> int:
    """Fill the trial with the legal moves, and give their number."""
    legal = 0
    for direction in range(4):
        copy(trial.afterstates[legal], cells)
        if array.slide_left(trial.afterstates[legal], array.facing(trial.size, direction)):
            trial.directions[legal] = direction
            trial.streams[legal] = move_stream(stream, move, direction)
            legal += 1
    return legal


@helper
def best_move(trial: Trial, cells: Cells, legal: int) -> int:
    """The first of the listed moves with the highest total over its playouts."""
    best, best_total = 0, -1
    for choice in range(legal):
        total = (worth(trial.afterstates[choice]) - worth(cells)) * trial.branches
        for branch in range(trial.branches):
            total += trial.outcomes.scores[choice * trial.branches + branch]
        if total > best_total:
            best, best_total = choice, total
    return best


def _self_play(run: Callable[[Job, Outcomes], None]) -> SelfPlay:
    @kernel
    def play(
        cells: Cells, stream: U64, first_move: int, trial: Trial, directions: Array[np.uint8]
    ) -> tuple[int, int]:
        """Play until `directions` is full or the game is over. Gives the moves and the gain."""
        gain = 0
        for made in range(len(directions)):
            legal = list_moves(trial, cells, stream, first_move + made)
            if legal == 0:
                return made, gain
            choice = 0
            if legal > 1:
                starts = trial.afterstates[:legal]
                job = Job(trial.size, starts, trial.streams, 0, trial.branches, 1, trial.depth)
                run(job, trial.outcomes)
                choice = best_move(trial, cells, legal)
            directions[made] = trial.directions[choice]
            gain += worth(trial.afterstates[choice]) - worth(cells)
            copy(cells, trial.afterstates[choice])
            luck = draw(stream, OPENING_TILES + first_move + made)
            array.spawn(cells, array.upright(trial.size), luck)
        return len(directions), gain

    return play


KERNELS = {"array": _self_play(array.run), "lanes": _self_play(lanes.run)}
