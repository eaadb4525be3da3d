"""The seating rules in plain Python, which every other engine is tested against."""

from collections.abc import Iterator

import numpy as np

from unriddle.seats.layout import EMPTY, FLOOR, OCCUPIED, Grid, SeatingRule

DIRECTIONS = tuple((dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx)


def next_state(cell: int, occupants_seen: int, tolerance: int) -> int:
    """What a cell becomes in one round."""
    if cell == EMPTY and occupants_seen == 0:
        return OCCUPIED
    if cell == OCCUPIED and occupants_seen >= tolerance:
        return EMPTY
    return cell


def seen_from(rows: list[list[int]], y: int, x: int, sight: bool) -> Iterator[tuple[int, int]]:
    """The places of the seats that count as the neighbours of (y, x)."""
    for dy, dx in DIRECTIONS:
        v, u = y + dy, x + dx
        while 0 <= v < len(rows) and 0 <= u < len(rows[0]):
            if rows[v][u] != FLOOR:
                yield v, u
                break
            if not sight:
                break
            v, u = v + dy, u + dx


def rounds(grid: Grid, rule: SeatingRule) -> Iterator[Grid]:
    """The grid after each round, without end."""
    rows = grid.tolist()
    seats = np.argwhere(grid != FLOOR).tolist()
    neighbours = [list(seen_from(rows, y, x, rule.sight)) for y, x in seats]
    while True:
        counts = [[rows[v][u] for v, u in seen].count(OCCUPIED) for seen in neighbours]
        for (y, x), count in zip(seats, counts, strict=True):
            rows[y][x] = next_state(rows[y][x], count, rule.tolerance)
        yield np.array(rows, np.uint8)
