"""Ricochet Robots: robots slide until they hit something; red must reach the target."""

import random
from enum import Enum


class Direction(Enum):
    NORTH = (0, -1)
    EAST = (1, 0)
    SOUTH = (0, 1)
    WEST = (-1, 0)

    def step(self, pos):
        dx, dy = self.value
        return pos[0] + dx, pos[1] + dy

    @property
    def opposite(self):
        dx, dy = self.value
        return Direction((-dx, -dy))


SIZE = 16
rnd = random.Random(7)
walls = {(x, y): set() for x in range(SIZE) for y in range(SIZE)}
corners = rnd.sample(list(walls), 20)
for square, sides in walls.items():
    sides.update(d for d in Direction if d.step(square) not in walls)
for square in corners:
    for d in (
        rnd.choice([Direction.NORTH, Direction.SOUTH]),
        rnd.choice([Direction.EAST, Direction.WEST]),
    ):
        walls[square].add(d)
        if d.step(square) in walls:
            walls[d.step(square)].add(d.opposite)
TARGET = corners[4]
start = tuple(rnd.sample(list(walls), 4))


def successors(robots):
    def slide(pos, direction):
        while direction not in walls[pos] and (ahead := direction.step(pos)) not in robots:
            pos = ahead
        return pos

    for i, robot in enumerate(robots):
        for direction in Direction:
            stop = slide(robot, direction)
            if stop != robot:
                red, *others = robots[:i] + (stop,) + robots[i + 1 :]
                yield (red, *sorted(others)), 1


def is_goal(robots):
    return robots[0] == TARGET


heuristic = None
COST = 8
