"""Seeded values of each kind, near the edges. A variable's name tells its kind."""

import bisect
import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import math
import operator
from array import array
from collections import Counter, defaultdict, deque
from typing import NamedTuple

import numpy as np


class Point(NamedTuple):
    row: int
    column: int = 0

    def __add__(self, other):
        return Point(self.row + other[0], self.column + other[1])

    @property
    def size(self):
        return abs(self.row) + abs(self.column)

    def around(self):
        yield from (self + step for step in ((0, 1), (1, 0)))

    @classmethod
    def origin(cls):
        return cls(0, 0)


@dataclasses.dataclass(frozen=True, order=True)
class Robot:
    at: Point
    fuel: int = 3
    keys: frozenset = dataclasses.field(default_factory=frozenset)

    FULL = 9

    def refuel(self, amount=FULL):
        return dataclasses.replace(self, fuel=min(self.FULL, self.fuel + amount))


class Way(enum.Enum):
    NORTH = (-1, 0)
    EAST = (0, 1)
    SOUTH = (1, 0)

    def opposite(self):
        return Way.SOUTH if self is Way.NORTH else Way.NORTH


class Tool(enum.IntEnum):
    NONE = 0
    TORCH = 1
    ROPE = 2


class Door(enum.Flag):
    RED = 1
    BLUE = 2


class Town:
    def __init__(self, toll):
        self.toll, self.roads = toll, []

    def __deepcopy__(self, memo):
        return self


TOWNS = [Town(toll) for toll in range(4)]
for number, town in enumerate(TOWNS):
    town.roads = TOWNS[:number]

EDGES = [0, 1, -1, 2, -2, 7, -7, 255, 2**31, 2**53 + 1, 2**62 - 1, 2**62, -(2**62) - 1, 2**63 - 1]
EDGES += [2**63, -(2**63), 2**64 - 1, 2**64, 3**50, -(3**50)]
FLOATS = [
    0.0,
    -0.0,
    0.5,
    -0.5,
    1.0,
    1.5,
    2.5,
    -2.5,
    3.0,
    0.1,
    -7.25,
    1e9,
    1e300,
    math.inf,
    math.nan,
]


def small(rng):
    return rng.randint(-4, 5)


def some(rng, make, most=5):
    return [make(rng) for _ in range(rng.randint(0, most))]


def cell(rng):
    return rng.randint(-1, 2), rng.randint(-1, 2)


def text(rng):
    return "".join(some(rng, lambda r: r.choice("aab bAZ1-,0" * 6 + "é€"), 6))


KINDS = {
    "i j k": small,
    "m n": lambda rng: rng.choice(
        [rng.randint(-1000, 1000), rng.randint(-(2**40), 2**40), small(rng)]
    ),
    "big huge": lambda rng: rng.choice([*EDGES, rng.getrandbits(rng.randint(1, 100))]),
    "x y": lambda rng: rng.choice(FLOATS),
    "z w": lambda rng: complex(small(rng), rng.choice([small(rng), 0, 0.5])),
    "flag": lambda rng: rng.random() < 0.5,
    "maybe": lambda rng: rng.choice([None, small(rng)]),
    "number": lambda rng: rng.choice([small(rng), small(rng) / 2, rng.random() < 0.5]),
    "step": lambda rng: rng.choice([1, -1, 1j, -1j]),
    "thing": lambda rng: rng.choice([None, small(rng), text(rng), cell(rng), 1.0]),
    "s t": text,
    "c": lambda rng: rng.choice("abzAZ09 #."),
    "digits": lambda rng: str(rng.randint(-999, 999)),
    "data": lambda rng: bytes(some(rng, lambda r: r.randint(0, 3))),
    "p q": cell,
    "row other": lambda rng: tuple(some(rng, small, 6)),
    "long": lambda rng: tuple(some(rng, small, 40)),
    "items": lambda rng: some(rng, small),
    "rows": lambda rng: tuple(some(rng, lambda r: tuple(some(r, small, 3)), 3)),
    "words": lambda rng: tuple(some(rng, text, 4)),
    "cells": lambda rng: tuple(some(rng, cell)),
    "slots": lambda rng: tuple(some(rng, lambda r: r.choice([None, "a", "b"]))),
    "bag sack": lambda rng: frozenset(some(rng, lambda r: r.choice([small(r), 40, 10**12]))),
    "area": lambda rng: frozenset(some(rng, cell)),
    "table": lambda rng: dict(some(rng, lambda r: (small(r), small(r)))),
    "grid": lambda rng: {cell(rng): rng.choice("#.") for _ in range(9)},
    "point": lambda rng: Point(*cell(rng)),
    "robot": lambda rng: Robot(Point(*cell(rng)), small(rng), frozenset(text(rng))),
    "way": lambda rng: rng.choice(list(Way)),
    "tool": lambda rng: rng.choice(list(Tool)),
    "door": lambda rng: Door(rng.randrange(4)),
    "town": lambda rng: rng.choice(TOWNS),
}
MAKERS = {name: make for names, make in KINDS.items() for name in names.split()}

GLOBALS = {
    **{
        module.__name__: module
        for module in (bisect, copy, dataclasses, functools, heapq, math, operator)
    },
    **{cls.__name__: cls for cls in (Counter, defaultdict, deque, Point, Robot, Way, Tool, Door)},
    **{name: getattr(itertools, name) for name in dir(itertools) if not name.startswith("_")},
    "np": np,
    "BYTES": np.array([[3, 200, 100], [0, 1, 255]], np.uint8),
    "WORDS": np.arange(-5, 7).reshape(3, 4).T,
    "HEIGHTS": np.array([0.5, 2.0]),
    "WALLS": np.array([True, False, True]),
    "ROADS": defaultdict(list, {1: [(4, 2)]}),
    "TURNS": {1: 1j, 1j: -1, -1: -1j, -1j: 1},
    "NAMES": {"left", "right", "a", ""},
    "MANY": {(r, c) for r in range(-40, 40) for c in range(-40, 40) if (r * c) % 3},
    "SHORTS": array("h", [3, -30_000, 7]),
    "DOUBLES": array("d", [0.5, -1]),
    "LIVE": bytearray(b"ab"),
    "JOBS": [{"id": 0, "after": []}, {"id": 1, "after": [0], "name": "b"}],
    "TOWNS": TOWNS,
    "MOVES": [lambda n: n + 1, lambda n: n * 2, abs],
}
