"""Layouts that the seats tests share."""

import numpy as np

from unriddle import seats

SMALL = """\
LLL.LL.LLL.L
L.LLLL.LLLLL
LLL..L.L.LLL
.LLLLL.LLL.L
L..L.....L..
LLLL.LL.LLLL
L.LLLLL.LL.L
LLLL.LLLLLLL
"""
BLINKER = ".LL.\nLLLL\nLLLL\n.LL.\n"


def random_grid(seed, shape, density=0.7, occupied=0.0):
    rng = np.random.default_rng(seed)
    return ((rng.random(shape) < density) * (1 + (rng.random(shape) < occupied))).astype(np.uint8)


def fate(grid, rule="adjacent", **settings):
    """All that a run tells, in a form that compares with ==."""
    try:
        seating = seats.settle(grid, rule, **settings)
    except seats.NeverSettles as cycle:
        return "never", cycle.period, cycle.count, cycle.blinking.tobytes()
    return seating.occupied, seating.rounds, seating.settled, seating.grid.tobytes()
