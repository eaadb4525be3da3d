"""Roll a 1x1x2 block to the hole."""

import random
from dataclasses import dataclass
from enum import Enum, auto


class Pose(Enum):
    UP = auto()
    FLAT_X = auto()
    FLAT_Y = auto()


@dataclass(frozen=True, slots=True)
class Vec:
    x: int
    y: int

    def __add__(self, o):
        return Vec(self.x + o.x, self.y + o.y)


@dataclass(frozen=True)
class Block:
    at: Vec
    pose: Pose = Pose.UP

    @property
    def cells(self):
        match self.pose:
            case Pose.UP:
                return [self.at]
            case Pose.FLAT_X:
                return [self.at, self.at + Vec(1, 0)]
            case Pose.FLAT_Y:
                return [self.at, self.at + Vec(0, 1)]


ROLLS = {
    Pose.UP: [
        (Vec(1, 0), Pose.FLAT_X),
        (Vec(-2, 0), Pose.FLAT_X),
        (Vec(0, 1), Pose.FLAT_Y),
        (Vec(0, -2), Pose.FLAT_Y),
    ],
    Pose.FLAT_X: [
        (Vec(2, 0), Pose.UP),
        (Vec(-1, 0), Pose.UP),
        (Vec(0, 1), Pose.FLAT_X),
        (Vec(0, -1), Pose.FLAT_X),
    ],
    Pose.FLAT_Y: [
        (Vec(0, 2), Pose.UP),
        (Vec(0, -1), Pose.UP),
        (Vec(1, 0), Pose.FLAT_Y),
        (Vec(-1, 0), Pose.FLAT_Y),
    ],
}
random.seed(2)
N = 170
floor = {
    Vec(x, y): random.choices("#o", [9, 1])[0]
    for x in range(N)
    for y in range(N)
    if random.random() > 0.07
}
for c in (Vec(2, 2), Vec(N - 3, N - 3)):
    floor[c] = "#"
start = Block(Vec(2, 2))


def successors(b):
    for d, pose in ROLLS[b.pose]:
        nb = Block(b.at + d, pose)
        if all(c in floor for c in nb.cells) and not (pose is Pose.UP and floor[nb.at] == "o"):
            yield nb, 1


def is_goal(b):
    return b == Block(Vec(N - 3, N - 3))


heuristic = None
COST = 220
