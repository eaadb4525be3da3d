"""Life-like rules in plain Python, which the engines are tested against."""

from collections import Counter
from itertools import product
from typing import TypeAlias

from unriddle.automata.rules import MOORE, Rule

Cell: TypeAlias = tuple[int, int]


def next_generation(
    alive: set[Cell], rule: Rule, shape: tuple[int, int] | None = None, wrap: bool = False
) -> set[Cell]:
    """The live cells one generation on, in a rectangle of that shape or on the whole plane."""
    steps = [(dy, dx) for dy, dx in product((-1, 0, 1), repeat=2) if dy or dx]
    steps = [(dy, dx) for dy, dx in steps if rule.neighbours == MOORE or not (dy and dx)]
    neighbours = [(y + dy, x + dx) for y, x in alive for dy, dx in steps]
    if shape and wrap:
        neighbours = [(y % shape[0], x % shape[1]) for y, x in neighbours]
    counts = Counter(neighbours)
    cells = set(product(range(shape[0]), range(shape[1]))) if shape else alive | set(counts)
    return {c for c in cells if counts[c] in (rule.survivals if c in alive else rule.births)}
