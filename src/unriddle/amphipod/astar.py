"""The default engine: packs a burrow, gives the kernels their memory, and unpacks their moves.

Nobody knows beforehand how hard a burrow is. So the first attempt has little space for nodes and a
cheap outlook, and each attempt that runs out is followed by one with more of both.
"""

from bisect import bisect
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from unriddle._errors import LimitExceeded
from unriddle.amphipod import lanes
from unriddle.amphipod.burrow import EMPTY, HALLWAY_ROW, KINDS, Burrow, Cell, Costs, Move
from unriddle.amphipod.expansion import FULL, PAUSED, SOLVED, search
from unriddle.amphipod.frontier import BYTES_A_NODE, MOST_NODES, Frontier, new_frontier
from unriddle.amphipod.outlook import Outlook, survey
from unriddle.amphipod.replay import Floor, replay
from unriddle.amphipod.stacks import MOST_REACH, MOST_ROOMS, PINNED, Game, Side, State
from unriddle.compute.memory import Memory, require
from unriddle.compute.progress import note, progress
from unriddle.native import Array

_LEAST_NODES = 256
_GROWTH = 4
_WORDS_A_NODE = 6  # which gives the outlook about as much time as the search
_MOST_WORDS = 400
_NODES_A_SLICE = 1 << 16
_WORDS_A_SLICE = 1 << 20

_AS_LEAVER = str.maketrans({kind: str(number) for number, kind in enumerate(KINDS[:MOST_ROOMS])})
_AS_PINNED = str.maketrans(
    {EMPTY: "0"} | {kind: f"{PINNED | n:x}" for n, kind in enumerate(KINDS[:MOST_ROOMS], 1)}
)


class _Hallway(NamedTuple):
    """All that follows from the hallway's length and its doors."""

    reaches: tuple[lanes.Reach, lanes.Reach]
    sides: tuple[Side, Side]
    stops: tuple[int, ...]
    words: list[int]  # by the height up to which stacks are numbered


def fits(burrow: Burrow) -> bool:
    """Whether the burrow's states can be packed."""
    rooms, doors = len(burrow.doors), burrow.doors
    longest = max(doors[-1] + 1, len(burrow.hallway) - doors[0])
    return rooms <= MOST_ROOMS and longest - rooms <= MOST_REACH


def solve(burrow: Burrow, costs: Costs, memory: Memory) -> tuple[Move, ...] | None:
    """The cheapest moves that sort a burrow that `fits`, if any do."""
    hallway = _hallway(len(burrow.hallway), burrow.doors)
    leavers, rooms, spaces, stages = [], 0, 0, 1
    for number, room in enumerate(burrow.rooms):
        unsorted = room.rstrip(KINDS[number])
        strangers = unsorted.lstrip(EMPTY)
        leavers.append(int(strangers.translate(_AS_LEAVER) or "0", 16))
        rooms |= len(strangers) << 4 * number
        spaces |= len(unsorted) << 4 * number
        stages *= len(strangers) + 1
    game = Game(*hallway.sides, len(hallway.stops), _array(costs), np.array(leavers, np.int64))
    start = State(*_stacks(burrow, hallway), rooms)
    found = _path(game, hallway, start, stages, memory)
    return found and _moves(burrow, game, Floor(len(burrow.hallway), spaces), start, *found)


def _path(
    game: Game, hallway: _Hallway, start: State, stages: int, memory: Memory
) -> tuple[Frontier, int] | None:
    """The nodes of a finished search, and the one that is the goal."""
    capacity = max(_LEAST_NODES, 1 << stages.bit_length())
    while capacity <= MOST_NODES:
        tallest = max(bisect(hallway.words, _WORDS_A_NODE * capacity // stages) - 1, 0)
        needed = capacity * BYTES_A_NODE + 8 * stages * (hallway.words[tallest] + 1)
        require(needed, "the search of this burrow", memory)
        outlook = _outlook(game, _lanes(hallway.reaches, tallest), start.rooms, stages)
        frontier = new_frontier(capacity)
        status, node, stored, queued = search(game, outlook, start, frontier, 0, 0, _NODES_A_SLICE)
        if status == PAUSED:
            with progress("searching", capacity) as job:
                while status == PAUSED:
                    job.done = stored
                    status, node, stored, queued = search(
                        game, outlook, start, frontier, stored, queued, _NODES_A_SLICE
                    )
        note(
            f"stored {stored} states and tried {stored - queued}, with stacks up to {tallest} high"
        )
        if status != FULL:
            return (frontier, node) if status == SOLVED else None
        del outlook, frontier
        capacity *= _GROWTH
    raise LimitExceeded(f"the search of this burrow needs more than {stored:,} states")


def _outlook(game: Game, numbering: lanes.Lanes, rooms: int, stages: int) -> Outlook:
    words = len(numbering.above)
    alive, detours = np.zeros((stages, words), np.int64), np.empty(stages, np.int64)
    outlook, stride = Outlook(numbering, rooms, alive, detours), _WORDS_A_SLICE // words
    for first in range(0, stages, stride):
        survey(game, outlook, first, min(first + stride, stages))
    return outlook


def _moves(
    burrow: Burrow, game: Game, floor: Floor, start: State, frontier: Frontier, goal: int
) -> tuple[Move, ...]:
    table = np.empty((2 * burrow.depth * len(burrow.rooms), 4), np.int64)
    count = replay(game, floor, start, frontier, goal, table)[0]
    cells, new = _cells(floor.length, burrow.depth), tuple.__new__  # twice as fast as Move(...)
    return tuple(
        [
            new(Move, (KINDS[kind], cells[source], cells[target], energy))
            for kind, source, target, energy in table[:count].tolist()
        ]
    )


def _stacks(burrow: Burrow, hallway: _Hallway) -> tuple[int, int]:
    """Those in the hallway: the right stack begins at the first who faces left."""
    if not burrow.hallway.strip(EMPTY):
        return 0, 0
    waiters = "".join(burrow.hallway[x] for x in hallway.stops)
    facing_left = (
        stop
        for stop, kind in enumerate(waiters)
        if kind != EMPTY and stop >= hallway.reaches[0][KINDS.index(kind)]
    )
    split, nibbles = next(facing_left, len(waiters)), waiters.translate(_AS_PINNED)
    return int("0" + nibbles[:split][::-1], 16), int("0" + nibbles[split:], 16)


@lru_cache(maxsize=64)
def _hallway(length: int, doors: tuple[int, ...]) -> _Hallway:
    stops = tuple(x for x in range(length) if x not in doors)
    left = tuple(door - number for number, door in enumerate(doors))
    reaches = left, tuple(len(stops) - reach for reach in left)
    sides = _side(reaches[0]), _side(reaches[1])
    return _Hallway(reaches, sides, stops, lanes.word_counts(reaches, _MOST_WORDS))


def _side(reach: lanes.Reach) -> Side:
    doorways = [sum(stops <= stop for stops in reach) for stop in range(MOST_REACH)]
    return Side(_nibbles(reach), _nibbles(doorways))


def _nibbles(values: Iterable[int]) -> int:
    return sum(value << 4 * index for index, value in enumerate(values))


_lanes = lru_cache(maxsize=16)(lanes.numbered)


@lru_cache(maxsize=16)
def _array(costs: Costs) -> Array[np.int64]:
    return np.array(costs, np.int64)


@lru_cache(maxsize=16)
def _cells(length: int, depth: int) -> list[Cell]:
    return [Cell(HALLWAY_ROW + y, 1 + x) for y, x in product(range(depth + 1), range(length))]
