"""The default engine's kernels for meeting in the middle, as `halfway` describes it.

The complement of a set lies as far from its plane's end as the set lies from the start.
"""

import numpy as np

from unriddle.kings.full.halfway import Sweep
from unriddle.kings.full.storage import SlicedLayer, start_of
from unriddle.kings.full.subsets import LANE_BITS, LANES, RESIDUES, sum_subsets
from unriddle.kings.full.sweeps import arriving, lookback
from unriddle.kings.modular.arithmetic import add_mod, high_half, join_halves, low_half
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
_BACKWARDS = tuple(reversed(range(LANES)))


@helper
def _products(x: Vector, y: Vector) -> Vector:
    """The lanes' products, added in twos. Each is below 2^62, so their sum fits."""
    wide_x, wide_y = reinterpret(_PRODUCTS, x), reinterpret(_PRODUCTS, y)
    return low_half(wide_x) * low_half(wide_y) + high_half(wide_x) * high_half(wide_y)


@helper
def _sweep_and_pair(layer: SlicedLayer, split: int, sweep: Sweep, part: int) -> int:
    layout, entries, prime = layer.layout, layer.entries, layer.prime
    last = lookback(layer, part, sweep.near, sweep.far, (sweep.pusher, sweep.pushed))
    target, source = start_of(layout, part, sweep.target), start_of(layout, part, sweep.own)
    opposite = start_of(layout, layout.slices - 1 - part, split) + layout.size - LANES
    lows, highs = splat(_PRODUCTS, 0), splat(_PRODUCTS, 0)
    for low in range(layout.size >> LANE_BITS):
        moved = arriving(layer, last, low)
        ways = add_mod(load(RESIDUES, entries, source + low * LANES), moved, prime)
        store(entries, target + low * LANES, ways)
        finishes = shuffle(load(RESIDUES, entries, opposite - low * LANES), _BACKWARDS)
        products = _products(add_mod(ways, moved, prime), finishes)
        lows, highs = lows + low_half(products), highs + high_half(products)
    return join_halves(sum_lanes(lows), sum_lanes(highs), prime)


@kernel
def pair_slices(layer: SlicedLayer, split: int, sweep: Sweep, first: int, stop: int) -> int:
    """Make a sweep's move, and pair own + twice what arrives with the plane of `split`."""
    total = 0
    for part in range(first, stop):
        total += _sweep_and_pair(layer, split, sweep, part)
    return total


@kernel
def copy_summed(layer: SlicedLayer, target: int, source: int, first: int, stop: int) -> None:
    """Set one plane to another's subset sums, within each slice."""
    layout = layer.layout
    for part in range(first, stop):
        to, start = start_of(layout, part, target), start_of(layout, part, source)
        sum_subsets(layer.entries, to, start, layout.size, layer.prime)
