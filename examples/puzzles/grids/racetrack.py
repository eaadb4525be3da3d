"""Pencil-and-paper racetrack: change speed by one each turn, and stop on the finish."""

import random
from collections import namedtuple
from itertools import product

Car = namedtuple("Car", "x y vx vy")
rnd = random.Random(5)
W, H = 48, 32
track = [[True] * W for _ in range(H)]
for _ in range(30):
    left, top = rnd.randrange(3, W - 8), rnd.randrange(H - 5)
    for row in track[top : top + 5]:
        row[left : left + 4] = [False] * 4
start = Car(0, 0, 0, 0)


def on_track(x, y):
    return 0 <= x < W and 0 <= y < H and track[y][x]


def crashes(car):
    steps = max(abs(car.vx), abs(car.vy))
    return not all(
        on_track(round(car.x + car.vx * i / steps), round(car.y + car.vy * i / steps))
        for i in range(1, steps + 1)
    )


def successors(car):
    for ax, ay in product((-1, 0, 1), repeat=2):
        new = car._replace(vx=car.vx + ax, vy=car.vy + ay)
        if not crashes(new):
            yield new._replace(x=new.x + new.vx, y=new.y + new.vy), 1


def is_goal(car):
    return (car.x, car.y) == (W - 1, H - 1) and car.vx == car.vy == 0


heuristic = None
COST = 18
