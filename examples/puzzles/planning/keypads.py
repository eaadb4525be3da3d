"""Type a door code through a chain of robot arms. After Advent of Code 2024/21."""

import random


def parse(*rows):
    return {(r, c): key for r, row in enumerate(rows) for c, key in enumerate(row) if key != " "}


NUMERIC = parse("789", "456", "123", " 0A")
ARROWS = parse(" ^A", "<v>")
ROBOTS = 5
CODE = "".join(random.Random(21).choices("0123456789", k=5)) + "A"
start = (((0, 2),) * ROBOTS + ((3, 2),), "")


def press(key, arms, typed):
    (r, c), *rest = arms
    pad = ARROWS if rest else NUMERIC
    match key:
        case "^":
            r -= 1
        case "v":
            r += 1
        case "<":
            c -= 1
        case ">":
            c += 1
        case "A" if rest:
            result = press(pad[r, c], rest, typed)
            if result is None:
                return None
            rest, typed = result
        case _:
            typed += pad[r, c]
    if (r, c) not in pad or not CODE.startswith(typed):
        return None
    return ((r, c), *rest), typed


def successors(state):
    return [(new, 1) for key in "^v<>A" if (new := press(key, *state))]


def is_goal(state):
    return state[1] == CODE


heuristic = None
COST = 1506
