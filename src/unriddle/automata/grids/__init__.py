"""The grids, which hold a pattern and advance it, and the interface that they share.

    bounded      a rectangle on the CPU; its kernel is `wavefront`
    unbounded    the whole plane, as tiles; its kernels are `tiles`
    cuda         a rectangle on a GPU; its kernel is `cuda_strips`
    generations  both kinds of grid for Generations rules, at a byte a cell
    plain        a dictionary of cells, under the reference rules; `listed` serves these two

HashLife's grid is in its own package. The two bit-plane kernels
 share one inner loop, `sweep`. A *leap* is the several generations that a grid
takes in one call, so as to keep its cells in the cache.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

import numpy as np

from unriddle.automata.formats.pattern import Pattern
from unriddle.automata.planes import Cells
from unriddle.automata.runs import RUN_BYTES, Box, RunBlocks, Runs, box_around, overview
from unriddle.compute.threads import stop_if_cancelled

if TYPE_CHECKING:
    from unriddle.automata.hashlife.quadtree import Quadtree


class Grid(ABC):
    """Cells under a rule. A subclass overrides the defaults that it can answer faster."""

    hashes = False
    """Whether this is HashLife."""
    memory_in_other_use = 0
    """Bytes of the budget that a grid on trial must leave to the one that it may replace."""

    @abstractmethod
    def leap(self, most: int) -> tuple[int, bool]:
        """Advance by up to `most` generations. Only HashLife may work and take none.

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

    def size_in_bytes(self) -> int:
        """About how much memory the grid takes while it runs."""
        return RUN_BYTES * self.population()

    def pattern(self) -> Pattern:
        """The cells, with a position and with their runs in reading order."""
        return Pattern(RunBlocks.of_array(self.runs()), position=(0, 0))

    def quadtree(self) -> "Quadtree":
        """The cells that are not dead."""
        return self.pattern().quadtree(None)

    def box(self) -> Box:
        """All of a bounded grid, or else the box around the live cells."""
        return box_around(self.runs())

    def window(self, box: Box) -> Cells:
        """A new array of the cells in any box."""
        return overview(self.runs(), box, 1)

    def overview(self, box: Box, scale: int) -> Cells:
        """A byte for each square of the box with that side: 1 if anything in it is not dead."""
        return overview(self.runs(), box, scale)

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
