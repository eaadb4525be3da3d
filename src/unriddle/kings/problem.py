"""The vocabulary: what is being counted, and the board's symmetries."""

from itertools import product
from math import comb
from typing import NamedTuple, TypeAlias

Square: TypeAlias = tuple[int, int]  # (row, column), from (0, 0) at the top left
Placement: TypeAlias = tuple[Square, ...]  # the kings' squares, in reading order


class Problem(NamedTuple):
    """The placements of `kings` kings on a board, or of any number if that is None.

    A board may join its last row to its first, and likewise its columns. Only a side of three or
    more squares is ever joined, since on a shorter one that would make no new neighbours.
    """

    rows: int
    columns: int
    kings: int | None
    joins_rows: bool = False
    joins_columns: bool = False

    @property
    def is_flat(self) -> bool:
        return not self.joins_rows and not self.joins_columns

    @property
    def capacity(self) -> int:
        """The most kings that fit. On a torus, that is Hales's formula."""
        down = self.rows // 2 if self.joins_rows else halves(self.rows)
        across = self.columns // 2 if self.joins_columns else halves(self.columns)
        if self.joins_rows and self.joins_columns:
            return min(self.rows * across, self.columns * down) // 2
        return down * across

    @property
    def short_side(self) -> int:
        return min(self.rows, self.columns)

    @property
    def long_side(self) -> int:
        return max(self.rows, self.columns)

    @property
    def is_full(self) -> bool:
        """Whether it asks for as many kings as fit."""
        return self.kings == self.capacity

    @property
    def has_odd_side(self) -> bool:
        return self.rows % 2 == 1 or self.columns % 2 == 1

    def upright(self) -> "Problem":
        """The same problem on a board that is no wider than it is tall."""
        return self if self.rows >= self.columns else self.transposed()

    def narrowest(self) -> "Problem":
        """The same problem, turned so that counting row by row has the fewest states.

        If the rows are joined, the first must be remembered too, but its states come cheaper.
        """
        ways = (self.upright(), self.upright().transposed())
        return min(ways, key=lambda way: 2 * way.columns - 4 if way.joins_rows else way.columns)

    def transposed(self) -> "Problem":
        return Problem(self.columns, self.rows, self.kings, self.joins_columns, self.joins_rows)


def capacity(rows: int, columns: int) -> int:
    """The most kings on a flat board: one in each 2 x 2 block, even if the edge cuts it."""
    return halves(rows) * halves(columns)


def halves(length: int) -> int:
    """Half of `length`, rounded up."""
    return (length + 1) // 2


def neighbours(square: Square, problem: Problem) -> set[Square]:
    """The squares that a king attacks."""

    def near(place: int, side: int, is_joined: bool) -> list[int]:
        return [p % side for p in (place - 1, place, place + 1) if is_joined or 0 <= p < side]

    rows = near(square[0], problem.rows, problem.joins_rows)
    return set(product(rows, near(square[1], problem.columns, problem.joins_columns))) - {square}


def trivial_count(problem: Problem) -> int | None:
    """The count, if there are no kings to place or too many."""
    most = problem.capacity
    if problem.kings is not None and problem.kings > most:
        return 0
    return 1 if problem.kings == 0 or most == 0 else None


def upper_bound(problem: Problem) -> int:
    """A proved upper bound on the count. Joining edges only takes placements away."""
    rows, columns, kings = problem[:3]
    if kings == capacity(rows, columns):
        # A full placement is fixed by where its kings change sides, along each row of
        # blocks and down each column of blocks.
        return int((halves(columns) + 1) ** halves(rows) * (halves(rows) + 1) ** halves(columns))
    by_strips = min(_in_strips(rows, columns), _in_strips(columns, rows))
    if kings is None:
        return by_strips
    # Or choose the blocks that hold a king, and one of four squares in each.
    return min(by_strips, comb(capacity(rows, columns), kings) << (2 * kings))


def _in_strips(length: int, across: int) -> int:
    """An upper bound that ignores attacks between strips two squares wide."""
    in_one = (4 << length) // 3 + 1  # exactly, it is (2^(length+2) - (-1)^length) / 3
    return int(in_one ** halves(across))


class Symmetry(NamedTuple):
    """A rotation or reflection of the board: the flips, and then the transposition."""

    flips_rows: bool = False
    flips_columns: bool = False
    transposes: bool = False

    @property
    def name(self) -> str:
        """Of one symmetry in `symmetry_classes`. Checkpoints are filed under it."""
        return _NAMES[self]

    def image(self, square: Square, problem: Problem) -> Square:
        row, column = square
        if self.flips_rows:
            row = problem.rows - 1 - row
        if self.flips_columns:
            column = problem.columns - 1 - column
        return (column, row) if self.transposes else (row, column)


IDENTITY = Symmetry()
UPSIDE_DOWN = Symmetry(flips_rows=True)
MIRROR = Symmetry(flips_columns=True)
HALF_TURN = Symmetry(flips_rows=True, flips_columns=True)
DIAGONAL = Symmetry(transposes=True)
QUARTER_TURN = Symmetry(flips_rows=True, transposes=True)

_NAMES = {
    UPSIDE_DOWN: "a flip of the ends",
    MIRROR: "a flip of the sides",
    HALF_TURN: "a half turn",
    DIAGONAL: "a diagonal",
    QUARTER_TURN: "a quarter turn",
}


def symmetry_classes(problem: Problem) -> dict[Symmetry, int]:
    """One symmetry of each kind, with how many of that kind the board has.

    Symmetries of one kind (the two diagonals, say) fix equally many placements.
    """
    if problem.rows == problem.columns:
        return {IDENTITY: 1, MIRROR: 2, HALF_TURN: 1, DIAGONAL: 2, QUARTER_TURN: 2}
    return {IDENTITY: 1, MIRROR: 1, UPSIDE_DOWN: 1, HALF_TURN: 1}


def images(placement: Placement, problem: Problem) -> set[Placement]:
    """Every placement that a symmetry of the board makes of this one, itself included."""
    either = (False, True)
    transposes = either if problem.rows == problem.columns else (False,)
    return {
        tuple(sorted(Symmetry(*how).image(square, problem) for square in placement))
        for how in product(either, either, transposes)
    }
