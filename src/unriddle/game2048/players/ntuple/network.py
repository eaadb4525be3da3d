"""The network of `reference.py` as one array of weights, and the indices of a board's features.

Reading a weight costs more than all the arithmetic around it, so the order is chosen for the
caches. From move to move it is mostly the small tiles that change, and so the ranks' low bits. A
feature's number therefore has the low two bits of every rank at the bottom, and the high two above:

    nibble     6       5       4       3       2       1       0
    holds      tuple   H(a,b)  H(e,f)  H(c,d)  L(c,d)  L(a,b)  L(e,f)     for cells a to f

A board's features come eight at a time. Two byte shuffles put each pair of cells in a byte, with
the two ranks' bits interleaved, which makes its nibbles H and L. One swap of nibbles does the rest.

Last, a gap is left after every 4096 numbers. Without it the busiest pages would lie a power of two
apart, and crowd each other out of the same few sets of the processor's TLB.
"""

from typing import NamedTuple

import numpy as np

from unriddle.game2048.engines.simd_rules import BOARD
from unriddle.game2048.players.afterstates import CHILDREN, board_at, worth
from unriddle.game2048.players.ntuple.reference import (
    FEATURES,
    NETWORKS,
    SYMMETRIES,
    TUPLES,
    UNIT,
    VIEWS,
)
from unriddle.game2048.ranks import Cells
from unriddle.native import Array, Const, helper
from unriddle.native.bits import Bits, i32, i64
from unriddle.native.hints import prefetch, scratch
from unriddle.native.vectors import Vector, VectorType, load, lookup, minimum, reinterpret, store

BLOCK_BITS, GAP = 12, 80
GRAIN = 8  # A search's values are this many to a point, which leaves room for any board's worth.
NOTHING = 0x80  # In a shuffle, it gives 0.

SPREAD = np.array([int(f"{rank:b}", 4) for rank in range(16)], np.uint8)  # 0b1011 → 0b1000101
PICKS = VectorType(np.uint8, 4 * SYMMETRIES)
NUMBERS = VectorType(np.uint32, SYMMETRIES)
CHILD_FEATURES = VectorType(np.uint32, CHILDREN * FEATURES)

Features = Array[np.uint32]  # Places in the array of weights, 32 for each board.


class FeatureMap(NamedTuple):
    """How a network's features are taken from a board."""

    picks: Const[Cells]  # For each tuple, the shuffles that take its pairs' two cells.
    pairs: int
    optimism: int


class Network(NamedTuple):
    """A network that has finished learning."""

    feature_map: FeatureMap
    weights: Const[Array[np.int32]]


def feature_map_of(name: str) -> FeatureMap:
    tuples, optimism = NETWORKS[name]
    picks = np.full((TUPLES, 2, SYMMETRIES, 4), NOTHING, np.uint8)
    for number, cells in enumerate(tuples):
        for place, cell in enumerate(reversed(cells)):
            picks[number, place % 2, :, place // 2] = [view[cell] for view in VIEWS]
    return FeatureMap(picks.ravel(), len(tuples[0]) // 2, UNIT * optimism)


def size_of(name: str) -> int:
    """The length of a network's array of weights."""
    return with_gaps(TUPLES << (4 * len(NETWORKS[name].tuples[0])))


@helper
def with_gaps(number: Bits) -> Bits:
    return number + (number >> BLOCK_BITS) * GAP


@helper
def low_nibbles_first(numbers: Vector, pairs: int) -> Vector:
    """The lowest pair's H swapped with the highest pair's L."""
    distance = 8 * pairs - 12
    differing = (numbers ^ (numbers >> distance)) & 0xF0
    return numbers ^ differing ^ (differing << distance)


@helper
def store_features(
    features: Features, index: int, feature_map: FeatureMap, board: Vector, words: int
) -> None:
    """Make a board's features number `index`, for an array that has `words` for each weight."""
    picks, pairs = feature_map.picks, feature_map.pairs
    spread = lookup(load(BOARD, SPREAD, 0), minimum(board, 15))
    for number in range(TUPLES):
        firsts = lookup(spread, load(PICKS, picks, 2 * number * PICKS.lanes))
        seconds = lookup(spread + spread, load(PICKS, picks, (2 * number + 1) * PICKS.lanes))
        numbers = low_nibbles_first(reinterpret(NUMBERS, firsts | seconds), pairs)
        places = with_gaps(numbers | (number << (8 * pairs))) * words
        store(features, index * FEATURES + number * SYMMETRIES, places)


@helper
def estimate(
    feature_map: FeatureMap, weights: Array[np.int32], features: Features, index: int
) -> int:
    """The points still to come after the board whose features are number `index`, in units."""
    total = 0
    for feature in range(FEATURES):
        total += weights[features[index * FEATURES + feature]]
    return feature_map.optimism + i64(i32(total))  # In 32 bits, a load and an add are one step.


@helper
def evaluate(
    network: Network, boards: Cells, values: Array[np.int32], first: int, end: int
) -> None:
    """The search's evaluator: give each legal board, whose value is 0, its expected final worth.

    The board's worth stands for the points made so far, so the search need not add up any gains.
    """
    features = scratch(CHILD_FEATURES)
    for index in range(end - first):
        if values[first + index] == 0:
            store_features(features, index, network.feature_map, board_at(boards, first + index), 1)
            for feature in range(FEATURES):
                prefetch(network.weights, features[index * FEATURES + feature])
    for index in range(end - first):
        if values[first + index] == 0:
            units = estimate(network.feature_map, network.weights, features, index)
            to_come = units // (UNIT // GRAIN)
            values[first + index] = GRAIN * worth(board_at(boards, first + index)) + to_come


@helper
def evaluate_lost(network: Network, board: Vector) -> int:
    return GRAIN * worth(board)
