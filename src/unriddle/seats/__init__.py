"""The seating system of Advent of Code 2020, day 11.

A *layout* is a grid of floor (`.`), empty seats (`L`) and occupied seats (`#`). In each *round*,
all at once, an empty seat fills if none of its neighbours is occupied, and an occupant leaves if at
least *tolerance* of them are. The *rule* says which seats are neighbours: the `adjacent` ones, or
the first in `sight` in each of the eight directions.
"""

import os
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from unriddle._errors import InputError, one_of, whole_number
from unriddle._files import replacing
from unriddle.compute.gpu import wants_gpu
from unriddle.compute.memory import Memory, out_of_memory_is_a_limit, require
from unriddle.compute.progress import phase
from unriddle.compute.threads import choose_threads
from unriddle.seats import bitplanes
from unriddle.seats.bitplanes import Resources
from unriddle.seats.layout import (
    EMPTY,
    FLOOR,
    OCCUPIED,
    SYMBOLS,
    Grid,
    Layout,
    NeverSettles,
    Rule,
    Seating,
)
from unriddle.seats.parser import GridSource, read_layout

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

RULES = ("adjacent", "sight")
ENGINES = ("bitplanes", "table4", "table3", "reference")

_USUAL = {"adjacent": Rule(sight=False, tolerance=4), "sight": Rule(sight=True, tolerance=5)}
_TABLE_BYTES = 3**16
_BYTES_PER_CELL = {"bitplanes": 6, "table4": 7, "table3": 7, "reference": 1000}


class Table:
    """The next state of the middle four cells of every 4×4 chunk: any local three-state rule."""

    def __init__(self, entries: np.ndarray[tuple[int, ...], np.dtype[np.uint8]]) -> None:
        """From 3**16 bytes. A chunk's index is its cells in base 3, in reading order, and its
        entry has two bits for each middle cell, the first lowest; 3 leaves a cell to the rule.
        """
        if getattr(entries, "shape", None) != (_TABLE_BYTES,) or entries.dtype != np.uint8:
            raise InputError(f"a table is an array of {_TABLE_BYTES:,} uint8")
        self.entries = np.ascontiguousarray(entries)

    @classmethod
    @out_of_memory_is_a_limit
    def build(
        cls, rule: str = "adjacent", *, tolerance: int | None = None, threads: int | None = None
    ) -> "Table":
        """The table of a seating rule."""
        from unriddle.seats.tables import table4

        require(_TABLE_BYTES, "the 4×4 table")
        return cls(table4(_rule(rule, tolerance), threads))

    @classmethod
    @out_of_memory_is_a_limit
    def read(cls, source: str | os.PathLike[str] | BinaryIO) -> "Table":
        """The table in a CSV file, given by its path or opened for bytes."""
        from unriddle.seats.table_files import read_csv

        require(2 * _TABLE_BYTES, "reading a 4×4 table")
        return cls(read_csv(source))

    def write(self, target: str | os.PathLike[str] | BinaryIO) -> None:
        """Write the CSV file, which has 947 MB, to a path or to a file opened for bytes."""
        from unriddle.seats.table_files import csv_blocks

        if isinstance(target, str | os.PathLike):
            with replacing(target) as file:
                file.writelines(csv_blocks(self.entries))
        else:
            target.writelines(csv_blocks(self.entries))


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
) -> Seating:
    """Run a layout until it settles, or for `steps` rounds at most.

    `grid` is text, a `Path`, an open file or an array. Without `steps`, a layout that never
    settles raises `NeverSettles`.
    """
    chosen, engine = _rule(rule, tolerance), _engine(engine, table)
    resources = _resources(engine, device, threads, memory)
    steps = None if steps is None else whole_number("steps", steps)
    with phase("read"):
        layout = read_layout(grid, memory)
    if engine == "bitplanes":
        with phase("settle"):
            return bitplanes.settle(layout, chosen, steps, resources)
    from unriddle.seats.history import outcome

    start, following = _rounds(layout, chosen, engine, table, resources)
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
) -> Iterator[Grid]:
    """A new array after each round that changes the layout, for `steps` rounds at most.

    Without `steps`, the iterator raises `NeverSettles` after a grid that repeats an earlier one.
    """
    from unriddle.seats.history import changes, first_changes

    chosen, engine = _rule(rule, tolerance), _engine(engine, table)
    resources = _resources(engine, device, threads, memory)
    steps = None if steps is None else whole_number("steps", steps)
    start, following = _rounds(read_layout(grid, memory), chosen, engine, table, resources)
    grids = changes(start, following) if steps is None else first_changes(start, following, steps)
    return (grid.copy() for grid in grids)


@out_of_memory_is_a_limit
def parse(grid: GridSource, *, memory: Memory = None) -> Grid:
    """The layout as an array of `FLOOR`, `EMPTY` and `OCCUPIED`."""
    layout = read_layout(grid, memory)
    require(layout.height * layout.width, "this layout as an array", memory)
    return layout.grid()


@out_of_memory_is_a_limit
def render(grid: GridSource) -> str:
    """The layout as text, with no last newline."""
    layout = read_layout(grid)
    require(3 * layout.height * (layout.width + 1), "this layout as text")
    lines = np.pad(layout.grid(), ((0, 0), (0, 1)), constant_values=len(SYMBOLS))
    text = lines.ravel()[:-1].tobytes()
    del lines
    return text.translate((SYMBOLS + "\n").ljust(256).encode()).decode()


@out_of_memory_is_a_limit
def generate(
    rows: int, columns: int | None = None, *, seed: int = 0, memory: Memory = None
) -> Grid:
    """A random empty layout, square by default, that settles under both rules."""
    from unriddle.seats import generator

    rows = whole_number("rows", rows, 1)
    columns = rows if columns is None else whole_number("columns", columns, 1)
    seed = whole_number("seed", seed, 0, 2**64 - 1)
    require(2 * rows * (columns + 256), f"a {rows}×{columns} layout", memory)
    return generator.generate(rows, columns, seed, memory).grid()


def _rule(name: str, tolerance: int | None) -> Rule:
    rule = _USUAL[one_of("rule", name, RULES)]
    if tolerance is None:
        return rule
    return Rule(rule.sight, whole_number("tolerance", tolerance, 0, 9))


def _engine(name: str | None, table: Table | None) -> str:
    if table is None:
        return ENGINES[0] if name is None else one_of("engine", name, ENGINES)
    if not isinstance(table, Table):
        raise InputError(f"table must be a seats.Table, not {type(table).__name__}")
    if name not in (None, "table4"):
        raise InputError(f"only the engine table4 runs a table, not {name!r}")
    return "table4"


def _resources(engine: str, device: str, threads: int | None, memory: Memory) -> Resources:
    choose_threads(threads, worthwhile=False)  # only to check it
    if (gpu := wants_gpu(device)) and engine != "bitplanes":
        raise InputError(f"only the engine bitplanes runs on the GPU, not {engine}")
    return Resources(threads, memory, gpu)


def _rounds(
    layout: Layout,
    rule: Rule,
    engine: str,
    table: Table | None,
    resources: Resources,
) -> tuple[Grid, Iterator[Grid]]:
    """The first grid, and the engine's endless rounds after it."""
    threads, memory, _ = resources
    needed = _BYTES_PER_CELL[engine] * (layout.height + 3) * (layout.width + 3)
    require(needed + _TABLE_BYTES * (engine == "table4"), f"this layout on {engine}", memory)
    start = layout.grid()
    if engine == "bitplanes":
        return start, bitplanes.rounds(layout, rule, resources)
    from unriddle.seats import reference, tables

    if engine == "reference":
        return start, reference.rounds(start, rule)
    with phase("table"):
        if table is not None:
            entries = table.entries
        else:
            entries = tables.table3(rule) if engine == "table3" else tables.table4(rule, threads)
    return start, tables.rounds(start, entries, rule, threads)
