"""The path count as a job: the order of its passes. Sizes are in blocks, and width <= length."""

from functools import partial
from typing import Any, NamedTuple

from unriddle.kings.full.halfway import Sweep, whole_count
from unriddle.kings.full.pairing import copy_summed, pair_slices
from unriddle.kings.full.storage import (
    SlicedLayer,
    SliceLayout,
    bytes_needed,
    entries_needed,
    layout_for,
    new_layer,
)
from unriddle.kings.full.sweeps import (
    mirror_slices,
    repeat_steps,
    rolling_plane,
    sum_slices,
    turn_slices,
)
from unriddle.kings.modular.jobs import Needs, RangeTask, Workspace
from unriddle.kings.problem import Problem, halves, upper_bound

# Each pass's seconds for an entry of one plane, on a desktop core, for estimates and the bar.
_TURN, _SUM, _MIRROR, _COPY, _PAIR = 1.2e-9, 0.35e-9, 1.2e-9, 0.6e-9, 0.9e-9

_NARROW = 10  # up to this width, a call to a kernel costs as much as its pass
_MANY_STEPS = 20


class FullBoards(NamedTuple):
    """The job of counting all full placements."""

    width: int
    length: int

    def name(self) -> str:
        return f"full placements on {2 * self.width}x{2 * self.length}"

    def bound(self) -> int:
        return upper_bound(Problem(2 * self.width, 2 * self.length, self.width * self.length))

    def needs(self) -> Needs:
        layout = layout_for(self.width)
        meeting = layout.splits * _PAIR
        if self.length % 2 == 0:
            meeting += layout.splits * (_COPY + _SUM) + 2 * _MIRROR + layout.middle * _PAIR
        return half_needs(layout, self.length, meeting)

    def residue(self, prime: int, workspace: Workspace) -> int:
        passes = upper_half(self.width, self.length, prime, workspace)
        total = whole_count(passes, self.width, self.length)
        # A phantom block's kings change from high to low at any of length + 1 places.
        return total * pow(self.length + 1, -passes.layout.phantoms, prime) % prime


def half_needs(layout: SliceLayout, length: int, at_the_end: float) -> Needs:
    """What `upper_half` takes, plus `at_the_end` seconds for each entry of a plane."""
    step = layout.splits * (_TURN + _SUM) + 2 * _MIRROR
    entries = layout.slices * layout.size
    return Needs(bytes_needed(layout), entries * ((halves(length) - 1) * step + at_the_end))


class Passes:
    """The kernels, each run over a whole layer on a workspace's threads."""

    def __init__(self, layer: SlicedLayer, workspace: Workspace) -> None:
        self.layer, self.layout, self._workspace = layer, layer.layout, workspace
        self._entries = self.layout.slices * self.layout.size

    def turn(self, is_first: bool, is_last: bool) -> None:
        cost = self.layout.splits * _TURN * (2 - is_first - is_last) / 2
        self._over_slices(partial(turn_slices, self.layer, is_first, is_last), cost)

    def sum_over_slices(self, plane: int, planes: int) -> None:
        work, stripes = partial(sum_slices, self.layer, plane), planes * self.layout.stripes
        self._workspace.run(work, stripes, self._entries * planes * _SUM)

    def mirror(self, target: int, source: int) -> None:
        self._over_slices(partial(mirror_slices, self.layer, target, source), _MIRROR)

    def begin_step(self, is_first: bool) -> None:
        """Finish the step before, if there is one, and do all that the next needs."""
        self.turn(is_first, is_last=False)
        self.sum_over_slices(0, self.layout.splits)
        for split in (self.layout.middle, self.layout.middle + 1):
            self.mirror(rolling_plane(self.layout, split), self.layout.width - split)

    def repeat(self, steps: int) -> None:
        """`begin_step`, many times over."""
        seconds = half_needs(self.layout, 2 * steps + 1, 0).seconds
        self._workspace.run(partial(repeat_steps, self.layer), steps, seconds, parallel=False)

    def subset_sums(self, target: int, source: int) -> None:
        self._over_slices(partial(copy_summed, self.layer, target, source), _COPY)
        self.sum_over_slices(target, 1)

    def pair(self, split: int, sweep: Sweep) -> int:
        return sum(self._over_slices(partial(pair_slices, self.layer, split, sweep), _PAIR))

    def _over_slices(self, work: RangeTask, cost: float) -> list[Any]:
        return self._workspace.run(work, self.layout.slices, self._entries * cost)


def upper_half(width: int, length: int, prime: int, workspace: Workspace) -> Passes:
    """The layer of the middle row, or of the upper of the two middle rows."""
    layout = layout_for(width)
    passes = Passes(new_layer(layout, prime, workspace.buffer(entries_needed(layout))), workspace)
    steps = halves(length) - 1
    if width <= _NARROW and steps > _MANY_STEPS:
        passes.begin_step(is_first=True)
        passes.repeat(steps - 1)
    else:
        for step in range(steps):
            passes.begin_step(is_first=step == 0)
    passes.turn(is_first=steps == 0, is_last=True)
    return passes
