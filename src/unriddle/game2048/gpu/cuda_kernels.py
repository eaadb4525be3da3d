"""Playouts and the Monte Carlo player's steps, as the work of one GPU thread each. 4x4 only."""

from typing import NamedTuple

import numpy as np

from unriddle.compute.gpu import gpu_kernel
from unriddle.game2048.chance import draw_at, move_stream
from unriddle.game2048.engines.array import facing, slide_left, spawn, upright
from unriddle.game2048.engines.jobs import Job, Outcomes, record
from unriddle.game2048.gpu.word_rules import (
    Columns,
    columns_of,
    differs,
    is_over,
    merge,
    pack,
    turn,
    worth_and_top,
)
from unriddle.game2048.gpu.word_rules import spawn as spawn_in_words
from unriddle.game2048.ranks import copy
from unriddle.game2048.reference import OPENING_TILES
from unriddle.native import Array, Array2D, helper
from unriddle.native.bits import i64
from unriddle.native.random import split

TURNS = 16  # Between checks for a playout's end, which make a warp's threads diverge.
PARTS = 32  # A start's scores are summed by a warp's worth of threads.


class GpuGames(NamedTuple):
    """Games that move together. The last four arrays are indexed by `4 * game + direction`."""

    cells: Array2D[np.uint8]
    streams: Array[np.uint64]
    scores: Array[np.int64]
    lengths: Array[np.int64]
    afterstates: Array2D[np.uint8]  # All empty for an illegal move.
    move_streams: Array[np.uint64]
    gains: Array[np.int64]  # -1 for an illegal move.
    subtotals: Array2D[np.int64]


@helper
def deal(start: Columns, stream: int, dealt: int) -> tuple[Columns, int]:
    board, fours = start, 0
    for number in range(dealt):
        board, four = spawn_in_words(board, draw_at(stream, number), True)
        fours += four
    return board, fours


@helper
def play_round(board: Columns, stream: int, first: int, allowed: int) -> tuple[Columns, int, int]:
    """The board after `TURNS` turns or `allowed` moves, with the moves made and the 4s spawned."""
    moves, fours = 0, 0
    for number in range(TURNS):
        draw = draw_at(stream, first + number)
        turned = turn(board, draw)
        slid = merge(pack(turned))
        moved = differs(turned, slid)
        board, four = spawn_in_words(slid, draw, moved)
        moves, fours = moves + moved, fours + four
        if moves == allowed:
            break
    return board, moves, fours


@gpu_kernel
def playouts(thread: int, job: Job, stride: int, outcomes: Outcomes) -> None:
    """`stride` threads share each start, and each plays every `stride`th of its playouts.

    One loop runs through all of a thread's playouts. With a loop for each, a whole warp would wait
    for its longest game every time. An empty start that gets one tile is an illegal move: skip it.
    """
    number, branch = thread // stride, thread % stride
    start = columns_of(job.starts[number])
    unearned, top = worth_and_top(start)
    board, stream, fours, length, next_turn = start, split(0, 0), 0, 0, 0
    while (top or job.dealt == OPENING_TILES) and branch < job.each:
        if next_turn == 0:
            stream = split(job.streams[number], job.first + branch)
            board, fours = deal(start, stream, job.dealt)
            length, next_turn = 0, job.dealt
        board, moves, new_fours = play_round(board, stream, next_turn, job.depth - length)
        length, fours, next_turn = length + moves, fours + new_fours, next_turn + TURNS
        if length == job.depth or is_over(board):
            worth, top = worth_and_top(board)
            record(outcomes, number * job.each + branch, worth - unearned - 4 * fours, length, top)
            branch, next_turn = branch + stride, 0


@gpu_kernel
def try_move(thread: int, games: GpuGames, last_rank: int) -> None:
    """A game that has a tile of `last_rank` has no move."""
    game, direction = thread // 4, thread % 4
    after = games.afterstates[thread]
    copy(after, games.cells[game])
    games.move_streams[thread] = move_stream(games.streams[game], games.lengths[game], direction)
    before, top = worth_and_top(columns_of(games.cells[game]))
    if top < last_rank and slide_left(after, facing(4, direction)):
        games.gains[thread] = worth_and_top(columns_of(after))[0] - before
    else:
        games.gains[thread] = -1
        for cell in range(16):
            after[cell] = 0


@gpu_kernel
def add_scores(thread: int, games: GpuGames, branches: int, scores: Array[np.int64]) -> None:
    move, part = thread // PARTS, thread % PARTS
    total = 0
    if games.gains[move] >= 0:
        for branch in range(part, branches, PARTS):
            total += games.gains[move] + scores[move * branches + branch]
    games.subtotals[move, part] = total


@gpu_kernel
def make_best_move(game: int, games: GpuGames) -> None:
    best, best_total = -1, -1
    for move in range(4 * game, 4 * game + 4):
        total = 0
        for part in range(PARTS):
            total += games.subtotals[move, part]
        if games.gains[move] >= 0 and total > best_total:
            best, best_total = move, total
    if best >= 0:
        copy(games.cells[game], games.afterstates[best])
        draw = draw_at(games.streams[game], OPENING_TILES + i64(games.lengths[game]))
        spawn(games.cells[game], upright(4), draw)
        games.scores[game] += games.gains[best]
        games.lengths[game] += 1
