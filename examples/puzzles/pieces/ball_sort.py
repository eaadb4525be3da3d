"""Ball sort: move top balls between tubes until each tube holds one colour."""

import random
from enum import IntEnum, auto
from itertools import permutations


class Colour(IntEnum):
    RED = auto()
    ORANGE = auto()
    YELLOW = auto()
    GREEN = auto()
    BLUE = auto()
    PURPLE = auto()
    PINK = auto()


CAPACITY = 4
SPARE = 3
balls = list(Colour) * CAPACITY
random.Random(6).shuffle(balls)


def freeze(tubes):
    return tuple(sorted((tuple(t) for t in tubes), key=lambda t: (-len(t), t)))


start = freeze([balls[i : i + CAPACITY] for i in range(0, len(balls), CAPACITY)] + [[]] * SPARE)


def can_move(src, dst):
    if not src or len(dst) == CAPACITY:
        return False
    return not dst or dst[-1] is src[-1]


def successors(state):
    for i, j in permutations(range(len(state)), 2):
        if can_move(state[i], state[j]):
            tubes = [list(t) for t in state]
            tubes[j].append(tubes[i].pop())
            yield freeze(tubes), 1


def is_goal(state):
    return all(not t or t.count(t[0]) == CAPACITY for t in state)


heuristic = None
COST = 24
