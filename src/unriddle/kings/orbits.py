"""The placements that a symmetry fixes, square by square in Python integers.

Such a placement takes all of an orbit (a square and its images) or none of it. Decide the
orbits in reading order, and merge the partial placements that leave the same squares
free. With the identity, every orbit is one square and this counts all placements.

It knows nothing of splits or paths, so it is a second opinion on every fast count.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from unriddle.kings.problem import Problem, Square, Symmetry
from unriddle.kings.squares import Grid


def count_fixed(problem: Problem, symmetry: Symmetry) -> int:
    """The placements that `symmetry` maps to themselves."""
    grid = Grid(problem)
    ways = Counter({(0, grid.everything): 1})  # by the kings placed and the squares still free
    for squares in orbits(problem, symmetry):
        orbit, covered = grid.pack(squares), grid.covered(grid.pack(squares))
        at_peace = grid.covered(grid.pack(squares[:1])) & orbit == grid.pack(squares[:1])
        gain = 0 if problem.kings is None else len(squares)  # untallied, more states merge
        before, ways = ways, Counter()
        for (placed, free), count in before.items():
            if grid.is_hopeless(placed, free):
                continue
            ways[placed, free & ~orbit] += count
            if at_peace and free & orbit == orbit:
                ways[placed + gain, free & ~covered] += count
    return ways[problem.kings or 0, 0]


def orbits(problem: Problem, symmetry: Symmetry) -> Iterator[list[Square]]:
    """Each orbit once, in the reading order of their first squares."""
    for square in product(range(problem.rows), range(problem.columns)):
        orbit = [square]
        while (image := symmetry.image(orbit[-1], problem)) != square:
            orbit.append(image)
        if square == min(orbit):
            yield orbit
