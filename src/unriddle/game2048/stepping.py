"""The kernels under `Batch`: 4x4 by the branchless vector rules, other sizes by the array's."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from unriddle.game2048 import array, simd_rules
from unriddle.game2048.chance import draw
from unriddle.game2048.ranks import Cells, worth
from unriddle.game2048.reference import OPENING_TILES
from unriddle.game2048.simd_rules import BOARD, FACE, FACE_BACK
from unriddle.native import U64, Array, Array2D, Const, helper, kernel
from unriddle.native.random import split
from unriddle.native.vectors import load, store

Step = tuple[bool, int, int]  # Whether a tile moved, the gain, and a bit for each legal move.

FLAGS = np.array([[bits >> d & 1 for d in range(4)] for bits in range(16)], np.uint8)
FLAG_WORDS = FLAGS.view(np.uint32).ravel()  # Four bits as four bytes, which NumPy reads as bools.


class State(NamedTuple):
    size: int
    seed: U64
    cells: Array2D[np.uint8]
    legal: Array[np.uint32]
    scores: Array[np.int64]
    lengths: Array[np.int64]
    streams: Array[np.uint64]
    next_games: Array[np.int64]


@kernel
def restart(state: State, which: Const[Array[np.uint8]]) -> None:
    for board in range(len(which)):
        if which[board]:
            cells, stream = state.cells[board], split(state.seed, state.next_games[board])
            for cell in range(len(cells)):
                cells[cell] = 0
            array.deal(cells, state.size, stream, OPENING_TILES)
            state.legal[board] = FLAG_WORDS[array.legal_moves(cells, state.size)]
            state.streams[board], state.scores[board], state.lengths[board] = stream, 0, 0
            state.next_games[board] += len(which)


@helper
def move_any(cells: Cells, size: int, direction: int, luck: int) -> Step:
    before = worth(cells)
    moved = array.slide_left(cells, array.facing(size, direction))
    gain = worth(cells) - before
    if moved:
        array.spawn(cells, array.upright(size), luck)
    return moved, gain, array.legal_moves(cells, size)


@helper
def move_4x4(cells: Cells, size: int, direction: int, luck: int) -> Step:
    before = load(BOARD, cells, 0)
    packed = simd_rules.pack(simd_rules.reordered(before, FACE, direction))
    slid = simd_rules.reordered(simd_rules.pack(simd_rules.merge(packed)), FACE_BACK, direction)
    moved = simd_rules.differs(slid, before)
    after, _ = simd_rules.spawn(slid, luck, moved)
    store(cells, 0, after)
    return moved, simd_rules.gain(packed), simd_rules.legal_moves(after)


def _stepper(
    move: Callable[[Cells, int, int, int], Step],
) -> Callable[[State, Array[np.int64], Array[np.int64]], bool]:
    @kernel
    def step(state: State, directions: Const[Array[np.int64]], gains: Array[np.int64]) -> bool:
        """Step every board. If a direction is out of range, step none, and give False."""
        stray_bits = 0
        for board in range(len(directions)):
            stray_bits |= directions[board] & ~3
        if stray_bits:
            return False
        for board in range(len(directions)):
            luck = draw(state.streams[board], OPENING_TILES + state.lengths[board])
            moved, gain, legal = move(state.cells[board], state.size, directions[board] & 3, luck)
            gains[board], state.legal[board] = gain, FLAG_WORDS[legal]
            state.scores[board] += gain
            state.lengths[board] += moved
        return True

    return step


step_any, step_4x4 = _stepper(move_any), _stepper(move_4x4)
