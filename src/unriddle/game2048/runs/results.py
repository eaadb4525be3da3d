"""How a number of games ended, and what that adds up to."""

from math import nan
from typing import NamedTuple

import numpy as np

from unriddle._confidence import margin
from unriddle.game2048.board import Position
from unriddle.native import Array

MOST_GAMES = 10**12


class Results(NamedTuple):
    """How some games ended. Each array has an element for each game."""

    scores: Array[np.int64]
    lengths: Array[np.int64]
    top_tiles: Array[np.int64]
    seed: int

    @property
    def mean(self) -> float:
        return int(self.scores.sum()) / len(self.scores) if len(self.scores) else nan

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% confidence interval of the mean score, which takes two games or more."""
        if len(self.scores) < 2:
            return None
        half = margin(self.scores.tolist(), 0.95)
        return self.mean - half, self.mean + half

    @property
    def reached(self) -> dict[int, float]:
        """The share of games that reached each tile, from the highest that all did."""
        if not len(self.top_tiles):
            return {}
        lowest, highest = int(self.top_tiles.min()), int(self.top_tiles.max())
        tiles = (1 << rank for rank in range(lowest.bit_length() - 1, highest.bit_length()))
        return {tile: float((self.top_tiles >= tile).mean()) for tile in tiles}


def results_of(last: Position, seed: int) -> Results:
    """The results of the one game that ended here."""
    return Results(
        np.array([last.score]), np.array([last.moves]), np.array([last.board.top_tile]), seed
    )
