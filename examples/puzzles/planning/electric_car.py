"""The fastest electric-car trip on a road graph, with charging stops and two speeds."""

import math
import random
from collections import defaultdict
from dataclasses import dataclass


@dataclass
class Road:
    to: str
    km: float
    limit: int


class RoadMap:
    def __init__(self):
        self.towns = {}
        self.roads = defaultdict(list)

    def crow_flies(self, a, b):
        return math.dist(self.towns[a]["xy"], self.towns[b]["xy"])

    def connect(self, a, b, limit):
        km = 1.1 * self.crow_flies(a, b)
        self.roads[a].append(Road(b, km, limit))
        self.roads[b].append(Road(a, km, limit))


N = 60
rnd = random.Random(10)
atlas = RoadMap()
for i in range(N):
    for j in range(N):
        town = f"T{i}-{j}"
        atlas.towns[town] = {"xy": (20 * i + rnd.uniform(-7, 7), 20 * j + rnd.uniform(-7, 7))}
        if rnd.random() < 0.1:
            atlas.towns[town]["charger"] = rnd.choice([22, 50, 150])
        for near in f"T{i - 1}-{j}", f"T{i}-{j - 1}":
            if near in atlas.towns:
                atlas.connect(town, near, rnd.choice([60, 90, 120]))
BATTERY = 75
DESTINATION = f"T{N - 1}-{N - 1}"
start = ("T0-0", BATTERY)


def energy(km, speed, base=0.1):
    return math.ceil(km * (base + (speed / 350) ** 2))


def successors(state):
    town, charge = state
    if (kw := atlas.towns[town].get("charger")) and charge < BATTERY:
        added = min(5, BATTERY - charge)
        taper = 0.5 if charge > 0.8 * BATTERY else 1
        yield (town, charge + added), 60 * added / (kw * taper)
    for road in atlas.roads[town]:
        for speed in (road.limit, road.limit * 0.8):
            left = charge - energy(road.km, speed=speed)
            if left >= 0:
                yield (road.to, left), 60 * road.km / speed


def is_goal(state):
    return state[0] == DESTINATION


def heuristic(state):
    return atlas.crow_flies(state[0], DESTINATION) / 120 * 60


COST = 1669.8516646460766
