"""Doors that open by the MD5 of the path so far. After Advent of Code 2016/17."""

import random
import string
from hashlib import md5

PASSCODE = "".join(random.Random(17).choices(string.ascii_lowercase, k=8))
SIZE = 11
DOORS = {"U": (0, -1), "D": (0, 1), "L": (-1, 0), "R": (1, 0)}
start = (0, 0, "")


def successors(state):
    x, y, path = state
    digest = md5(f"{PASSCODE}{path}".encode()).hexdigest()[:4]
    for char, (door, (dx, dy)) in zip(digest, DOORS.items()):
        if char in "89abcdef" and x + dx in range(SIZE) and y + dy in range(SIZE):
            yield (x + dx, y + dy, path + door), 1


def is_goal(state):
    return state[:2] == (SIZE - 1, SIZE - 1)


heuristic = None
COST = 22
