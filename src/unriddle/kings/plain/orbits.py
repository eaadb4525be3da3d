"""The placements that a symmetry fixes, square by square in Python integers.

Such a placement takes all of an orbit (a square and its images) or none of it. Decide the
orbits in reading order, and merge the partial placements that leave the same squares
free. With the identity, every orbit is one square and this counts all placements.

It knows nothing of splits or paths, so it is a second opinion on every fast count.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product
from typing import TypeAlias

from unriddle.compute.threads import stop_if_cancelled
from unriddle.kings.plain.bitboards import Bitboards, Squares, first
from unriddle.kings.problem import Problem, Square, Symmetry

State: TypeAlias = tuple[int, Squares]  # the kings placed, and the squares still free


def count_fixed(problem: Problem, symmetry: Symmetry) -> int:
    """The placements that `symmetry` maps to themselves."""
    bitboards = Bitboards(problem)
    ways = defaultdict(int, {(0, bitboards.everything): 1})
    for squares in orbits(problem, symmetry):
        stop_if_cancelled()
        choices = choices_at(squares, problem, bitboards)
        before, ways = ways, defaultdict(int)
        for state, count in before.items():
            for after in choices(state):
                ways[after] += count
    return ways[problem.kings or 0, 0]


def choices_at(
    squares: list[Square], problem: Problem, bitboards: Bitboards
) -> Callable[[State], tuple[State, ...]]:
    """A function from a state to those with this orbit empty and, if it can be, filled."""
    orbit = bitboards.pack(squares)
    covered = bitboards.covered(orbit)
    attacks_itself = bitboards.covered(first(orbit)) & orbit != first(orbit)
    gain = 0 if problem.kings is None else len(squares)  # more states merge without a tally

    def choices(state: State) -> tuple[State, ...]:
        placed, free = state
        if bitboards.is_hopeless(placed, free):
            return ()
        if attacks_itself or free & orbit != orbit:
            return ((placed, free & ~orbit),)
        return (placed, free & ~orbit), (placed + gain, free & ~covered)

    return choices


def orbits(problem: Problem, symmetry: Symmetry) -> Iterator[list[Square]]:
    """Each orbit once, in the reading order of their first squares."""
    for square in product(range(problem.rows), range(problem.columns)):
        orbit = [square]
        while (image := symmetry.image(orbit[-1], problem)) != square:
            orbit.append(image)
        if square == min(orbit):
            yield orbit
