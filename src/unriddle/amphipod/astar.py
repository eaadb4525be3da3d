"""The default engine: it gives the kernel its memory and runs it in slices.

Nobody knows beforehand how hard a burrow is. So the first attempt has little space for nodes and a
cheap outlook, and each attempt that runs out is followed by one with more of both.
"""

from functools import lru_cache

import numpy as np

from unriddle._errors import LimitExceeded
from unriddle.amphipod import lanes
from unriddle.amphipod.attempt import Setting, Space, advance, clear, new_space
from unriddle.amphipod.burrow import EMPTY, KINDS, Burrow, Costs, Move
from unriddle.amphipod.expansion import FULL, PAUSED, SOLVED
from unriddle.amphipod.frontier import BYTES_A_NODE, MOST_NODES
from unriddle.amphipod.packing import measured
from unriddle.amphipod.replay import MoveNames
from unriddle.compute.memory import Memory, require
from unriddle.compute.progress import Meter, note

_FIRST_NODES = 1024
_FIRST_WORDS = 12  # stacks four high in the usual hallway, where that is fastest
_SHALLOW_STAGES = 100  # with so few, hardly a state is doomed, and only empty stacks are numbered
_SHALLOW_WORDS = 2
_MOST_WORDS = 400
_GROWTH = 4
_STAGES_A_NODE = 4  # a node takes about as long as this many stages of the outlook
_WORK_A_SLICE = 1 << 13

_numbered = lru_cache(maxsize=16)(lanes.numbered)


def solve(burrow: Burrow, costs: Costs, memory: Memory) -> tuple[Move, ...] | None:
    """The cheapest moves that sort a burrow that `packing.fits`, if any do."""
    hallway, rooms, doors = burrow
    cells, stages = (hallway + "".join(rooms)).encode(), _stages(rooms)
    capacity = max(_FIRST_NODES, 1 << (stages // _STAGES_A_NODE).bit_length())
    words = _SHALLOW_WORDS if stages <= _SHALLOW_STAGES else _FIRST_WORDS
    while capacity <= MOST_NODES:
        setting, names = _setting(len(hallway), doors, len(rooms[0]), costs, words)
        status, moves = _attempt(setting, cells, stages, capacity, memory)
        if status != FULL:
            return tuple(map(names.__getitem__, moves)) if status == SOLVED else None
        capacity, words = _GROWTH * capacity, min(_GROWTH * words, _MOST_WORDS)
    raise LimitExceeded(f"the search of this burrow needs more than {MOST_NODES:,} states")


def _stages(rooms: tuple[str, ...]) -> int:
    """The number of the outlook's stages: in each room, from none to all of its leavers remain."""
    stages = 1
    for number, room in enumerate(rooms):
        stages *= len(room.rstrip(KINDS[number]).lstrip(EMPTY)) + 1
    return stages


@lru_cache(maxsize=16)
def _setting(
    length: int, doors: tuple[int, ...], depth: int, costs: Costs, words: int
) -> tuple[Setting, MoveNames]:
    shape, reaches = measured(length, doors, depth)
    setting = Setting(shape, np.array(costs, np.int64), _numbered(reaches, words))
    return setting, MoveNames(length, costs)


def _attempt(
    setting: Setting, cells: bytes, stages: int, capacity: int, memory: Memory
) -> tuple[int, list[int]]:
    """Search until the answer is known or `capacity` nodes are stored. The status and the moves."""
    words = len(setting.lanes.sides)
    require(capacity * BYTES_A_NODE + 8 * stages * (words + 1), "the search of this burrow", memory)
    spares = _spares(stages, words, capacity) if capacity == _FIRST_NODES else []
    try:
        space = spares.pop()
        clear(space)
    except IndexError:  # asking first would race with other threads
        space = new_space(stages, words, capacity)
    status, count = _run(setting, cells, space)
    moves = space.moves[:count].tolist()
    spares.append(space)
    return status, moves


@lru_cache(maxsize=16)
def _spares(stages: int, words: int, capacity: int) -> list[Space]:
    """Small spaces that nobody is using. Making one takes longer than an easy search does."""
    return []


def _run(setting: Setting, cells: bytes, space: Space) -> tuple[int, int]:
    """Call the kernel until it is done. Its status, and the number of moves."""
    status, count, surveyed, stored, queued = advance(setting, cells, space, 0, 0, 0, _WORK_A_SLICE)
    if status == PAUSED:
        with Meter("searching") as job:
            while status == PAUSED:
                job.done = stored
                status, count, surveyed, stored, queued = advance(
                    setting, cells, space, surveyed, stored, queued, _WORK_A_SLICE
                )
    note(f"stored {stored} states")
    return status, count
