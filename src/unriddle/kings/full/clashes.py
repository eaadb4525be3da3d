"""A step of the path count in a few operations for each state, on scalars or vectors alike.

**Clashes.** Joint j lies between blocks j and j + 1. When the split moves past it from one row to
the next, a low king on one side and a high king diagonally below would *clash*. By inclusion and
exclusion, the paths are those that ignore clashes, less those with a clash at the last joint that
has one. So the ways into split s, as a function of the set of low blocks, are

    ways[s] = all - (rightward[j] for each joint j < s) - (leftward[j] for each joint j > s)

A clash fixes both blocks at its joint, so each of these terms is a quarter of a plane.

**Frames.** A low king keeps the king below it low, which is a sum over subsets at each step. That
sum is never taken. Summing c times turns a block's (high, low) entries into (high, c * high + low),
so the entries are kept in a *frame* c, which says how many sums they still lack, and a step only
adds one to c. A clash touches just a *quad*: the four entries in which neither, the left, the right
or both of its joint's blocks are low. In frame c, a rightward clash

    is found as     left + (c - 1) * neither,   in the ways that have come as far as split j - 1
    is spread as    left += clash, both -= c * clash

and a leftward one is the mirror image of that. The frames begin below zero, and reach it in the
board's middle, where the count is read. Half of an odd number is taken modulo an odd modulus.

**Sweeps.** The plane holds the terms of ways[s] that apply *between* two joints, and moves along
the row. The sweep *inward*, from the edge to the middle, rebuilds each ways[s] and adds it to
`sums`, the paths that go on to the right. From these it finds the next row's rightward clashes,
which replace the old. A leftward clash needs the paths from the right, which are the next row's
ways less `sums`; so that `sums`' share of it is kept in its place. At the middle, `sums` plus its
mirror image is the next row's plane. The sweep *outward* then finishes the leftward clashes.

Two neighbouring joints share a block, and can't both clash. So where that block's other neighbour
is low, a clash is found with a correction from the joint that the sweep has just passed.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from unriddle.kings.full.lanes import Arithmetic
from unriddle.kings.full.storage import LayerLayout, block_bit, leftward, quad_start, rightward
from unriddle.native import helper

Quad: TypeAlias = tuple[Any, Any, Any, Any]  # neither, left, right, both


class Step(NamedTuple):
    """What the sweeps work on, with the frame c and the other factors ready to multiply by."""

    entries: Any
    sums: Any  # a slice's worth, or a whole plane's
    sums_mask: int
    layout: LayerLayout
    modulus: int
    less: Any  # c - 1
    frame: Any
    more: Any  # c + 1
    half: Any


Move: TypeAlias = Callable[[Step, int, int], None]  # the work on one quad of one joint


class Moves(NamedTuple):
    """The sweeps' moves. Going outward past a joint is to `arrive` at its split and `leave` it."""

    outward: Move
    arrive: Move  # in frame 0 only
    leave: Move
    inward: Move
    inward_to_centre: Move


@cache
def moves(arithmetic: Arithmetic) -> Moves:
    """The moves, as helpers for kernels that compute in this way."""
    read, write, add, subtract, times = arithmetic[:5]

    @helper
    def read_quad(array: Any, at: int, bit: int) -> Quad:
        left, right = read(array, at + bit), read(array, at + 2 * bit)
        return read(array, at), left, right, read(array, at + 3 * bit)

    @helper
    def write_quad(array: Any, at: int, bit: int, quad: Quad) -> None:
        write(array, at, quad[0])
        write(array, at + bit, quad[1])
        write(array, at + 2 * bit, quad[2])
        write(array, at + 3 * bit, quad[3])

    @helper
    def finish_leftward(step: Step, joint: int, quad: int, neither: Any, right: Any) -> Any:
        """Store the leftward clash. Gives it, and `right` without it."""
        entries, layout, m, bit = step.entries, step.layout, step.modulus, block_bit(joint)
        rest = read(entries, leftward(layout, joint) + quad)
        if quad & bit:
            rest = add(rest, read(entries, leftward(layout, joint + 1) + quad - bit), m)
        rest = subtract(rest, times(neither, step.less, m), m)
        clash = subtract(right, rest, m)
        write(entries, leftward(layout, joint) + quad, clash)
        return clash, rest

    @helper
    def outward(step: Step, joint: int, quad: int) -> None:
        entries, m, at, bit = step.entries, step.modulus, quad_start(joint, quad), block_bit(joint)
        neither, left, right, both = read_quad(entries, at, bit)
        to_right = read(entries, rightward(step.layout, joint) + quad)
        to_left, right = finish_leftward(step, joint, quad, neither, right)
        both = add(both, times(subtract(to_left, to_right, m), step.frame, m), m)
        write(entries, at + bit, add(left, to_right, m))
        write(entries, at + 2 * bit, right)
        write(entries, at + 3 * bit, both)

    @helper
    def arrive(step: Step, joint: int, quad: int) -> None:
        entries, at, bit = step.entries, quad_start(joint, quad), block_bit(joint)
        neither, left, right, _ = read_quad(entries, at, bit)
        finish_leftward(step, joint, quad, neither, right)
        to_right = read(entries, rightward(step.layout, joint) + quad)
        write(entries, at + bit, add(left, to_right, step.modulus))

    @helper
    def leave(step: Step, joint: int, quad: int) -> None:
        entries, m, at, bit = step.entries, step.modulus, quad_start(joint, quad), block_bit(joint)
        _, _, right, both = read_quad(entries, at, bit)
        to_left = read(entries, leftward(step.layout, joint) + quad)
        write(entries, at + 2 * bit, subtract(right, to_left, m))
        write(entries, at + 3 * bit, add(both, times(to_left, step.frame, m), m))

    @helper
    def ways_at(step: Step, joint: int, quad: int) -> Quad:
        """The ways into the split at this joint, from the plane just before it."""
        m, at = step.modulus, quad_start(joint, quad)
        neither, left, right, both = read_quad(step.entries, at, block_bit(joint))
        to_left = read(step.entries, leftward(step.layout, joint) + quad)
        both = subtract(both, times(to_left, step.frame, m), m)
        return neither, left, add(right, to_left, m), both

    @helper
    def sums_before(step: Step, joint: int, quad: int) -> Quad:
        at = quad_start(joint, quad)
        if joint == 1:  # only split 0 lies before it
            return read_quad(step.entries, at, 1)
        return read_quad(step.sums, at & step.sums_mask, block_bit(joint))

    @helper
    def find_rightward(step: Step, joint: int, quad: int, sums: Quad) -> Any:
        """Store the next row's rightward clash. Gives it, and what it has beyond the left sum."""
        entries, layout, m, bit = step.entries, step.layout, step.modulus, block_bit(joint - 1)
        extra = times(sums[0], step.frame, m)
        if quad & bit:
            extra = subtract(extra, read(entries, rightward(layout, joint - 1) + quad - bit), m)
        clash = add(sums[1], extra, m)
        write(entries, rightward(layout, joint) + quad, clash)
        return clash, extra

    @helper
    def inward(step: Step, joint: int, quad: int) -> None:
        entries, m, at, bit = step.entries, step.modulus, quad_start(joint, quad), block_bit(joint)
        ways, sums = ways_at(step, joint, quad), sums_before(step, joint, quad)
        old = read(entries, rightward(step.layout, joint) + quad)
        new, extra = find_rightward(step, joint, quad, sums)
        neither, right = add(sums[0], ways[0], m), add(sums[2], ways[2], m)
        both = add(add(sums[3], ways[3], m), times(new, step.more, m), m)
        sums = neither, subtract(ways[1], extra, m), right, both
        share = add(right, times(neither, step.frame, m), m)
        write(entries, leftward(step.layout, joint) + quad, share)
        if joint == step.layout.joints:
            write_quad(entries, at, bit, sums)
        else:
            write_quad(step.sums, at & step.sums_mask, bit, sums)
            write(entries, at + bit, subtract(ways[1], old, m))
            write(entries, at + 2 * bit, ways[2])
            write(entries, at + 3 * bit, add(ways[3], times(old, step.frame, m), m))

    @helper
    def plus_half(step: Step, total: Any, ways: Any) -> Any:
        return add(total, times(ways, step.half, step.modulus), step.modulus)

    @helper
    def inward_to_centre(step: Step, joint: int, quad: int) -> None:
        """The centre's ways count by half, since the mirror image will add them again."""
        ways, sums = ways_at(step, joint, quad), sums_before(step, joint, quad)
        find_rightward(step, joint, quad, sums)
        neither, left = plus_half(step, sums[0], ways[0]), plus_half(step, sums[1], ways[1])
        right, both = plus_half(step, sums[2], ways[2]), plus_half(step, sums[3], ways[3])
        at = quad_start(joint, quad)
        write_quad(step.entries, at, block_bit(joint), (neither, left, right, both))

    return Moves(outward, arrive, leave, inward, inward_to_centre)
