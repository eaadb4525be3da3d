"""Sort a stack of burnt pancakes, burnt side down, with the gap heuristic."""

import random
from itertools import pairwise

N = 13
rnd = random.Random(7)
start = tuple(p * rnd.choice((1, -1)) for p in rnd.sample(range(1, N + 1), N))


def flip(stack, k):
    return tuple(-p for p in reversed(stack[:k])) + stack[k:]


def successors(stack):
    return ((flip(stack, k), 1) for k in range(1, len(stack) + 1))


def is_goal(stack):
    return stack[0] > 0 and list(stack) == sorted(stack)


def heuristic(stack):
    return sum(b - a != 1 for a, b in pairwise(stack + (N + 1,)))


COST = 16
