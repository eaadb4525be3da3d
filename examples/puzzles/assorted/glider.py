"""Least-energy drone flight through a wind field (a scientist's NumPy)."""

import numpy as np

rng = np.random.default_rng(0)
shape = (42, 42, 8)
wind = rng.normal(0, 0.2, shape + (3,))
blocked = rng.random(shape) < 0.1
goal = (41, 41, 7)
blocked[0, 0, 0] = blocked[goal] = False
STEPS = np.vstack([np.eye(3, dtype=int), -np.eye(3, dtype=int), [[1, 1, 0], [-1, -1, 0]]])
start = (0, 0, 0)


def successors(p):
    for step in STEPS:
        q = np.array(p) + step
        if (q < 0).any() or (q >= shape).any() or blocked[tuple(q)]:
            continue
        yield tuple(q.tolist()), float(np.linalg.norm(step - wind[p]))


def is_goal(p):
    return p == goal


def heuristic(p):
    return 0.0


COST = 58.86450127129365
