"""Craft a pickaxe and a lantern."""

from collections import Counter

RECIPES = [
    (Counter(), Counter(wood=1), 4),
    (Counter(wood=1), Counter(plank=3), 1),
    (Counter(plank=2), Counter(stick=3), 1),
    (Counter(stick=1), Counter(ore=1), 5),
    (Counter(wood=1), Counter(coal=2), 3),
    (Counter(ore=1, coal=1), Counter(iron=1), 2),
    (Counter(iron=3, stick=2), Counter(pickaxe=1), 1),
    (Counter(iron=1, coal=1, stick=1), Counter(lantern=1), 1),
]
WANT = Counter(pickaxe=2, lantern=2)
start = ()


def successors(state):
    have = Counter(dict(state))
    for need, get, seconds in RECIPES:
        if not need - have:
            new = have - need + get
            if max(new.values()) <= 6:
                yield tuple(sorted(new.items())), seconds


def is_goal(state):
    return Counter(dict(state)) >= WANT


heuristic = None
COST = 120
