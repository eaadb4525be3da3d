"""The naive engine: visit every placement, by backtracking."""

from collections.abc import Iterable, Iterator
from itertools import product

from unriddle._errors import LimitExceeded
from unriddle.compute.memory import Memory
from unriddle.compute.progress import Meter, phase
from unriddle.kings.plans import check_size, described, trivial_count
from unriddle.kings.problem import Placement, Problem, Square, images, upper_bound
from unriddle.kings.squares import Grid, first

MOST_ENUMERATED = 10**10
_MOST_REMEMBERED = 1 << 20


def placements(problem: Problem, distinct: bool) -> Iterator[Placement]:
    """Every placement; or, if `distinct`, the first of each set that symmetries make alike."""
    # Across an odd side, a full placement uses only every other line. Backtracking would find
    # that out at the far edge, after exponentially many dead ends.
    rows, columns = (range(0, n, 2 if problem.is_full and n % 2 else 1) for n in problem[:2])
    return _backtrack(problem, product(rows, columns), distinct)


def _backtrack(problem: Problem, usable: Iterable[Square], distinct: bool) -> Iterator[Placement]:
    grid = Grid(problem)
    stack: list[tuple[int, int, int | None]] = [(0, grid.pack(usable), None)]
    barren: set[tuple[int, int]] = set()  # the kings placed and free squares that led nowhere
    found = 0
    while stack:
        kings, free, found_before = stack.pop()
        placed = kings.bit_count()
        if found_before is not None:  # back from both of its branches
            if found == found_before and len(barren) < _MOST_REMEMBERED:
                barren.add((placed, free))
            continue
        if grid.is_hopeless(placed, free) or (placed, free) in barren:
            continue
        if free and placed != problem.kings:
            square = first(free)
            stack.append((kings, free, found))
            stack.append((kings, free ^ square, None))
            stack.append((kings | square, free & ~grid.covered(square), None))
            continue
        found += 1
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
    with phase("count"), Meter("Enumerating placements"):
        squares = product(range(problem.rows), range(problem.columns))
        return sum(1 for _ in _backtrack(problem, squares, distinct))
