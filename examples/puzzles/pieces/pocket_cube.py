"""The 2x2x2 cube as 24 stickers, in quarter turns of three faces."""

import random

SOLVED = "".join(colour * 4 for colour in "WRGYOB")  # faces U R F D L B
CYCLES = {
    "U": [(0, 1, 3, 2), (8, 16, 20, 4), (9, 17, 21, 5)],
    "R": [(4, 5, 7, 6), (9, 1, 22, 13), (11, 3, 20, 15)],
    "F": [(8, 9, 11, 10), (2, 4, 13, 19), (3, 6, 12, 17)],
}


def make_turn(cycles):
    perm = list(range(24))
    for cycle in cycles:
        for src, dst in zip(cycle, cycle[1:] + cycle[:1]):
            perm[dst] = src

    def turn(cube):
        return "".join(cube[i] for i in perm)

    return turn


TURNS = {}
for face, cycles in CYCLES.items():
    TURNS[face] = make_turn(cycles)
    TURNS[face + "'"] = make_turn([cycle[::-1] for cycle in cycles])

start = SOLVED
for name in random.Random(3).choices(list(TURNS), k=12):
    start = TURNS[name](start)


def successors(cube):
    for turn in TURNS.values():
        yield turn(cube), 1


def is_goal(cube):
    return all(len(set(cube[i : i + 4])) == 1 for i in range(0, 24, 4))


heuristic = None
COST = 8
