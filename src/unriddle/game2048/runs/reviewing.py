"""A game's worst moves, found by asking a player for its hint before every one."""

from typing import NamedTuple

import numpy as np

from unriddle._errors import InputError, whole_number
from unriddle.compute.memory import Memory
from unriddle.game2048.board import Board
from unriddle.game2048.game import Game
from unriddle.game2048.players import PLAYERS, best_at_hand, make_player
from unriddle.game2048.players.settings import Settings
from unriddle.game2048.ranks import cells_of, impossible_rank
from unriddle.game2048.reference import DIRECTIONS, Direction
from unriddle.game2048.runs.advice import hints_for
from unriddle.game2048.runs.places import Place


class Mistake(NamedTuple):
    """A move that the reviewing player values below another."""

    number: int  # The game's first move is 1.
    board: Board  # Before the move.
    played: Direction
    better: Direction
    cost: float


class Review(NamedTuple):
    """What a player thinks of a game. A *choice* is a move that was not the only legal one."""

    player: str
    unit: str  # Of the costs.
    moves: int
    choices: int
    agreed: int  # The choices that no other move was better than.
    mistakes: list[Mistake]  # The costliest first.


def review_game(
    game: Game, worst: int, name: str | None, settings: Settings, place: Place, memory: Memory
) -> Review:
    worst, size = whole_number("worst", worst, 1), game.board.size
    if name == "random":
        raise InputError("the random player has no opinion of a move: choose another")
    moves = game.moves
    ranks = np.empty((len(moves), size, size), np.uint8)
    for board, position in zip(ranks, game.replay(), strict=False):
        board[:] = cells_of(position.board.rows).reshape(size, size)
    if name is None:
        name = best_at_hand(size, settings)
        if name == "perfect" and any(map(impossible_rank, ranks.reshape(-1, size**2).tolist())):
            name = PLAYERS[0]
    player = make_player(size, name, memory, **settings._asdict())
    best, values = hints_for(player, ranks, 0, place, memory)
    played = [DIRECTIONS.index(move) for move in moves]
    costs = values.max(axis=1) - values[np.arange(len(moves)), played]
    mistakes = [
        Mistake(
            n + 1, game._position_after(n).board, moves[n], DIRECTIONS[best[n]], float(costs[n])
        )
        for n in np.argsort(-costs, kind="stable")[:worst].tolist()
        if costs[n] > 0
    ]
    choices = int((np.isfinite(values).sum(axis=1) > 1).sum())
    agreed = choices - int(np.count_nonzero(costs))
    return Review(name, player.unit, len(moves), choices, agreed, mistakes)
