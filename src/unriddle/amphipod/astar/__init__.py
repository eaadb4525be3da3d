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
from unriddle.amphipod.astar.kernel import (
    USUAL_ROOMS,
    Buffers,
    Precomputed,
    astar_kernel,
    new_buffers,
)
from unriddle.amphipod.astar.packing import measure
from unriddle.amphipod.astar.replay import MoveDecoder
from unriddle.amphipod.astar.stack_index import stack_index
from unriddle.amphipod.astar.tree import BYTES_A_NODE, MOST_NODES
from unriddle.amphipod.burrow import EMPTY, KINDS, Burrow, Costs, Move
from unriddle.compute.memory import Memory, require
from unriddle.compute.progress import Meter, note

_FIRST_NODES = 1024
_FIRST_WORDS = 12  # stacks four high in the usual hallway, where that is fastest
_SHALLOW_STAGES = 100  # with so few, hardly a state is doomed, so no stacks are numbered
_MOST_WORDS = 400
_GROWTH = 4
_STAGES_A_NODE = 4  # a node takes about as long as this many stages of the heuristic
_WORK_A_SLICE = 1 << 13

_stack_index = lru_cache(maxsize=16)(stack_index)


def solve(burrow: Burrow, costs: Costs, memory: Memory) -> tuple[Move, ...] | None:
    """The cheapest moves that sort a burrow that `packing.fits`, if any do."""
    hallway, rooms, doors = burrow
    cells, depth = (hallway + "".join(rooms)).encode(), len(rooms[0])
    stages = (depth + 1) ** len(rooms)
    if stages <= _SHALLOW_STAGES:
        capacity, words = _FIRST_NODES, 0
    else:
        stages, words = _stages(rooms), _FIRST_WORDS
        capacity = max(_FIRST_NODES, 1 << (stages // _STAGES_A_NODE).bit_length())
    while capacity <= MOST_NODES:
        searcher = _searcher(len(hallway), doors, depth, costs, words)
        status, moves = searcher.search(cells, stages, capacity, memory)
        if status != FULL:
            return moves if status == SOLVED else None
        capacity, words = _GROWTH * capacity, min(max(_GROWTH * words, _FIRST_WORDS), _MOST_WORDS)
    raise LimitExceeded(f"the search of this burrow needs more than {MOST_NODES:,} states")


def _stages(rooms: tuple[str, ...]) -> int:
    """The heuristic's stages: in each room, from none to all of its leavers remain."""
    stages = 1
    for number, room in enumerate(rooms):
        stages *= len(room.rstrip(KINDS[number]).lstrip(EMPTY)) + 1
    return stages


class _Searcher:
    """What all burrows of one shape share, at given costs, with a heuristic of so many words."""

    def __init__(
        self, length: int, doors: tuple[int, ...], depth: int, costs: Costs, words: int
    ) -> None:
        geometry, reaches = measure(length, doors, depth)
        stacks = _stack_index(reaches, words)
        self._precomputed = Precomputed(geometry, np.array(costs, np.int64), stacks)
        self._words = len(stacks.sides) if words else 0
        self._run = astar_kernel(len(doors) == USUAL_ROOMS).load()
        self._decode = MoveDecoder(length, costs).__getitem__
        self._idle: list[Buffers] = []  # making them takes longer than an easy search does

    def search(
        self, cells: bytes, stages: int, capacity: int, memory: Memory
    ) -> tuple[int, tuple[Move, ...]]:
        """A status and the moves, once the answer is known or `capacity` nodes are stored."""
        is_small = capacity == _FIRST_NODES
        if memory is not None or not is_small:
            needed = capacity * BYTES_A_NODE + 8 * stages * (self._words + 1)
            require(needed, "the search of this burrow", memory)
        pool = self._idle if is_small else []
        try:
            buffers = pool.pop()
        except IndexError:  # asking first would race with other threads
            buffers = new_buffers(max(stages, _STAGES_A_NODE * _FIRST_NODES), self._words, capacity)
        status, count, filled, stored = self._run(
            self._precomputed, cells, buffers, 0, _WORK_A_SLICE
        )
        if status == PAUSED:
            with Meter("searching") as bar:
                while status == PAUSED:
                    bar.advance(stored - bar.done)
                    status, count, filled, stored = self._run(
                        self._precomputed, cells, buffers, filled, _WORK_A_SLICE
                    )
        note(f"stored {stored} states")
        moves = tuple(map(self._decode, buffers.moves.data[:count]))
        pool.append(buffers)
        return status, moves


_searcher = lru_cache(maxsize=16)(_Searcher)
