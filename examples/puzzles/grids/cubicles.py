"""An endless office whose walls can be climbed slowly. After Advent of Code 2016/13."""

import random

FAVOURITE = random.Random(13).randint(1000, 2000)
TARGET = (571, 579)
start = (1, 1)


def is_wall(x, y):
    n = x * x + 3 * x + 2 * x * y + y + y * y + FAVOURITE
    return bin(n).count("1") % 2 == 1


def successors(pos):
    x, y = pos
    around = [(x + dx, y + dy) for dx, dy in [(0, 1), (1, 0), (0, -1), (-1, 0)]]
    return [(p, 10 if is_wall(*p) else 1) for p in around if min(p) >= 0]


def is_goal(pos):
    return pos == TARGET


def heuristic(pos):
    return sum(abs(a - b) for a, b in zip(pos, TARGET))


COST = 1536
