"""Measure out two amounts with four jugs, moving as little water as possible."""

import random

rnd = random.Random(3)
CAPACITIES = sorted(rnd.sample(range(35, 80), 4))
WANTED = rnd.sample(range(3, 15), 2)
start = (0,) * len(CAPACITIES)


def successors(jugs):
    moves = []

    def add(litres, changes):
        if litres > 0:
            moves.append((tuple(changes.get(i, v) for i, v in enumerate(jugs)), litres))

    for i, (amount, capacity) in enumerate(zip(jugs, CAPACITIES, strict=True)):
        add(capacity - amount, {i: capacity})
        add(amount, {i: 0})
        for j in range(len(jugs)):
            if i != j:
                poured = min(amount, CAPACITIES[j] - jugs[j])
                add(poured, {i: amount - poured, j: jugs[j] + poured})
    return moves


def is_goal(jugs):
    return all(amount in jugs for amount in WANTED)


heuristic = None
COST = 449
