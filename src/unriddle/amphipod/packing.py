"""From a burrow to the words of `stacks`, and from the rows of `replay` back to moves."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from unriddle.amphipod.burrow import EMPTY, HALLWAY_ROW, KINDS, Burrow, Cell, Costs, Move
from unriddle.amphipod.lanes import Reach, Reaches
from unriddle.amphipod.replay import Floor
from unriddle.amphipod.stacks import MOST_REACH, MOST_ROOMS, PINNED, Game, Side, State
from unriddle.native import Array2D

_KINDS = KINDS[:MOST_ROOMS]
_AS_LEAVER = bytes.maketrans(_KINDS.encode(), bytes(1 << kind for kind in range(MOST_ROOMS)))
_AS_PINNED = str.maketrans(
    {EMPTY: "0"} | {letter: f"{PINNED | kind + 1:x}" for kind, letter in enumerate(_KINDS)}
)


class Packed(NamedTuple):
    game: Game
    start: State
    floor: Floor
    reaches: Reaches
    strides: list[int]  # the value of each room's digit in a stage, and last the number of stages


def fits(burrow: Burrow) -> bool:
    """Whether the burrow's states can be packed."""
    rooms, doors = len(burrow.doors), burrow.doors
    longest = max(doors[-1] + 1, len(burrow.hallway) - doors[0])
    return rooms <= MOST_ROOMS and longest - rooms <= MOST_REACH


def pack(burrow: Burrow, costs: Costs) -> Packed:
    """A burrow that `fits`, as the kernels take it."""
    length = len(burrow.hallway)
    reaches, sides = _shape(length, burrow.doors)
    leavers, strides, rooms, spaces = [], [1], 0, 0
    for number, room in enumerate(burrow.rooms):
        unsorted = room.rstrip(KINDS[number])
        must_leave = unsorted.lstrip(EMPTY)
        leavers.append(int.from_bytes(must_leave.encode().translate(_AS_LEAVER)))
        strides.append(strides[-1] * (len(must_leave) + 1))
        rooms |= len(must_leave) << 4 * number
        spaces |= len(unsorted) << 4 * number
    stops = length - len(burrow.doors)
    game = Game(*sides, stops, np.array(costs, np.int64), np.array(leavers, np.int64))
    start = State(*_stacks(burrow, reaches[0]), rooms)
    return Packed(game, start, Floor(length, spaces), reaches, strides)


def unpack_moves(burrow: Burrow, rows: Array2D[np.int64]) -> tuple[Move, ...]:
    cells, new = _cells(len(burrow.hallway), burrow.depth), tuple.__new__  # half the time of Move()
    moves = [
        new(Move, (KINDS[kind], cells[source], cells[target], energy))
        for kind, source, target, energy in rows.tolist()
    ]
    return tuple(moves)


def _stacks(burrow: Burrow, left_reach: Reach) -> tuple[int, int]:
    """Those in the hallway: the right stack begins at the first who faces left."""
    if not burrow.hallway.strip(EMPTY):
        return 0, 0
    stops = "".join(cell for x, cell in enumerate(burrow.hallway) if x not in burrow.doors)
    facing_left = (
        stop
        for stop, cell in enumerate(stops)
        if cell != EMPTY and stop >= left_reach[KINDS.index(cell)]
    )
    split, digits = next(facing_left, len(stops)), stops.translate(_AS_PINNED)
    return int("0" + digits[:split][::-1], 16), int("0" + digits[split:], 16)


@lru_cache(maxsize=16)
def _shape(length: int, doors: tuple[int, ...]) -> tuple[Reaches, tuple[Side, Side]]:
    left = tuple(door - number for number, door in enumerate(doors))
    right = tuple(length - len(doors) - reach for reach in left)
    return (left, right), (_side(left), _side(right))


def _side(reach: Reach) -> Side:
    doorways = (sum(stops <= stop for stops in reach) for stop in range(MOST_REACH))
    return Side(_nibbles(reach), _nibbles(doorways))


def _nibbles(values: Iterable[int]) -> int:
    return sum(value << 4 * index for index, value in enumerate(values))


@lru_cache(maxsize=16)
def _cells(length: int, depth: int) -> list[Cell]:
    """The cells in the order in which `replay` numbers them."""
    return [Cell(HALLWAY_ROW + y, 1 + x) for y, x in product(range(depth + 1), range(length))]
