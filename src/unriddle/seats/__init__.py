"""The seating system of Advent of Code 2020, day 11.

A *layout* is a grid of floor (`.`), empty seats (`L`) and occupied seats (`#`). In each *round*,
all at once, an empty seat fills if none of its neighbours is occupied, and an occupant leaves if at
least *tolerance* of them are. The *rule* says which seats are neighbours: the `adjacent` ones, or
the first in `sight` in each of the eight directions.

`parser` reads a layout, and `engines` hands it to `bitplanes`, `tables` or `reference`.
"""

from collections.abc import Iterator

import numpy as np

from unriddle._errors import whole_number
from unriddle.compute.memory import Memory, out_of_memory_is_a_limit, require
from unriddle.compute.progress import Reporter, is_observed, phase, supervised, supervised_items
from unriddle.seats import bitplanes
from unriddle.seats.engines import ENGINES, endless_rounds, engine_named, resources_for
from unriddle.seats.layout import (
    EMPTY,
    FLOOR,
    OCCUPIED,
    RULES,
    SYMBOLS,
    Grid,
    NeverSettles,
    Seating,
    rule_named,
)
from unriddle.seats.parser import GridSource, read_layout
from unriddle.seats.tables import Table

__all__ = [
    "EMPTY",
    "ENGINES",
    "FLOOR",
    "OCCUPIED",
    "RULES",
    "NeverSettles",
    "Seating",
    "Table",
    "generate",
    "parse",
    "render",
    "rounds",
    "settle",
]


@out_of_memory_is_a_limit
def settle(
    grid: GridSource,
    rule: str = "adjacent",
    *,
    tolerance: int | None = None,
    steps: int | None = None,
    engine: str | None = None,
    table: Table | None = None,
    device: str = "cpu",
    threads: int | None = None,
    memory: Memory = None,
    encoding: str | None = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> Seating:
    """Run a layout until it settles, or for `steps` rounds at most.

    `grid` is text, a `Path`, an open file or an array. Without `steps`, a layout that never
    settles raises `NeverSettles`.
    """
    chosen, engine = rule_named(rule, tolerance), engine_named(engine, table)
    resources = resources_for(engine, device, threads, memory)
    steps = None if steps is None else whole_number("steps", steps)
    if engine == "bitplanes" and progress is None and max_seconds is None and not is_observed():
        layout = read_layout(grid, memory, threads, encoding)  # the blocks below would add a tenth
        return bitplanes.settle(layout, chosen, steps, resources)
    with supervised(progress, max_seconds):
        with phase("read"):
            layout = read_layout(grid, memory, threads, encoding)
        if engine == "bitplanes":
            with phase("settle"):
                return bitplanes.settle(layout, chosen, steps, resources)
        from unriddle.seats.history import outcome

        start, following = endless_rounds(layout, chosen, engine, table, resources)
        with phase("settle"):
            return outcome(start, following, steps)


@out_of_memory_is_a_limit
def rounds(
    grid: GridSource,
    rule: str = "adjacent",
    *,
    tolerance: int | None = None,
    steps: int | None = None,
    engine: str | None = None,
    table: Table | None = None,
    device: str = "cpu",
    threads: int | None = None,
    memory: Memory = None,
    encoding: str | None = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> Iterator[Grid]:
    """A new array after each round that changes the layout, for `steps` rounds at most.

    Without `steps`, the iterator raises `NeverSettles` after a grid that repeats an earlier one.
    """
    from unriddle.seats.history import changes, first_changes, metered

    chosen, engine = rule_named(rule, tolerance), engine_named(engine, table)
    resources = resources_for(engine, device, threads, memory)
    steps = None if steps is None else whole_number("steps", steps)
    layout = read_layout(grid, memory, threads, encoding)
    start, following = endless_rounds(layout, chosen, engine, table, resources)
    grids = changes(start, following) if steps is None else first_changes(start, following, steps)
    copies = (grid.copy() for grid in grids)
    return supervised_items(metered(copies) if progress else copies, progress, max_seconds)


@out_of_memory_is_a_limit
def parse(grid: GridSource, *, encoding: str | None = None, memory: Memory = None) -> Grid:
    """The layout as an array of `FLOOR`, `EMPTY` and `OCCUPIED`."""
    layout = read_layout(grid, memory, encoding=encoding)
    require(layout.height * layout.width, "this layout as an array", memory)
    return layout.grid()


@out_of_memory_is_a_limit
def render(grid: GridSource | Seating) -> str:
    """The layout as text, with no last newline."""
    layout = grid._layout if isinstance(grid, Seating) else read_layout(grid)
    require(3 * layout.height * (layout.width + 1), "this layout as text")
    lines = np.pad(layout.grid(), ((0, 0), (0, 1)), constant_values=len(SYMBOLS))
    text = lines.ravel()[:-1].tobytes()
    del lines
    return text.translate((SYMBOLS + "\n").ljust(256).encode()).decode()


@out_of_memory_is_a_limit
def generate(
    rows: int,
    columns: int | None = None,
    *,
    seed: int = 0,
    memory: Memory = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> Grid:
    """A random empty layout, square by default, that settles under both rules."""
    from unriddle.seats import generator

    rows = whole_number("rows", rows, 1)
    columns = rows if columns is None else whole_number("columns", columns, 1)
    seed = whole_number("seed", seed, 0, 2**64 - 1)
    require(2 * rows * (columns + 256), f"a {rows}×{columns} layout", memory)
    with supervised(progress, max_seconds):
        return generator.generate(rows, columns, seed, memory).grid()
