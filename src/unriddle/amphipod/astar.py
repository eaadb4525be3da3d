"""The default engine: it gives the kernels their memory and runs them in slices.

Nobody knows beforehand how hard a burrow is. So the first attempt has little space for nodes and a
cheap outlook, and each attempt that runs out is followed by one with more of both.
"""

from functools import lru_cache

import numpy as np

from unriddle._errors import LimitExceeded
from unriddle.amphipod import lanes
from unriddle.amphipod.burrow import Burrow, Costs, Move
from unriddle.amphipod.expansion import FULL, PAUSED, SOLVED, search
from unriddle.amphipod.frontier import BYTES_A_NODE, MOST_NODES, Frontier, new_frontier
from unriddle.amphipod.outlook import Outlook, survey
from unriddle.amphipod.packing import Packed, pack, unpack_moves
from unriddle.amphipod.replay import replay
from unriddle.compute.memory import Memory, require
from unriddle.compute.progress import note, progress

_FIRST_NODES = 1024
_FIRST_WORDS = 12  # stacks four high in the usual hallway, where that is fastest
_MOST_WORDS = 400
_GROWTH = 4
_STAGES_A_NODE = 4  # a node takes about as long as this many stages of the outlook

_NODES_A_SLICE = 1 << 15
_WORDS_A_SLICE = 1 << 20

_numbered = lru_cache(maxsize=16)(lanes.numbered)


def solve(burrow: Burrow, costs: Costs, memory: Memory) -> tuple[Move, ...] | None:
    """The cheapest moves that sort a burrow that `packing.fits`, if any do."""
    packed = pack(burrow, costs)
    found = _path(packed, memory)
    if found is None:
        return None
    moves = np.empty((2 * burrow.depth * len(burrow.rooms), 4), np.int64)
    count = replay(packed.game, packed.floor, packed.start, *found, moves)
    return unpack_moves(burrow, moves[:count])


def _path(packed: Packed, memory: Memory) -> tuple[Frontier, int] | None:
    """The nodes of a finished search, and the one that is the goal."""
    stages = packed.strides[-1]
    capacity = max(_FIRST_NODES, 1 << (stages // _STAGES_A_NODE).bit_length())
    words = _FIRST_WORDS
    while capacity <= MOST_NODES:
        numbering = _numbered(packed.reaches, min(words, _MOST_WORDS))
        outlook_bytes = 8 * stages * (len(numbering.sides) + 1)
        require(capacity * BYTES_A_NODE + outlook_bytes, "the search of this burrow", memory)
        frontier = new_frontier(capacity)
        status, node = _attempt(packed, _outlook(packed, numbering), frontier)
        if status != FULL:
            return (frontier, node) if status == SOLVED else None
        del frontier
        capacity, words = _GROWTH * capacity, _GROWTH * words
    raise LimitExceeded(f"the search of this burrow needs more than {MOST_NODES:,} states")


def _outlook(packed: Packed, numbering: lanes.Lanes) -> Outlook:
    stages, words = packed.strides[-1], len(numbering.sides)
    alive, detours = np.zeros((stages, words), np.int64), np.empty(stages, np.int64)
    strides = np.array(packed.strides, np.int64)
    outlook = Outlook(numbering, packed.start.rooms, strides, alive, detours)
    at_a_time = _WORDS_A_SLICE // words
    for first in range(0, stages, at_a_time):
        survey(packed.game, outlook, first, min(first + at_a_time, stages))
    return outlook


def _attempt(packed: Packed, outlook: Outlook, frontier: Frontier) -> tuple[int, int]:
    """Search until the answer is known or the frontier is full. Gives the status and last node."""
    problem = packed.game, outlook, packed.start, frontier
    status, node, stored, queued = search(*problem, 0, 0, _NODES_A_SLICE)
    if status == PAUSED:
        with progress("searching") as job:
            while status == PAUSED:
                job.done = stored
                status, node, stored, queued = search(*problem, stored, queued, _NODES_A_SLICE)
    note(f"stored {stored} states and tried {stored - queued}")
    return status, node
