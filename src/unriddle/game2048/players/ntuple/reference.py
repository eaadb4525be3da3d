"""An n-tuple network and its learning in plain Python. The kernels give exactly these weights.

A *tuple* is a list of cells, with a weight for every way to fill them. Each of a network's four
tuples is laid on the board in its eight symmetries, and each laying picks one weight: a *feature*.
The points still to come after a move are estimated as the 32 weights' sum, plus a constant.

    x x x x     . . . .     x x x .     . . . .
    x x . .     x x x x     x x x .     x x x .       the tuples of the 4x6 network
    . . . .     x x . .     . . . .     x x x .
    . . . .     . . . .     . . . .     . . . .

Weights start at 0 and the constant is *optimistic*, so a board that was never seen looks good, and
gets tried. A game is played greedily, and after each move the score so far plus the estimate is a
*forecast* of the final score. Each forecast is then corrected towards a blend of the next few, in
which each counts half as much as the one before: TD(λ), with λ = 0.5.

Each weight has its own rate, its *temporal coherence*: its errors' sum, the *drift*, over the sum
of their sizes, the *travel*. A weight whose errors cancel out is about right, and slows down.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from unriddle.game2048.chance import Stream, draw_at
from unriddle.game2048.reference import OPENING_TILES, Rows, deal, empty, slide, spawn


class Architecture(NamedTuple):
    tuples: tuple[tuple[int, ...], ...]
    optimism: int  # In points. More makes it explore for longer, and so learn later.


NETWORKS = {
    "4x6": Architecture(
        ((0, 1, 2, 3, 4, 5), (4, 5, 6, 7, 8, 9), (0, 1, 2, 4, 5, 6), (4, 5, 6, 8, 9, 10)), 10_000
    ),
    "4x4": Architecture(((0, 1, 2, 3), (4, 5, 6, 7), (0, 1, 4, 5), (1, 2, 5, 6)), 10_000),
}
TUPLES, SYMMETRIES = 4, 8
FEATURES = TUPLES * SYMMETRIES
LARGEST_TILE = 32768  # A larger one has this one's weights.
UNIT = 256  # Weights are whole numbers, this many to a point.
HORIZON = 3  # How many later forecasts correct one.

_GRID = np.arange(16).reshape(4, 4)
VIEWS = [np.rot90(side, turns).ravel().tolist() for side in (_GRID, _GRID.T) for turns in range(4)]

Feature = tuple[int, ...]  # The tuple's number, and its tiles.


class PlainNetwork:
    def __init__(self, architecture: Architecture) -> None:
        self.architecture = architecture
        self.weights: dict[Feature, int] = defaultdict(int)
        self.drift: dict[Feature, np.float32] = defaultdict(np.float32)
        self.travel: dict[Feature, np.float32] = defaultdict(np.float32)

    def features(self, rows: Rows) -> list[Feature]:
        tiles = [min(tile, LARGEST_TILE) for row in rows for tile in row]
        return [
            (number, *(tiles[view[cell]] for cell in cells))
            for number, cells in enumerate(self.architecture.tuples)
            for view in VIEWS
        ]

    def estimate(self, after: Rows) -> int:
        return UNIT * self.architecture.optimism + sum(
            self.weights[f] for f in self.features(after)
        )

    def correct(self, after: Rows, target: int) -> None:
        share = np.float32(target - self.estimate(after)) / FEATURES
        for feature in self.features(after):
            rate = (abs(self.drift[feature]) + 1) / (self.travel[feature] + 1)
            self.weights[feature] += int(rate * share)
            self.drift[feature] += share
            self.travel[feature] += abs(share)

    def learn_from(self, stream: Stream) -> int:
        """Play one game, learning as it goes. Gives its score."""
        rows, score = deal(empty(4), stream, OPENING_TILES), 0
        trail: list[tuple[Rows, int]] = []
        forecasts: list[int] = []

        def update(forecast: int) -> None:
            forecasts.append(forecast)
            if len(forecasts) > HORIZON:
                for earlier in reversed(forecasts[-HORIZON:-1]):
                    forecast = (forecast + earlier) // 2
                after, score_then = trail[len(forecasts) - 1 - HORIZON]
                self.correct(after, forecast - UNIT * score_then)

        while moves := [move for d in range(4) if (move := slide(rows, d))[0] != rows]:
            after, gain = max(moves, key=lambda move: UNIT * move[1] + self.estimate(move[0]))
            rows, score = spawn(after, draw_at(stream, OPENING_TILES + len(trail))), score + gain
            trail.append((after, score))
            update(UNIT * score + self.estimate(after))
        for _ in range(HORIZON):
            update(UNIT * score)
        return score
