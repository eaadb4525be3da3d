"""The states that A* has found: a list of nodes, a hash table over it, and a heap of tasks.

Python owns the arrays, and the search stops when they are full. A node is never changed. When a
state is reached more cheaply it gets a new one, and the old is marked as outdone.
"""

from typing import NamedTuple

import numpy as np

from unriddle.amphipod.stacks import State
from unriddle.native import Array, Array2D, helper
from unriddle.native.bits import i64, mul_high

# A node's fields. STEP has the node before, and the source and target of the move from there.
_LEFT, _RIGHT, _ROOMS, COST, _STEP = range(5)
_BOUND, _TASK = range(2)

OUTDONE = -1
NO_NODE = 0
MOST_NODES = 1 << 31
BYTES_A_NODE = 5 * 8 + 2 * 8 + 2 * 4

_MIXERS = (0x1E3779B97F4A7C15, 0x42B2AE3D27D4EB4F, 0x165667B19E3779F9)  # odd, with no pattern


class Frontier(NamedTuple):
    nodes: Array2D[np.int64]  # [node, field], from node 1
    heap: Array2D[np.int64]  # [place, field], from place 1
    slots: Array[np.int32]  # nodes by hash, at most half full


def new_frontier(capacity: int) -> Frontier:
    """Space for `capacity` nodes, which is a power of two."""
    nodes, heap = np.empty((capacity, 5), np.int64), np.empty((capacity, 2), np.int64)
    return Frontier(nodes, heap, np.zeros(2 * capacity, np.int32))


@helper
def state_of(frontier: Frontier, node: int) -> State:
    nodes = frontier.nodes
    return State(nodes[node, _LEFT], nodes[node, _RIGHT], nodes[node, _ROOMS])


@helper
def step_to(frontier: Frontier, node: int) -> tuple[int, int, int]:
    """The node before this one, and the source and the target of the move between them."""
    step = frontier.nodes[node, _STEP]
    return step >> 8, step >> 4 & 15, step & 15


@helper
def step(parent: int, source: int, target: int) -> int:
    return parent << 8 | source << 4 | target


@helper
def recorded(frontier: Frontier, node: int, state: State, cost: int, step: int) -> bool:
    """Make `node` the way to `state`, unless one as cheap is known."""
    nodes, slot = frontier.nodes, _slot_of(frontier, state)
    known = frontier.slots[slot]
    if known != NO_NODE:
        if nodes[known, COST] <= cost:
            return False
        nodes[known, COST] = OUTDONE
    frontier.slots[slot] = node
    nodes[node, _LEFT], nodes[node, _RIGHT], nodes[node, _ROOMS] = state
    nodes[node, COST], nodes[node, _STEP] = cost, step
    return True


@helper
def _slot_of(frontier: Frontier, state: State) -> int:
    """The slot that has the state, or the free one where it belongs."""
    mixed = state.left * _MIXERS[0] + state.right * _MIXERS[1] + state.rooms * _MIXERS[2]
    slots = frontier.slots
    slot = i64(mul_high(mixed, len(slots)))
    while slots[slot] != NO_NODE and state_of(frontier, slots[slot]) != state:
        slot = slot + 1 & len(slots) - 1
    return slot


@helper
def push(frontier: Frontier, queued: int, bound: int, task: int) -> None:
    """Add to a heap of `queued` tasks. Among equals the newest comes first, to go deep."""
    _rise(frontier.heap, queued + 1, bound, task)


@helper
def pop(frontier: Frontier, queued: int) -> tuple[int, int]:
    """Take the least bound, and its task, from a heap of `queued` tasks."""
    heap = frontier.heap
    best, hole = (heap[1, _BOUND], heap[1, _TASK]), 1
    while 2 * hole < queued:  # all the way down, which needs no branch that is hard to predict
        child = 2 * hole + (heap[2 * hole + 1, _BOUND] < heap[2 * hole, _BOUND])
        heap[hole, _BOUND], heap[hole, _TASK] = heap[child, _BOUND], heap[child, _TASK]
        hole = child
    _rise(heap, hole, heap[queued, _BOUND], heap[queued, _TASK])
    return best


@helper
def _rise(heap: Array2D[np.int64], hole: int, bound: int, task: int) -> None:
    while hole > 1 and bound <= heap[hole >> 1, _BOUND]:
        heap[hole, _BOUND], heap[hole, _TASK] = heap[hole >> 1, _BOUND], heap[hole >> 1, _TASK]
        hole >>= 1
    heap[hole, _BOUND], heap[hole, _TASK] = bound, task
