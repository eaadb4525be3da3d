"""The Countdown numbers round; a sum costs the digits written for its result."""

import random
from itertools import combinations
from operator import add, mul, sub

rnd = random.Random(30)
start = tuple(sorted(rnd.sample([25, 50, 75, 100], 3) + rnd.choices(range(1, 11), k=4)))
TARGET = rnd.randint(5000, 9999)


def divide(a, b):
    quotient, remainder = divmod(a, b)
    if remainder:
        raise ValueError(f"{b} does not divide {a}")
    return quotient


OPERATIONS = {"+": add, "-": sub, "*": mul, "/": divide}


def successors(numbers):
    for small, big in set(combinations(numbers, 2)):
        rest = list(numbers)
        rest.remove(small)
        rest.remove(big)
        for op in OPERATIONS.values():
            try:
                result = op(big, small)
            except ValueError:
                continue
            if result > 0:
                yield tuple(sorted([*rest, result])), len(str(result))


def is_goal(numbers):
    return TARGET in numbers


heuristic = None
COST = 13
