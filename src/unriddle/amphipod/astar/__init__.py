"""The default engine: compiled A*. This module gives the kernel its memory, and runs it in slices.

    stacks       the packed state and its moves: start here
    packing      from a burrow to that state
    heuristic    deadlock tables and a lower bound, over the stacks of `stack_index`
    expansion    the search loop, which keeps its nodes in `tree`
    replay       from the path to real moves
    kernel       those steps in one call

Nobody knows beforehand how hard a burrow is. So the first search has few nodes and a cheap
heuristic, and each that runs out of nodes is restarted with more of both.
"""

from functools import lru_cache

import numpy as np

from unriddle._errors import LimitExceeded
from unriddle.amphipod.astar.expansion import FULL, PAUSED, SOLVED
from unriddle.amphipod.astar.kernel import Buffers, Precomputed, clear, new_buffers, run_astar
from unriddle.amphipod.astar.packing import measure
from unriddle.amphipod.astar.replay import MoveDecoder
from unriddle.amphipod.astar.stack_index import stack_index
from unriddle.amphipod.astar.tree import BYTES_A_NODE, MOST_NODES
from unriddle.amphipod.burrow import EMPTY, KINDS, Burrow, Costs, Move
from unriddle.compute.memory import Memory, require
from unriddle.compute.progress import Meter, note

_FIRST_NODES = 1024
_FIRST_WORDS = 12  # stacks four high in the usual hallway, where that is fastest
_SHALLOW_STAGES = 100  # with so few, hardly a state is doomed, and only empty stacks are numbered
_SHALLOW_WORDS = 2
_MOST_WORDS = 400
_GROWTH = 4
_STAGES_A_NODE = 4  # a node takes about as long as this many stages of the heuristic
_WORK_A_SLICE = 1 << 13

_stack_index = lru_cache(maxsize=16)(stack_index)


def solve(burrow: Burrow, costs: Costs, memory: Memory) -> tuple[Move, ...] | None:
    """The cheapest moves that sort a burrow that `packing.fits`, if any do."""
    hallway, rooms, doors = burrow
    cells, stages = (hallway + "".join(rooms)).encode(), _stages(rooms)
    capacity = max(_FIRST_NODES, 1 << (stages // _STAGES_A_NODE).bit_length())
    words = _SHALLOW_WORDS if stages <= _SHALLOW_STAGES else _FIRST_WORDS
    while capacity <= MOST_NODES:
        precomputed, decoder = _precomputed(len(hallway), doors, len(rooms[0]), costs, words)
        status, moves = _search(precomputed, cells, stages, capacity, memory)
        if status != FULL:
            return tuple(map(decoder.__getitem__, moves)) if status == SOLVED else None
        capacity, words = _GROWTH * capacity, min(_GROWTH * words, _MOST_WORDS)
    raise LimitExceeded(f"the search of this burrow needs more than {MOST_NODES:,} states")


def _stages(rooms: tuple[str, ...]) -> int:
    """The heuristic's stages: in each room, from none to all of its leavers remain."""
    stages = 1
    for number, room in enumerate(rooms):
        stages *= len(room.rstrip(KINDS[number]).lstrip(EMPTY)) + 1
    return stages


@lru_cache(maxsize=16)
def _precomputed(
    length: int, doors: tuple[int, ...], depth: int, costs: Costs, words: int
) -> tuple[Precomputed, MoveDecoder]:
    geometry, reaches = measure(length, doors, depth)
    precomputed = Precomputed(geometry, np.array(costs, np.int64), _stack_index(reaches, words))
    return precomputed, MoveDecoder(length, costs)


def _search(
    precomputed: Precomputed, cells: bytes, stages: int, capacity: int, memory: Memory
) -> tuple[int, list[int]]:
    """Search until the answer is known or `capacity` nodes are stored. The status and the moves."""
    words = len(precomputed.stacks.sides)
    require(capacity * BYTES_A_NODE + 8 * stages * (words + 1), "the search of this burrow", memory)
    pool = _buffer_pool(stages, words, capacity) if capacity == _FIRST_NODES else []
    try:
        buffers = pool.pop()
        clear(buffers)
    except IndexError:  # asking first would race with other threads
        buffers = new_buffers(stages, words, capacity)
    status, count, filled, stored = run_astar(precomputed, cells, buffers, 0, _WORK_A_SLICE)
    if status == PAUSED:
        with Meter("searching") as bar:
            while status == PAUSED:
                bar.advance(stored - bar.done)
                status, count, filled, stored = run_astar(
                    precomputed, cells, buffers, filled, _WORK_A_SLICE
                )
    note(f"stored {stored} states")
    moves = buffers.moves[:count].tolist()
    pool.append(buffers)
    return status, moves


@lru_cache(maxsize=16)
def _buffer_pool(stages: int, words: int, capacity: int) -> list[Buffers]:
    """Small buffers that nobody is using. Making them takes longer than an easy search does."""
    return []
