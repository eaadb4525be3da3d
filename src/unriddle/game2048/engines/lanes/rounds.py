"""A round: a few turns in every lane, with no branch. A game that is over just fails to move.

Sixteen cells do not fit in the registers beside the work on them. So a turn goes a row at a time,
from one copy of the boards to another. A spawn is chosen once all four rows have slid, and then
*waits*, to be placed as the next turn reads them.
"""

from typing import NamedTuple

import numpy as np

from unriddle.game2048.engines.jobs import TO_THE_END, Job
from unriddle.game2048.engines.lanes import rules
from unriddle.game2048.engines.lanes.draws import Words, choose_spawns, draw_all, turn_masks
from unriddle.game2048.engines.lanes.rules import BYTES, EVERYWHERE, FULL, LANES, Boards, Mask, Row
from unriddle.game2048.ranks import Cells
from unriddle.native import Array, helper
from unriddle.native.bits import i8, i32
from unriddle.native.hints import scratch
from unriddle.native.vectors import Vector, VectorType, bitmask, load, minimum, splat, store

TURNS = 10  # An even number. More would waste turns on ended games, and fewer check too often.
COPY = 16 * LANES  # Where the second copy of the boards starts.

LANE_COUNTS = VectorType(np.int32, LANES)
ROW_TALLIES = VectorType(np.uint8, 4 * LANES)
ROUND_BYTES = VectorType(np.int8, TURNS * LANES)
ROUND_WORDS = VectorType(np.uint32, TURNS * LANES)


class Lanes(NamedTuple):
    """The playouts under way."""

    boards: Boards  # Two copies. Between rounds, the first is the true one.
    spots: Array[np.int8]  # Where each waiting spawn goes.
    tiles: Array[np.int8]  # What it is.
    counters: Words  # Each stream's counter.
    steps: Words  # What a turn adds to it.
    moves_left: Array[np.int32]
    top_tiles: Cells
    start_credits: Array[np.int64]
    slots: Array[np.int64]  # Where the outcome goes.


class Spawns(NamedTuple):
    spots: Vector
    tiles: Vector


@helper
def copies_for(turn: int) -> tuple[int, int]:
    """Where the copy that a turn reads starts, and the one that it writes. They alternate."""
    return (turn & 1) * COPY, (~turn & 1) * COPY


@helper
def slide_rows(
    source: Boards, target: Boards, rows: int, tops: Vector, waiting: Spawns, playing: Mask
) -> tuple[Mask, Row]:
    """Turn the boards, place the waiting spawns, and slide left.

    Gives where a tile moved, and the running tally after each row. `rows` is 4: were it a constant,
    LLVM would interleave the rows and run out of registers.
    """
    transposing, mirroring = turn_masks(tops)
    spots, tallies = rules.turned_spots(waiting.spots, transposing, mirroring), scratch(ROW_TALLIES)
    vacated = running = splat(BYTES, 0)
    for y in range(rows):
        row = rules.place(rules.turned_row(source, y, transposing, mirroring), spots, waiting.tiles)
        slid = rules.merge(rules.pack(row), playing)
        rules.store_row(target, y, slid)
        vacated, running = vacated | rules.vacated(row, slid), running + rules.tally(slid)
        store(tallies, y * LANES, running)
        spots = spots - 1
    first, second, third, _ = rules.load_line(tallies, 0, 1)
    return (vacated < 0) & playing, (first, second, third, running)


@helper
def next_spawns(fractions: Words, tallies: Row, moved: Mask) -> Spawns:
    """A spawn for each board that has moved."""
    gaps_passed, is_two = choose_spawns(fractions, tallies[3])
    spots = rules.cancelled_where(~moved, rules.locate(tallies, gaps_passed))
    return Spawns(spots, rules.new_tiles(is_two))


@helper
def draw_round(lanes: Lanes, tops: Array[np.int8], fractions: Words) -> None:
    """Store the top bytes and the fractions of a round's draws, turn after turn."""
    for turn in range(TURNS):
        at = turn * LANES
        store(tops, at, draw_all(lanes.counters, lanes.steps, fractions[at:], 0))


@helper
def is_over(boards: Boards, tally: Vector) -> Mask:
    """Where a board is still full after a slide, so has no pair in a row, and none in a column."""
    return (tally == FULL) & ~rules.can_merge_down(boards)


@helper
def take_turns(lanes: Lanes, rows: int, allowed: Vector, limited: bool) -> tuple[Vector, Mask]:
    """Take a round's turns. Gives each lane's number of moves, and where the game is over.

    If `limited`, a lane stops once it has made `allowed` moves.
    """
    tops, fractions = scratch(ROUND_BYTES), scratch(ROUND_WORDS)
    draw_round(lanes, tops, fractions)
    waiting = Spawns(load(BYTES, lanes.spots, 0), load(BYTES, lanes.tiles, 0))
    moves = tally = splat(BYTES, 0)
    for turn in range(TURNS):
        read, written = copies_for(turn)
        source, target = lanes.boards[read:], lanes.boards[written:]
        playing = moves < allowed if limited else splat(BYTES, EVERYWHERE)
        turning = load(BYTES, tops, turn * LANES)
        moved, tallies = slide_rows(source, target, rows, turning, waiting, playing)
        waiting = next_spawns(fractions[turn * LANES :], tallies, moved)
        moves, tally = rules.plus_one_where(moved, moves), tallies[3]
    store(lanes.spots, 0, waiting.spots)
    store(lanes.tiles, 0, waiting.tiles)
    store(lanes.top_tiles, 0, rules.top_tiles(lanes.boards, waiting.spots, waiting.tiles))
    return moves, is_over(lanes.boards, tally)


@helper
def play_round(lanes: Lanes, job: Job) -> int:
    """Take `TURNS` turns in every lane. Gives a bit for each lane whose playout has ended."""
    moves_left = load(LANE_COUNTS, lanes.moves_left, 0)
    if job.depth == TO_THE_END:
        moves, over = take_turns(lanes, job.size, splat(BYTES, TURNS), False)
    else:
        moves, over = take_turns(lanes, job.size, i8(minimum(moves_left, TURNS)), True)
    store(lanes.moves_left, 0, moves_left - i32(moves))
    return bitmask(over) | bitmask(moves_left == i32(moves))
