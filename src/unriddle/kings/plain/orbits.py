"""The placements that a symmetry fixes, square by square in Python integers.

Such a placement takes all of an orbit (a square and its images) or none of it. Decide the
orbits in reading order, and merge the partial placements that leave the same squares
free. With the identity, every orbit is one square and this counts all placements.

It knows nothing of splits or paths, so it is a second opinion on every fast count.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from unriddle.compute.threads import stop_if_cancelled
from unriddle.kings.plain.bitboards import Bitboards, first
from unriddle.kings.problem import Problem, Square, Symmetry


def count_fixed(problem: Problem, symmetry: Symmetry) -> int:
    """The placements that `symmetry` maps to themselves."""
    bitboards = Bitboards(problem)
    ways = Counter({(0, bitboards.everything): 1})  # by the kings placed and the squares still free
    for squares in orbits(problem, symmetry):
        stop_if_cancelled()
        orbit = bitboards.pack(squares)
        covered = bitboards.covered(orbit)
        attacks_itself = bitboards.covered(first(orbit)) & orbit != first(orbit)
        gain = 0 if problem.kings is None else len(squares)  # more states merge without a tally
        before, ways = ways, Counter()
        for (placed, free), count in before.items():
            if bitboards.is_hopeless(placed, free):
                continue
            ways[placed, free & ~orbit] += count
            if not attacks_itself and free & orbit == orbit:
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
