"""The transfer over `profiles`, as a job."""

from functools import partial
from typing import NamedTuple

import numpy as np

from unriddle.compute.memory import allocate
from unriddle.kings.any_count.profiles import Profiles, update_profiles, weights_for
from unriddle.kings.modular.jobs import Needs, Workspace
from unriddle.kings.problem import Problem, upper_bound

_PATTERN_SECONDS = 0.6e-9  # for one update on one plane, on a desktop core
_PLANE_SECONDS = 20e-9
_LONG_UPDATE_SECONDS = 1e-3  # from here on an update is a call of its own, which threads can share


class Transfer(NamedTuple):
    """The job of counting the placements of `kings` kings, or of any number if that is None."""

    width: int
    length: int
    kings: int | None

    def name(self) -> str:
        kings = "any number of" if self.kings is None else self.kings
        return f"placements of {kings} kings on {self.width}x{self.length}"

    def bound(self) -> int:
        return upper_bound(Problem(*self))

    def needs(self) -> Needs:
        planes, patterns = self._shape()
        update = planes * (patterns * _PATTERN_SECONDS + _PLANE_SECONDS)
        return Needs(4 * planes * patterns, update * self._updates(), update > _LONG_UPDATE_SECONDS)

    def residue(self, prime: int, workspace: Workspace) -> int:
        counts, updates, needs = allocate(self._shape(), np.uint32), self._updates(), self.needs()
        counts[0, 0] = 1
        patterns, weights = counts.shape[1], np.array(weights_for(self.width))
        update = partial(update_profiles, Profiles(counts, weights, self.width, self.length, prime))
        if needs.shareable:
            for number in range(updates):
                workspace.run(partial(update, number, 1), patterns, needs.seconds / updates)
        else:
            workspace.run(
                lambda i, stop: update(i, stop - i, 0, patterns),
                updates,
                needs.seconds,
                parallel=False,
            )
        starts = range(0, patterns, 1 << 26)  # a sum of 64 bits can't overflow in these pieces
        pieces = (counts[-1, start : start + starts.step] for start in starts)
        return sum(int(piece.sum(dtype=np.uint64)) for piece in pieces) % prime

    def _shape(self) -> tuple[int, int]:
        return (self.kings or 0) + 1, weights_for(self.width)[self.width + 1]

    def _updates(self) -> int:
        return self.length * (self.width + 1)
