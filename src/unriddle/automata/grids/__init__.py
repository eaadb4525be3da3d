"""The grids, which hold a pattern and advance it, and the interface that they share.

    bounded      a rectangle on the CPU; its kernel is `wavefront`
    unbounded    the whole plane, as tiles; its kernels are `tiles`
    cuda         a rectangle on a GPU
    plain        a set of cells, under the reference rules

The two CPU kernels share one inner loop, `sweep`. A *leap* is the several generations that a grid
takes in one call, so as to keep its cells in the cache.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Self

import numpy as np

from unriddle.automata.planes import Cells
from unriddle.automata.runs import Box, Runs, box_around, overview
from unriddle.compute.threads import stop_if_cancelled


class Grid(ABC):
    """Cells under a rule. A subclass overrides the defaults that it can answer faster."""

    @abstractmethod
    def leap(self, most: int) -> tuple[int, bool]:
        """Advance by 1 to `most` generations.

        Gives how many, and False; or, if the grid came to rest, how many changed it, and True.
        """

    @abstractmethod
    def runs(self) -> Runs:
        """The live cells, as the longest runs, in reading order."""

    @abstractmethod
    def population(self) -> int:
        """The number of live cells."""

    @abstractmethod
    def copy(self) -> Self:
        """An independent grid in the same state."""

    def box(self) -> Box:
        """All of a bounded grid, or else the box around the live cells."""
        return box_around(self.runs())

    def window(self, box: Box) -> Cells:
        """A new array of the cells in any box."""
        return overview(self.runs(), box, 1)

    def looks_like(self, other: Self) -> bool:
        """Whether the two boxes hold the same cells, wherever they lie."""
        if self.population() != other.population():
            return False
        mine, theirs = self.box(), other.box()
        shift = (theirs.top - mine.top, theirs.left - mine.left, 0)
        return mine[2:] == theirs[2:] and np.array_equal(self.runs() + shift, other.runs())

    def leaps(self, generations: int) -> Iterator[int]:
        """Advance by so many generations, and give the number in each leap."""
        while generations:
            stop_if_cancelled()
            done, still = self.leap(generations)
            done = generations if still else done
            generations -= done
            yield done
