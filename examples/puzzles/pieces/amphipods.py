"""Sort amphipods into four deep rooms. After Advent of Code 2021/23."""

import random

ENERGY = {"A": 1, "B": 10, "C": 100, "D": 1000}
DOORS = (2, 4, 6, 8)
DEPTH = 4
pods = random.Random(23).sample("ABCD" * DEPTH, 4 * DEPTH)
start = ((None,) * 11, tuple(tuple(pods[i::4]) for i in range(4)))


def put(items, i, value):
    return (*items[:i], value, *items[i + 1 :])


def is_clear(hall, src, dst):
    between = hall[src + 1 : dst + 1] if src < dst else hall[dst:src]
    return not any(between)


def successors(state):
    hall, rooms = state
    for x, pod in enumerate(hall):
        if pod is None:
            continue
        r = "ABCD".index(pod)
        if set(rooms[r]) <= {None, pod} and is_clear(hall, x, DOORS[r]):
            y = rooms[r].count(None) - 1
            steps = abs(x - DOORS[r]) + y + 1
            yield (put(hall, x, None), put(rooms, r, put(rooms[r], y, pod))), steps * ENERGY[pod]
    for r, (room, owner) in enumerate(zip(rooms, "ABCD")):
        if all(p in (None, owner) for p in room):
            continue
        y, pod = next((y, p) for y, p in enumerate(room) if p is not None)
        for x in range(len(hall)):
            if x not in DOORS and is_clear(hall, DOORS[r], x):
                steps = abs(x - DOORS[r]) + y + 1
                yield (put(hall, x, pod), put(rooms, r, put(room, y, None))), steps * ENERGY[pod]


def is_goal(state):
    return all(room == (owner,) * DEPTH for room, owner in zip(state[1], "ABCD"))


heuristic = None
COST = 33176
