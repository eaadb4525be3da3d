"""A round: a few turns in every lane, with no branch and no look at who is still alive.

A game that is over just fails to move.

Sixteen cells do not fit in the registers beside the work on them. So a turn goes a row at a time,
from one copy of the boards to another. A spawn is chosen once all four rows have slid, and then
*waits*, to be placed as the next turn reads them.
"""

from typing import NamedTuple

import numpy as np

from unriddle.game2048.engines.jobs import TO_THE_END, Job
from unriddle.game2048.engines.lanes import rules
from unriddle.game2048.engines.lanes.draws import Words, choose_spawns, draw_all
from unriddle.game2048.engines.lanes.rules import BYTES, FULL, LANES, TILE, Boards, Mask, Row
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

Spawns = tuple[Vector, Vector]  # Their spots and tiles.


class Lanes(NamedTuple):
    """The playouts under way."""

    boards: Boards  # Two copies. Between rounds, the first is the true one.
    spots: Array[np.int8]  # Of the waiting spawn, as are the tiles.
    tiles: Array[np.int8]
    counters: Words  # Of the stream, as are the steps.
    steps: Words
    moves_left: Array[np.int32]
    top_tiles: Cells
    unearned: Array[np.int64]  # The credit of the start.
    slots: Array[np.int64]  # Where the outcome goes.


@helper
def slide_rows(
    source: Boards, target: Boards, rows: int, tops: Vector, waiting: Spawns, playing: Mask
) -> tuple[Mask, Row]:
    """Turn the boards, place the waiting spawns, and slide: where they moved, and their tallies.

    `rows` is 4. Were it a constant, LLVM would interleave the rows and run out of registers.
    """
    transposing, mirroring = tops, tops + tops  # A mask is its top bit: bit 31, then bit 30.
    spots, tallies = rules.turned_spots(waiting[0], transposing, mirroring), scratch(ROW_TALLIES)
    vacated = running = splat(BYTES, 0)
    for y in range(rows):
        row = rules.place(rules.turned_row(source, y, transposing, mirroring), spots, waiting[1])
        slid = rules.merge(rules.pack(row), playing)
        rules.store_row(target, y, slid)
        vacated, running = vacated | rules.vacated(row, slid), running + rules.tally(slid)
        store(tallies, y * LANES, running)
        spots = spots - 1
    first, second, third, _ = rules.load_line(tallies, 0, 1)
    return (vacated < 0) & playing, (first, second, third, running)


@helper
def take_turns(lanes: Lanes, rows: int, allowed: Vector, limited: bool) -> tuple[Vector, Mask]:
    """A round's turns, in which `allowed` counts if `limited`: the moves made, and who is stuck."""
    tops, fractions = scratch(ROUND_BYTES), scratch(ROUND_WORDS)
    for turn in range(TURNS):
        store(tops, turn * LANES, draw_all(lanes.counters, lanes.steps, fractions[turn * LANES :]))
    waiting = load(BYTES, lanes.spots, 0), load(BYTES, lanes.tiles, 0)
    moves = tally = splat(BYTES, 0)
    for turn in range(TURNS):
        source, target = lanes.boards[(turn & 1) * COPY :], lanes.boards[(~turn & 1) * COPY :]
        playing = moves < allowed if limited else splat(BYTES, -1)
        turning = load(BYTES, tops, turn * LANES)
        moved, tallies = slide_rows(source, target, rows, turning, waiting, playing)
        gaps_passed, two = choose_spawns(fractions[turn * LANES :], tallies[3])
        waiting = rules.locate(tallies, gaps_passed) | ~moved, TILE + 2 + two
        moves, tally = moves - moved, tallies[3]
    store(lanes.spots, 0, waiting[0])
    store(lanes.tiles, 0, waiting[1])
    store(lanes.top_tiles, 0, rules.top_tiles(lanes.boards, waiting[1] & (waiting[0] >= 0)))
    return moves, (tally == FULL) & ~rules.can_merge_down(lanes.boards)


@helper
def play_round(lanes: Lanes, job: Job) -> int:
    """Take `TURNS` turns in every lane. Gives a bit for each lane whose playout has ended."""
    moves_left = load(LANE_COUNTS, lanes.moves_left, 0)
    if job.depth == TO_THE_END:
        moves, stuck = take_turns(lanes, job.size, splat(BYTES, TURNS), False)
    else:
        moves, stuck = take_turns(lanes, job.size, i8(minimum(moves_left, TURNS)), True)
    store(lanes.moves_left, 0, moves_left - i32(moves))
    return bitmask(stuck) | bitmask(moves_left == i32(moves))
