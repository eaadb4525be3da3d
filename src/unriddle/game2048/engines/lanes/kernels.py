"""The engine's kernels, which keep every lane busy with a playout.

Between rounds, each lane whose playout has ended reports it and takes the next one. A playout's
draws come from its own stream, so it does not matter which lane it gets.

Nothing but moves is counted on the way. A tile's *credit* is its worth less twice its value.
A merge raises the board's credit by its gain, and a spawn, whether 2 or 4, lowers it by 4.
"""

from typing import NamedTuple

import numpy as np

from unriddle.game2048.chance import cell_and_four, counter_at, draw_at, step_of
from unriddle.game2048.engines.array import at, facing
from unriddle.game2048.engines.jobs import Job, Outcomes, record
from unriddle.game2048.engines.lanes.draws import word_of
from unriddle.game2048.engines.lanes.rounds import (
    COPY,
    LANE_COUNTS,
    Lanes,
    Spawns,
    play_round,
    slide_rows,
)
from unriddle.game2048.engines.lanes.rules import (
    BYTES,
    EVERYWHERE,
    LANES,
    NOWHERE,
    SPOTS,
    TILE,
    cell_of,
)
from unriddle.game2048.ranks import WORTH, Cells, worth
from unriddle.native import helper, kernel
from unriddle.native.bits import low_bits, trailing_zeros, without_lowest_bit
from unriddle.native.hints import scratch
from unriddle.native.random import split
from unriddle.native.vectors import (
    Vector,
    VectorType,
    load,
    lookup,
    reinterpret,
    select,
    splat,
    store,
)

BOARD = VectorType(np.uint8, 16)
BOARD_WORDS = VectorType(np.int64, 2)
BOTH_COPIES = VectorType(np.uint8, 2 * COPY)
LANE_CELLS = VectorType(np.uint8, LANES)
LANE_WORDS = VectorType(np.uint32, LANES)
LANE_TOTALS = VectorType(np.int64, LANES)

ALL_LANES = low_bits(LANES)  # A set of lanes has a bit for each.
OCTET_OF = np.array([lane // 8 for lane in range(LANES)], np.uint8)
BIT_OF = np.array([1 << (lane % 8) for lane in range(LANES)], np.uint8)
TOP_BYTE_OF = np.array([0x80, 0x40, 0xC0, 0x00])  # Of a draw that turns each direction to the left.
CREDIT = np.array([0] * TILE + [points - (2 << rank) for rank, points in enumerate(WORTH.tolist())])


class Start(NamedTuple):
    """What all the playouts from one board begin with."""

    cells: Cells
    empty_cells: Cells
    gaps: int
    credit: int
    stream: int
    first_slot: int


@helper
def start_of(job: Job, number: int, cells: Cells, empty_cells: Cells) -> Start:
    board, gaps, credit = job.starts[number], 0, 0
    for cell in range(16):
        cells[cell] = cell_of(board[cell])
        empty_cells[gaps] = cell
        gaps, credit = gaps + (board[cell] == 0), credit + CREDIT[cells[cell]]
    return Start(cells, empty_cells, gaps, credit, job.streams[number], number * job.each)


@helper
def lanes_outside(chosen: int) -> Vector:
    """A mask of the lanes that have no bit in `chosen`: each lane takes its byte, and tests it."""
    octets = lookup(reinterpret(BOARD, splat(BOARD_WORDS, chosen)), load(BYTES, OCTET_OF, 0))
    return (octets & load(LANE_CELLS, BIT_OF, 0)) == 0


@helper
def fill_lanes(lanes: Lanes, chosen: int, start: Start) -> None:
    """Put a board in the lanes that have a bit in `chosen`. Single bytes are slower to store."""
    others = lanes_outside(chosen)
    for cell in range(16):
        kept = load(LANE_CELLS, lanes.boards, cell * LANES)
        store(lanes.boards, cell * LANES, select(others, kept, start.cells[cell]))


@helper
def begin(lanes: Lanes, lane: int, job: Job, start: Start, branch: int) -> None:
    """Start a playout in a lane that has its board. The first tile waits, as any spawn does."""
    stream = split(start.stream, job.first + branch)
    first, four = cell_and_four(draw_at(stream, 0), start.gaps)
    lanes.spots[lane], lanes.tiles[lane] = SPOTS[start.empty_cells[first]], TILE + 1 + four
    if job.dealt == 0:
        lanes.spots[lane] = NOWHERE
    elif job.dealt == 2:
        second, four = cell_and_four(draw_at(stream, 1), start.gaps - 1)
        cell = start.empty_cells[second + (second >= first)]  # The first tile has taken one.
        lanes.boards[cell * LANES + lane] = TILE + 1 + four
    lanes.counters[word_of(lane)] = counter_at(stream, job.dealt)
    lanes.steps[word_of(lane)] = step_of(stream)
    lanes.moves_left[lane], lanes.start_credits[lane] = job.depth, start.credit
    lanes.slots[lane] = start.first_slot + branch


@helper
def finish(lanes: Lanes, lane: int, job: Job, outcomes: Outcomes) -> None:
    length = job.depth - lanes.moves_left[lane]
    placed = job.dealt + length - (lanes.spots[lane] != NOWHERE)  # All spawns but a waiting one.
    score = 4 * placed - lanes.start_credits[lane]
    for cell in range(16):
        score += CREDIT[lanes.boards[cell * LANES + lane]]
    record(outcomes, lanes.slots[lane], score, length, lanes.top_tiles[lane] - TILE)


@helper
def keep_busy(lanes: Lanes, job: Job, outcomes: Outcomes) -> None:
    cells, empty_cells = scratch(BOARD), scratch(BOARD)
    start, number, branch = start_of(job, 0, cells, empty_cells), 0, 0  # The next playout to begin.
    free = ALL_LANES
    while True:
        while free and number < len(job.starts):
            fill_lanes(lanes, free, start)
            while free and branch < job.each:
                begin(lanes, trailing_zeros(free), job, start, branch)
                free, branch = without_lowest_bit(free), branch + 1
            if branch == job.each:
                number, branch = number + 1, 0
                if number < len(job.starts):
                    start = start_of(job, number, cells, empty_cells)
        if free == ALL_LANES:
            return
        ended = play_round(lanes, job) & ~free
        free |= ended
        while ended:
            finish(lanes, trailing_zeros(ended), job, outcomes)
            ended = without_lowest_bit(ended)


@helper
def run(job: Job, outcomes: Outcomes) -> None:
    lanes = Lanes(
        scratch(BOTH_COPIES),
        scratch(BYTES),
        scratch(BYTES),
        scratch(LANE_WORDS),
        scratch(LANE_WORDS),
        scratch(LANE_COUNTS),
        scratch(LANE_CELLS),
        scratch(LANE_TOTALS),
        scratch(LANE_TOTALS),
    )
    keep_busy(lanes, job, outcomes)


playouts = kernel(run)


@kernel
def slide(cells: Cells, size: int, direction: int) -> int:
    """Make one move in place, with the same board in every lane. Gives its gain."""
    before, boards = worth(cells), scratch(BOTH_COPIES)
    for cell in range(16):
        store(boards, cell * LANES, splat(BYTES, cell_of(cells[cell])))
    tops, none = splat(BYTES, TOP_BYTE_OF[direction]), splat(BYTES, NOWHERE)
    slide_rows(boards, boards[COPY:], size, tops, Spawns(none, none), splat(BYTES, EVERYWHERE))
    for cell in range(16):
        rank = max(boards[COPY + cell * LANES] - TILE, 0)
        cells[at(facing(size, direction), cell // 4, cell % 4)] = rank
    return worth(cells) - before
