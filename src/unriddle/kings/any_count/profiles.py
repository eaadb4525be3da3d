"""The kernel for any number of kings: dynamic programming over a broken profile.

The *profile* is the width + 1 squares decided last. In the order drawn, neighbours on it
touch, so it never has kings at two adjacent positions:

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

from unriddle.kings.modular.arithmetic import add_mod
from unriddle.native import Array, Array2D, Const, helper, kernel
from unriddle.native.bits import u32


class Profiles(NamedTuple):
    """The counts by number of kings and pattern. With one plane, kings go uncounted."""

    counts: Array2D[np.uint32]
    weights: Const[Array[np.int64]]
    width: int
    length: int
    prime: int


class Update(NamedTuple):
    """What deciding one square does: a king fits in the first `fitting` pairs of each run."""

    position: int
    fitting: int
    fitting_if_blocked: int  # by a king at position + 2


def weights_for(width: int) -> list[int]:
    """F(0) to F(width + 2). F(p) is also the number of patterns on p positions."""
    weights = [1, 2]
    while len(weights) < width + 3:
        weights.append(weights[-1] + weights[-2])
    return weights


@helper
def _patterns_on(profiles: Profiles, positions: int) -> int:
    return profiles.weights[max(positions, 0)]


@helper
def _update(profiles: Profiles, row: int, turn: int) -> Update:
    """A row's update number `turn`. The one after its last square drops the square left over."""
    rightwards = row & 1 == 0
    position = turn if rightwards else profiles.width - turn
    if turn == profiles.width:
        return Update(position, 0, 0)
    if rightwards:
        return Update(position, _patterns_on(profiles, position - 1), 0)
    fitting = _patterns_on(profiles, position - 2)
    return Update(position, fitting, fitting)


@helper
def _next_pattern(pattern: int) -> int:
    """The next number with no two adjacent ones. Subtracting `free` carries across the rest."""
    free = ~(pattern >> 1)
    return (pattern - free) & free


@helper
def _run_holding(profiles: Profiles, position: int, index: int) -> tuple[int, int]:
    """Pattern number `index` from position + 2 up, and the first index that shares that part."""
    upper, start = 0, 0
    for place in range(profiles.width, position + 1, -1):
        upper *= 2
        if start + profiles.weights[place] <= index:
            upper, start = upper + 1, start + profiles.weights[place]
    return upper, start


@helper
def _apply(
    profiles: Profiles, update: Update, plane: int, fewer: int, first: int, stop: int
) -> None:
    """Make an update on one plane. A king that is placed comes from the plane `fewer`."""
    counts, source = profiles.counts[plane], profiles.counts[max(fewer, 0)]
    apart, run = profiles.weights[update.position], _patterns_on(profiles, update.position - 1)
    upper, start = _run_holding(profiles, update.position, first)
    while start < stop:
        blocked = upper & 1
        fitting = 0 if fewer < 0 else update.fitting_if_blocked if blocked else update.fitting
        for i in range(max(start, first), min(start + run, stop)):
            placed = source[i] if i < start + fitting else u32(0)
            counts[i] = add_mod(counts[i], counts[i + apart], profiles.prime)
            counts[i + apart] = placed
        start += profiles.weights[update.position + 2 - blocked]
        upper = _next_pattern(upper)


@helper
def _planes_in_play(profiles: Profiles, row: int) -> tuple[int, int]:
    """The fewest kings so far that can still reach the goal, and the most that fit so far."""
    goal, across = len(profiles.counts) - 1, (profiles.width + 1) // 2
    still_fit = (profiles.length - row + 1) // 2 * across
    return max(goal - still_fit, 0), min(goal, (row // 2 + 1) * across)


@kernel
def update_profiles(
    profiles: Profiles, first_update: int, updates: int, first: int, stop: int
) -> None:
    """Make some updates, of width + 1 to a row, on the patterns from `first` up to `stop`.

    More than one update needs all the patterns.
    """
    gain = 1 if len(profiles.counts) > 1 else 0
    for number in range(first_update, first_update + updates):
        row, turn = divmod(number, profiles.width + 1)
        update = _update(profiles, row, turn)
        fewest, most = _planes_in_play(profiles, row)
        for plane in range(most, fewest - 1, -1):
            _apply(profiles, update, plane, plane - gain, first, stop)
