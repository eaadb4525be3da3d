"""The default engine's kernels for meeting in the middle, as `halfway` describes it.

The complement of a set lies as far from its plane's end as the set lies from the start.
"""

import numpy as np

from unriddle.kings.arcs import add_mod, join_halves
from unriddle.kings.halfway import Sweep
from unriddle.kings.layout import Table, start_of
from unriddle.kings.subsets import LANE_BITS, LANES, RESIDUES, sum_subsets
from unriddle.kings.sweeps import arriving, behind
from unriddle.native import helper, kernel
from unriddle.native.vectors import (
    Vector,
    VectorType,
    load,
    reinterpret,
    shuffle,
    splat,
    store,
    sum_lanes,
)

_PRODUCTS = VectorType(np.uint64)
_LOW_HALF = 0xFFFF_FFFF
_BACKWARDS = tuple(reversed(range(LANES)))


@helper
def _products(x: Vector, y: Vector) -> Vector:
    """The lanes' products, added in twos. Each is below 2^62, so their sum fits."""
    wide_x, wide_y = reinterpret(_PRODUCTS, x), reinterpret(_PRODUCTS, y)
    return (wide_x & _LOW_HALF) * (wide_y & _LOW_HALF) + (wide_x >> 32) * (wide_y >> 32)


@helper
def _sweep_and_pair(table: Table, split: int, sweep: Sweep, part: int) -> int:
    layout, entries, prime = table.layout, table.entries, table.prime
    last = behind(table, part, sweep.near, sweep.far, (sweep.pusher, sweep.pushed))
    target, source = start_of(layout, part, sweep.target), start_of(layout, part, sweep.own)
    opposite = start_of(layout, layout.slices - 1 - part, split) + layout.size - LANES
    lows, highs = splat(_PRODUCTS, 0), splat(_PRODUCTS, 0)
    for low in range(layout.size >> LANE_BITS):
        moved = arriving(table, last, low)
        ways = add_mod(load(RESIDUES, entries, source + low * LANES), moved, prime)
        store(entries, target + low * LANES, ways)
        finishes = shuffle(load(RESIDUES, entries, opposite - low * LANES), _BACKWARDS)
        products = _products(add_mod(ways, moved, prime), finishes)
        lows, highs = lows + (products & _LOW_HALF), highs + (products >> 32)
    return join_halves(sum_lanes(lows), sum_lanes(highs), prime)


@kernel
def pair_slices(table: Table, split: int, sweep: Sweep, first: int, stop: int) -> int:
    """Make a sweep's move, and pair own + twice what arrives with the plane of `split`."""
    total = 0
    for part in range(first, stop):
        total += _sweep_and_pair(table, split, sweep, part)
    return total


@kernel
def copy_summed(table: Table, target: int, source: int, first: int, stop: int) -> None:
    """Set one plane to another's subset sums, within each slice."""
    layout = table.layout
    for part in range(first, stop):
        to, start = start_of(layout, part, target), start_of(layout, part, source)
        sum_subsets(table.entries, to, start, layout.size, table.prime)
