"""The default engine's kernels: one step of the path count, in place, in three passes.

With own, left and right as in `arcs`, a step takes each stored plane through

    ways --sum subsets--> own --sweep right--> left --sweep left--> the next row's ways

The sweep to the left needs `own` again. It is not kept, because the recurrence gives it
back from three planes of `left`. That sweep starts in the middle of the row, from the
mirror images of the last two planes of `left`, and rolls on in two spare planes.

Summing over the blocks that pick a slice commutes with the sweep to the right, so it can
come after it. That leaves these passes, each of parts that threads can share:

    1. in each slice, finish the last step and begin this one   (`turn_slices`)
    2. sum over the slices                                      (`sum_slices`)
    3. mirror two planes                                        (`mirror_slices`)

A kernel works on the parts from `first` up to `stop`.
"""

from typing import NamedTuple

from unriddle.kings.full.arcs import cliff_from_left, cliff_from_right, is_cliff, past_cliff
from unriddle.kings.full.storage import CACHE_LINE, SlicedLayer, SliceLayout, start_of
from unriddle.kings.full.subsets import LANE_BITS, LANES, RESIDUES, sum_rows, sum_subsets
from unriddle.kings.modular.arithmetic import add_mod, subtract_mod
from unriddle.native import helper, kernel, subroutine
from unriddle.native.hints import prefetch
from unriddle.native.vectors import Vector, load, splat, store

_TILES_AHEAD = 6


class Lookback(NamedTuple):
    """What a sweep reads: where the previous two planes begin, and the cliff's blocks."""

    near: int
    far: int
    pusher: int
    pushed: int


@helper
def lookback(
    layer: SlicedLayer, part: int, near: int, far: int, cliff: tuple[int, int]
) -> Lookback:
    layout = layer.layout
    return Lookback(start_of(layout, part, near), start_of(layout, part, far), cliff[0], cliff[1])


@helper
def arriving(layer: SlicedLayer, last: Lookback, low: int) -> Vector:
    """The ways into the set of inner blocks `low` from the splits behind, in every lane."""
    ways = load(RESIDUES, layer.entries, last.near + low * LANES)
    if is_cliff(low, last.pusher, last.pushed):
        far = load(RESIDUES, layer.entries, last.far + low * LANES)
        unpushed = load(RESIDUES, layer.entries, last.far + (low ^ last.pusher) * LANES)
        return past_cliff(ways, far, unpushed, layer.prime)
    return ways


@helper
def rolling_plane(layout: SliceLayout, split: int) -> int:
    """The spare plane that holds `right` for this split."""
    return layout.splits + (split & 1)


@subroutine
def _add_from_left(layer: SlicedLayer, part: int, split: int, addend: int) -> None:
    """Set a split's plane to the plane `addend` plus the ways from the splits on its left."""
    target, source = start_of(layer.layout, part, split), start_of(layer.layout, part, addend)
    lefts = lookback(layer, part, split - 1, split - 2, cliff_from_left(split))
    for low in range(layer.layout.size >> LANE_BITS):
        own = load(RESIDUES, layer.entries, source + low * LANES)
        left = add_mod(own, arriving(layer, lefts, low), layer.prime)
        store(layer.entries, target + low * LANES, left)


@subroutine
def _add_from_right(layer: SlicedLayer, part: int, split: int) -> None:
    """Turn a split's `left` into the next row's ways, and work out its `right`."""
    near, far = rolling_plane(layer.layout, split + 1), rolling_plane(layer.layout, split + 2)
    rights = lookback(layer, part, near, far, cliff_from_right(split))
    lefts = lookback(layer, part, split - 1, split - 2, cliff_from_left(split))
    plane = start_of(layer.layout, part, split)
    # Backwards, since `right` replaces the far plane, which is also read at smaller sets.
    for low in range((layer.layout.size >> LANE_BITS) - 1, -1, -1):
        left = load(RESIDUES, layer.entries, plane + low * LANES)
        ways = add_mod(left, arriving(layer, rights, low), layer.prime)
        right = subtract_mod(ways, arriving(layer, lefts, low), layer.prime)
        store(layer.entries, plane + low * LANES, ways)
        store(layer.entries, rights.far + low * LANES, right)


@helper
def _fill_first_row(layer: SlicedLayer, part: int) -> None:
    for split in range(layer.layout.splits):
        plane = start_of(layer.layout, part, split)
        for low in range(layer.layout.size >> LANE_BITS):
            store(layer.entries, plane + low * LANES, splat(RESIDUES, 1))


@helper
def _finish_step(layer: SlicedLayer, part: int) -> None:
    middle = layer.layout.middle
    if middle < layer.layout.splits:  # an even width: this split is its own mirror image
        _add_from_left(layer, part, middle, rolling_plane(layer.layout, middle))
    for split in range(middle - 1, -1, -1):
        _add_from_right(layer, part, split)


@helper
def _begin_step(layer: SlicedLayer, part: int) -> None:
    for split in range(layer.layout.splits):
        plane = start_of(layer.layout, part, split)
        sum_subsets(layer.entries, plane, plane, layer.layout.size, layer.prime)
        if split > 0:
            _add_from_left(layer, part, split, split)


@kernel
def turn_slices(layer: SlicedLayer, is_first: bool, is_last: bool, first: int, stop: int) -> None:
    """Bring the slices to a whole row and, unless it is the last, begin the step after it."""
    for part in range(first, stop):
        if is_first:
            _fill_first_row(layer, part)
        else:
            _finish_step(layer, part)
        if not is_last:
            _begin_step(layer, part)


@subroutine
def _sum_stripe(layer: SlicedLayer, stripe: int) -> None:
    layout = layer.layout
    plane, run = stripe // layout.stripes, layout.size // layout.stripes
    start = start_of(layout, 0, plane) + stripe % layout.stripes * run
    sum_rows(layer.entries, start, run, layout.slices, layout.slice_pitch, layer.prime)


@kernel
def sum_slices(layer: SlicedLayer, plane: int, first: int, stop: int) -> None:
    """Sum over the blocks that pick a slice. The parts are stripes, from this plane's on."""
    for stripe in range(first, stop):
        _sum_stripe(layer, plane * layer.layout.stripes + stripe)


@subroutine
def _mirror_slice(layer: SlicedLayer, target: int, source: int, part: int) -> None:
    entries, images, tile_size = layer.entries, layer.mirrored_tiles, len(layer.mirrored_in_tile)
    tiles = layer.layout.size // tile_size
    to, plane = start_of(layer.layout, part, target), start_of(layer.layout, 0, source)
    for tile in range(part * tiles, (part + 1) * tiles):
        soon = plane + images[min(tile + _TILES_AHEAD, len(images) - 1)]
        for line in range(0, tile_size, CACHE_LINE):  # the CPU can't predict the reversed order
            prefetch(entries, soon + line)
        image = plane + images[tile]
        for i in range(tile_size):
            entries[to + i] = entries[image + layer.mirrored_in_tile[i]]
        to += tile_size


@kernel
def mirror_slices(layer: SlicedLayer, target: int, source: int, first: int, stop: int) -> None:
    """Make one plane the mirror image of another."""
    for part in range(first, stop):
        _mirror_slice(layer, target, source, part)


@kernel
def repeat_steps(layer: SlicedLayer, first: int, stop: int) -> None:
    """All three passes for each of some middle steps, where a call costs more than a pass."""
    layout = layer.layout
    for _ in range(first, stop):
        for part in range(layout.slices):
            _finish_step(layer, part)
            _begin_step(layer, part)
        for stripe in range(layout.splits * layout.stripes):
            _sum_stripe(layer, stripe)
        for split in range(layout.middle, layout.middle + 2):
            for part in range(layout.slices):
                _mirror_slice(layer, rolling_plane(layout, split), layout.width - split, part)
