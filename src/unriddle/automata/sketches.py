"""Live cells on their way from a file or an array to a grid."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from unriddle.automata.planes import (
    Box,
    Plane,
    Runs,
    box_around,
    enclosing,
    paint,
    row_blocks,
    runs_in,
    word_count,
)
from unriddle.compute.memory import Memory, require
from unriddle.compute.threads import stop_if_cancelled


class Sketch(NamedTuple):
    """Runs that can be listed again and again, a block at a time, and their box and number.

    A list of all the runs of a dense pattern would take fifty times the memory of its plane.
    """

    blocks: Callable[[], Iterator[Runs]]
    box: Box
    run_count: int

    @classmethod
    def of(cls, blocks: Callable[[], Iterator[Runs]]) -> "Sketch":
        """Each block need only last until the next is asked for."""
        measured = [(box_around(runs), len(runs)) for runs in blocks()]
        return cls(blocks, enclosing(box for box, _ in measured), sum(n for _, n in measured))

    @classmethod
    def of_plane(cls, plane: Plane) -> "Sketch":
        def blocks() -> Iterator[Runs]:
            for rows in row_blocks(len(plane), 64 * plane.shape[1]):
                yield runs_in(plane[rows], None) + np.array([rows.start, 0, 0])

        return cls.of(blocks)

    def plane(self, height: int, width: int, corner: tuple[int, int] = (0, 0)) -> Plane:
        """A plane with the runs' (0, 0) at `corner`. They must fit."""
        plane = np.zeros((height, word_count(width)), np.uint64)
        for runs in self.blocks() if self.run_count else ():
            stop_if_cancelled()
            paint(plane, runs, *corner)
        return plane

    def runs(self, memory: Memory) -> Runs:
        require(24 * self.run_count, "this pattern", memory)
        runs, found = np.empty((self.run_count, 3), np.int64), 0
        for block in self.blocks():
            runs[found : found + len(block)] = block
            found += len(block)
        return runs
