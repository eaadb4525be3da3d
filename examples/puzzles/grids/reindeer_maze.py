"""A maze where turning costs 1000, in complex numbers. After Advent of Code 2024/16."""

import random

rnd = random.Random(18)
N = 451


def cell(x, y):
    if x in (0, N - 1) or y in (0, N - 1) or x % 2 == y % 2 == 0:
        return "#"
    return "." if (x % 2 and y % 2) or rnd.random() < 0.68 else "#"


lines = ["".join(cell(x, y) for x in range(N)) for y in range(N)]
walls = {x + y * 1j for y, line in enumerate(lines) for x, c in enumerate(line) if c == "#"}
end = N - 2 + 1j
start = (1 + (N - 2) * 1j, 1)


def successors(state):
    z, dz = state
    if z + dz not in walls:
        yield (z + dz, dz), 1
    for turn in 1j, -1j:
        yield (z, dz * turn), 1000


def is_goal(state):
    z, _ = state
    return z == end


heuristic = None
COST = 89924
