"""Whole games by a user's own policy, which chooses for a `Batch` of them at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np

from unriddle._errors import InputError
from unriddle.compute.threads import Share, stop_if_cancelled
from unriddle.game2048.batch import Batch
from unriddle.game2048.board import trusted_board
from unriddle.game2048.players.player import Hints
from unriddle.game2048.ranks import rows_of
from unriddle.game2048.reference import DIRECTIONS
from unriddle.game2048.runs.tournament import Endings, Match
from unriddle.native import Array

Policy = Callable[[Batch], Any]


def play_games(policy: Policy, match: Match, games: range, share: Share) -> Endings:
    """The games move together, and each leaves the batch as it ends."""
    batch = Batch(len(games), size=match.start.size, seed=match.seed)
    batch._skip_to(games.start)
    batch.reset(boards=match.start)
    endings, playing = np.empty((len(games), 3), np.int64), np.arange(len(games))
    for moves in range(match.most_moves + 1):
        ended = batch.over | (moves == match.most_moves)
        if match.stops_at_a_tile:
            ended |= _top_tiles(batch.ranks) >= match.last_tile
        if ended.any():
            figures = batch.scores[ended], batch.lengths[ended], _top_tiles(batch.ranks[ended])
            endings[playing[ended]] = np.column_stack(figures)
            share.advance(int(ended.sum()))
            if ended.all():
                break
            batch._keep(~ended)
            playing = playing[~ended]
        stop_if_cancelled()
        _make_a_move(policy, batch, moves)
    return endings


def _top_tiles(ranks: Any) -> Any:
    return 1 << ranks.reshape(len(ranks), -1).max(axis=1).astype(np.int64)


def _make_a_move(policy: Policy, batch: Batch, moves: int) -> None:
    answer = policy(batch)
    if (batch.lengths != moves).any():
        raise InputError("the player function stepped or reset its batch; it should only choose")
    if isinstance(answer, Hints):
        answer = answer.moves
    directions = _directions(np.asarray(answer), batch)
    batch.step(directions)
    if (stuck := batch.lengths == moves).any():
        first = int(stuck.argmax())
        board = trusted_board(rows_of(batch.ranks[first].ravel()))
        raise InputError(
            f"the player function chose {DIRECTIONS[directions[first]]}, which moves no tile on "
            f"{board!r}; choose among batch.legal, or give a value for each direction"
        )


def _directions(answer: Array[Any], batch: Batch) -> Array[Any]:
    """The policy's directions, or else the legal ones that it values most."""
    if answer.shape == (len(batch),) and answer.dtype.kind in "iu":
        return answer
    if answer.shape != (len(batch), 4) or answer.dtype.kind not in "biuf":
        raise InputError(
            f"the player function must give {len(batch)} directions as integers, or values of "
            f"shape ({len(batch)}, 4), not {answer.dtype} of shape {answer.shape}"
        )
    values = np.where(batch.legal, np.maximum(answer, np.finfo(np.float64).min), -np.inf)
    if np.isnan(values).any():
        raise InputError("the player function gave NaN as the value of a legal move")
    return values.argmax(axis=1)
