"""The naive engine: visit every placement, by backtracking."""

from collections.abc import Iterable, Iterator
from itertools import islice, product

from unriddle._errors import LimitExceeded
from unriddle.compute.memory import Memory
from unriddle.compute.progress import Meter, phase
from unriddle.compute.threads import stop_if_cancelled
from unriddle.kings.limits import board_name, check_size
from unriddle.kings.plain.bitboards import Bitboards, first
from unriddle.kings.problem import Placement, Problem, Square, images, trivial_count, upper_bound

MOST_ENUMERATED = 10**10
_MOST_REMEMBERED = 1 << 20
_FOUND_A_REPORT = 1000


def placements(problem: Problem, distinct: bool) -> Iterator[Placement]:
    """Every placement; or, if `distinct`, the first of each set that symmetries make alike."""
    # Across an odd side, a full placement uses only every other line. Backtracking would find
    # that out at the far edge, after exponentially many dead ends.
    rows, columns = (
        range(0, side, 2 if problem.is_full and side % 2 and not is_joined else 1)
        for side, is_joined in zip(problem[:2], problem[3:], strict=True)
    )
    return _backtrack(problem, product(rows, columns), distinct)


def _backtrack(problem: Problem, usable: Iterable[Square], distinct: bool) -> Iterator[Placement]:
    bitboards = Bitboards(problem)
    stack: list[tuple[int, int, int | None]] = [(0, bitboards.pack(usable), None)]
    dead_ends: set[tuple[int, int]] = set()  # as (kings placed, free squares)
    found = 0
    while stack:
        kings, free, found_before = stack.pop()
        placed = kings.bit_count()
        if found_before is not None:  # back from both of its branches
            if found == found_before:
                stop_if_cancelled()
                if len(dead_ends) < _MOST_REMEMBERED:
                    dead_ends.add((placed, free))
            continue
        if bitboards.is_hopeless(placed, free) or (placed, free) in dead_ends:
            continue
        if free and placed != problem.kings:
            square = first(free)
            stack.append((kings, free, found))
            stack.append((kings, free ^ square, None))
            stack.append((kings | square, free & ~bitboards.covered(square), None))
            continue
        found += 1
        placement = bitboards.unpack(kings)
        if not distinct or placement == min(images(placement, problem)):
            yield placement


def check_enumerable(problem: Problem, memory: Memory) -> None:
    """Refuse a problem whose placements the naive engine could not all visit."""
    if trivial_count(problem) is None:
        check_size(problem, False, memory)
        if upper_bound(problem) > MOST_ENUMERATED:
            raise LimitExceeded(
                f"{board_name(problem)} may have over {MOST_ENUMERATED:,} placements, "
                "too many for the naive engine"
            )


def count(problem: Problem, distinct: bool) -> int:
    """The count, by visiting every placement."""
    if (trivial := trivial_count(problem)) is not None:
        return trivial
    found = _backtrack(problem, product(range(problem.rows), range(problem.columns)), distinct)
    with phase("count"), Meter("Enumerating placements") as bar:
        while more := sum(1 for _ in islice(found, _FOUND_A_REPORT)):
            bar.advance(more)
    return int(bar.done)
