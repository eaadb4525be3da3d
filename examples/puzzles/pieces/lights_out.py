"""Lights Out on a 9x9 board in one big int; presses at the first lit lamp."""

import operator
import random
from functools import reduce

N = 9


def cross(r, c):
    mask = 0
    for rr, cc in (r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):
        if 0 <= rr < N and 0 <= cc < N:
            mask |= 1 << (rr * N + cc)
    return mask


BUTTONS = [cross(*divmod(i, N)) for i in range(N * N)]
start = reduce(operator.xor, random.Random(9).sample(BUTTONS, 22))


def successors(lights):
    lowest = lights & -lights
    return [(lights ^ button, 1) for button in BUTTONS if button & lowest]


def is_goal(lights):
    return not lights


def heuristic(lights):
    return -(-lights.bit_count() // 5)


COST = 22
