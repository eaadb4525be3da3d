"""Sokoban in the fewest pushes, with a flood fill for where the player can walk."""

import random
from collections import deque

DIRS = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def reachable(player, boxes):
    seen = {player}
    queue = deque([player])
    while queue:
        r, c = queue.popleft()
        for dr, dc in DIRS:
            p = (r + dr, c + dc)
            if p in FLOOR and p not in boxes and p not in seen:
                seen.add(p)
                queue.append(p)
    return seen


def scramble(pulls):
    boxes = set(GOALS)
    player = min(FLOOR - boxes)
    for _ in range(pulls):
        free = reachable(player, boxes)
        options = [
            ((r, c), (r + dr, c + dc), (r + 2 * dr, c + 2 * dc))
            for r, c in sorted(boxes)
            for dr, dc in DIRS
            if {(r + dr, c + dc), (r + 2 * dr, c + 2 * dc)} <= free
        ]
        if options:
            old, new, player = rnd.choice(options)
            boxes ^= {old, new}
    return min(reachable(player, boxes)), frozenset(boxes)


rnd = random.Random(6)
FLOOR = {(r, c) for r in range(8) for c in range(8) if rnd.random() > 0.15}
GOALS = frozenset(rnd.sample(sorted(FLOOR), 6))
start = scramble(200)


def successors(state):
    player, boxes = state
    free = reachable(player, boxes)
    for box in boxes:
        for dr, dc in DIRS:
            behind = (box[0] - dr, box[1] - dc)
            ahead = (box[0] + dr, box[1] + dc)
            if behind in free and ahead in FLOOR and ahead not in boxes:
                moved = boxes - {box} | {ahead}
                yield (min(reachable(box, moved)), moved), 1


def is_goal(state):
    return state[1] == GOALS


def heuristic(state):
    return sum(min(abs(r - gr) + abs(c - gc) for gr, gc in GOALS) for r, c in state[1])


COST = 11
