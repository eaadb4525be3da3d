"""A board's value as the sum of a table's entries for its four rows and four columns.

A line is good when it has gaps, tiles that can merge, few large tiles, and ranks that only rise or
only fall. The terms and their weights are those of Robert Xiao's 2048-ai.
A line's number in the table is its ranks read as digits in base `RANKS`.
"""

from functools import cache

import numpy as np

from unriddle.game2048.engines.simd_rules import TRANSPOSE
from unriddle.game2048.players.afterstates import (
    CELLS,
    CHILDREN,
    TOP_RANK,
    TWIN_ROWS,
    TWINS,
    Twins,
    for_twins,
    top_rank,
)
from unriddle.game2048.ranks import Cells
from unriddle.native import Array, helper, kernel
from unriddle.native.hints import scratch
from unriddle.native.vectors import (
    Vector,
    VectorType,
    concatenate,
    load,
    reinterpret,
    shuffle,
    store,
)

Line = tuple[int, int, int, int]

RANKS = TOP_RANK + 5  # Sixteen of the largest tile could merge into one.
GAP, MERGE, DISORDER = 270, 700, 47
BULK = np.array([round(11 * rank**3.5) for rank in range(RANKS)])
LEAST_LOSS = 1_600_000

COLUMNS = for_twins(TRANSPOSE)
PAIRS = VectorType(np.uint16, 16)
CHILD_LINES = VectorType(np.uint32, 4 * CHILDREN)


@helper
def mergeable(line: Line) -> int:
    """How many of the line's tiles have an equal neighbour once its gaps are closed."""
    count, previous, run = 0, 0, 0
    for rank in line:
        if rank != 0:
            run = run + 1 if rank == previous else 1
            count += 2 if run == 2 else 1 if run > 2 else 0
            previous = rank
    return count


@helper
def height(rank: int) -> int:
    return rank * rank * rank * rank


@helper
def disorder(line: Line) -> int:
    """The line's total rise or its total fall, whichever is less."""
    rise, fall = 0, 0
    for place in range(3):
        step = height(line[place + 1]) - height(line[place])
        rise, fall = rise + max(step, 0), fall + max(-step, 0)
    return min(rise, fall)


@helper
def line_value(line: Line) -> int:
    value = MERGE * mergeable(line) - DISORDER * disorder(line)
    for rank in line:
        value += GAP if rank == 0 else -BULK[rank]
    return value


@helper
def loss(top: int) -> int:
    """What losing costs. It outgrows the disorder of large tiles, or losing would score better."""
    return max(LEAST_LOSS, 2 * DISORDER * height(top))


@kernel
def fill(table: Array[np.int32]) -> None:
    for d in range(RANKS):
        for c in range(RANKS):
            for b in range(RANKS):
                for a in range(RANKS):
                    table[a + RANKS * (b + RANKS * (c + RANKS * d))] = line_value((a, b, c, d))


@cache
def line_table() -> Array[np.int32]:
    table = np.empty(RANKS**4, np.int32)
    fill(table)
    return table


@helper
def row_numbers(twins: Twins) -> Vector:
    """The rows' places in the table. A byte is a digit in base 256, so each step rebases two."""
    pairs = reinterpret(PAIRS, twins)
    rows = reinterpret(TWIN_ROWS, pairs - (pairs >> 8) * (2**8 - RANKS))
    return (rows & 0xFFFF) + (rows >> 16) * RANKS**2


@helper
def evaluate(
    table: Array[np.int32], boards: Cells, values: Array[np.int32], first: int, end: int
) -> None:
    """Add the heuristic to the values of an even number of boards.

    The numbers go through memory, because loading one is cheaper than taking it from a vector.
    """
    rows, columns = scratch(CHILD_LINES), scratch(CHILD_LINES)
    for index in range(first, end, 2):
        twins = load(TWINS, boards, index * CELLS)
        store(rows, 4 * (index - first), row_numbers(twins))
        store(columns, 4 * (index - first), row_numbers(shuffle(twins, COLUMNS)))
    for index in range(first, end):
        total, at = 0, 4 * (index - first)
        for line in range(4):
            total += table[rows[at + line]] + table[columns[at + line]]
        values[index] += total


@helper
def evaluate_lost(table: Array[np.int32], board: Vector) -> int:
    lines, total = row_numbers(concatenate(board, shuffle(board, TRANSPOSE))), 0
    for line in range(8):
        total += table[lines[line]]
    return total - loss(top_rank(board))
