"""The naive engine: visit every placement, by backtracking."""

from collections.abc import Iterator

from unriddle.kings.problem import Placement, Problem, images
from unriddle.kings.squares import Grid, first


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
