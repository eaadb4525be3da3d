"""The states that A* has found: a list of nodes, a hash table over it, and a heap of tasks.

Python owns the arrays, and the search stops when they are full. A node is never changed. When a
state is reached more cheaply it gets a new one, and the old is marked as stale.

Nodes and the heap's places count from 1. Row 0 of each array holds the number in use.
"""

from typing import NamedTuple

import numpy as np

from unriddle.amphipod.astar.stacks import State, from_nibble, in_nibble, nibble
from unriddle.native import Array, Array2D, helper
from unriddle.native.bits import GOLDEN, i64, mul_high

_LEFT, _RIGHT, _ROOMS, COST, _LINK = range(5)  # a node's fields
_BOUND, _TASK = range(2)  # a heap entry's

STALE = -1  # as a cost
NO_NODE = 0
MOST_NODES = 1 << 31
BYTES_A_NODE = 5 * 8 + 2 * 8 + 2 * 4

_MIXERS = (GOLDEN, 0x42B2AE3D27D4EB4F, 0x165667B19E3779F9)  # odd, with no pattern


class SearchTree(NamedTuple):
    nodes: Array2D[np.int64]  # [node, field]
    heap: Array2D[np.int64]  # [place, field]
    slots: Array[np.int32]  # nodes by hash, at most half full


def new_tree(capacity: int) -> SearchTree:
    """Space for `capacity` nodes, which is a power of two."""
    nodes, heap = np.empty((capacity, 5), np.int64), np.empty((capacity, 2), np.int64)
    return SearchTree(nodes, heap, np.empty(2 * capacity, np.int32))


@helper
def make_empty(tree: SearchTree) -> None:
    tree.nodes[0, 0] = tree.heap[0, 0] = 0
    for slot in range(len(tree.slots)):
        tree.slots[slot] = NO_NODE


@helper
def stored(tree: SearchTree) -> int:
    return tree.nodes[0, 0]


@helper
def queued(tree: SearchTree) -> int:
    return tree.heap[0, 0]


@helper
def state_of(tree: SearchTree, node: int) -> State:
    return State(tree.nodes[node, _LEFT], tree.nodes[node, _RIGHT], tree.nodes[node, _ROOMS])


@helper
def link(parent: int, source: int, target: int) -> int:
    """How a node was reached, as one word: [ parent ][ source : 4 ][ target : 4 ]."""
    return in_nibble(parent, 2) | in_nibble(source, 1) | target


@helper
def link_of(tree: SearchTree, node: int) -> tuple[int, int, int]:
    """A node's parent, and the source and the target of the move from there."""
    word = tree.nodes[node, _LINK]
    return from_nibble(word, 2), nibble(word, 1), nibble(word, 0)


@helper
def add_node(tree: SearchTree, state: State, cost: int, link: int) -> int:
    """A new node for `state`, or NO_NODE if one as cheap is known."""
    nodes, slot = tree.nodes, _slot_of(tree, state)
    known = tree.slots[slot]
    if known != NO_NODE:
        if nodes[known, COST] <= cost:
            return NO_NODE
        nodes[known, COST] = STALE
    node = stored(tree) + 1
    tree.slots[slot] = nodes[0, 0] = node
    nodes[node, _LEFT], nodes[node, _RIGHT], nodes[node, _ROOMS] = state
    nodes[node, COST], nodes[node, _LINK] = cost, link
    return node


@helper
def _slot_of(tree: SearchTree, state: State) -> int:
    """The slot that has the state, or the free one where it belongs."""
    mixed = state.left * _MIXERS[0] + state.right * _MIXERS[1] + state.rooms * _MIXERS[2]
    slot = i64(mul_high(mixed, len(tree.slots)))
    while tree.slots[slot] != NO_NODE and state_of(tree, tree.slots[slot]) != state:
        slot = (slot + 1) & (len(tree.slots) - 1)
    return slot


@helper
def push(tree: SearchTree, bound: int, node: int, source: int) -> None:
    """Queue a task. Among equal bounds the newest comes first, so that the search goes deep."""
    tree.heap[0, 0] += 1
    _sift_up(tree.heap, queued(tree), bound, in_nibble(node, 1) | source)


@helper
def pop(tree: SearchTree) -> tuple[int, int, int]:
    """Take the task with the least bound: that bound, its node and its source."""
    heap, last = tree.heap, queued(tree)
    bound, task, hole = heap[1, _BOUND], heap[1, _TASK], 1
    while 2 * hole < last:  # all the way down, which needs no branch that is hard to predict
        child = 2 * hole + (heap[2 * hole + 1, _BOUND] < heap[2 * hole, _BOUND])
        heap[hole, _BOUND], heap[hole, _TASK] = heap[child, _BOUND], heap[child, _TASK]
        hole = child
    _sift_up(heap, hole, heap[last, _BOUND], heap[last, _TASK])
    heap[0, 0] = last - 1
    return bound, from_nibble(task, 1), nibble(task, 0)


@helper
def _sift_up(heap: Array2D[np.int64], hole: int, bound: int, task: int) -> None:
    while hole > 1 and bound <= heap[hole >> 1, _BOUND]:
        heap[hole, _BOUND], heap[hole, _TASK] = heap[hole >> 1, _BOUND], heap[hole >> 1, _TASK]
        hole >>= 1
    heap[hole, _BOUND], heap[hole, _TASK] = bound, task
