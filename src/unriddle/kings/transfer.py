"""The default engine for any number of kings, or an exact number: `frontier`, as a job."""

from functools import partial
from typing import NamedTuple

import numpy as np

from unriddle.compute.memory import allocate
from unriddle.kings.frontier import Frontier, make_moves, weights_for
from unriddle.kings.problem import Problem, upper_bound
from unriddle.kings.residues import Crew, Needs

_PATTERN_SECONDS = 0.6e-9  # for one move on one plane, on a desktop core
_PLANE_SECONDS = 20e-9
_LONG_MOVE_SECONDS = 1e-3  # from here on a move is a call of its own, which threads can share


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
        move = planes * (patterns * _PATTERN_SECONDS + _PLANE_SECONDS)
        return Needs(4 * planes * patterns, move * self._moves(), move > _LONG_MOVE_SECONDS)

    def residue(self, prime: int, crew: Crew) -> int:
        counts, moves, needs = allocate(self._shape(), np.uint32), self._moves(), self.needs()
        counts[0, 0] = 1
        patterns, weights = counts.shape[1], np.array(weights_for(self.width))
        move = partial(make_moves, Frontier(counts, weights, self.width, self.length, prime))
        if needs.shareable:
            for number in range(moves):
                crew.share(partial(move, number, 1), patterns, needs.seconds / moves)
        else:
            crew.in_order(lambda i, stop: move(i, stop - i, 0, patterns), moves, needs.seconds)
        starts = range(0, patterns, 1 << 26)  # a sum of 64 bits can't overflow in these pieces
        return (
            sum(int(counts[-1, i : i + starts.step].sum(dtype=np.uint64)) for i in starts) % prime
        )

    def _shape(self) -> tuple[int, int]:
        return (self.kings or 0) + 1, weights_for(self.width)[self.width + 1]

    def _moves(self) -> int:
        return self.length * (self.width + 1)
