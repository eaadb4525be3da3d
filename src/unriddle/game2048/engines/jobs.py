"""What every engine is given and gives back: a batch of playouts, as arrays."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from unriddle.native import Array, Array2D, Const, helper

TO_THE_END = 2**31 - 1  # A depth that no playout reaches.


class Job(NamedTuple):
    """Playouts `first` to `first + each - 1` of each start."""

    size: int
    starts: Const[Array2D[np.uint8]]  # At least one. Each has room for the tiles dealt on it.
    streams: Const[Array[np.uint64]]  # One for each start, to be split by the playout's number.
    first: int
    each: int  # At least 1.
    dealt: int  # Tiles that spawn before the first move: 0 to 2.
    depth: int


class Outcomes(NamedTuple):
    """How a job's playouts ended, those of its first start first."""

    scores: Array[np.int64]
    lengths: Array[np.int64]
    top_tiles: Array[np.int64]


Playouts = Callable[[Job, Outcomes], None]
SlideCells = Callable[[Array[np.uint8], int, int], int]  # In place, given a size and a direction.

OUTCOME_BYTES = 8 * len(Outcomes._fields)


def new_outcomes(playouts: int) -> Outcomes:
    return Outcomes(*np.empty((len(Outcomes._fields), playouts), np.int64))


@helper
def record(outcomes: Outcomes, index: int, score: int, length: int, top_rank: int) -> None:
    outcomes.scores[index] = score
    outcomes.lengths[index] = length
    outcomes.top_tiles[index] = 1 << top_rank
