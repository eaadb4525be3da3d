"""The full placements, on even sides, that a turn or a diagonal flip fixes.

Each is determined by a part of the board: a half, a triangle or a quadrant. That part is counted
row by row, and what is left to enforce is the seam where it meets its images.
"""

from unriddle.kings.modular.jobs import Job
from unriddle.kings.problem import HALF_TURN, QUARTER_TURN, Symmetry
from unriddle.kings.symmetric.diagonal import DiagonalBoards
from unriddle.kings.symmetric.half_turn import HalfTurnBoards
from unriddle.kings.symmetric.quarter_turn import QuarterTurnBoards


def job(width: int, length: int, symmetry: Symmetry) -> Job:
    """The job for a symmetry that has no formula. Sizes are in blocks."""
    if symmetry == HALF_TURN:
        return HalfTurnBoards(width, length)
    return QuarterTurnBoards(width // 2) if symmetry == QUARTER_TURN else DiagonalBoards(width)
