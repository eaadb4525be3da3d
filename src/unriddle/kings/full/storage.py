"""How one layer of the path count lies in memory: a plane, and then `width` quarters.

    plane | leftward 1 | rightward 1 | leftward 2 | rightward 2 | ...

The *plane* has a residue for each set of low blocks. A *quarter* holds the clashes of one
direction at one joint, for each set of the blocks that are not beside that joint. Only the
joints of the row's left half are stored, since the rest are their mirror images. An odd width
ends with the leftward clashes of the first joint past the middle.

The last blocks pick a lane, and the others a vector. For 12 blocks and 8 lanes:

    block    9 8  |  7 6 5 4 3 2 1  |  10 11 12
            slice |  vector in it   |    lane

The stored joints touch no block that picks a *slice* or a lane, so a sweep stays within a slice,
and treats all lanes alike. A quarter's index is the same, without its joint's two blocks.
"""

from typing import NamedTuple

from unriddle.native import helper

_STAGGER = 10  # vectors; it keeps the quarters from competing for the same cache sets


class LayerLayout(NamedTuple):
    """A layer's dimensions. Sizes and places are in vectors."""

    width: int
    joints: int  # those stored, which are numbered from 1
    plane: int
    quarter: int
    slice: int


def layout_for(width: int, lanes: int) -> LayerLayout:
    """The layout for rows of `width` blocks. More than one lane needs `most_lanes` to allow it."""
    joints, plane = width // 2, (1 << width) // lanes
    return LayerLayout(width, joints, plane, quarter=plane // 4, slice=2 << joints)


def most_lanes(width: int) -> int:
    """The mirror swaps the lanes' blocks with the first blocks, so a quarter must have both."""
    return 1 << max(width // 2 - 1, 0)


@helper
def quarter_start(layout: LayerLayout, number: int) -> int:
    return layout.plane + _STAGGER + number * (layout.quarter + _STAGGER)


@helper
def leftward(layout: LayerLayout, joint: int) -> int:
    """Where a joint's leftward clashes begin."""
    return quarter_start(layout, 2 * joint - 2)


@helper
def rightward(layout: LayerLayout, joint: int) -> int:
    """Where a joint's rightward clashes begin."""
    return quarter_start(layout, 2 * joint - 1)


def block_offsets(width: int, lanes: int) -> list[int]:
    """What each block, from block 1 on, adds to an entry's index in the plane when it is low."""
    in_lanes = lanes.bit_length() - 1
    by_vector = [lanes << bit for bit in range(width - in_lanes)]
    return by_vector + [1 << bit for bit in reversed(range(in_lanes))]


def vectors_needed(layout: LayerLayout) -> int:
    return quarter_start(layout, layout.width)


@helper
def is_centre(layout: LayerLayout, joint: int) -> bool:
    """Whether this joint, or the split there, is its own mirror image."""
    return 2 * joint == layout.width


@helper
def block_bit(block: int) -> int:
    """The set of just this block. Blocks count from 1, and block 0 gives the empty set."""
    return (1 << block) >> 1


@helper
def quad_start(joint: int, quad: int) -> int:
    """A quarter's index with zeros put in for the joint's blocks: 0b111 at joint 2 is 0b11001."""
    return quad + 3 * (quad & -block_bit(joint))
