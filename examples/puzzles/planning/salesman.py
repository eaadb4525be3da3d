"""The travelling salesman by bit mask, over points in the plane."""

import math
import random

N = 16
rnd = random.Random(1)
cities = [(rnd.uniform(0, 100), rnd.uniform(0, 100)) for _ in range(N)]
dist = [[math.dist(a, b) for b in cities] for a in cities]
FULL = (1 << N) - 1
start = (0, 1)


def successors(state):
    u, mask = state
    if mask == FULL:
        yield (0, mask), dist[u][0]
    for v in range(N):
        if not mask >> v & 1:
            yield (v, mask | 1 << v), dist[u][v]


def is_goal(state):
    return state == (0, FULL)


heuristic = None
COST = 385.2879064793123
