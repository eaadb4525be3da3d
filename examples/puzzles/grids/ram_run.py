"""Cross corrupted memory, with a Point class. After Advent of Code 2024/18."""

import random
from collections.abc import Iterator
from typing import NamedTuple


class Point(NamedTuple):
    x: int
    y: int

    def __add__(self, other: "Point") -> "Point":
        return Point(self.x + other.x, self.y + other.y)

    @property
    def in_bounds(self) -> bool:
        return 0 <= self.x < SIZE and 0 <= self.y < SIZE

    def neighbours(self) -> Iterator["Point"]:
        yield from (self + d for d in DIRECTIONS)


SIZE = 500
DIRECTIONS = [Point(1, 0), Point(0, 1), Point(-1, 0), Point(0, -1)]
rnd = random.Random(20)
fallen = {Point(*divmod(n, SIZE)) for n in rnd.sample(range(1, SIZE * SIZE - 1), 60_000)}
start = Point(0, 0)
EXIT = Point(x=SIZE - 1, y=SIZE - 1)


def successors(p: Point) -> list[tuple[Point, int]]:
    return [(n, 1) for n in p.neighbours() if n.in_bounds and n not in fallen]


def is_goal(p: Point) -> bool:
    return p == EXIT


heuristic = None
COST = 998
