"""An English peg solitaire endgame; the state is a frozenset of complex pegs."""

import random

HOLES = [complex(x, y) for x in range(-3, 4) for y in range(-3, 4) if abs(x) < 2 or abs(y) < 2]
BOARD = set(HOLES)
STEPS = [1j**k for k in range(4)]


def play_backwards(seed, jumps):
    rnd = random.Random(seed)
    pegs = {0j}
    for _ in range(jumps):
        empty = BOARD - pegs
        options = [(p, d) for p in HOLES if p in pegs for d in STEPS if {p + d, p + 2 * d} <= empty]
        if not options:
            break
        p, d = rnd.choice(options)
        pegs ^= {p, p + d, p + 2 * d}
    return frozenset(pegs)


start = play_backwards(1, 17)


def successors(pegs):
    for peg in pegs:
        for d in STEPS:
            if (over := peg + d) in pegs and (to := over + d) in BOARD and to not in pegs:
                yield pegs.difference((peg, over)).union([to]), 1


def is_goal(pegs):
    return pegs == {0}


heuristic = None
COST = 17
