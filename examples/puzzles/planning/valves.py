"""Open valves so that the least pressure goes unreleased. After Advent of Code 2022/16."""

import random
from functools import cache
from itertools import product
from string import ascii_uppercase

rnd = random.Random(16)
names = [a + b for a, b in product(ascii_uppercase[:7], repeat=2)]
tunnels = {name: set() for name in names}
for i, name in enumerate(names[1:], 1):
    for other in rnd.choices(names[max(0, i - 8) : i], k=2):
        tunnels[name].add(other)
        tunnels[other].add(name)
flow = {name: rnd.randint(3, 25) for name in rnd.sample(names[1:], 15)}
start = ("AA", 30, frozenset(flow))


@cache
def distance(src, dst):
    frontier, steps = {src}, 0
    while dst not in frontier:
        frontier = {n for valve in frontier for n in tunnels[valve]}
        steps += 1
    return steps


def successors(state):
    valve, time_left, closed = state
    wasted = sum(flow[v] for v in closed)
    for target in closed:
        minutes = distance(valve, target) + 1
        if minutes < time_left:
            yield (target, time_left - minutes, closed - {target}), wasted * minutes
    yield (valve, 0, closed), wasted * time_left


def is_goal(state):
    return state[1] == 0


heuristic = None
COST = 3358
