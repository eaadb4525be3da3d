"""The kernels under `Batch`: 4x4 by the branchless vector rules, other sizes by the array's."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from unriddle.game2048.chance import draw_at
from unriddle.game2048.engines import array, simd_rules
from unriddle.game2048.engines.simd_rules import BOARD, FACE, FACE_BACK, TRANSPOSE
from unriddle.game2048.players.afterstates import store_twin_afterstates
from unriddle.game2048.ranks import Cells, copy
from unriddle.game2048.reference import DOWN, LEFT, OPENING_TILES, RIGHT, UP
from unriddle.native import Array, Array2D, Const, helper, kernel
from unriddle.native.random import split
from unriddle.native.vectors import concatenate, load, shuffle, store

FLAGS = np.array([[(bits >> d) & 1 for d in range(4)] for bits in range(16)], np.uint8)
FLAG_WORDS = FLAGS.view(np.uint32).ravel()  # Four bits as four bytes, which NumPy reads as bools.


class State(NamedTuple):
    size: int
    seeds: Array[np.uint64]
    cells: Array2D[np.uint8]
    legal: Array[np.uint32]
    scores: Array[np.int64]
    lengths: Array[np.int64]
    streams: Array[np.uint64]
    next_games: Array[np.int64]


@kernel
def restart(state: State, which: Const[Array[np.uint8]], starts: Const[Array2D[np.uint8]]) -> None:
    """Start the chosen boards' next games. There is one start for them all, or one for each."""
    start = 0
    for board in range(len(which)):
        if which[board]:
            cells, stream = state.cells[board], split(state.seeds[board], state.next_games[board])
            copy(cells, starts[start])
            start += len(starts) > 1
            if array.top_rank(cells) == 0:
                array.deal(cells, state.size, stream, OPENING_TILES)
            state.legal[board] = FLAG_WORDS[array.legal_moves(cells, state.size)]
            state.streams[board], state.scores[board], state.lengths[board] = stream, 0, 0
            state.next_games[board] += len(which)


@helper
def spawn_any(cells: Cells, size: int, draw: int, wanted: bool) -> None:
    if wanted:
        array.spawn(cells, array.upright(size), draw)


@helper
def slide_4x4(cells: Cells, size: int, direction: int) -> int:
    packed = simd_rules.pack(simd_rules.reordered(load(BOARD, cells, 0), FACE, direction))
    slid = simd_rules.pack(simd_rules.merge(packed))
    store(cells, 0, simd_rules.reordered(slid, FACE_BACK, direction))
    return simd_rules.gain(packed)


@helper
def spawn_4x4(cells: Cells, size: int, draw: int, wanted: bool) -> None:
    store(cells, 0, simd_rules.spawn(load(BOARD, cells, 0), draw, wanted)[0])


@helper
def legal_4x4(cells: Cells, size: int) -> int:
    return simd_rules.legal_moves(load(BOARD, cells, 0))


def _stepper(
    slide: Callable[[Cells, int, int], int],
    spawn: Callable[[Cells, int, int, bool], None],
    legal_moves: Callable[[Cells, int], int],
) -> Callable[[State, Array[np.int64], Array[np.int64]], bool]:
    @kernel
    def step(state: State, directions: Const[Array[np.int64]], gains: Array[np.int64]) -> bool:
        """Step every board. If a direction is out of range, step none, and give False.

        Each board's step is one long chain. In short passes, the CPU overlaps several boards.
        """
        boards, stray_bits = len(directions), 0
        for board in range(boards):
            stray_bits |= directions[board] & ~3
        if stray_bits:
            return False
        for board in range(boards):
            gains[board] = slide(state.cells[board], state.size, directions[board] & 3)
        for board in range(boards):
            moved = (state.legal[board] & FLAG_WORDS[1 << (directions[board] & 3)]) != 0
            draw = draw_at(state.streams[board], OPENING_TILES + state.lengths[board])
            spawn(state.cells[board], state.size, draw, moved)
            state.lengths[board] += moved
        for board in range(boards):
            state.legal[board] = FLAG_WORDS[legal_moves(state.cells[board], state.size)]
            state.scores[board] += gains[board]
        return True

    return step


step_any = _stepper(array.move, spawn_any, array.legal_moves)
step_4x4 = _stepper(slide_4x4, spawn_4x4, legal_4x4)


@kernel
def afterstates_any(state: State, ranks: Cells, gains: Array2D[np.int64]) -> None:
    cells = state.size**2
    for board in range(len(gains)):
        for direction in range(4):
            after = ranks[(4 * board + direction) * cells :][:cells]
            copy(after, state.cells[board])
            gains[board, direction] = array.move(after, state.size, direction)


@kernel
def afterstates_4x4(state: State, ranks: Cells, gains: Array2D[np.int64]) -> None:
    """Two boards move at once. Opposite moves merge the same tiles, so two gains serve all four."""
    for board in range(0, len(gains), 2):
        twin = min(board + 1, len(gains) - 1)
        both = concatenate(load(BOARD, state.cells[board], 0), load(BOARD, state.cells[twin], 0))
        store_twin_afterstates(ranks, 4 * board, 4 * twin, both)
    for board in range(len(gains)):
        before = load(BOARD, state.cells[board], 0)
        across, down = simd_rules.pack(before), simd_rules.pack(shuffle(before, TRANSPOSE))
        gains[board, UP] = gains[board, DOWN] = simd_rules.gain(down)
        gains[board, LEFT] = gains[board, RIGHT] = simd_rules.gain(across)
