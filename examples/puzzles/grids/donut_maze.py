"""A recursive maze with portals, held in a class. After Advent of Code 2019/20."""

import random
from collections import defaultdict


class Donut:
    def __init__(self, size, ring, seed):
        rnd = random.Random(seed)
        self.size = size
        self.tiles = defaultdict(lambda: " ")
        for r in range(size):
            for c in range(size):
                if (depth := self.depth((r, c))) < ring:
                    self.tiles[r, c] = "#" if 0 < depth < ring - 1 and rnd.random() < 0.3 else "."
        outer = rnd.sample([p for p in self.tiles if self.depth(p) == 0], 14)
        inner = rnd.sample([p for p in self.tiles if self.depth(p) == ring - 1], 12)
        self.entrance, self.exit = outer.pop(), outer.pop()
        self.portals = dict(zip(outer, inner)) | dict(zip(inner, outer))

    def depth(self, pos):
        r, c = pos
        return min(r, c, self.size - 1 - r, self.size - 1 - c)

    def moves(self, state):
        pos, level = state
        r, c = pos
        for step in (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):
            if self.tiles[step] == ".":
                yield (step, level), 1
        other = self.portals.get(pos)
        if other is not None:
            level += -1 if self.depth(pos) == 0 else 1
            if level >= 0:
                yield (other, level), 1


maze = Donut(size=125, ring=30, seed=20)
start = (maze.entrance, 0)
successors = maze.moves


def is_goal(state):
    return state == (maze.exit, 70)


heuristic = None
COST = 3229
