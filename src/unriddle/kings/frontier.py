"""The kernel for any number of kings: a transfer that decides one square at a time.

The *frontier* is the width + 1 squares decided last. In the order drawn, neighbours on it
touch, so it never has kings at two positions running:

        . . 2 3 4 5        the row above
        0 1 * . . .        the row being decided, rightwards; * is next, and takes position 2

Such patterns are numbered densely by giving position p the weight F(p) = 1, 2, 3, 5, 8, ...
(Zeckendorf's numbering). The new square takes the place of the one that it frees, so the
counts change in place, in pairs F(p) apart, and the pairs come in consecutive runs:

    without a king at p  =  without + with
    with a king at p     =  without, if the square diagonally ahead, at p + 2, is empty

After a row, the square left over is dropped, and the next row runs the other way.
To count kings, each number of them has a plane, and placing one moves up a plane.
"""

from typing import NamedTuple

import numpy as np

from unriddle.kings.arcs import add_mod
from unriddle.native import Array, Array2D, Const, helper, kernel
from unriddle.native.bits import u32


class Frontier(NamedTuple):
    """The counts by number of kings and pattern. With one plane, kings go uncounted."""

    counts: Array2D[np.uint32]
    weights: Const[Array[np.int64]]
    width: int
    length: int
    prime: int


class Move(NamedTuple):
    """How one square changes each run of pairs: in how many of the first pairs a king fits."""

    position: int
    room: int
    room_when_blocked: int  # by a king at position + 2


def weights_for(width: int) -> list[int]:
    """F(0) to F(width + 2). F(p) is also the number of patterns on p positions."""
    weights = [1, 2]
    while len(weights) < width + 3:
        weights.append(weights[-1] + weights[-2])
    return weights


@helper
def _patterns_on(frontier: Frontier, positions: int) -> int:
    return frontier.weights[max(positions, 0)]


@helper
def _move(frontier: Frontier, row: int, turn: int) -> Move:
    """A row's move number `turn`. The one after its last square drops the square left over."""
    rightwards = row & 1 == 0
    position = turn if rightwards else frontier.width - turn
    if turn == frontier.width:
        return Move(position, 0, 0)
    if rightwards:
        return Move(position, _patterns_on(frontier, position - 1), 0)
    room = _patterns_on(frontier, position - 2)
    return Move(position, room, room)


@helper
def _next_pattern(pattern: int) -> int:
    """The next number with no two ones running."""
    free = ~(pattern >> 1)
    return (pattern - free) & free


@helper
def _run_holding(frontier: Frontier, position: int, index: int) -> tuple[int, int]:
    """Pattern number `index` from position + 2 up, and the first index that shares that part."""
    upper, start = 0, 0
    for place in range(frontier.width, position + 1, -1):
        upper *= 2
        if start + frontier.weights[place] <= index:
            upper, start = upper + 1, start + frontier.weights[place]
    return upper, start


@helper
def _apply(frontier: Frontier, move: Move, plane: int, fewer: int, first: int, stop: int) -> None:
    """Make a move on one plane. A king that is placed comes from the plane `fewer`."""
    counts, source = frontier.counts[plane], frontier.counts[max(fewer, 0)]
    apart, run = frontier.weights[move.position], _patterns_on(frontier, move.position - 1)
    upper, start = _run_holding(frontier, move.position, first)
    while start < stop:
        blocked = upper & 1
        room = 0 if fewer < 0 else move.room_when_blocked if blocked else move.room
        for i in range(max(start, first), min(start + run, stop)):
            placed = source[i] if i < start + room else u32(0)
            counts[i] = add_mod(counts[i], counts[i + apart], frontier.prime)
            counts[i + apart] = placed
        start += frontier.weights[move.position + 2 - blocked]
        upper = _next_pattern(upper)


@helper
def _planes_in_play(frontier: Frontier, row: int) -> tuple[int, int]:
    """The fewest kings so far that can still reach the goal, and the most that fit so far."""
    goal, across = len(frontier.counts) - 1, (frontier.width + 1) // 2
    still_fit = (frontier.length - row + 1) // 2 * across
    return max(goal - still_fit, 0), min(goal, (row // 2 + 1) * across)


@kernel
def make_moves(frontier: Frontier, first_move: int, moves: int, first: int, stop: int) -> None:
    """Make some moves, of width + 1 to a row, on the patterns from `first` up to `stop`.

    More than one move needs all the patterns.
    """
    gain = 1 if len(frontier.counts) > 1 else 0
    for number in range(first_move, first_move + moves):
        row, turn = divmod(number, frontier.width + 1)
        move = _move(frontier, row, turn)
        fewest, most = _planes_in_play(frontier, row)
        for plane in range(most, fewest - 1, -1):
            _apply(frontier, move, plane, plane - gain, first, stop)
