"""A round: a few turns in every game, with no branch. A game that is over just fails to move.

Draws need multiplying, so they are made a group at a time, as `lanes` makes them, and transposed.
"""

from typing import NamedTuple

import numpy as np

from unriddle.game2048.chance import TENTH
from unriddle.game2048.engines.lanes.draws import Words, draw_all, scaled, top_bytes
from unriddle.game2048.engines.sliced import rules
from unriddle.game2048.engines.sliced.planes import (
    GAMES,
    PLANE,
    WIDTH,
    Number,
    Plane,
    Planes,
    add,
    high_halves,
    load_four,
    only,
    store_four,
    store_groups,
    zero,
)
from unriddle.game2048.engines.sliced.rules import ROW
from unriddle.native import Array, helper
from unriddle.native.hints import opaque, scratch
from unriddle.native.vectors import VectorType, load, splat, store

TURNS = 14  # Below 16. More would waste turns on ended games, and fewer check too often.

GAME_BYTES = VectorType(np.uint8, GAMES)
GAME_WORDS = VectorType(np.uint32, GAMES)
ROW_NUMBERS = VectorType(np.uint8, 16 * WIDTH)


class Games(NamedTuple):
    """The games under way."""

    boards: Planes
    counters: Words  # Each stream's counter.
    steps: Words  # What a turn adds to it.
    lengths: Array[np.uint16]  # Group after group.


@helper
def draw(games: Games, fractions: Words) -> Number:
    """Take every game's next draw. Stores their fractions, and gives their top four bits."""
    tops = scratch(GAME_BYTES)
    for group in range(opaque(8)):
        at = opaque(group * WIDTH)
        store(tops, at, draw_all(games.counters, games.steps, fractions, at))
    return high_halves(tops)


@helper
def choose_spawns(fractions: Words, gaps: Number) -> tuple[Number, Plane]:
    """`cell_and_four` in every game: the gaps to pass, and where the tile is a 4.

    It is a 4 when taking a tenth from the scaled fraction borrows from its whole part.
    """
    counts, wholes, lessened = scratch(GAME_BYTES), scratch(GAME_BYTES), scratch(GAME_BYTES)
    store_groups(counts, 0, gaps, zero())
    for group in range(opaque(8)):
        at = opaque(group * WIDTH)
        a, b, c, d = scaled(fractions, at, load(PLANE, counts, at))
        store(wholes, at, top_bytes(a, b, c, d))
        store(lessened, at, top_bytes(a - TENTH, b - TENTH, c - TENTH, d - TENTH))
    passed = high_halves(wholes)
    return passed, passed[0] ^ high_halves(lessened)[0]


@helper
def slide(boards: Planes, gaps_so_far: Planes) -> Plane:
    """Slide left, and count the gaps up to the end of each row. Gives where a tile moved."""
    moved = none = splat(PLANE, 0)
    for y in range(opaque(4)):
        gaps, row_moved = rules.slide(boards, y * ROW)
        store_four(gaps_so_far, 4 * y, 1, gaps)
        moved |= row_moved
    gaps = zero()
    for y in range(4):
        one, two, four, _ = load_four(gaps_so_far, 4 * y, 1)
        gaps = add(gaps, (one, two, four, none))[0]
        store_four(gaps_so_far, 4 * y, 1, gaps)
    return moved


@helper
def play_round(games: Games) -> Plane:
    """Gives where the game is over: the board is still full after a slide, and no column merges."""
    fractions, gaps_so_far = scratch(GAME_WORDS), scratch(ROW_NUMBERS)
    none = splat(PLANE, 0)
    moves = gaps = zero()
    for _turn in range(opaque(TURNS)):
        _, _, mirroring, transposing = draw(games, fractions)
        rules.turn(games.boards, transposing, mirroring)
        moved = slide(games.boards, gaps_so_far)
        moves, gaps = add(moves, (moved, none, none, none))[0], load_four(gaps_so_far, 12, 1)
        passed, is_four = choose_spawns(fractions, gaps)
        rows, columns = rules.locate(gaps_so_far, passed)
        rules.place(games.boards, 0, rows, only(moved & ~is_four, columns))
        rules.place(games.boards, 1, rows, only(moved & is_four, columns))
    made = scratch(GAME_BYTES)
    store_groups(made, 0, moves, zero())
    for game in range(GAMES):
        games.lengths[game] += made[game]
    return ~(gaps[0] | gaps[1] | gaps[2] | gaps[3] | rules.can_merge_down(games.boards))
