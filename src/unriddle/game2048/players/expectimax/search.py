"""The search of `reference.py`, compiled, for any evaluator of afterstates.

Opening a node writes all its children at once. A 4 is a greater surprise than a 2, so those that
need a search come first. The rest are leaves, and are evaluated in one batch. Each pending child
that the table lacks is opened in its turn, one level down. The stack belongs to the caller, so a
search can stop after any node, and go on later.

Threads all search the same root and share the table, each starting at another place in every
pending list. What one has finished the others find, and all reach the same values.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from unriddle.game2048.chance import Stream
from unriddle.game2048.players.afterstates import CHILDREN, board_at, spawned
from unriddle.game2048.players.expectimax.reference import ODDS
from unriddle.game2048.players.expectimax.stack import (
    FOURS,
    IDLE,
    LEVEL,
    LOWEST,
    MOVES,
    OPENED,
    SURPRISE,
    Stack,
    add_moves,
    add_pending,
    add_spawns,
    current,
    gaps_of,
    settle,
    start_level,
)
from unriddle.game2048.players.expectimax.table import Key, Transpositions, depth_of, insert, probe
from unriddle.game2048.ranks import Cells
from unriddle.game2048.reference import OPENING_TILES
from unriddle.native import U64, Array, Array2D, Const, Kernel, helper, kernel
from unriddle.native.hints import unlikely
from unriddle.native.vectors import Vector, store

TWOS_IN_TEN, FOURS_IN_TEN = ODDS.values()


class Search(NamedTuple):
    """An evaluator's kernels. Each stops after `work` nodes, and says whether it has finished."""

    solve: Kernel[..., bool]
    play: Kernel[..., bool]
    solve_all: Kernel[..., bool]


@cache
def compile_search(
    model_type: Any, evaluate: Callable[..., None], evaluate_lost: Callable[..., int]
) -> Search:
    """The search for an evaluator, which is two helpers and the type of their first argument.

    `evaluate(model, boards, values, first, end)` adds to the values of a range of children, and
    `evaluate_lost(model, board)` values a board with no move. Both stay within ±`LOWEST`.
    """

    @helper
    def open_root(stack: Stack, table: Transpositions, model: Any, cells: Cells) -> None:
        start_level(stack, 0, 0)
        add_moves(stack, board_at(cells, 0))
        if stack.plies > 1:
            add_pending(stack, table, 0, 0, 4, stack.plies - 1, stack.allowance)
        else:
            evaluate(model, stack.boards, stack.values, 0, 4)

    @helper
    def open_node(
        stack: Stack, table: Transpositions, model: Any, level: int, after: Vector, key: Key
    ) -> None:
        (plies, allowance), gaps = depth_of(key), gaps_of(after)
        start_level(stack, level, gaps)
        first = leaves = level * CHILDREN
        add_spawns(stack, first, first + 4 * gaps, after)
        for four in range(2):
            left = allowance - SURPRISE[gaps, four]
            if plies > 1 and left >= 0:
                add_pending(stack, table, level, leaves, leaves + 4 * gaps, plies - 1, left)
                leaves += 4 * gaps
        evaluate(model, stack.boards, stack.values, leaves, first + 8 * gaps)

    @helper
    def best_value(stack: Stack, model: Any, child: int) -> int:
        values = stack.values
        best = max(values[child], values[child + 1], values[child + 2], values[child + 3])
        if unlikely(best < LOWEST):  # Nothing moved, so each child is the board itself.
            return evaluate_lost(model, board_at(stack.boards, child))
        return best

    @helper
    def node_value(stack: Stack, model: Any, level: int) -> int:
        gaps, total = stack.gaps[level], 0
        for gap in range(gaps):
            child = level * CHILDREN + 4 * gap
            total += TWOS_IN_TEN * best_value(stack, model, child)
            total += FOURS_IN_TEN * best_value(stack, model, child + 4 * gaps)
        return total // (10 * gaps)

    @helper
    def search(stack: Stack, table: Transpositions, model: Any, cells: Cells, limit: int) -> bool:
        """Search until the root's moves have their values, or `limit` nodes have been opened."""
        level = stack.counters[LEVEL]
        if level == IDLE:
            level = 0
            open_root(stack, table, model, cells)
        while level != IDLE and stack.counters[OPENED] < limit:
            if stack.settled[level] < stack.waiting[level]:
                child, key = current(stack, level)
                known, value = probe(table, key)
                if known:
                    settle(stack, level, child, value)
                else:
                    level += 1
                    open_node(stack, table, model, level, board_at(stack.boards, child), key)
            else:
                level -= 1
                if level != IDLE:
                    child, key = current(stack, level)
                    value = node_value(stack, model, level + 1)
                    insert(table, key, value)
                    settle(stack, level, child, value)
        stack.counters[LEVEL] = level
        return level == IDLE

    @kernel
    def solve(
        stack: Stack, table: Transpositions, model: model_type, cells: Const[Cells], work: int
    ) -> bool:
        """Leave the value of each move in `stack.values`."""
        return search(stack, table, model, cells, stack.counters[OPENED] + work)

    @kernel
    def play(
        stack: Stack,
        table: Transpositions,
        model: model_type,
        cells: Cells,
        stream: U64,
        moves: int,
        directions: Array[np.uint8],
        work: int,
    ) -> bool:
        """Play on from a game's position after `moves`, until it ends or `directions` is full."""
        limit = stack.counters[OPENED] + work
        while search(stack, table, model, cells, limit):
            best, made = best_direction(stack.values), stack.counters[MOVES]
            if stack.values[best] < LOWEST:
                return True
            directions[made] = best
            make_move(stack, cells, best, stream, moves + made)
            if made + 1 == len(directions):
                return True
        return False

    @kernel
    def solve_all(
        stack: Stack,
        table: Transpositions,
        model: model_type,
        boards: Const[Array2D[np.uint8]],
        values: Array2D[np.int32],
        work: int,
    ) -> bool:
        """Write the values of each board's moves. `MOVES` counts the boards that are done."""
        limit = stack.counters[OPENED] + work
        while stack.counters[MOVES] < len(boards):
            done = stack.counters[MOVES]
            if not search(stack, table, model, boards[done], limit):
                return False
            for direction in range(4):
                values[done, direction] = stack.values[direction]
            stack.counters[MOVES] += 1
        return True

    return Search(solve, play, solve_all)


@helper
def best_direction(values: Array[np.int32]) -> int:
    """The first of the root's best moves."""
    best = 0
    for direction in range(1, 4):
        if values[direction] > values[best]:
            best = direction
    return best


@helper
def make_move(stack: Stack, cells: Cells, direction: int, stream: Stream, move: int) -> None:
    board, four = spawned(board_at(stack.boards, direction), stream, OPENING_TILES + move)
    store(cells, 0, board)
    stack.counters[MOVES] += 1
    stack.counters[FOURS] += four
