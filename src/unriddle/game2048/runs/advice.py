"""Hints for many boards at once, which threads share in slices."""

import numpy as np

from unriddle._errors import InputError
from unriddle.compute.memory import Memory, require
from unriddle.compute.progress import Meter
from unriddle.compute.threads import Share
from unriddle.game2048.chance import choose_seed
from unriddle.game2048.players.player import Hints, Player
from unriddle.game2048.runs.places import Place, run_tasks
from unriddle.native import Array, Array2D, Array3D
from unriddle.native.bits import ceil_div
from unriddle.native.random import split

BYTES_A_HINT = 192  # Its values and its move, and the comparisons of its board's cells.


def hints_for(
    player: Player, ranks: Array3D[np.uint8], seed: int | None, place: Place, memory: Memory
) -> Hints:
    """What `player.hint_for` gives for each board. A finished game has no values."""
    require(len(ranks) * BYTES_A_HINT, f"keeping {len(ranks):,} hints", memory)
    boards, stream = ranks.reshape(len(ranks), ranks.shape[1] ** 2), split(choose_seed(seed), 0)
    if not (has_tiles := boards.any(axis=1)).all():
        raise InputError(f"board {has_tiles.argmin()} has no tiles")
    values, playable = np.full((len(boards), 4), -np.inf), np.flatnonzero(_have_moves(ranks))
    each = max(1, min(player.boards_a_slice(), ceil_div(len(playable), place.threads)))
    slices = [playable[first : first + each] for first in range(0, len(playable), each)]

    def value(which: Array[np.int64], share: Share) -> Array2D[np.float64]:
        found = player.values_of(boards[which], stream, share.threads)
        share.advance(len(which))
        return found

    with Meter("boards", len(playable)) as bar:
        run_tasks(value, slices, values.__setitem__, place, bar)
    return Hints(values.argmax(axis=1), values)


def _have_moves(ranks: Array3D[np.uint8]) -> Array[np.bool_]:
    """A board with a tile has a move if it has a gap, or equal neighbours."""
    tests = (ranks == 0, ranks[:, 1:] == ranks[:, :-1], ranks[:, :, 1:] == ranks[:, :, :-1])
    return np.any([test.any(axis=(1, 2)) for test in tests], axis=0)
