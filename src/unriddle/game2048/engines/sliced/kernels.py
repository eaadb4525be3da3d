"""The kernel, which keeps every bit of the planes busy with a game.

It plays only new games, to their end. Those last 118 moves on average, and never come near a tile
of 65536, for which a cell has no room. Scores come from the last board's credit, as in `lanes`.
"""

from typing import NamedTuple

import numpy as np

from unriddle.game2048.chance import cell_and_four, counter_at, draw_at, step_of
from unriddle.game2048.engines.jobs import Job, Outcomes, record
from unriddle.game2048.engines.lanes.draws import Words, word_of
from unriddle.game2048.engines.sliced.planes import (
    GAMES,
    PLANE,
    WIDTH,
    Plane,
    Planes,
    load_four,
    only,
    store_four,
    store_groups,
)
from unriddle.game2048.engines.sliced.rounds import GAME_WORDS, Games, play_round
from unriddle.game2048.engines.sliced.rules import BOARD, CELL
from unriddle.game2048.ranks import WORTH
from unriddle.game2048.reference import OPENING_TILES
from unriddle.native import helper, kernel
from unriddle.native.bits import bit_length, trailing_zeros, without_lowest_bit
from unriddle.native.hints import opaque, scratch
from unriddle.native.random import split
from unriddle.native.vectors import VectorType, splat, store

BOARDS = VectorType(np.uint8, BOARD * WIDTH)
GAME_LENGTHS = VectorType(np.uint16, GAMES)
GAME_SET = VectorType(np.int64, GAMES // 64)
GAME_NUMBERS = VectorType(np.int64, GAMES)
IDLE = -1  # In place of a game's number.

# By a byte, which holds two cells.
_RANKS = np.stack(np.divmod(np.arange(256), 16))
CREDIT = np.where(_RANKS, WORTH[_RANKS].astype(np.int64) - (2 << _RANKS), 0).sum(axis=0)
TILES = np.bitwise_or.reduce(1 << _RANKS)


class Openings(NamedTuple):
    """How the next games start. Each is a long chain of steps, so many are worked out at once."""

    firsts: Words  # The plane that has the first tile's bit.
    seconds: Words
    counters: Words
    steps: Words


@helper
def deal(openings: Openings, seed: int, first_game: int) -> None:
    for index in range(GAMES):
        stream = split(seed, first_game + index)
        first, first_is_four = cell_and_four(draw_at(stream, 0), 16)
        second, second_is_four = cell_and_four(draw_at(stream, 1), 15)
        openings.firsts[index] = CELL * first + first_is_four
        openings.seconds[index] = CELL * (second + (second >= first)) + second_is_four
        openings.counters[index] = counter_at(stream, OPENING_TILES)
        openings.steps[index] = step_of(stream)


@helper
def begin(games: Games, byte: int, group: int, openings: Openings, index: int) -> None:
    games.boards[openings.firsts[index] * WIDTH + byte] |= 1 << group
    games.boards[openings.seconds[index] * WIDTH + byte] |= 1 << group
    word = group * WIDTH + word_of(byte)
    games.counters[word], games.steps[word] = openings.counters[index], openings.steps[index]
    games.lengths[group * WIDTH + byte] = 0


@helper
def take_out(boards: Planes, ended: Plane, groups: Planes) -> None:
    """Copy all the boards as bytes, two cells in each, and clear those of ended games."""
    for first in range(0, opaque(BOARD), 8):
        low, high = load_four(boards, first, 1), load_four(boards, first + 4, 1)
        store_four(boards, first, 1, only(~ended, low))
        store_four(boards, first + 4, 1, only(~ended, high))
        store_groups(groups, first, low, high)


@helper
def finish(groups: Planes, at: int, length: int, number: int, outcomes: Outcomes) -> None:
    score, tiles = 4 * (OPENING_TILES + length), 0
    for pair in range(8):
        cells = groups[pair * GAMES + at]
        score, tiles = score + CREDIT[cells], tiles | TILES[cells]
    record(outcomes, number, score, length, bit_length(tiles) - 1)


@kernel
def playouts(job: Job, outcomes: Outcomes) -> None:
    games = Games(scratch(BOARDS), scratch(GAME_WORDS), scratch(GAME_WORDS), scratch(GAME_LENGTHS))
    openings = Openings(
        scratch(GAME_WORDS), scratch(GAME_WORDS), scratch(GAME_WORDS), scratch(GAME_WORDS)
    )
    groups, ended_bits, numbers = scratch(BOARDS), scratch(GAME_SET), scratch(GAME_NUMBERS)
    for game in range(GAMES):
        numbers[game] = IDLE
    ended, begun, finished = splat(PLANE, -1), 0, 0
    while finished < job.each:
        take_out(games.boards, ended, groups)
        store(ended_bits, 0, ended)
        for word in range(opaque(GAME_SET.lanes)):
            bits = ended_bits[word]
            while bits:
                game, bits = 64 * word + trailing_zeros(bits), without_lowest_bit(bits)
                byte, group = game >> 3, game & 7
                if numbers[game] != IDLE:
                    at = group * WIDTH + byte
                    finish(groups, at, games.lengths[at], numbers[game], outcomes)
                    numbers[game], finished = IDLE, finished + 1
                if begun < job.each:
                    if begun % GAMES == 0:
                        deal(openings, job.streams[0], job.first + begun)
                    begin(games, byte, group, openings, begun % GAMES)
                    numbers[game], begun = begun, begun + 1
        ended = play_round(games)
