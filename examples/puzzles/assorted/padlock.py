"""Open a combination lock with jammed codes, with a few extra moves."""

import random

random.seed(1)
DEAD = {"%05d" % random.randrange(10**5) for _ in range(20000)} - {"00000", "54655"}
start = "00000"


def turn(i, d):
    return lambda code: f"{code[:i]}{(int(code[i]) + d) % 10}{code[i + 1 :]}"


MOVES = {f"wheel {i} {d:+}": (turn(i, d), 2) for i in range(5) for d in (1, -1)}
MOVES["mirror"] = (lambda code: code[::-1], 3)
MOVES["count"] = (lambda code: str((int(code) + 1) % 10**5).zfill(5), 2)


def successors(code):
    return ((new, price) for move, price in MOVES.values() if (new := move(code)) not in DEAD)


is_goal = "54655".__eq__
heuristic = None
COST = 46
