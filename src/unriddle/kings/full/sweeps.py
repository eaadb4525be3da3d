"""The CPU's kernels for a step. Each works on the parts from `first` up to `stop`.

One pass over a slice finishes a row and begins the next: outward, and then inward. Joint j mixes
only vectors within a run of 2^(j+1), so the pass goes depth first: out past a joint on a whole
run, then all the joints below it on each half of the run, and then back in. That keeps nearly all
of the work in the first two caches, and each quarter streams through them once.
"""

from functools import cache
from typing import Any, NamedTuple

from unriddle.kings.full.clashes import Step, moves
from unriddle.kings.full.halfway import frame_of
from unriddle.kings.full.lanes import arithmetic
from unriddle.kings.full.mirror import mirroring
from unriddle.kings.full.storage import LayerLayout, is_centre
from unriddle.native import Array, Kernel, helper, kernel
from unriddle.native.bits import popcount
from unriddle.native.vectors import VectorType, splat

_NEAR_JOINTS = 7  # a run of these, in the plane and in the sums, fits the first cache


class Strip(NamedTuple):
    """A board, and the modulus of its count."""

    layout: LayerLayout
    length: int
    modulus: int


class Sweeps(NamedTuple):
    """The kernels for one kind of vector."""

    fill: Kernel[..., None]
    turn: Kernel[..., None]
    mirror: Kernel[..., None]
    whole_steps: Kernel[..., None]
    to_split: Kernel[..., None]


@cache
def sweeps(kind: VectorType) -> Sweeps:
    """The kernels for this kind of vector. Each is compiled when it is first called."""
    read, write, *_, factor = arithmetic(kind)
    outward, arrive, leave, inward, inward_to_centre = moves(arithmetic(kind))
    mirror_tiles, lanes = mirroring(kind), kind.lanes
    Entries: Any = Array[kind.dtype.type]  # type: ignore[name-defined]

    @helper
    def step_from(entries: Entries, sums: Entries, strip: Strip, row: int) -> Step:
        layout, length, m = strip
        frame = frame_of(row, length, m)
        less, more = factor((frame - 1) % m, m), factor((frame + 1) % m, m)
        now, half = factor(frame, m), factor((m + 1) >> 1, m)
        return Step(entries, sums, layout.slice - 1, layout, m, less, now, more, half)

    @helper
    def sweep_out(step: Step, joint: int, first: int, stop: int) -> None:
        if is_centre(step.layout, joint):
            for quad in range(first, stop):
                leave(step, joint, quad)
        else:
            for quad in range(first, stop):
                outward(step, joint, quad)

    @helper
    def sweep_in(step: Step, joint: int, first: int, stop: int) -> None:
        if is_centre(step.layout, joint):
            for quad in range(first, stop):
                inward_to_centre(step, joint, quad)
        else:
            for quad in range(first, stop):
                inward(step, joint, quad)

    @helper
    def turn_slices(step: Step, first: int, stop: int) -> None:
        joints, in_slice = step.layout.joints, step.layout.slice // 4
        least = (1 << min(joints, _NEAR_JOINTS)) // 2  # the quads in the shortest run
        for start in range(first * in_slice, stop * in_slice, max(least, 1)):
            for joint in range(joints, 0, -1):
                run = max(1 << (joint - 1), least)
                if start & (run - 1) == 0:
                    sweep_out(step, joint, start, start + run)
            for joint in range(1, joints + 1):
                run, end = max(1 << (joint - 1), least), start + least
                if end & (run - 1) == 0:
                    sweep_in(step, joint, end - run, end)

    @kernel
    def fill(entries: Entries, plane: int, by_size: Entries, first: int, stop: int) -> None:
        """Set vectors to the first row's: no clashes, and a plane that depends on a set's size."""
        for at in range(first, min(stop, plane)):
            write(entries, at, read(by_size, popcount(at)))
        for at in range(max(first, plane), stop):
            write(entries, at, splat(kind, 0))

    @kernel
    def turn(
        entries: Entries, sums: Entries, strip: Strip, row: int, first: int, stop: int
    ) -> None:
        """Finish this row in some slices, and begin the next."""
        turn_slices(step_from(entries, sums, strip, row), first, stop)

    @kernel
    def mirror(entries: Entries, strip: Strip, first: int, stop: int) -> None:
        """End a step in some of the plane's tiles."""
        mirror_tiles(entries, strip.layout, strip.modulus, first, stop)

    @kernel
    def whole_steps(entries: Entries, sums: Entries, strip: Strip, first: int, stop: int) -> None:
        """`turn` and `mirror` for each of some steps, where a call costs as much as a pass."""
        layout = strip.layout
        for row in range(first + 1, stop + 1):
            turn_slices(step_from(entries, sums, strip, row), 0, layout.plane // layout.slice)
            mirror_tiles(entries, layout, strip.modulus, 0, layout.plane // lanes)

    @kernel
    def to_split(entries: Entries, strip: Strip, split: int, first: int, stop: int) -> None:
        """`halfway.Passes.to_split`, in some slices."""
        step = step_from(entries, entries, Strip(strip.layout, 1, strip.modulus), 1)  # frame 0
        in_slice = strip.layout.slice // 4
        for part in range(first, stop):
            if split < strip.layout.joints:
                for quad in range(part * in_slice, (part + 1) * in_slice):
                    leave(step, split + 1, quad)
            if split > 0 and not is_centre(strip.layout, split):
                for quad in range(part * in_slice, (part + 1) * in_slice):
                    arrive(step, split, quad)

    return Sweeps(fill, turn, mirror, whole_steps, to_split)
