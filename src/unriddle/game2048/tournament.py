"""Whole games by a player, in batches that are independent tasks, and what they add up to."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from unriddle._errors import whole_number
from unriddle.compute.memory import Memory, require
from unriddle.compute.progress import progress
from unriddle.compute.threads import Share, choose_threads, run_all, stop_if_cancelled
from unriddle.game2048 import confidence, reference
from unriddle.game2048.board import Position, opening
from unriddle.game2048.player import Player
from unriddle.game2048.random_play import MOST_GAMES
from unriddle.native import Array
from unriddle.native.random import split

MOST_BATCHES = 4096  # Enough to even out the threads' loads, and few enough to list.
BYTES_A_GAME = 128  # Its three figures, in a batch, in the results, and as Python's numbers.


class Results(NamedTuple):
    """How a player's games ended. Each array has an element for each game."""

    scores: Array[np.int64]
    lengths: Array[np.int64]
    top_tiles: Array[np.int64]
    seed: int

    @property
    def mean(self) -> float:
        return confidence.mean(self.scores.tolist())

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% confidence interval of the mean score, which takes two games or more."""
        if len(self.scores) < 2:
            return None
        margin = confidence.margin(self.scores.tolist(), 0.95)
        return self.mean - margin, self.mean + margin

    @property
    def reached(self) -> dict[int, float]:
        """The share of games that reached each tile, from the highest that all did."""
        ranks = range(
            int(self.top_tiles.min()).bit_length() - 1, int(self.top_tiles.max()).bit_length()
        )
        return {1 << rank: float((self.top_tiles >= 1 << rank).mean()) for rank in ranks}


class Match(NamedTuple):
    """Everything but its index that decides a game."""

    player: Player
    size: int
    seed: int
    most_moves: int


class Task(NamedTuple):
    match: Match
    games: range


def stretches(
    match: Match, game: int, threads: int | None, stride: int | None = None
) -> Iterator[tuple[Position, bytes]]:
    """A game's opening, and then its position after every few moves, with their directions."""
    stream, threads = split(match.seed, game), choose_threads(threads)
    position = opening(match.size, stream)
    yield position, b""
    while (left := match.most_moves - position.moves) and not reference.is_over(
        position.board.rows
    ):
        stop_if_cancelled()
        position, directions = match.player.play_on(
            position, stream, min(left, stride or left), threads
        )
        yield position, directions


def results_of(last: Position, seed: int) -> Results:
    """The results of the one game that ended here."""
    return Results(
        np.array([last.score]), np.array([last.moves]), np.array([last.board.top_tile]), seed
    )


def play_batch(task: Task, share: Share) -> Array[np.int64]:
    """The score, length and top tile of each game. It depends on nothing else, so runs anywhere."""
    endings = np.empty((len(task.games), 3), np.int64)
    for ending, game in zip(endings, task.games, strict=True):
        for position, _ in stretches(task.match, game, share.threads):
            ending[:] = position.score, position.moves, position.board.top_tile
        share.advance(1)
    return endings


def tasks_of(match: Match, games: int) -> list[Task]:
    each = -(-games // MOST_BATCHES)
    return [Task(match, range(games)[first : first + each]) for first in range(0, games, each)]


def play_games(match: Match, games: int, threads: int | None, memory: Memory) -> Results:
    """Games 0 to `games - 1` of the match's seed. Threads beyond one a game go to the player."""
    games = whole_number("games", games, 1, MOST_GAMES)
    require(games * BYTES_A_GAME, f"keeping {games:,} games", memory)
    threads = choose_threads(threads)
    with progress("games", games) as bar:
        share = Share(max(1, threads // games), bar.advance)
        batches = run_all(lambda task: play_batch(task, share), tasks_of(match, games), threads)
    scores, lengths, top_tiles = np.concatenate(batches).T.copy()
    return Results(scores, lengths, top_tiles, match.seed)
