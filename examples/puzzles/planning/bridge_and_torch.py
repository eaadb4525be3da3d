"""Bridge and torch: cross at most two at a time, at the slower one's pace."""

import random
from itertools import combinations
from operator import attrgetter
from typing import NamedTuple


class Person(NamedTuple):
    name: str
    minutes: int


class State(NamedTuple):
    waiting: frozenset[Person]
    torch: str = "near"


NAMES = "Ann Bob Cy Dee Ed Flo Gus Hal Ida Jo Kit Lou Max Ned".split()
rnd = random.Random(14)
EVERYONE = frozenset(Person(name, rnd.randint(1, 40)) for name in NAMES)
start = State(EVERYONE)


def successors(state):
    match state:
        case State(waiting, "near"):
            side, other = waiting, "far"
        case State(waiting, "far"):
            side, other = EVERYONE - waiting, "near"
    for size in (1, 2):
        for group in combinations(side, size):
            slowest = max(group, key=attrgetter("minutes"))
            yield State(waiting.symmetric_difference(group), torch=other), slowest.minutes


def is_goal(state):
    return len(state.waiting) == 0


heuristic = None
COST = 270
