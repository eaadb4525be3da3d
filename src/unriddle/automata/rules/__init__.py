"""Rules on the 3 × 3 block of cells.

spellings    a rule's text, and `topology` the grid that may follow it
tables       any rule as a table of 512 entries, from Hensel's letters or from a MAP
adders       counting neighbours on bit planes; `circuits` makes a B/S rule's gates
lookups      reading a table for every cell of a vector
logic        the last two behind one interface, for the kernels
"""

from typing import NamedTuple, TypeAlias

LIFE = "B3/S23"
MOORE, HEXAGONAL, VON_NEUMANN = 8, 6, 4

BLOCKS = range(512)
"""A block is a number whose binary digits, highest first, are nine cells in reading order."""
CENTRE = 0b000_010_000
NEIGHBOURS = {MOORE: 0b111_101_111, HEXAGONAL: 0b110_101_011, VON_NEUMANN: 0b010_101_010}
LETTERS = {MOORE: "", HEXAGONAL: "H", VON_NEUMANN: "V"}


class Rule(NamedTuple):
    """The counts of live neighbours at which a dead cell is born, and a live one survives.

    Each such rule is compiled, as gates. The neighbourhood is Moore's or von Neumann's.
    """

    births: tuple[int, ...]
    survivals: tuple[int, ...]
    neighbours: int = MOORE

    def __str__(self) -> str:
        births, survivals = ("".join(map(str, counts)) for counts in self[:2])
        return f"B{births}/S{survivals}{LETTERS[self.neighbours]}"

    @property
    def table(self) -> bytes:
        """As in `TableRule`."""
        around = NEIGHBOURS[self.neighbours]
        return bytes(
            (block & around).bit_count() in (self.survivals if block & CENTRE else self.births)
            for block in BLOCKS
        )

    @property
    def states(self) -> int:
        return 2

    @property
    def fills_the_void(self) -> bool:
        """Whether a cell is born with no live neighbour."""
        return 0 in self.births

    def transposed(self) -> "Rule":
        """The rule for a grid whose rows and columns are exchanged."""
        return self


class TableRule(NamedTuple):
    """Any rule, as the next state, 0 or 1, of the centre of each of the `BLOCKS`.

    One kernel serves them all. More than two `states` make a Generations rule: a cell that does not
    survive counts up from state 2, as no one's neighbour, until it is dead again.
    """

    name: str
    table: bytes
    states: int = 2

    def __str__(self) -> str:
        return self.name

    @property
    def fills_the_void(self) -> bool:
        return bool(self.table[0])

    def transposed(self) -> "TableRule":
        digits = (f"{block:09b}" for block in BLOCKS)
        return self._replace(
            table=bytes(self.table[int(d[::3] + d[1::3] + d[2::3], 2)] for d in digits)
        )


AnyRule: TypeAlias = Rule | TableRule
