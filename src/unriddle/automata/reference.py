"""Life-like rules in plain Python, which the engines are tested against."""

from collections import Counter
from itertools import product
from typing import TypeAlias

from unriddle.automata.rules import AnyRule

Cell: TypeAlias = tuple[int, int]


def next_generation(
    alive: set[Cell], rule: AnyRule, shape: tuple[int, int] | None = None, wrap: bool = False
) -> set[Cell]:
    """The live cells one generation on, in a rectangle of that shape or on the whole plane."""
    blocks: Counter[Cell] = Counter()
    for bit, (dy, dx) in enumerate(product((-1, 0, 1), repeat=2)):
        for y, x in alive:
            cell = (
                ((y + dy) % shape[0], (x + dx) % shape[1]) if shape and wrap else (y + dy, x + dx)
            )
            blocks[cell] += 1 << bit  # the lowest bit is the south-eastern neighbour
    cells, table = product(range(shape[0]), range(shape[1])) if shape else blocks, rule.table
    return {cell for cell in cells if table[blocks[cell]]}
