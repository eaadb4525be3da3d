"""Lowest total risk through a tiled NumPy cave. After Advent of Code 2021/15."""

import random

import numpy as np

rnd = random.Random(15)
tile = np.array([[rnd.randint(1, 9) for _ in range(130)] for _ in range(130)])
risk = np.block([[(tile + i + j - 1) % 9 + 1 for j in range(5)] for i in range(5)])
start = (0, 0)


def neighbours(y, x):
    height, width = risk.shape
    if y > 0:
        yield y - 1, x
    if y < height - 1:
        yield y + 1, x
    if x > 0:
        yield y, x - 1
    if x < width - 1:
        yield y, x + 1


def successors(pos):
    for nxt in neighbours(*pos):
        yield nxt, risk[nxt]


def is_goal(pos):
    return pos == (risk.shape[0] - 1, risk.shape[1] - 1)


heuristic = None
COST = 3661
