"""What every format's reader gives, and its writer takes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from unriddle._errors import InputError, warn
from unriddle.automata.rules import LIFE
from unriddle.automata.rules.topology import Topology
from unriddle.automata.runs import RunBlocks

LONGEST_SIDE = 100_000_000

Lines: TypeAlias = dict[int, str]
"""Some of a file's lines, by their numbers from 1."""


class Pattern(NamedTuple):
    """Cells, and what a file says about them. Pairs are (rows, columns)."""

    cells: RunBlocks
    rule: str = LIFE
    position: tuple[int, int] | None = None  # of the cells' (0, 0)
    declared_size: tuple[int, int] | None = None  # in an RLE header
    drawn_size: tuple[int, int] | None = None  # of plain rows, dead cells included
    generation: int = 0
    comments: tuple[str, ...] = ()  # as RLE has them: #N name, #O author, #C anything

    def corner_on(self, grid: Topology) -> tuple[int, int]:
        """The row and the column of a bounded grid, from its first, at which (0, 0) lies."""
        box, (_, height, width) = self.cells.box, grid
        centred = (-(box.height // 2) - box.top, -(box.width // 2) - box.left)
        wanted = self.position or self._position_by_size(grid) or centred
        for y, x in [wanted] if self.position else [wanted, centred]:
            top, left = y - grid.corner[0], x - grid.corner[1]
            fits_down = 0 <= top + box.top <= height - box.height
            if not box.height or (fits_down and 0 <= left + box.left <= width - box.width):
                if (y, x) != wanted:
                    warn("the header's size would put cells off the grid, so they are centred")
                return top, left
        where = ", where the file puts it" if self.position else ""
        raise InputError(
            f"the pattern is {box.width} wide and {box.height} high, and does not fit on a grid "
            f"{width} wide and {height} high{where}"
        )

    def _position_by_size(self, grid: Topology) -> tuple[int, int] | None:
        """Golly centres a declared size, unless it is 0 or too large: then it takes the corner."""
        if not self.declared_size:
            return grid.corner if self.drawn_size == grid[1:] else None
        height, width = self.declared_size
        plausible = 0 < height <= grid.height and 0 < width <= grid.width
        return (-(height // 2), -(width // 2)) if plausible else grid.corner


class Sections(NamedTuple):
    """A file taken apart. Its cells are decoded last, so that a foreign rule is refused first."""

    first_line: int  # of the cells; all above it is prose
    remarks: Lines  # the prose among the cells
    decode: Callable[[], Pattern]
    afterword: Sequence[str] = ()  # what follows the end of the cells
