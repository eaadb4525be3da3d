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
from unriddle.kings.full.lanes import Arithmetic
from unriddle.kings.full.mirror import mirroring
from unriddle.kings.full.storage import LayerLayout, block_bit, leftward, rightward
from unriddle.native import Array, Kernel, helper, kernel
from unriddle.native.bits import popcount, trailing_zeros
from unriddle.native.hints import prefetch
from unriddle.native.vectors import splat

_AHEAD = 64  # quads; there are more quarters than the CPU can follow by itself
_NEAR_JOINTS = 6  # these share the shortest run, which stays in the first cache


class ModularBoard(NamedTuple):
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


@helper
def _run_of(layout: LayerLayout, joint: int) -> int:
    """The quads that a joint takes at a time."""
    return block_bit(max(joint, min(layout.joints, _NEAR_JOINTS)))


@helper
def _first_slot(layout: LayerLayout, joint: int) -> int:
    """Where a joint keeps the ways of its run. The shortest runs come first."""
    least = _run_of(layout, 1)
    return _run_of(layout, joint) - least + (min(joint, _NEAR_JOINTS) - 1) * least


def vectors_kept(layout: LayerLayout) -> int:
    """The size of one thread's `Step.kept`."""
    last = max(layout.joints, 1)
    return 4 * (_first_slot(layout, last) + _run_of(layout, last))


@cache
def sweeps(arithmetic: Arithmetic) -> Sweeps:
    """The kernels for this arithmetic. Each is compiled when it is first called."""
    read, write, *_, factor, kind = arithmetic
    outward, inward, arrive, leave = moves(arithmetic)
    mirror_tiles, lanes = mirroring(arithmetic), kind.lanes
    Entries: Any = Array[kind.dtype.type]  # type: ignore[name-defined]

    @helper
    def step_from(entries: Entries, kept: Entries, board: ModularBoard, row: int) -> Step:
        layout, length, m = board
        frame = frame_of(row, length, m)
        less, more = factor((frame - 1) % m, m), factor((frame + 1) % m, m)
        return Step(entries, kept, layout, m, less, factor(frame, m), more, factor((m + 1) >> 1, m))

    @helper
    def turn_slices(step: Step, first: int, stop: int) -> None:
        """The pass on some slices. A joint's runs begin where a quad's lower bits are zeros."""
        layout, in_slice = step.layout, step.layout.slice // 4
        least = _run_of(layout, 1)
        for start in range(first * in_slice, stop * in_slice, least):
            for joint in range(min(trailing_zeros(start) + 1, layout.joints), 0, -1):
                run, slot = _run_of(layout, joint), _first_slot(layout, joint)
                for i in range(run):
                    prefetch(step.entries, (leftward(layout, joint) + start + i + _AHEAD) * lanes)
                    prefetch(step.entries, (rightward(layout, joint) + start + i + _AHEAD) * lanes)
                    outward(step, joint, start + i, slot + i)
            end = start + least
            for joint in range(1, min(trailing_zeros(end) + 1, layout.joints) + 1):
                run, slot = _run_of(layout, joint), _first_slot(layout, joint)
                for i in range(run):
                    inward(step, joint, end - run + i, slot + i)

    @kernel
    def fill(entries: Entries, plane: int, by_size: Entries, first: int, stop: int) -> None:
        """Set vectors to the first row's: no clashes, and a plane that depends on a set's size."""
        for at in range(first, min(stop, plane)):
            write(entries, at, read(by_size, popcount(at)))
        for at in range(max(first, plane), stop):
            write(entries, at, splat(kind, 0))

    @kernel
    def turn(
        entries: Entries, kept: Entries, board: ModularBoard, row: int, first: int, stop: int
    ) -> None:
        """Finish this row in some slices, and begin the next."""
        turn_slices(step_from(entries, kept, board, row), first, stop)

    @kernel
    def mirror(entries: Entries, board: ModularBoard, first: int, stop: int) -> None:
        """End a step in some of the plane's tiles."""
        mirror_tiles(entries, board.layout, board.modulus, first, stop)

    @kernel
    def whole_steps(
        entries: Entries, kept: Entries, board: ModularBoard, first: int, stop: int
    ) -> None:
        """`turn` and `mirror` for each of some steps, where a call costs as much as a pass."""
        layout = board.layout
        for row in range(first + 1, stop + 1):
            turn_slices(step_from(entries, kept, board, row), 0, layout.plane // layout.slice)
            mirror_tiles(entries, layout, board.modulus, 0, layout.plane // lanes)

    @kernel
    def to_split(entries: Entries, board: ModularBoard, split: int, first: int, stop: int) -> None:
        """`halfway.LayerPasses.to_split`, in some slices."""
        step = step_from(
            entries, entries, ModularBoard(board.layout, 1, board.modulus), 1
        )  # frame 0
        in_slice = board.layout.slice // 4
        for part in range(first, stop):
            if split < board.layout.joints:
                for quad in range(part * in_slice, (part + 1) * in_slice):
                    leave(step, split + 1, quad, 0)
            if split > 0:
                for quad in range(part * in_slice, (part + 1) * in_slice):
                    arrive(step, split, quad, 0)

    return Sweeps(fill, turn, mirror, whole_steps, to_split)
