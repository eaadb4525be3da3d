"""One thread's search, as arrays: a level for each ply, with the children of one node on each.

A *node* is an afterstate. Its *children* are the four afterstates that follow each spawn, those of
the 2s before those of the 4s:

    2 in 1st gap   2 in 2nd gap   …   4 in 1st gap   …
    u r d l        u r d l            u r d l

Every level has room for `CHILDREN` children, and those of level 0 are the root's four moves. The
children that need a search of their own are on the level's *pending* list.
"""

from typing import NamedTuple

import numpy as np

from unriddle.game2048.players.afterstates import (
    CELLS,
    CHILDREN,
    TWINS,
    board_at,
    store_afterstates,
    store_twin_afterstates,
)
from unriddle.game2048.players.expectimax.reference import NO_CUTOFF, ODDS, surprise
from unriddle.game2048.players.expectimax.table import (
    Key,
    Transpositions,
    key_of,
    packed_depth,
    prefetch_entry,
)
from unriddle.game2048.ranks import Cells
from unriddle.native import Array, helper
from unriddle.native.bits import i32, popcount, trailing_zeros, without_lowest_bit
from unriddle.native.vectors import Vector, bitmask, concatenate, load, shuffle, store

MOST_PLIES = 16
ILLEGAL = -(2**30)  # A child's value starts at this if it is no move, and otherwise at 0.
LOWEST = ILLEGAL // 2  # Once evaluated, a legal child is above this and an illegal one below.
IDLE = -1  # The level between searches.
WHOLE_LIST = 256  # A thread starts `offset / WHOLE_LIST` of the way down each pending list.

LEVEL, OPENED, MOVES, FOURS = range(4)  # The counters.

SURPRISE = np.array([[surprise(tile, gaps or 1) for tile in ODDS] for gaps in range(CELLS + 1)])
SPAWNS = np.hstack([np.eye(CELLS), 2 * np.eye(CELLS)]).astype(np.uint8).ravel()  # Twins, by cell.


def _canonical_depths() -> Array[np.uint16]:
    """A packed depth by plies, allowance and gaps.

    Depths that give a node the same tree map to the same one, so that they share a table entry.
    """
    plies, allowance, _ = np.ogrid[:MOST_PLIES, : NO_CUTOFF + 1, :1]
    plies, allowance = plies.astype(np.int16), allowance.astype(np.int16)
    two, four = SURPRISE.T.astype(np.int16)
    for_children = np.where(allowance < four, two, four)
    usable = np.where(plies == 2, for_children, np.minimum(allowance, (plies - 1) * four.max()))
    last = (plies <= 1) | (allowance < two)
    return np.where(last, packed_depth(1, 0), packed_depth(plies, usable)).astype(np.uint16)


CANONICAL_DEPTHS = _canonical_depths()


class Stack(NamedTuple):
    plies: int
    allowance: int
    offset: int
    counters: Array[np.int64]
    # For each level:
    gaps: Array[np.int64]
    waiting: Array[np.int64]  # The length of its pending list.
    settled: Array[np.int64]  # How many of those have their values.
    # For each child:
    boards: Cells
    values: Array[np.int32]
    pending: Array[np.int64]  # Three words: a child's index, and its key.


def new_stack(plies: int, allowance: int, start: float = 0) -> Stack:
    """An idle stack, for a thread that starts a share of the way down each pending list."""
    children = plies * CHILDREN
    counters, gaps, waiting, settled = np.zeros((4, MOST_PLIES), np.int64)
    counters[LEVEL] = IDLE
    boards, values = np.empty(children * CELLS, np.uint8), np.empty(children, np.int32)
    pending, offset = np.empty(3 * children, np.int64), int(start * WHOLE_LIST)
    return Stack(
        plies, allowance, offset, counters, gaps, waiting, settled, boards, values, pending
    )


@helper
def gaps_of(board: Vector) -> int:
    return popcount(bitmask(board == 0))


@helper
def start_level(stack: Stack, level: int, gaps: int) -> None:
    stack.gaps[level], stack.waiting[level], stack.settled[level] = gaps, 0, 0
    stack.counters[OPENED] += 1


@helper
def add_moves(stack: Stack, board: Vector) -> None:
    store(stack.values, 0, i32(~store_afterstates(stack.boards, 0, board)) & ILLEGAL)


@helper
def add_spawns(stack: Stack, twos: int, fours: int, after: Vector) -> None:
    """Write a node's children. A 2 and a 4 in the same gap are twins, and move together."""
    gaps, twins = bitmask(after == 0), concatenate(after, after)
    while gaps:
        tiles = load(TWINS, SPAWNS, trailing_zeros(gaps) * TWINS.lanes)
        values = i32(~store_twin_afterstates(stack.boards, twos, fours, twins | tiles)) & ILLEGAL
        store(stack.values, twos, shuffle(values, (0, 1, 2, 3)))
        store(stack.values, fours, shuffle(values, (4, 5, 6, 7)))
        gaps, twos, fours = without_lowest_bit(gaps), twos + 4, fours + 4


@helper
def add_pending(
    stack: Stack,
    table: Transpositions,
    level: int,
    first: int,
    end: int,
    plies: int,
    allowance: int,
) -> None:
    """Put the legal ones among a range of children on the pending list, and fetch their entries."""
    waiting, depths = stack.waiting[level], CANONICAL_DEPTHS[plies, allowance]
    for child in range(first, end):
        board = board_at(stack.boards, child)
        key = key_of(board, depths[gaps_of(board)])
        prefetch_entry(table, key)
        at = 3 * (level * CHILDREN + waiting)
        stack.pending[at], stack.pending[at + 1], stack.pending[at + 2] = child, key[0], key[1]
        waiting += stack.values[child] == 0
    stack.waiting[level] = waiting


@helper
def current(stack: Stack, level: int) -> tuple[int, Key]:
    """The pending child that this thread has come to."""
    waiting = stack.waiting[level]
    place = stack.settled[level] + waiting * stack.offset // WHOLE_LIST
    at = 3 * (level * CHILDREN + (place if place < waiting else place - waiting))
    return stack.pending[at], (stack.pending[at + 1], stack.pending[at + 2])


@helper
def settle(stack: Stack, level: int, child: int, value: int) -> None:
    stack.values[child] = value
    stack.settled[level] += 1
