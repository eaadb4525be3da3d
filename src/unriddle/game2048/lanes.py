"""The `lanes` engine: a whole playout in each lane of a vector, by the rules in `lane_rules.py`.

Lanes play in rounds of a few turns, with no branch and no look at who is still alive: a game that
is over just fails to move. Between rounds, each lane whose playout has ended reports it and takes
the next one. A playout's draws come from its own stream, so it does not matter which lane it gets.

Draws are 32 bits and cells 8, so four vectors of draws serve one of cells. Lane 4i + j has its draw
in word i of vector j, and its byte in byte j of word i: widening and narrowing are then shifts.
"""

from typing import NamedTuple

import numpy as np

from unriddle.game2048 import lane_rules as rules
from unriddle.game2048.chance import cell_and_four, counter_at, draw, scramble, step_of
from unriddle.game2048.lane_rules import BYTES, LANES, TILE, Boards, Mask
from unriddle.game2048.ranks import WORTH, Cells, Job, Outcomes, record, worth
from unriddle.game2048.reference import DOWN, RIGHT, UP
from unriddle.native import Array, helper, kernel
from unriddle.native.bits import i8, i32, low_bits, trailing_zeros, without_lowest_bit
from unriddle.native.hints import scratch
from unriddle.native.random import split
from unriddle.native.vectors import (
    Vector,
    VectorType,
    bitmask,
    load,
    minimum,
    reinterpret,
    splat,
    store,
)

TURNS = 8  # In a round. More would waste turns on ended games, and fewer would check too often.

WORDS = VectorType(np.uint32)
LANE_WORDS = VectorType(np.uint32, LANES)
LANE_COUNTS = VectorType(np.int32, LANES)
LANE_TOTALS = VectorType(np.int64, LANES)
LANE_CELLS = VectorType(np.uint8, 16 * LANES)
BOARD = VectorType(np.uint8, 16)

CELL_WORTH = np.concatenate([np.zeros(TILE, np.int64), WORTH])


class Lanes(NamedTuple):
    """The playouts under way."""

    cells: Cells
    counters: Array[np.uint32]  # Of the stream, as are the steps.
    steps: Array[np.uint32]
    moves_left: Array[np.int32]
    fours: Array[np.int32]
    top_ranks: Array[np.int8]
    unearned: Array[np.int64]  # The worth of the start.
    slots: Array[np.int64]  # Where the outcome goes.


class Start(NamedTuple):
    """What all the playouts from one board begin with."""

    cells: Cells
    empties: Cells
    room: int
    worth: int


@helper
def next_draws(lanes: Lanes, luck: Array[np.uint32]) -> Vector:
    """Fill `luck` with every lane's next draw. Gives their top bytes."""
    tops = splat(WORDS, 0)
    for j in range(4):
        counters = load(WORDS, lanes.counters, j * WORDS.lanes)
        store(lanes.counters, j * WORDS.lanes, counters + load(WORDS, lanes.steps, j * WORDS.lanes))
        store(luck, j * WORDS.lanes, scramble(counters))
        tops |= scramble(counters) >> 24 << 8 * j
    return reinterpret(BYTES, tops)


@helper
def choose_spawns(luck: Array[np.uint32], empties: Vector) -> tuple[Vector, Mask]:
    """`cell_and_four` for every lane. The two come back from the words in one byte."""
    both = splat(WORDS, 0)
    for j in range(4):
        wide_empties = reinterpret(WORDS, empties) >> 8 * j & 0xFF
        cell, four = cell_and_four(load(WORDS, luck, j * WORDS.lanes), wide_empties)
        both |= cell << 8 * j | four & 0x80 << 8 * j
    return reinterpret(BYTES, both) & 0x0F, reinterpret(BYTES, both) < 0


@helper
def take_turn(lanes: Lanes, boards: Boards, playing: Mask) -> tuple[Boards, Mask, Mask]:
    """The boards after one turn, the lanes that moved, and those of them that spawned a 4."""
    luck = scratch(LANE_WORDS)
    tops = next_draws(lanes, luck)
    facing = rules.turn(boards, tops, tops + tops)  # A mask is its top bit: bit 31, then bit 30.
    slid = rules.slide_left(facing, playing)
    moved = rules.changed(facing, slid) & playing
    gaps = rules.count_gaps(slid)
    number, four = choose_spawns(luck, gaps[3])
    spawned = rules.place(slid, rules.locate(gaps, number) | ~moved, TILE + 1 - four)
    return spawned, moved, four & moved


@helper
def play_round(lanes: Lanes) -> int:
    """Take `TURNS` turns in every lane. Gives a bit for each lane whose playout has ended."""
    boards = rules.load_boards(lanes.cells)
    moves_left = load(LANE_COUNTS, lanes.moves_left, 0)
    allowed = i8(minimum(moves_left, TURNS))
    moves = fours = splat(BYTES, 0)
    for _ in range(TURNS):
        boards, moved, four = take_turn(lanes, boards, moves < allowed)
        moves, fours = moves - moved, fours - four
    rules.store_boards(lanes.cells, boards)
    store(lanes.moves_left, 0, moves_left - i32(moves))
    store(lanes.fours, 0, load(LANE_COUNTS, lanes.fours, 0) + i32(fours))
    store(lanes.top_ranks, 0, rules.top_rank(boards))
    return bitmask(rules.is_over(boards)) | bitmask(moves_left == i32(moves))


@helper
def prepare(board: Cells, cells: Cells, empties: Cells) -> Start:
    room = 0
    for cell in range(16):
        cells[cell] = TILE + board[cell] if board[cell] else 0
        empties[room] = cell
        room += board[cell] == 0
    return Start(cells, empties, room, worth(board))


@helper
def begin(lanes: Lanes, lane: int, job: Job, start: Start, stream: int) -> None:
    """Put a playout in a lane, with its first tiles dealt."""
    for cell in range(16):
        lanes.cells[cell * LANES + lane] = start.cells[cell]
    first, four = cell_and_four(draw(stream, 0), start.room)
    lanes.cells[start.empties[first] * LANES + lane] = TILE + 1 + four
    lanes.fours[lane] = four
    if job.dealt == 2:
        second, four = cell_and_four(draw(stream, 1), start.room - 1)
        lanes.cells[start.empties[second + (second >= first)] * LANES + lane] = TILE + 1 + four
        lanes.fours[lane] += four
    word = lane % 4 * WORDS.lanes + lane // 4
    lanes.counters[word], lanes.steps[word] = counter_at(stream, job.dealt), step_of(stream)
    lanes.moves_left[lane], lanes.unearned[lane] = job.depth, start.worth


@helper
def finish(lanes: Lanes, lane: int, job: Job, outcomes: Outcomes) -> None:
    score = -lanes.unearned[lane] - 4 * lanes.fours[lane]
    for cell in range(16):
        score += CELL_WORTH[lanes.cells[cell * LANES + lane]]
    length = job.depth - lanes.moves_left[lane]
    record(outcomes, lanes.slots[lane], score, length, lanes.top_ranks[lane])


@helper
def run(job: Job, outcomes: Outcomes) -> None:
    lanes = Lanes(
        scratch(LANE_CELLS),
        scratch(LANE_WORDS),
        scratch(LANE_WORDS),
        scratch(LANE_COUNTS),
        scratch(LANE_COUNTS),
        scratch(BYTES),
        scratch(LANE_TOTALS),
        scratch(LANE_TOTALS),
    )
    cells, empties = scratch(BOARD), scratch(BOARD)
    start = Start(cells, empties, 0, 0)
    busy, number, branch = 0, 0, 0  # A bit for each lane in use, and the next playout to begin.
    while busy or number < len(job.starts):
        while busy != low_bits(LANES) and number < len(job.starts):
            if branch == 0:
                start = prepare(job.starts[number], cells, empties)
            lane = trailing_zeros(~busy)
            begin(lanes, lane, job, start, split(job.streams[number], job.first + branch))
            lanes.slots[lane] = number * job.each + branch
            busy |= 1 << lane
            number, branch = (number, branch + 1) if branch + 1 < job.each else (number + 1, 0)
        ended = play_round(lanes) & busy
        busy ^= ended
        while ended:
            finish(lanes, trailing_zeros(ended), job, outcomes)
            ended = without_lowest_bit(ended)


@kernel
def playouts(job: Job, outcomes: Outcomes) -> None:
    run(job, outcomes)


@kernel
def slide(cells: Cells, size: int, direction: int) -> int:
    """Make one move in place, with the same board in every lane. Gives its gain."""
    before, wide = worth(cells), scratch(LANE_CELLS)
    for cell in range(16):
        store(wide, cell * LANES, splat(BYTES, TILE + cells[cell] if cells[cell] else 0))
    nowhere = splat(BYTES, 0)
    transposing, mirroring = (
        nowhere - (direction in (UP, DOWN)),
        nowhere - (direction in (RIGHT, DOWN)),
    )
    slid = rules.slide_left(rules.turn(rules.load_boards(wide), transposing, mirroring), ~nowhere)
    rules.store_boards(wide, rules.turn(rules.turn(slid, nowhere, mirroring), transposing, nowhere))
    for cell in range(16):
        cells[cell] = max(wide[cell * LANES] - TILE, 0)
    return worth(cells) - before
