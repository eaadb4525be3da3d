"""The engines in plain Python: `reference` counts by rows or by squares, and `naive` lists."""

from typing import NamedTuple

from unriddle.kings.modular.jobs import Needs
from unriddle.kings.problem import IDENTITY, MIRROR, Problem, Symmetry, halves

_GOLDEN_RATIO = 1.618034


class PlainCount(NamedTuple):
    """The placements that a symmetry fixes, as the reference engine counts them."""

    problem: Problem
    symmetry: Symmetry

    def needs(self) -> Needs:
        width, length = self.problem.short_side, self.problem.long_side
        if self._is_path_count():
            states = (width // 2 + 1) << (width // 2)
            seconds = 1e-7 * width * length * states
            return Needs(states * (100 + length), seconds, shareable=False)
        tallies = 1 if self.problem.kings is None or self.problem.is_full else self.problem.kings
        across = halves(width) if self.symmetry == MIRROR else width
        states = int(2 * _GOLDEN_RATIO ** (across + 2)) * tallies
        seconds = 2e-7 * width * length * states
        return Needs(states * (400 + width * length // 3), seconds, shareable=False)

    def evaluate(self) -> int:
        from unriddle.kings import reference
        from unriddle.kings.plain import orbits

        if self._is_path_count():
            return reference.count_paths(self.problem.short_side // 2, self.problem.long_side // 2)
        return orbits.count_fixed(self.problem, self.symmetry)

    def _is_path_count(self) -> bool:
        return self.symmetry == IDENTITY and self.problem.is_full and not self.problem.has_odd_side
