"""A small FreeCell, as a student would write it."""

import copy
import random

random.seed(11)
RANKS = "A2345"
deck = [r + s for r in RANKS for s in "SH"]
random.shuffle(deck)
start = (tuple(tuple(deck[i::4]) for i in range(4)), frozenset(), (0, 0))


def rank(card):
    return RANKS.find(card[0]) + 1


def freeze(cols, cells, home):
    return tuple(sorted(tuple(c) for c in cols)), frozenset(cells), (home["S"], home["H"])


def successors(state):
    cols = [list(c) for c in state[0]]
    cells = sorted(state[1])
    home = dict(zip("SH", state[2]))
    out = []
    sources = [("col", i) for i in range(len(cols)) if cols[i]] + [
        ("cell", i) for i in range(len(cells))
    ]
    for kind, i in sources:
        c2 = copy.deepcopy(cols)
        f2 = cells[:]
        card = c2[i].pop() if kind == "col" else f2.pop(i)
        if home[card[1]] == rank(card) - 1:
            out.append((freeze(c2, f2, {**home, card[1]: rank(card)}), 1))
        if kind == "col" and len(f2) < 4:
            out.append((freeze(c2, f2 + [card], home), 1))
        for col in c2:
            if not col or (rank(col[-1]) == rank(card) + 1 and col[-1][1] != card[1]):
                col.append(card)
                out.append((freeze(c2, f2, home), 1))
                col.pop()
    return out


def is_goal(s):
    return sum(s[2]) == len(deck)


heuristic = None
COST = 12
