"""What each symmetry fixes, against enumeration and against the count over orbits."""

import pytest

from unriddle import kings
from unriddle.kings.modular.jobs import Workspace
from unriddle.kings.plain import PlainCount, orbits
from unriddle.kings.plans import plan
from unriddle.kings.problem import (
    DIAGONAL,
    HALF_TURN,
    QUARTER_TURN,
    Problem,
    capacity,
    symmetry_classes,
)
from unriddle.kings.symmetric.diagonal import DiagonalBoards
from unriddle.kings.symmetric.half_turn import HalfTurnBoards
from unriddle.kings.symmetric.quarter_turn import QuarterTurnBoards

PRIME = 2**31 - 1


def full(rows, columns):
    return Problem(rows, columns, capacity(rows, columns))


def fixed_by_each_symmetry(problem):
    """The default engine's count for each kind of symmetry, modulo the prime."""
    for symmetry, (method, _) in zip(
        symmetry_classes(problem), plan(problem, True, "simd", None), strict=True
    ):
        assert not isinstance(method, PlainCount)
        yield (
            symmetry,
            method % PRIME if isinstance(method, int) else method.residue(PRIME, Workspace()),
        )


@pytest.mark.parametrize(
    "board", [(2, 2), (4, 4), (6, 6), (5, 5), (4, 2), (6, 4), (8, 4), (8, 6), (7, 4), (8, 5)]
)
def test_each_symmetry_against_enumeration(board):
    problem = full(*board)
    everything = list(kings.placements(board=board))
    for symmetry, found in fixed_by_each_symmetry(problem):
        fixed = (all(symmetry.image(king, problem) in p for king in p) for p in everything)
        assert found == sum(fixed), symmetry


@pytest.mark.shipped
@pytest.mark.parametrize(
    "board", [(8, 8), (10, 10), (12, 12), (14, 14), (14, 12), (12, 10), (50, 4), (11, 8), (12, 9)]
)
def test_each_symmetry_against_the_transfer_over_orbits(board):
    for symmetry, found in fixed_by_each_symmetry(full(*board)):
        assert found == orbits.count_fixed(full(*board), symmetry) % PRIME, symmetry


def test_the_symmetric_bounds_hold():
    jobs = {
        HALF_TURN: HalfTurnBoards(4, 4),
        DIAGONAL: DiagonalBoards(4),
        QUARTER_TURN: QuarterTurnBoards(2),
    }
    for symmetry, job in jobs.items():
        assert orbits.count_fixed(full(8, 8), symmetry) <= job.bound()
