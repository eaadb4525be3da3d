"""A function's generations in the plainest way, with nothing of the library's."""

from itertools import product

import numpy as np

MOORE = [offset for offset in product((-1, 0, 1), repeat=2) if any(offset)]


def moved(place, offset):
    return tuple(a + b for a, b in zip(place, offset, strict=True))


def bounded(cells, rule, offsets, generations, wraps=False, fixed=()):
    states = {place: int(state) for place, state in np.ndenumerate(cells)}
    around = {place: [moved(place, offset) for offset in offsets] for place in states}
    if wraps:
        around = {p: [tuple(np.mod(q, cells.shape).tolist()) for q in around[p]] for p in around}
    for _ in range(generations):
        states = {
            place: state
            if place in fixed
            else int(rule(state, tuple(states.get(other, 0) for other in around[place])))
            for place, state in states.items()
        }
    return np.reshape(list(states.values()), cells.shape)


def unbounded(states, rule, offsets, generations, fixed=()):
    """Of a dict of the cells that are not 0."""
    backwards = [tuple(-distance for distance in offset) for offset in offsets]
    for _ in range(generations):
        near = {moved(place, offset) for place in states for offset in backwards} | set(states)
        later = {
            place: states.get(place, 0)
            if place in fixed
            else rule(states.get(place, 0), tuple(states.get(moved(place, o), 0) for o in offsets))
            for place in near
        }
        states = {place: int(state) for place, state in later.items() if state}
    return states
