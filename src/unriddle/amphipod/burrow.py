"""The puzzle's things: a burrow, its cells, a move and a solution.

        column  0123456789012
row 0           #############       hallway  "...B......."
row 1           #...B.......#       doors    (2, 4, 6, 8), counted along the hallway
row 2           ###B#C#.#D###       rooms    ("BA", "CD", ".C", "DA"), each from the top
row 3             #A#D#C#A#
                  #########
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

KINDS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
"""The kinds of amphipod. The first room is the home of A, the second of B, and so on."""

EMPTY, WALL = ".", "#"
HALLWAY_ROW = 1
MOST_DEPTH = 8

Costs: TypeAlias = tuple[int, ...]
"""The energy of one step, for each kind."""


class Cell(NamedTuple):
    """A place in the diagram, counted from 0 at its top left corner. The hallway is row 1."""

    row: int
    column: int


class Move(NamedTuple):
    """One amphipod's walk from one resting place to the next."""

    kind: str
    source: Cell
    target: Cell
    energy: int


class Burrow(NamedTuple):
    """A position. `str` draws it."""

    hallway: str
    rooms: tuple[str, ...]
    doors: tuple[int, ...]

    @property
    def depth(self) -> int:
        """The number of cells in a room."""
        return len(self.rooms[0])

    def __str__(self) -> str:
        width = len(self.hallway) + 2
        floors = [WALL * width, *[(WALL * (self.doors[-1] + 3))] * self.depth]
        rows = [list(row) for row in (WALL * width, WALL + self.hallway + WALL, *floors)]
        for row in rows[HALLWAY_ROW + 2 :]:
            row[: self.doors[0]] = " " * self.doors[0]
        for (number, column), content in contents(self).items():
            rows[number][column] = content
        return "\n".join(map("".join, rows))


class Solution(NamedTuple):
    """The least energy that sorts `burrow`, and moves that spend just that."""

    energy: int
    moves: tuple[Move, ...]
    burrow: Burrow

    def positions(self) -> Iterator[Burrow]:
        """The burrow at the start, and after each move."""
        position = self.burrow
        yield position
        for move in self.moves:
            position = moved(position, move.source, move.target)
            yield position


def contents(burrow: Burrow) -> dict[Cell, str]:
    """What is in each cell that is not a wall, the hallway first and then room by room."""
    cells = {Cell(HALLWAY_ROW, x): content for x, content in enumerate(burrow.hallway, 1)}
    for door, room in zip(burrow.doors, burrow.rooms, strict=True):
        cells |= {Cell(y, door + 1): content for y, content in enumerate(room, HALLWAY_ROW + 1)}
    return cells


def moved(burrow: Burrow, source: Cell, target: Cell) -> Burrow:
    """The burrow with the amphipod at `source` put at `target`. No rule is checked."""
    cells = contents(burrow)
    cells[source], cells[target] = EMPTY, cells[source]
    flat, length, depth = "".join(cells.values()), len(burrow.hallway), burrow.depth
    rooms = tuple(flat[top : top + depth] for top in range(length, len(flat), depth))
    return Burrow(flat[:length], rooms, burrow.doors)


def route(source: Cell, target: Cell) -> list[Cell]:
    """The cells that an amphipod steps onto: up to the hallway, along it, and down."""
    onward = 1 if target.column > source.column else -1
    return [
        *(Cell(y, source.column) for y in range(source.row - 1, HALLWAY_ROW - 1, -1)),
        *(Cell(HALLWAY_ROW, x + onward) for x in range(source.column, target.column, onward)),
        *(Cell(y, target.column) for y in range(HALLWAY_ROW + 1, target.row + 1)),
    ]


def move_between(before: Burrow, after: Burrow, costs: Costs) -> Move:
    """The move that leads from one position to the next."""
    old, new = contents(before), contents(after)
    (source,) = (cell for cell in old if new[cell] == EMPTY != old[cell])
    (target,) = (cell for cell in old if old[cell] == EMPTY != new[cell])
    kind = old[source]
    return Move(kind, source, target, len(route(source, target)) * costs[KINDS.index(kind)])
