"""What every format's reader gives, and its writer takes."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from unriddle._errors import InputError, warn
from unriddle.automata.rules import LIFE
from unriddle.automata.rules.topology import Topology
from unriddle.automata.runs import Numbers, RunBlocks
from unriddle.compute.memory import Memory

if TYPE_CHECKING:
    from unriddle.automata.hashlife.quadtree import Quadtree

LONGEST_SIDE = 100_000_000

_HISTORY_STATES, _HISTORY_BOUNDARY = 7, 6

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
    states: Numbers | None = None  # of each run, where cells may be dying
    tree: "Quadtree | None" = None  # the same cells, if they came as one

    @classmethod
    def of_tree(cls, tree: "Quadtree", memory: Memory) -> "Pattern":
        top, left, _, _ = tree.box()
        return cls(tree.run_blocks(memory), position=(top, left), tree=tree.moved(-top, -left))

    def quadtree(self, memory: Memory) -> "Quadtree":
        from unriddle.automata.hashlife.quadtree import Quadtree

        return self.tree or Quadtree.of_runs(self.cells, memory)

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


class StateReading(NamedTuple):
    """What the states in a file stand for, under the rule that will run."""

    states: int = 2
    history: bool = False

    def meaning(self, state: int, line: int, column: int | None = None) -> int:
        """The rule's state for the file's."""
        if self.history and state < _HISTORY_STATES:
            if state == _HISTORY_BOUNDARY:
                warn("cells of state 6 are read as dead, and do not kill their neighbours")
            return state % 2
        if state >= self.states:
            most = _HISTORY_STATES if self.history else self.states
            cause = f"this is state {state} of a multi-state rule, but the rule has {most} states"
            raise InputError(cause, line, column)
        return state


class Sections(NamedTuple):
    """A file taken apart. Its cells are decoded last, so that a foreign rule is refused first."""

    first_line: int  # of the cells; all above it is prose
    remarks: Lines  # the prose among the cells
    decode: Callable[[StateReading], Pattern]
    afterword: Sequence[str] = ()  # what follows the end of the cells
