"""The puzzle's vocabulary: cells, rules, layouts, and the two outcomes of a run."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from unriddle._errors import NoSolution, one_of, whole_number
from unriddle.automata import rules
from unriddle.automata.planes import pack, row_blocks, transposed, unpack, word_count
from unriddle.compute.memory import Memory, require

FLOOR, EMPTY, OCCUPIED = 0, 1, 2
SYMBOLS = ".L#"

Grid: TypeAlias = np.ndarray[Any, np.dtype[np.uint8]]
"""Rows of `FLOOR`, `EMPTY` and `OCCUPIED`."""

SEATS, OCCUPANTS = 0, 1


class SeatingRule(NamedTuple):
    """An empty seat fills if it sees nobody. An occupant who sees `tolerance` others leaves."""

    sight: bool  # whether one sees across floor, or only the eight adjacent cells
    tolerance: int

    def life_like(self) -> rules.Rule:
        """The same counts as an automaton's rule: B0/S0123 for a tolerance of 4."""
        return rules.Rule(births=(0,), survivals=tuple(range(self.tolerance)))


_USUAL = {
    "adjacent": SeatingRule(sight=False, tolerance=4),
    "sight": SeatingRule(sight=True, tolerance=5),
}
RULES = tuple(_USUAL)


def rule_named(name: str, tolerance: int | None = None) -> SeatingRule:
    """One of `RULES`, with its usual tolerance or with this one."""
    rule = _USUAL[one_of("rule", name, RULES)]
    if tolerance is None:
        return rule
    return SeatingRule(rule.sight, whole_number("tolerance", tolerance, 0, 9))


class PackedLayout(NamedTuple):
    """A grid at two bits a cell: a plane of its `SEATS`, and one of its `OCCUPANTS`."""

    planes: np.ndarray[Any, np.dtype[np.uint64]]
    width: int

    @classmethod
    def blank(cls, height: int, width: int, memory: Memory = None) -> "PackedLayout":
        """All floor, if the budget allows it."""
        words = word_count(width)
        require(16 * height * words, "this layout", memory)
        return cls(np.zeros((2, height, words), np.uint64), width)

    @classmethod
    def of(cls, grid: Grid) -> "PackedLayout":
        layout = cls.blank(len(grid), grid.shape[1])
        for rows in row_blocks(*grid.shape):
            layout.planes[:, rows] = pack(grid[rows] != FLOOR), pack(grid[rows] == OCCUPIED)
        return layout

    @property
    def height(self) -> int:
        return self.planes.shape[1]

    def transposed(self) -> "PackedLayout":
        planes = [transposed(plane, self.width) for plane in self.planes]
        return PackedLayout(np.stack(planes), self.height)

    def grid(self) -> Grid:
        grid = unpack(self.planes[SEATS], self.width)
        for rows in row_blocks(*grid.shape):
            grid[rows] += unpack(self.planes[OCCUPANTS, rows], self.width)
        return grid


class Seating:
    """A layout after `rounds` rounds that changed it, with `occupied` seats taken.

    `settled` is False only if the run used up its `steps` without seeing a round change nothing.
    """

    __module__ = "unriddle.seats"
    __slots__ = ("_layout", "occupied", "rounds", "settled")

    def __init__(self, layout: PackedLayout, occupied: int, rounds: int, settled: bool) -> None:
        self._layout, self.occupied, self.rounds, self.settled = layout, occupied, rounds, settled

    @property
    def grid(self) -> Grid:
        """A new array of `FLOOR`, `EMPTY` and `OCCUPIED`."""
        return self._layout.grid()

    def __reduce__(self) -> tuple[Any, ...]:
        return Seating, (self._layout, self.occupied, self.rounds, self.settled)

    def __repr__(self) -> str:
        return f"Seating(occupied={self.occupied}, rounds={self.rounds}, settled={self.settled})"


class NeverSettles(NoSolution):
    """The layout repeats every `period` rounds, in which `count` of its seats change."""

    __module__ = "unriddle.seats"
    _NAMED = 8

    def __init__(self, period: int, changing: np.ndarray[Any, Any], width: int) -> None:
        super().__init__(period, changing, width)
        self.period, self._changing, self._width = period, changing, width
        self.count = int(np.bitwise_count(changing).sum(dtype=np.int64))

    @property
    def blinking(self) -> np.ndarray[Any, np.dtype[np.bool_]]:
        """An array of the grid's shape, True at the seats that never come to rest."""
        return unpack(self._changing, self._width).view(bool)

    def __str__(self) -> str:
        rows = np.flatnonzero(self._changing.any(axis=1))[: self._NAMED]
        places = np.argwhere(unpack(self._changing[rows], self._width))[: self._NAMED]
        named = ", ".join(f"({rows[y] + 1}, {x + 1})" for y, x in places)
        rest = f" and {self.count - len(places):,} more" if self.count > len(places) else ""
        seats = "1 seat blinks" if self.count == 1 else f"{self.count:,} seats blink"
        return (
            f"the layout never settles: {seats} with period {self.period}, "
            f"at (row, column) {named}{rest}"
        )
