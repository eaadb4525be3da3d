"""A 500×500 grid in which each cell has a price to enter."""

import random
from collections.abc import Iterator

Cell = tuple[int, int]

SIDE = 500
_random = random.Random(1)
PRICES = [_random.choices(range(1, 10), k=SIDE) for _ in range(SIDE)]
start = (0, 0)


def successors(cell: Cell) -> Iterator[tuple[Cell, int]]:
    row, column = cell
    for r, c in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
        if 0 <= r < SIDE and 0 <= c < SIDE:
            yield (r, c), PRICES[r][c]


def is_goal(cell: Cell) -> bool:
    return cell == (SIDE - 1, SIDE - 1)
