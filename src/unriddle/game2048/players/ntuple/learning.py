"""The learning of `reference.py`, compiled: each thread plays a few games by turns.

A move reads some hundred weights that are scattered over the memory. So a game's turn ends by
working out which ones its next move needs, and they arrive while the thread does other work:

    choose      sum the weights of each legal afterstate, which were fetched last turn
    prepare     spawn a tile, and find the next four afterstates and their features
    review      correct the move of `HORIZON` turns ago, and meanwhile fetch those features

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
    Features,
    Shape,
    estimate,
    shape_of,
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


class Model(NamedTuple):
    """A network that is learning. Both arrays are the same memory."""

    shape: Shape
    weights: Array[np.int32]
    coherence: Array[np.float32]
    begun: Array[np.int64]  # The number of games that have been started.


class Games(NamedTuple):
    """One thread's games. Each has four *options*, and a *step* for each move of its trail."""

    states: Array2D[np.int64]
    options: Cells
    option_features: Features
    step_features: Features
    step_scores: Array[np.int64]
    step_forecasts: Array[np.int64]
    tally: Array[np.int64]


def new_model(name: str) -> Model:
    words = allocate(WORDS * size_of(name), np.int32)
    return Model(shape_of(name), words, words.view(np.float32), allocate(1, np.int64))


def new_games() -> Games:
    options, steps = GAMES * 4, GAMES * TRAIL
    return Games(
        allocate((GAMES, STATE), np.int64),
        allocate(options * CELLS, np.uint8),
        allocate(options * FEATURES, np.uint32),
        allocate(steps * FEATURES, np.uint32),
        allocate(steps, np.int64),
        allocate(steps, np.int64),
        allocate(ENDED + TOP_RANK + 1, np.int64),
    )


@helper
def step_of(game: int, move: int) -> int:
    return game * TRAIL + move % TRAIL


@helper
def prepare(model: Model, games: Games, game: int, board: Vector) -> None:
    games.states[game, LEGAL] = bitmask(store_afterstates(games.options, 4 * game, board))
    for direction in range(4):
        option = 4 * game + direction
        after = board_at(games.options, option)
        store_features(games.option_features, option, model.shape, after, WORDS)


@helper
def choose(model: Model, games: Games, game: int) -> tuple[int, int]:
    """The first of the best options, and the final worth that it promises."""
    best, most, legal = 0, -(2**62), games.states[game, LEGAL]
    while legal:
        option = 4 * game + trailing_zeros(legal)
        promise = UNIT * worth(board_at(games.options, option))
        promise += estimate(model.shape, model.weights, games.option_features, option)
        best, most = select(promise > most, option, best), max(promise, most)
        legal = without_lowest_bit(legal)
    return best, most


@helper
def correct(model: Model, place: int, share: np.float32) -> None:
    drift, travel = model.coherence[place + DRIFT], model.coherence[place + TRAVEL]
    rate = (abs(drift) + np.float32(1)) / (travel + np.float32(1))
    model.weights[place + WEIGHT] += np.int32(rate * share)
    model.coherence[place + DRIFT] = drift + share
    model.coherence[place + TRAVEL] = travel + abs(share)


@helper
def review(model: Model, games: Games, game: int, move: int, forecast: int) -> None:
    """Note a move's forecast, which is the last that an earlier move was waiting for."""
    games.step_forecasts[step_of(game, move)] = forecast
    if move < HORIZON:
        return
    for back in range(1, HORIZON):
        forecast = (forecast + games.step_forecasts[step_of(game, move - back)]) // 2
    step = step_of(game, move - HORIZON)
    target = forecast - games.step_scores[step]
    error = target - estimate(model.shape, model.weights, games.step_features, step)
    share = np.float32(error) / np.float32(FEATURES)
    for feature in range(FEATURES):
        for direction in range(4):  # Spread out, since a burst of these would stall the processor.
            option = 4 * game + direction
            prefetch(model.weights, games.option_features[option * FEATURES + feature])
        correct(model, i64(games.step_features[step * FEATURES + feature]), share)


@helper
def advance(model: Model, games: Games, game: int) -> None:
    state = games.states[game]
    move, unearned = state[MOVES], 4 * UNIT * state[FOURS]
    option, promise = choose(model, games, game)
    after, step = board_at(games.options, option), step_of(game, move)
    games.step_scores[step] = UNIT * worth(after) - unearned
    chosen = load(ALL_FEATURES, games.option_features, option * FEATURES)
    store(games.step_features, step * FEATURES, chosen)
    board, four = spawned(after, state[STREAM], OPENING_TILES + move)
    state[MOVES], state[FOURS] = move + 1, state[FOURS] + four
    games.tally[PLAYED] += 1
    prepare(model, games, game, board)
    review(model, games, game, move, promise - unearned)


@helper
def begin(model: Model, games: Games, game: int, stream: Stream) -> None:
    state, (board, fours) = games.states[game], opening(stream)
    state[STREAM], state[MOVES], state[FOURS], state[UNDER_WAY] = stream, 0, fours, True
    prepare(model, games, game, board)


@helper
def finish(model: Model, games: Games, game: int) -> None:
    state, board = games.states[game], board_at(games.options, 4 * game)  # No option has moved.
    score = worth(board) - 4 * state[FOURS]
    for move in range(state[MOVES], state[MOVES] + HORIZON):
        review(model, games, game, move, UNIT * score)
    games.tally[SCORED] += score
    games.tally[ENDED + top_rank(board)] += 1
    state[UNDER_WAY] = False


@helper
def claim(model: Model, end: int) -> int:
    """The number of a game that no other thread has, or `end` if none is left."""
    number = load_acquire(model.begun, 0)
    while number < end and not compare_and_swap(model.begun, 0, number, number + 1):
        number = load_acquire(model.begun, 0)
    return number


@helper
def take_turn(model: Model, games: Games, game: int, seed: int, end: int) -> bool:
    """Whether there was anything to do."""
    if games.states[game, LEGAL]:
        advance(model, games, game)
    elif games.states[game, UNDER_WAY]:
        finish(model, games, game)
    else:
        number = claim(model, end)
        if number == end:
            return False
        begin(model, games, game, split(seed, number))
    return True


@float_kernel
def learn(model: Model, games: Games, seed: U64, end: int, rounds: int) -> bool:
    """Give each game so many turns, and start new ones up to `end`. False once all are over."""
    busy = False
    for _ in range(rounds):
        busy = False
        for game in range(GAMES):
            busy |= take_turn(model, games, game, seed, end)
    return busy
