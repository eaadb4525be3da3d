"""The quickest walk over mixed terrain in eight directions, with float costs."""

import math
import random
from dataclasses import dataclass
from enum import Enum


class Terrain(Enum):
    PATH = "."
    FOREST = "T"
    SWAMP = "%"
    LAKE = "~"

    @property
    def passable(self):
        return self is not Terrain.LAKE


PACE = {Terrain.PATH: 1.0, Terrain.FOREST: 2.5, Terrain.SWAMP: 4.2}


@dataclass(frozen=True, slots=True)
class Cell:
    row: int
    col: int

    def distance_to(self, other):
        return math.hypot(self.row - other.row, self.col - other.col)


SIZE = 350
rnd = random.Random(8)
world = [rnd.choices(list(Terrain), weights=[2, 4, 3, 2], k=SIZE) for _ in range(SIZE)]
world[-1][-1] = Terrain.PATH
start, hut = Cell(0, 0), Cell(SIZE - 1, SIZE - 1)


def successors(cell):
    for row in range(max(0, cell.row - 1), min(SIZE, cell.row + 2)):
        for col in range(max(0, cell.col - 1), min(SIZE, cell.col + 2)):
            nxt = Cell(row, col)
            if nxt != cell and (ground := world[row][col]).passable:
                yield nxt, cell.distance_to(nxt) * PACE[ground]


def is_goal(cell):
    return cell == hut


def heuristic(cell):
    return cell.distance_to(hut) * min(PACE.values())


COST = 956.3106991447303
