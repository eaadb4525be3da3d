"""The learning of `reference.py`, compiled: each thread plays a few games by turns.

A move reads some hundred weights that are scattered over the memory. So a game's turn ends by
working out which ones its next move needs, and they arrive while the thread does other work:

    choose      sum the weights of each legal afterstate, which were fetched last turn
    prepare     spawn a tile, and find the next four afterstates and their features
    update      correct the move of `HORIZON` turns ago, and meanwhile fetch those features

Threads share the weights with no lock. One may overwrite another's correction, which is rare, and
does no more harm than a little noise.
"""

from typing import NamedTuple

import numpy as np

from unriddle.compute.memory import allocate
from unriddle.game2048.chance import Stream
from unriddle.game2048.players.afterstates import (
    CELLS,
    TOP_RANK,
    board_at,
    opening,
    spawned,
    store_afterstates,
    top_rank,
    worth,
)
from unriddle.game2048.players.ntuple.network import (
    FeatureMap,
    Features,
    estimate,
    feature_map_of,
    size_of,
    store_features,
)
from unriddle.game2048.players.ntuple.reference import FEATURES, HORIZON, UNIT
from unriddle.game2048.ranks import Cells
from unriddle.game2048.reference import OPENING_TILES
from unriddle.native import U64, Array, Array2D, float_kernel, helper
from unriddle.native.atomics import compare_and_swap, load_acquire
from unriddle.native.bits import i64, trailing_zeros, without_lowest_bit
from unriddle.native.hints import prefetch
from unriddle.native.random import split
from unriddle.native.vectors import Vector, VectorType, bitmask, load, select, store

GAMES = 2  # On one thread. More would only push each other's weights out of the caches.
TRAIL = 8  # Moves that a game remembers: a power of two above `HORIZON`.
ALL_FEATURES = VectorType(np.uint32, FEATURES)

WEIGHT, DRIFT, TRAVEL = range(WORDS := 3)  # Side by side, so a correction finds them in the cache.
STREAM, MOVES, FOURS, LEGAL, UNDER_WAY = range(STATE := 5)  # `LEGAL` has a bit for each direction.
PLAYED, SCORED, ENDED = range(3)  # Moves, points, and from `ENDED` on the games by top rank.


class Learner(NamedTuple):
    """A network that is learning. `weights` and `coherence` are two views of one array."""

    feature_map: FeatureMap
    weights: Array[np.int32]
    coherence: Array[np.float32]
    begun: Array[np.int64]  # The number of games that have been started.


class ThreadGames(NamedTuple):
    """One thread's games. Each has four *options*, and a *step* for each move of its trail."""

    states: Array2D[np.int64]
    options: Cells
    option_features: Features
    step_features: Features
    step_scores: Array[np.int64]
    step_forecasts: Array[np.int64]
    tally: Array[np.int64]


def new_learner(name: str) -> Learner:
    words = allocate(WORDS * size_of(name), np.int32)
    return Learner(feature_map_of(name), words, words.view(np.float32), allocate(1, np.int64))


def new_games() -> ThreadGames:
    options, steps = GAMES * 4, GAMES * TRAIL
    return ThreadGames(
        allocate((GAMES, STATE), np.int64),
        allocate(options * CELLS, np.uint8),
        allocate(options * FEATURES, np.uint32),
        allocate(steps * FEATURES, np.uint32),
        allocate(steps, np.int64),
        allocate(steps, np.int64),
        allocate(ENDED + TOP_RANK + 1, np.int64),
    )


@helper
def trail_index(game: int, move: int) -> int:
    return game * TRAIL + move % TRAIL


@helper
def prepare(learner: Learner, games: ThreadGames, game: int, board: Vector) -> None:
    games.states[game, LEGAL] = bitmask(store_afterstates(games.options, 4 * game, board))
    for direction in range(4):
        option = 4 * game + direction
        after = board_at(games.options, option)
        store_features(games.option_features, option, learner.feature_map, after, WORDS)


@helper
def choose(learner: Learner, games: ThreadGames, game: int) -> tuple[int, int]:
    """The first of the best options, and the final worth that it forecasts."""
    best, most, legal = 0, -(2**62), games.states[game, LEGAL]
    while legal:
        option = 4 * game + trailing_zeros(legal)
        forecast = UNIT * worth(board_at(games.options, option))
        forecast += estimate(learner.feature_map, learner.weights, games.option_features, option)
        best, most = select(forecast > most, option, best), max(forecast, most)
        legal = without_lowest_bit(legal)
    return best, most


@helper
def correct(learner: Learner, place: int, share: np.float32) -> None:
    drift, travel = learner.coherence[place + DRIFT], learner.coherence[place + TRAVEL]
    rate = (abs(drift) + np.float32(1)) / (travel + np.float32(1))
    learner.weights[place + WEIGHT] += np.int32(rate * share)
    learner.coherence[place + DRIFT] = drift + share
    learner.coherence[place + TRAVEL] = travel + abs(share)


@helper
def update(learner: Learner, games: ThreadGames, game: int, move: int, forecast: int) -> None:
    """Store a move's forecast, and correct the weights of the move `HORIZON` before it."""
    games.step_forecasts[trail_index(game, move)] = forecast
    if move < HORIZON:
        return
    for back in range(1, HORIZON):
        forecast = (forecast + games.step_forecasts[trail_index(game, move - back)]) // 2
    step = trail_index(game, move - HORIZON)
    target = forecast - games.step_scores[step]
    error = target - estimate(learner.feature_map, learner.weights, games.step_features, step)
    share = np.float32(error) / np.float32(FEATURES)
    for feature in range(FEATURES):
        for direction in range(4):  # Spread out, since a burst of these would stall the processor.
            option = 4 * game + direction
            prefetch(learner.weights, games.option_features[option * FEATURES + feature])
        correct(learner, i64(games.step_features[step * FEATURES + feature]), share)


@helper
def advance(learner: Learner, games: ThreadGames, game: int) -> None:
    state = games.states[game]
    move, unearned = state[MOVES], 4 * UNIT * state[FOURS]
    option, forecast = choose(learner, games, game)
    after, step = board_at(games.options, option), trail_index(game, move)
    games.step_scores[step] = UNIT * worth(after) - unearned
    chosen = load(ALL_FEATURES, games.option_features, option * FEATURES)
    store(games.step_features, step * FEATURES, chosen)
    board, four = spawned(after, state[STREAM], OPENING_TILES + move)
    state[MOVES], state[FOURS] = move + 1, state[FOURS] + four
    games.tally[PLAYED] += 1
    prepare(learner, games, game, board)
    update(learner, games, game, move, forecast - unearned)


@helper
def begin(learner: Learner, games: ThreadGames, game: int, stream: Stream) -> None:
    state, (board, fours) = games.states[game], opening(stream)
    state[STREAM], state[MOVES], state[FOURS], state[UNDER_WAY] = stream, 0, fours, True
    prepare(learner, games, game, board)


@helper
def finish(learner: Learner, games: ThreadGames, game: int) -> None:
    state, board = games.states[game], board_at(games.options, 4 * game)  # No option has moved.
    score = worth(board) - 4 * state[FOURS]
    for move in range(state[MOVES], state[MOVES] + HORIZON):
        update(learner, games, game, move, UNIT * score)
    games.tally[SCORED] += score
    games.tally[ENDED + top_rank(board)] += 1
    state[UNDER_WAY] = False


@helper
def claim(learner: Learner, end: int) -> int:
    """The number of a game that no other thread has, or `end` if none is left."""
    number = load_acquire(learner.begun, 0)
    while number < end and not compare_and_swap(learner.begun, 0, number, number + 1):
        number = load_acquire(learner.begun, 0)
    return number


@helper
def take_turn(learner: Learner, games: ThreadGames, game: int, seed: int, end: int) -> bool:
    """Make a game's next move, or end it, or begin another. False if there is none to begin."""
    if games.states[game, LEGAL]:
        advance(learner, games, game)
    elif games.states[game, UNDER_WAY]:
        finish(learner, games, game)
    else:
        number = claim(learner, end)
        if number == end:
            return False
        begin(learner, games, game, split(seed, number))
    return True


@float_kernel
def learn(learner: Learner, games: ThreadGames, seed: U64, end: int, rounds: int) -> bool:
    """Give each game so many turns, and start new ones up to `end`. False once all are over."""
    busy = False
    for _ in range(rounds):
        busy = False
        for game in range(GAMES):
            busy |= take_turn(learner, games, game, seed, end)
    return busy
