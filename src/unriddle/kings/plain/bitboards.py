"""Sets of squares as the bits of one Python integer, for the plain engines.

Rows are padded to an even length, with at least one spare bit, so that a shift never
wraps from one row into the next. On a 3 x 3 board:

    0  1  2 (3)
    4  5  6 (7)
    8  9 10 (11)
"""

from collections.abc import Iterable
from itertools import product
from typing import TypeAlias

from unriddle.kings.problem import Placement, Problem, Square

Squares: TypeAlias = int


class Bitboards:
    """The operations on sets of squares, for one problem's board."""

    def __init__(self, problem: Problem) -> None:
        rows, columns, self._kings, joins_rows, joins_columns = problem
        self._stride = columns + 2 - columns % 2
        self.everything = self.pack(product(range(rows), range(columns)))
        self._corners = self.pack(product(range(0, rows, 2), range(0, columns, 2)))
        # The first column or row if it is joined, and how many bits on the last one lies.
        self._sides = (self.pack(product(range(rows), [0])), columns - 1) if joins_columns else None
        self._ends = ((1 << columns) - 1, (rows - 1) * self._stride) if joins_rows else None

    def pack(self, squares: Iterable[Square]) -> Squares:
        return sum(1 << (row * self._stride + column) for row, column in squares)

    def unpack(self, squares: Squares) -> Placement:
        found = []
        while squares:
            found.append(divmod(first(squares).bit_length() - 1, self._stride))
            squares ^= first(squares)
        return tuple(found)

    def covered(self, kings: Squares) -> Squares:
        """The squares that these kings stand on or attack."""
        across = kings | (kings << 1) | (kings >> 1)
        if self._sides:
            across |= _over_join(kings, *self._sides)
        around = across | (across << self._stride) | (across >> self._stride)
        return around | _over_join(across, *self._ends) if self._ends else around

    def is_hopeless(self, placed: int, free: Squares) -> bool:
        """Whether the wanted number of kings is out of reach: each free block can take only one."""
        if self._kings is None:
            return False
        across = free | (free >> 1)
        free_blocks = ((across | (across >> self._stride)) & self._corners).bit_count()
        return not placed <= self._kings <= placed + free_blocks


def _over_join(squares: Squares, edge: Squares, apart: int) -> Squares:
    """The squares on an edge or on the opposite one, each moved to the other."""
    return ((squares & edge) << apart) | ((squares >> apart) & edge)


def first(squares: Squares) -> Squares:
    """The first of these squares in reading order."""
    return squares & -squares
