"""The naive engine: visit every placement, by backtracking."""

from collections.abc import Iterator

from unriddle._errors import LimitExceeded
from unriddle.compute.memory import Memory
from unriddle.compute.progress import phase, progress
from unriddle.kings.plans import check_size, described, trivial_count
from unriddle.kings.problem import Placement, Problem, images, upper_bound
from unriddle.kings.squares import Grid, first

MOST_ENUMERATED = 10**10


def placements(problem: Problem, distinct: bool) -> Iterator[Placement]:
    """Every placement; or, if `distinct`, the first of each set that symmetries make alike."""
    grid = Grid(problem)
    stack = [(0, grid.everything)]
    while stack:
        kings, free = stack.pop()
        placed = kings.bit_count()
        if grid.is_hopeless(placed, free):
            continue
        if free and placed != problem.kings:
            square = first(free)
            stack.append((kings, free ^ square))
            stack.append((kings | square, free & ~grid.covered(square)))
            continue
        placement = grid.unpack(kings)
        if not distinct or placement == min(images(placement, problem)):
            yield placement


def check_enumerable(problem: Problem, memory: Memory) -> None:
    """Refuse a problem whose placements the naive engine could not all visit."""
    if trivial_count(problem) is None:
        check_size(problem, False, memory)
        if upper_bound(problem) > MOST_ENUMERATED:
            raise LimitExceeded(
                f"{described(problem)} may have over {MOST_ENUMERATED:,} placements, "
                "too many for the naive engine"
            )


def count(problem: Problem, distinct: bool) -> int:
    """The count, by visiting every placement."""
    if (trivial := trivial_count(problem)) is not None:
        return trivial
    with phase("count"), progress("Enumerating placements"):
        return sum(1 for _ in placements(problem, distinct))
