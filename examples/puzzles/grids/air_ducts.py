"""Visit every digit in the ducts and come back. After Advent of Code 2016/24."""

import random

rnd = random.Random(24)
WIDTH, HEIGHT = 120, 37
cells = [
    "." if 0 < x < WIDTH - 1 and 0 < y < HEIGHT - 1 and rnd.random() > 0.25 else "#"
    for y in range(HEIGHT)
    for x in range(WIDTH)
]
for digit, spot in enumerate(rnd.sample([i for i, c in enumerate(cells) if c == "."], 8)):
    cells[spot] = str(digit)
ducts = "".join(cells)
home = ducts.find("0")
wanted = set(filter(str.isdigit, ducts))
start = (home, frozenset("0"))


def successors(state):
    i, seen = state
    for j in (i - WIDTH, i - 1, i + 1, i + WIDTH):
        match ducts[j]:
            case "#":
                pass
            case ".":
                yield (j, seen), 1
            case d:
                yield (j, seen.union(d)), 1


def is_goal(state):
    i, seen = state
    return i == home and seen == wanted


heuristic = None
COST = 304
