"""The public 4×4 table. `building` makes it, `lookup` runs it, and `csv_file` stores it."""

import os
from contextlib import nullcontext
from typing import BinaryIO

import numpy as np

from unriddle._errors import InputError
from unriddle._files import replacing
from unriddle.compute.memory import Memory, out_of_memory_is_a_limit, require
from unriddle.compute.progress import Reporter, supervised
from unriddle.seats.layout import rule_named

TABLE_BYTES = 3**16


class Table:
    """The next state of the middle four cells of every 4×4 chunk: any local three-state rule."""

    __module__ = "unriddle.seats"

    def __init__(self, entries: np.ndarray[tuple[int, ...], np.dtype[np.uint8]]) -> None:
        """From 3**16 bytes. A chunk's index is its cells in base 3, in reading order, and its
        entry has two bits for each middle cell, the first lowest; 3 leaves a cell to the rule.
        """
        if getattr(entries, "shape", None) != (TABLE_BYTES,) or entries.dtype != np.uint8:
            raise InputError(f"a table is an array of {TABLE_BYTES:,} uint8")
        self.entries = np.ascontiguousarray(entries)

    @classmethod
    @out_of_memory_is_a_limit
    def build(
        cls,
        rule: str = "adjacent",
        *,
        tolerance: int | None = None,
        threads: int | None = None,
        memory: Memory = None,
    ) -> "Table":
        """The table of a seating rule."""
        from unriddle.seats.tables.building import table4

        require(TABLE_BYTES, "the 4×4 table", memory)
        return cls(table4(rule_named(rule, tolerance), threads))

    @classmethod
    @out_of_memory_is_a_limit
    def read(
        cls,
        source: str | os.PathLike[str] | BinaryIO,
        *,
        encoding: str | None = None,
        memory: Memory = None,
        progress: Reporter = None,
        max_seconds: float | None = None,
    ) -> "Table":
        """The table in a CSV file, given by its path or opened for bytes."""
        from unriddle.seats.tables.csv_file import read_csv

        require(2 * TABLE_BYTES, "reading a 4×4 table", memory)
        with supervised(progress, max_seconds):
            return cls(read_csv(source, encoding))

    def write(
        self,
        target: str | os.PathLike[str] | BinaryIO,
        *,
        progress: Reporter = None,
        max_seconds: float | None = None,
    ) -> None:
        """Write the CSV file, which has 947 MB, to a path or to a file opened for bytes."""
        from unriddle.seats.tables.csv_file import csv_blocks

        opened = replacing(target) if isinstance(target, str | os.PathLike) else nullcontext(target)
        with supervised(progress, max_seconds), opened as file:
            file.writelines(csv_blocks(self.entries))
