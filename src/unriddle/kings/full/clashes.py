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
the row. The sweep *outward*, from the middle to the edge, rebuilds each ways[s], and keeps it for
the sweep *inward*. That adds them up, so the plane then holds the *sums*: the paths that go on to
the right. From these it finds the next row's rightward clashes, which replace the old. A leftward
clash is found in the paths from the right, which are the next row's ways less the sums. So the
sums' share of it is stored, and the next sweep outward finishes it. At the middle, the sums plus
their mirror image are the next row's plane.

Two neighbouring joints share a block, and can't both clash. So where that block's other neighbour
is low, a clash is found with a correction from the joint that the sweep has just passed.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from unriddle.kings.full.lanes import Arithmetic
from unriddle.kings.full.storage import (
    LayerLayout,
    block_bit,
    is_centre,
    leftward,
    quad_start,
    rightward,
)
from unriddle.native import helper

Quad: TypeAlias = tuple[Any, Any, Any, Any]  # neither, left, right, both


class Step(NamedTuple):
    """What the sweeps work on, with the frame c and the other factors ready to multiply by."""

    entries: Any
    kept: Any  # the ways into each split, a quad in each slot, from one sweep to the other
    layout: LayerLayout
    modulus: int
    less: Any  # c - 1
    frame: Any
    more: Any  # c + 1
    half: Any


Move: TypeAlias = Callable[[Step, int, int, int], None]  # the work on (joint, quad, slot)


class Moves(NamedTuple):
    """The sweeps' moves. Going outward past a joint is to `arrive` at its split and `leave` it."""

    outward: Move
    inward: Move
    arrive: Move  # these two use no slot
    leave: Move


@cache
def moves(arithmetic: Arithmetic) -> Moves:
    """The moves, as helpers for kernels that compute in this way."""
    read, write, add, subtract, times = arithmetic[:5]

    @helper
    def read_quad(array: Any, at: int, apart: int) -> Quad:
        left, right = read(array, at + apart), read(array, at + 2 * apart)
        return read(array, at), left, right, read(array, at + 3 * apart)

    @helper
    def write_quad(array: Any, at: int, apart: int, quad: Quad) -> None:
        write(array, at, quad[0])
        write(array, at + apart, quad[1])
        write(array, at + 2 * apart, quad[2])
        write(array, at + 3 * apart, quad[3])

    @helper
    def arrived(step: Step, joint: int, quad: int) -> tuple[Quad, Any, Any]:
        """The ways into a joint's split, its leftward clash, and the right entry without that.

        At the centre, the mirror has left the ways in the plane, and the clash finished.
        """
        entries, layout, m, bit = step.entries, step.layout, step.modulus, block_bit(joint)
        neither, left, right, both = read_quad(entries, quad_start(joint, quad), bit)
        stored = read(entries, leftward(layout, joint) + quad)
        if is_centre(layout, joint):
            return (neither, left, right, both), stored, subtract(right, stored, m)
        if quad & bit:
            stored = add(stored, read(entries, leftward(layout, joint + 1) + quad - bit), m)
        rest = subtract(stored, times(neither, step.less, m), m)
        to_left, to_right = subtract(right, rest, m), read(entries, rightward(layout, joint) + quad)
        write(entries, leftward(layout, joint) + quad, to_left)
        both = subtract(both, times(to_right, step.frame, m), m)
        return (neither, add(left, to_right, m), right, both), to_left, rest

    @helper
    def left_behind(step: Step, ways: Quad, to_left: Any, rest: Any) -> Quad:
        m = step.modulus
        return ways[0], ways[1], rest, add(ways[3], times(to_left, step.frame, m), m)

    @helper
    def outward(step: Step, joint: int, quad: int, slot: int) -> None:
        ways, to_left, rest = arrived(step, joint, quad)
        write_quad(step.kept, 4 * slot, 1, ways)
        onward = left_behind(step, ways, to_left, rest)
        write_quad(step.entries, quad_start(joint, quad), block_bit(joint), onward)

    @helper
    def arrive(step: Step, joint: int, quad: int, _: int) -> None:
        ways = arrived(step, joint, quad)[0]
        write_quad(step.entries, quad_start(joint, quad), block_bit(joint), ways)

    @helper
    def leave(step: Step, joint: int, quad: int, _: int) -> None:
        entries, at, bit = step.entries, quad_start(joint, quad), block_bit(joint)
        ways = read_quad(entries, at, bit)
        to_left = read(entries, leftward(step.layout, joint) + quad)
        rest = subtract(ways[2], to_left, step.modulus)
        write_quad(entries, at, bit, left_behind(step, ways, to_left, rest))

    @helper
    def plus_half(step: Step, total: Any, ways: Any) -> Any:
        return add(total, times(ways, step.half, step.modulus), step.modulus)

    @helper
    def inward(step: Step, joint: int, quad: int, slot: int) -> None:
        entries, layout, m, at = step.entries, step.layout, step.modulus, quad_start(joint, quad)
        sums, ways = read_quad(entries, at, block_bit(joint)), read_quad(step.kept, 4 * slot, 1)
        extra, bit = times(sums[0], step.frame, m), block_bit(joint - 1)
        if quad & bit:
            extra = subtract(extra, read(entries, rightward(layout, joint - 1) + quad - bit), m)
        to_right = add(sums[1], extra, m)
        write(entries, rightward(layout, joint) + quad, to_right)
        if is_centre(layout, joint):  # its ways count by half, since the mirror adds them again
            neither, left = plus_half(step, sums[0], ways[0]), plus_half(step, sums[1], ways[1])
            right, both = plus_half(step, sums[2], ways[2]), plus_half(step, sums[3], ways[3])
        else:
            neither, left = add(sums[0], ways[0], m), subtract(ways[1], extra, m)
            right, both = add(sums[2], ways[2], m), add(sums[3], ways[3], m)
            both = add(both, times(to_right, step.more, m), m)
            share = add(right, times(neither, step.frame, m), m)
            write(entries, leftward(layout, joint) + quad, share)
        write_quad(entries, at, block_bit(joint), (neither, left, right, both))

    return Moves(outward, inward, arrive, leave)
