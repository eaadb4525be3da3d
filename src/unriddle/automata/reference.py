"""Life-like rules in plain Python, which the engines are tested against."""

from collections import Counter
from itertools import product
from typing import TypeAlias

from unriddle.automata.rules import AnyRule

Cell: TypeAlias = tuple[int, int]


def next_generation(
    states: dict[Cell, int], rule: AnyRule, shape: tuple[int, int] | None = None, wrap: bool = False
) -> dict[Cell, int]:
    """The cells that are not dead one generation on, in a rectangle or on the whole plane."""
    blocks: Counter[Cell] = Counter()
    for bit, (dy, dx) in enumerate(product((-1, 0, 1), repeat=2)):
        for (y, x), state in states.items():
            cell = (
                ((y + dy) % shape[0], (x + dx) % shape[1]) if shape and wrap else (y + dy, x + dx)
            )
            blocks[cell] += (state == 1) << bit  # the lowest bit is the south-eastern neighbour
    table = rule.table

    def fate(cell: Cell) -> int:
        state = states.get(cell, 0)
        if state <= 1 and table[blocks[cell]]:
            return 1
        return (state + 1) % rule.states if state else 0

    cells = product(range(shape[0]), range(shape[1])) if shape else blocks
    return {cell: state for cell in cells if (state := fate(cell))}
