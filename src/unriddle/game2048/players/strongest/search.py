"""Expectimax by layers, within a budget of work.

The search spreads forwards a layer at a time, where a layer is the afterstates with one sum of
tiles. Every path to a board then arrives before that board is expanded, so it is expanded once,
and its *mass*, roughly the chance of meeting it, is complete. A move that looks poor passes on
only a little mass, and a board with too little keeps its heuristic value, and one with a little
more spawns only 2s. When the budget is nearly spent, the last layer is valued on the spot, and one
sweep backwards gives the rest.

So a crowded board, which has few spawns and moves, is searched deeply, and an open one is not.
"""

from typing import NamedTuple

import numpy as np

from unriddle.game2048.layers.subgame import (
    LINE_BITS,
    SIDE,
    SPAWN_CHANCES,
    line_at,
    transposed,
    zero_cells,
)
from unriddle.game2048.players.strongest.heuristic import Lines, evaluate
from unriddle.native import Array, float_kernel, helper
from unriddle.native.bits import (
    GOLDEN,
    bit_length,
    i64,
    low_bits,
    lowest_bit,
    popcount,
    shift_down,
    without_lowest_bit,
)

ILLEGAL = -1e30
NO_NODE = 0
MOST_LAYERS = 64
MOST_CHILDREN = 15 * 2 * 4  # Empty cells, tiles, moves.
NODES_AN_EXPANSION = 16
BYTES_A_NODE = 72
CLOSE_SHARE = 0.6  # Of the mass, for a move that looks nearly as good as the best.

Move = tuple[int, float]  # The word after it, and its heuristic value or ILLEGAL.
Moves = tuple[Move, Move, Move, Move]


class Effort(NamedTuple):
    budget: int  # Boards to expand. One with less mass than 1 / budget is not.
    margin: float  # A move that looks worse than the best by more than this is poor,
    poor_share: float  # and passes on this share of the mass.
    loss: float  # The value of a lost game.
    mass_for_fours: float = 9.0  # A board with less than this / budget spawns only 2s.


class SearchGraph(NamedTuple):
    """Room for a search. A node is an afterstate, and a *spawn* is a position after a node."""

    words: Array[np.int64]
    masses: Array[np.float64]
    values: Array[np.float64]
    next_in_layer: Array[np.int32]
    layer_heads: Array[np.int32]
    hashed: Array[np.int32]  # Nodes, by open addressing.
    spawn_parents: Array[np.int32]
    spawn_chances: Array[np.float64]
    spawn_floors: Array[np.float64]  # The best value of a move that has no node.
    spawn_children: Array[np.int32]  # Four each.
    counts: Array[np.int64]


NODES, SPAWNS, HASH_BITS = range(3)  # What `counts` counts.


@helper
def room_for(budget: int) -> int:
    """The most nodes, and the most spawns."""
    return NODES_AN_EXPANSION * budget + 4 * MOST_CHILDREN


def new_graph(budget: int) -> SearchGraph:
    room = room_for(budget)
    return SearchGraph(
        words=np.empty(room, np.int64),
        masses=np.empty(room),
        values=np.empty(room),
        next_in_layer=np.empty(room, np.int32),
        layer_heads=np.empty(MOST_LAYERS + 2, np.int32),
        hashed=np.empty(2 * room, np.int32),
        spawn_parents=np.empty(room, np.int32),
        spawn_chances=np.empty(room),
        spawn_floors=np.empty(room),
        spawn_children=np.empty(4 * room, np.int32),
        counts=np.empty(3, np.int64),
    )


@helper
def slid(lines: Lines, word: int, way: int) -> int:
    """Each row moved to the left, or with `way` 1 to the right."""
    moved = 0
    for row in range(SIDE):
        moved |= i64(lines.moves[2 * line_at(word, row) + way]) << (LINE_BITS * row)
    return moved


@helper
def judged(lines: Lines, before: int, rows: int, columns: int) -> Move:
    return rows, evaluate(lines, rows, columns) if rows != before else ILLEGAL


@helper
def moves_of(lines: Lines, word: int) -> Moves:
    """Up, right, down and left."""
    columns = transposed(word)
    up, down = slid(lines, columns, 0), slid(lines, columns, 1)
    left, right = slid(lines, word, 0), slid(lines, word, 1)
    return (
        judged(lines, word, transposed(up), up),
        judged(lines, word, right, transposed(right)),
        judged(lines, word, transposed(down), down),
        judged(lines, word, left, transposed(left)),
    )


@helper
def best_of(moves: Moves) -> float:
    return max(max(moves[0][1], moves[1][1]), max(moves[2][1], moves[3][1]))


@helper
def share_of_mass(effort: Effort, value: float, best: float) -> float:
    is_close = value >= best - effort.margin
    return 1.0 if value == best else CLOSE_SHARE if is_close else effort.poor_share


@helper
def node_for(graph: SearchGraph, layer: int, move: Move, mass: float) -> int:
    """The node of a move's afterstate, which is made if it is new, and given more mass."""
    word, value = move
    bits = graph.counts[HASH_BITS]
    place = shift_down(word * GOLDEN, 64 - bits)
    while graph.hashed[place] != NO_NODE:
        node = i64(graph.hashed[place])
        if graph.words[node] == word:
            graph.masses[node] += mass
            return node
        place = (place + 1) & low_bits(bits)
    node = graph.hashed[place] = graph.counts[NODES]
    graph.counts[NODES] += 1
    graph.words[node], graph.values[node], graph.masses[node] = word, value, mass
    graph.next_in_layer[node], graph.layer_heads[layer] = graph.layer_heads[layer], node
    return node


@helper
def add_spawn(
    graph: SearchGraph, effort: Effort, layer: int, parent: int, chance: float, moves: Moves
) -> None:
    spawn, best, floor = graph.counts[SPAWNS], best_of(moves), effort.loss
    graph.counts[SPAWNS] += 1
    for direction in range(4):
        value, child = moves[direction][1], NO_NODE
        mass = graph.masses[parent] * chance * share_of_mass(effort, value, best)
        if value != ILLEGAL and 2 * mass * effort.budget >= 1:
            child = node_for(graph, layer, moves[direction], mass)
        else:
            floor = max(floor, value)
        graph.spawn_children[4 * spawn + direction] = child
    graph.spawn_parents[spawn], graph.spawn_chances[spawn] = parent, chance
    graph.spawn_floors[spawn] = floor


@helper
def expand(
    lines: Lines, graph: SearchGraph, effort: Effort, layer: int, node: int, is_leaf: bool
) -> None:
    """Add a node's spawns, or for a leaf, value it by the best move after each."""
    word, empties = graph.words[node], zero_cells(graph.words[node])
    each_cell, total = 1 / popcount(empties), 0.0
    has_fours = graph.masses[node] * effort.budget >= effort.mass_for_fours
    while empties:
        for rank in range(1, 3 if has_fours else 2):
            chance = each_cell * SPAWN_CHANCES[rank] if has_fours else each_cell
            moves = moves_of(lines, word | (rank * lowest_bit(empties)))
            if is_leaf:
                total += chance * max(best_of(moves), effort.loss)
            else:
                add_spawn(graph, effort, layer + rank, node, chance, moves)
        empties = without_lowest_bit(empties)
    graph.values[node] = total


@helper
def is_heavy(graph: SearchGraph, effort: Effort, node: int) -> bool:
    return graph.masses[node] * effort.budget >= 1


@helper
def count_heavy(graph: SearchGraph, effort: Effort, layer: int) -> int:
    heavy, node = 0, i64(graph.layer_heads[layer])
    while node != NO_NODE:
        heavy += is_heavy(graph, effort, node)
        node = i64(graph.next_in_layer[node])
    return heavy


@helper
def spread(lines: Lines, graph: SearchGraph, effort: Effort) -> None:
    expanded, room = 0, room_for(effort.budget) - MOST_CHILDREN
    for layer in range(MOST_LAYERS):
        heavy = count_heavy(graph, effort, layer)
        is_last = expanded + 2 * heavy > effort.budget
        node = i64(graph.layer_heads[layer])
        while node != NO_NODE:
            if is_heavy(graph, effort, node):
                is_full = max(graph.counts[NODES], graph.counts[SPAWNS]) > room
                expand(lines, graph, effort, layer, node, is_last or is_full)
            node = i64(graph.next_in_layer[node])
        if is_last:
            return
        expanded += heavy


@helper
def back_up(graph: SearchGraph) -> None:
    for spawn in range(graph.counts[SPAWNS] - 1, -1, -1):
        best = graph.spawn_floors[spawn]
        for direction in range(4):
            best = max(best, graph.values[graph.spawn_children[4 * spawn + direction]])
        graph.values[graph.spawn_parents[spawn]] += graph.spawn_chances[spawn] * best


@helper
def clear(graph: SearchGraph, effort: Effort) -> None:
    bits = bit_length(room_for(effort.budget))
    graph.counts[NODES], graph.counts[SPAWNS], graph.counts[HASH_BITS] = NO_NODE + 1, 0, bits
    graph.values[NO_NODE] = ILLEGAL
    for place in range(1 << bits):
        graph.hashed[place] = NO_NODE
    for layer in range(len(graph.layer_heads)):
        graph.layer_heads[layer] = NO_NODE


@float_kernel
def search(
    lines: Lines, graph: SearchGraph, effort: Effort, word: int, values: Array[np.float64]
) -> float:
    """Fill in each direction's value, or ILLEGAL. Gives the best that any looked beforehand."""
    clear(graph, effort)
    moves = moves_of(lines, word)
    for move in moves:
        if move[1] != ILLEGAL:
            node_for(graph, 0, move, share_of_mass(effort, move[1], best_of(moves)))
    spread(lines, graph, effort)
    back_up(graph)
    for direction in range(4):
        move = moves[direction]
        node = NO_NODE if move[1] == ILLEGAL else node_for(graph, 0, move, 0.0)
        values[direction] = graph.values[node]
    return best_of(moves)
