"""The engines in plain Python: `reference` counts by rows or by squares, and `naive` lists."""

from typing import NamedTuple

from unriddle.kings.modular.jobs import Needs
from unriddle.kings.problem import IDENTITY, MIRROR, Problem, Symmetry, halves

_GOLDEN_RATIO = 1.618034


class PlainCount(NamedTuple):
    """The placements that a symmetry fixes, as the reference engine counts them."""

    problem: Problem
    symmetry: Symmetry

    def states(self) -> int:
        """About how many it holds at once. The board is as `Problem.narrowest` turns it."""
        width, kings = self.problem.columns, self.problem.kings
        if self._is_path_count():
            return (width // 2 + 1) << (width // 2)
        across = halves(width) if self.symmetry == MIRROR else width
        in_a_row = int(2 * _GOLDEN_RATIO ** (across + 2))
        if self.problem.is_full and not self.problem.is_flat and not self.problem.has_odd_side:
            in_a_row = width << (width // 2)
        first_rows = int(_GOLDEN_RATIO**width) // 2 + 1 if self.problem.joins_rows else 1
        tallies = 1 if kings is None or self.problem.is_full else kings
        return in_a_row * first_rows * tallies

    def needs(self) -> Needs:
        states, squares = self.states(), self.problem.rows * self.problem.columns
        if self._is_path_count():
            return Needs(states * (100 + self.problem.rows), 1e-7 * squares * states, False)
        return Needs(states * (400 + squares // 3), 2e-7 * squares * states, shareable=False)

    def evaluate(self) -> int:
        from unriddle.kings import reference
        from unriddle.kings.plain import orbits

        if self._is_path_count():
            return reference.count_paths(self.problem.short_side // 2, self.problem.long_side // 2)
        return orbits.count_fixed(self.problem, self.symmetry)

    def _is_path_count(self) -> bool:
        problem = self.problem
        is_in_blocks = problem.is_full and problem.is_flat and not problem.has_odd_side
        return is_in_blocks and self.symmetry == IDENTITY
