"""Random layouts in the puzzle's style that settle under both rules.

Blocks of seats are parted by aisles, and both are speckled. At that density a random layout usually
has a core that blinks for ever under the adjacent rule, so some seats of any such core become
floor, until none is left. The sight rule needs no repair: the last seat of any set, in reading
order, sees at most four of the others, so no set can keep five in everybody's view.
"""

from itertools import count

import numpy as np

from unriddle.automata.planes import Plane, pack
from unriddle.automata.soups import random_plane
from unriddle.compute.memory import Memory
from unriddle.native.random import draw_below, split
from unriddle.seats import bitplanes
from unriddle.seats.layout import OCCUPANTS, SEATS, NeverSettles, PackedLayout, rule_named

_IN_BLOCKS, _IN_AISLES = 0.95, 0.3  # the chance of a seat
_NARROWEST_BLOCK, _WIDEST_BLOCK = 4, 9
_REMOVED = 0.25  # of the blinking seats, in each repair


def generate(height: int, width: int, seed: int, memory: Memory) -> PackedLayout:
    """The layout of this size and seed."""
    layout = PackedLayout.blank(height, width, memory)
    seats = layout.planes[SEATS]
    seats[:] = _speckled(height, width, seed)
    for repair in count(4):
        try:
            bitplanes.settle(
                layout, rule_named("adjacent"), None, bitplanes.Resources(memory=memory)
            )
            break
        except NeverSettles as cycle:
            chosen = random_plane(height, width, _REMOVED, split(seed, repair))
            seats &= ~(cycle._changing & chosen)
        finally:
            layout.planes[OCCUPANTS] = 0
    return layout


def _speckled(height: int, width: int, seed: int) -> Plane:
    across, down = _aisles(height, split(seed, 0)), pack(_aisles(width, split(seed, 1))[None])
    dense = random_plane(height, width, _IN_BLOCKS, split(seed, 2))
    sparse = random_plane(height, width, _IN_AISLES, split(seed, 3))
    return np.where(across[:, None], sparse, (dense & ~down) | (sparse & down))


def _aisles(length: int, state: int) -> np.ndarray:
    """Whether each row, or each column, is an aisle."""
    aisles, at = np.zeros(length + _WIDEST_BLOCK + 1, bool), -1
    while at < length:
        state, extra = draw_below(state, _WIDEST_BLOCK - _NARROWEST_BLOCK + 1)
        at += _NARROWEST_BLOCK + extra + 1
        aisles[at] = True
    return aisles[:length]
