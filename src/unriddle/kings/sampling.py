"""Placements drawn at random, each with exactly the same chance.

Mostly that means counting the ways to reach every row in exact integers, and then choosing
rows from the last to the first, each in proportion to its ways. A wide full board has too
many rows for that. There, draw every row's and column's split, until no kings clash.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from random import Random

import numpy as np

from unriddle.compute.memory import Memory, require
from unriddle.compute.threads import stop_if_cancelled
from unriddle.kings.full.numpy_step import Layer, next_layer
from unriddle.kings.limits import board_name
from unriddle.kings.problem import Placement, Problem, halves, images, trivial_count, upper_bound
from unriddle.kings.reference import pushed_down
from unriddle.native.bits import has_bit

_WIDEST_COUNTED = 10  # blocks
_MOST_BLOCKS_DRAWN = 26 * 26  # where one draw in 10^8 or so is free of clashes
_DRAWS_AT_ONCE = 1 << 15
_INT_BYTES = 40  # an integer in an array, before its digits


def samples(problem: Problem, distinct: bool, rng: Random, memory: Memory) -> Iterator[Placement]:
    """Random placements without end. There must be at least one to draw."""
    while trivial_count(problem):
        yield ()
    tall = problem.upright()
    for drawn in _on_tall_board(tall, rng, memory):
        placement = tuple(sorted(drawn if tall == problem else (square[::-1] for square in drawn)))
        if not distinct:
            yield placement
        elif rng.randrange(len(alike := images(placement, problem))) == 0:
            yield min(alike)  # a class of n is drawn n times as often, so keep one draw in n


def _on_tall_board(problem: Problem, rng: Random, memory: Memory) -> Iterator[Placement]:
    width, length = problem.columns // 2, problem.rows // 2
    kings = problem.kings
    if kings and problem.columns > _WIDEST_COUNTED and kings**2 <= 8 * width * length:
        return _scattered(problem, kings, rng)
    if not problem.is_full:
        return _by_squares(problem, rng, memory)
    if problem.has_odd_side:
        return _in_free_lines(problem, rng)
    if width > _WIDEST_COUNTED and width * length <= _MOST_BLOCKS_DRAWN:
        return _by_rejection(width, length, rng)
    return _by_blocks(problem, rng, memory)


def _choose(weights: Layer, rng: Random) -> int:
    """An index, with a chance in proportion to its weight."""
    totals = list(accumulate(weights))
    return bisect_right(totals, rng.randrange(totals[-1]))


def _require(entries: int, bits: int, problem: Problem, memory: Memory) -> None:
    require(entries * (_INT_BYTES + bits // 7), f"sampling {board_name(problem)}", memory)


def _from_splits(of_rows: Sequence[int], of_columns: Sequence[int]) -> Placement:
    """The full placement with so many left kings in each row, and high kings in each column."""
    return tuple(
        (2 * row + (row >= high), 2 * column + (column >= left))
        for row, left in enumerate(of_rows)
        for column, high in enumerate(of_columns)
    )


def _in_free_lines(problem: Problem, rng: Random) -> Iterator[Placement]:
    """A full board with an odd side, where the splits are independent."""

    def splits(lines: int, squares: int) -> list[int]:
        blocks = halves(squares)
        return [blocks if squares % 2 else rng.randint(0, blocks) for _ in range(halves(lines))]

    rows, columns = problem[:2]
    while True:
        yield _from_splits(splits(rows, columns), splits(columns, rows))


def _scattered(problem: Problem, kings: int, rng: Random) -> Iterator[Placement]:
    """A few kings on a wide board: draw their squares until none touch."""
    ahead = ((0, 1), (1, -1), (1, 0), (1, 1))
    while True:
        stop_if_cancelled()
        numbers = rng.sample(range(problem.rows * problem.columns), kings)
        drawn = {divmod(number, problem.columns) for number in numbers}
        if not any((r + down, c + right) in drawn for r, c in drawn for down, right in ahead):
            yield tuple(drawn)


def _by_rejection(width: int, length: int, rng: Random) -> Iterator[Placement]:
    """Draw all the splits of many full boards at once, and keep those where no kings touch."""
    draws = np.random.default_rng(rng.getrandbits(128))
    gaps = np.arange(1, length, dtype=np.uint8)[:, None]  # between two rows of blocks
    while True:
        stop_if_cancelled()
        rows = draws.integers(0, width + 1, (length, _DRAWS_AT_ONCE), np.uint8)
        columns = draws.integers(0, length + 1, (1, _DRAWS_AT_ONCE), np.uint8)
        for gap in range(1, width):  # most draws clash within a few columns
            before, after = columns[-1], draws.integers(0, length + 1, rows.shape[1], np.uint8)
            falling = (rows[:-1] < gap) & (gap < rows[1:]) & (before < gaps) & (gaps < after)
            rising = (rows[:-1] > gap) & (gap > rows[1:]) & (before > gaps) & (gaps > after)
            alive = ~(falling | rising).any(axis=0)
            rows, columns = rows.compress(alive, 1), np.vstack([columns, after]).compress(alive, 1)
        yield from map(_from_splits, rows.T.tolist(), columns.T.tolist())


def _by_blocks(problem: Problem, rng: Random, memory: Memory) -> Iterator[Placement]:
    """Choose rows of blocks, on a full board with even sides."""
    width, length = problem.columns // 2, problem.rows // 2
    entries = ((length + 2) * (width + 1)) << width
    _require(entries, upper_bound(problem).bit_length() // 2, problem, memory)
    ways = [np.ones((width + 1, 1 << width), object)]
    while len(ways) < length:
        ways.append(next_layer(ways[-1].copy()))
    lows = np.arange(1 << width)
    while True:
        of_rows, of_columns = [], [length] * width
        leads_on = np.ones(ways[0].shape, bool)
        for layer in reversed(ways):
            choices = np.flatnonzero(leads_on)
            split, low = divmod(int(choices[_choose(layer.ravel()[choices], rng)]), 1 << width)
            of_rows.append(split)
            of_columns = [high - has_bit(low, column) for column, high in enumerate(of_columns)]
            leads_on = np.array([pushed_down(s, lows, split) & ~low == 0 for s in range(width + 1)])
        yield _from_splits(of_rows[::-1], of_columns)


def _by_squares(problem: Problem, rng: Random, memory: Memory) -> Iterator[Placement]:
    """Choose rows of squares. A count has a field of bits for each number of kings."""
    length, width, kings = problem[:3]
    field = upper_bound(problem._replace(kings=None)).bit_length()
    gain, fields = (0, 1) if kings is None else (field, kings + 1)
    _require(
        (length + 2 * width) * _pattern_counts(width)[width], field * fields // 2, problem, memory
    )
    rows = _patterns(width)
    ways = list(_ways_into_rows(width, length, gain, (1 << (field * fields)) - 1))
    while True:
        placement, attacked, left = [], 0, kings or 0
        for number in reversed(range(length)):
            choices = np.flatnonzero(rows & attacked == 0)
            weights = (ways[number][choices] >> (gain * left)) & ((1 << field) - 1)
            row = int(rows[choices[_choose(weights, rng)]])
            placement += [(number, column) for column in range(width) if has_bit(row, column)]
            attacked, left = row | (row << 1) | (row >> 1), left - row.bit_count()
        yield tuple(placement)


def _pattern_counts(width: int) -> list[int]:
    """How many patterns there are on 0 to `width` positions: 1, 2, 3, 5, 8, ..."""
    counts = [1, 2]
    while len(counts) <= width:
        counts.append(counts[-1] + counts[-2])
    return counts


def _patterns(positions: int) -> Layer:
    """The numbers of so many bits with no two adjacent ones, in order."""
    shorter, patterns = np.zeros(1, np.int64), np.zeros(1, np.int64)
    for position in range(positions):
        shorter, patterns = patterns, np.concatenate([patterns, shorter | (1 << position)])
    return patterns


def _ways_into_rows(width: int, length: int, gain: int, kept: int) -> Iterator[Layer]:
    """Decide a square at a time, by the pattern of the last width + 1. A king shifts by `gain`.

    A king at position p adds the number of patterns on p positions to a pattern's index.
    """
    patterns, weights = _patterns(width + 1), _pattern_counts(width)
    with_king = [np.flatnonzero(patterns & (1 << position)) for position in range(width + 1)]
    as_row_above = np.searchsorted(patterns, patterns[: weights[width]] << 1)
    row = np.zeros(weights[width], object)
    row[0] = 1
    for _ in range(length):
        ways = np.zeros(len(patterns), object)
        ways[as_row_above] = row
        for position, taken in enumerate(with_king):
            stop_if_cancelled()
            empty = ways[taken - weights[position]]
            ways[taken - weights[position]] += ways[taken]
            blocked = patterns[taken] & (1 << (position + 2))
            ways[taken] = np.where(blocked, 0, (empty << gain) & kept)
        row = ways[: weights[width]].copy()
        yield row
