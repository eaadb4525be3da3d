"""Take generators and microchips to the top floor. After Advent of Code 2016/11."""

import random
from dataclasses import dataclass
from itertools import chain, combinations

ELEMENTS = ["cobalt", "curium", "lithium", "polonium", "thulium"]


@dataclass(frozen=True)
class Building:
    elevator: int
    floors: tuple[frozenset[tuple[str, str]], ...]

    @property
    def here(self):
        return self.floors[self.elevator]

    def carry(self, items, to):
        floors = list(self.floors)
        floors[self.elevator] -= items
        floors[to] |= items
        return Building(to, tuple(floors))


def is_safe(floor):
    generators = {element for element, kind in floor if kind == "generator"}
    chips = {element for element, kind in floor if kind == "chip"}
    return not generators or chips.issubset(generators)


rnd = random.Random(11)
layout = [set() for _ in range(4)]
for n, element in enumerate(ELEMENTS):
    layout[rnd.randrange(1, 4) if n > 1 else 0] |= {(element, "generator"), (element, "chip")}
start = Building(0, tuple(map(frozenset, layout)))


def successors(state):
    for load in chain(combinations(state.here, 2), combinations(state.here, 1)):
        items = frozenset(load)
        if not is_safe(state.here - items):
            continue
        for to in (state.elevator + 1, state.elevator - 1):
            if 0 <= to < 4 and is_safe((new := state.carry(items, to)).here):
                yield new, 1


def is_goal(state):
    return not any(state.floors[:-1])


def heuristic(state):
    return sum(len(floor) * (3 - i) for i, floor in enumerate(state.floors)) / 2


COST = 23
