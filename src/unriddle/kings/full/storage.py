"""How one layer of the path count, modulo one prime, lies in memory.

A *plane* holds a residue for each set of low blocks. Only the planes of the splits up to
width // 2 are stored, since the rest are their mirror images. Three spare planes follow.

The arc rule for those splits reads only the left half of a row, the *inner* blocks. So the
other blocks pick a *slice* and a lane: the arc rule stays within a slice, which fits the
cache, and treats all lanes alike. For 12 blocks and 8 lanes, an entry is found by

    block    9 8  |  7 6 5 4 3 2 1  |  12 11 10
            slice |  vector in it   |    lane

and memory runs

    zeros | slice 0: plane 0, plane 1, ... | slice 1: plane 0, plane 1, ... | ...

A row too narrow to fill the lanes gets *phantom* blocks. They push no neighbour, so each
multiplies the count by the same known factor.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from unriddle.kings.full.halfway import SPARE_PLANES
from unriddle.kings.full.subsets import LANE_BITS, LANES
from unriddle.native import Array, Const, helper

CACHE_LINE = 16  # entries

_STAGGER = 17 * CACHE_LINE  # keeps planes and slices from competing for the same cache sets
_STRIPE = 2048  # entries of each slice


class SliceLayout(NamedTuple):
    """The layer's dimensions. Sizes and pitches are in entries."""

    width: int
    phantoms: int
    splits: int  # the planes stored; the spare planes are numbered from here
    middle: int  # the mirror image of the last split stored
    slices: int
    stripes: int  # the pieces in which a plane is summed over its slices
    size: int  # of one plane's part of one slice
    plane_pitch: int
    slice_pitch: int


class SlicedLayer(NamedTuple):
    """The entries, and the permutation that mirrors a plane, in tiles of consecutive entries."""

    entries: Array[np.uint32]
    layout: SliceLayout
    prime: int
    mirrored_tiles: Const[Array[np.int64]]
    mirrored_in_tile: Const[Array[np.int64]]


def layout_for(width: int) -> SliceLayout:
    """The layout for rows of `width` blocks."""
    splits, middle = width // 2 + 1, width - width // 2
    size = LANES << (middle + 1)
    blocks = max(width, middle + 1 + LANE_BITS)
    return SliceLayout(
        width=width,
        phantoms=blocks - width,
        splits=splits,
        middle=middle,
        slices=(1 << blocks) // size,
        stripes=max(size // _STRIPE, 1),
        size=size,
        plane_pitch=size + _STAGGER,
        slice_pitch=(size + _STAGGER) * (splits + SPARE_PLANES),
    )


@helper
def start_of(layout: SliceLayout, part: int, plane: int) -> int:
    """Where a plane's entries begin, in slice number `part`. A negative plane is zeros."""
    if plane < 0:
        return 0
    return layout.size + part * layout.slice_pitch + plane * layout.plane_pitch


def entries_needed(layout: SliceLayout) -> int:
    return start_of(layout, layout.slices, 0)


def bytes_needed(layout: SliceLayout) -> int:
    """The memory that a layer takes."""
    tiles = layout.slices * layout.size // _tile_size(layout)
    return 4 * entries_needed(layout) + 16 * tiles


def new_layer(layout: SliceLayout, prime: int, entries: Array[np.uint32]) -> SlicedLayer:
    """A layer stored in `entries`. Its planes are uninitialised."""
    entries[: layout.size] = 0
    offsets = block_offsets(layout)
    mirrored = offsets[: layout.width][::-1] + offsets[layout.width :]
    by_index_bit = [(0, image) for _, image in sorted(zip(offsets, mirrored, strict=True))]
    tile_bits = _tile_size(layout).bit_length() - 1
    tiles, in_tile = all_sums(by_index_bit[tile_bits:]), all_sums(by_index_bit[:tile_bits])
    return SlicedLayer(entries, layout, prime, tiles, in_tile)


def block_offsets(layout: SliceLayout) -> list[int]:
    """What each block, from block 1 on, adds to an entry's index when it is low."""
    inner = [1 << bit for bit in range(LANE_BITS, layout.size.bit_length() - 1)]
    outer = [layout.slice_pitch << bit for bit in range(layout.slices.bit_length() - 1)]
    return inner + outer + [1 << bit for bit in range(LANE_BITS)]


def all_sums(choices: Iterable[Sequence[int]]) -> Array[np.int64]:
    """Every sum of one number from each of `choices`. The first choice varies fastest."""
    sums = np.zeros(1, np.int64)
    for numbers in choices:
        sums = np.add.outer(numbers, sums).ravel()
    return sums


def _tile_size(layout: SliceLayout) -> int:
    """The mirror swaps the lane's blocks with the first blocks, so such a tile stays whole."""
    return min(LANES * LANES, layout.size)
