"""A *slot* for each board of a subgame within its layer, with no gaps and no search.

The free cells are cut into two *parts*. The ways to fill a part are grouped into *families*, which
hold the same tiles in any order. A family of each part makes a *block* of boards, which all have
the same tiles. So a block lies in one layer, and is allowed or not as a whole:

    slot = the block's start + (place in first family) * (size of second) + (place in second)

A board is looked up by its *code*: the ranks of each part as the digits of a number. A code is a
sum over cells, so a move's result is a sum of four table entries, one for each line, and a spawn
is one addition.

    bits 48 and up: not 0 if a limit is broken     24..47: second part     0..23: first part

With symmetries, the first part is turned to its least code, and names the table that turns the
second part to match.
"""

from itertools import pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from unriddle.game2048.layers.subgame import (
    CELL_BITS,
    LINE_BITS,
    RANK_MASK,
    SIDE,
    Subgame,
    TileCounts,
    Words,
    line_at,
    rank_at,
    slid_left,
    transposed,
    word_of,
    zero_cells,
)
from unriddle.game2048.ranks import WORTH
from unriddle.native import Array, Array2D, helper
from unriddle.native.bits import i64

PART_BITS = 24
PART_MASK = (1 << PART_BITS) - 1
BROKEN = 1 << (2 * PART_BITS)
NO_SLOT = -1
WALL = -1

PLACE, FAMILY, TURN, FAMILY_SIZE = 0, 1, 2, 2  # The columns of `Slots.firsts` and `seconds`.
START, FIRST_FROM, FIRST_TO, SECOND_FROM, SECOND_TO, BLOCK_WORTH = range(6)  # Those of a block.


class Slots(NamedTuple):
    """A subgame as kernels see it."""

    firsts: Array2D[np.int32]  # By the first part's code.
    seconds: Array2D[np.int32]  # By TURN plus the second part's code.
    starts: Array[np.int32]  # By the sum of both FAMILY entries. NO_SLOT if not allowed.
    moves: Words  # Codes, by (rows and then columns, the line's ranks, forwards or backwards).
    digits: Words  # What a rank of 1 in each cell adds to a code.
    cells_by_digit: Words  # The free cells, from the highest digit down.
    first_members: Array2D[np.int64]  # The word and the code of each filling, family by family.
    second_members: Array2D[np.int64]
    free_cells: int  # The lowest bit of each, in a word.
    goal_cells: int
    goal_word: int  # The goal's rank in every cell.


class Numbering(NamedTuple):
    """The slots, and for each layer its blocks and its number of boards."""

    slots: Slots
    blocks: list[Array2D[np.int64]]
    sizes: list[int]


@helper
def slot_of(slots: Slots, code: int) -> int:
    """The slot of a code that breaks no limit, or NO_SLOT if its tiles are not allowed."""
    first = code & PART_MASK
    second = slots.firsts[first, TURN] + (code >> PART_BITS)
    start = i64(slots.starts[slots.firsts[first, FAMILY] + slots.seconds[second, FAMILY]])
    within = slots.firsts[first, PLACE] * slots.seconds[second, FAMILY_SIZE]
    return start + within + slots.seconds[second, PLACE] if start >= 0 else NO_SLOT


@helper
def code_of(slots: Slots, word: int) -> int:
    code = 0
    for cell in slots.cells_by_digit:
        code += rank_at(word, cell) * slots.digits[cell]
    return code


@helper
def word_of_code(slots: Slots, code: int) -> int:
    word = 0
    for cell in slots.cells_by_digit:
        rank = code // slots.digits[cell]
        code -= rank * slots.digits[cell]
        word |= rank << (CELL_BITS * cell)
    return word


@helper
def moved_codes(slots: Slots, word: int) -> tuple[int, int, int, int]:
    """The codes after a move up, right, down and left."""
    up = right = down = left = 0
    columns = transposed(word)
    for line in range(SIDE):
        row = 2 * ((line << LINE_BITS) + line_at(word, line))
        column = 2 * (((SIDE + line) << LINE_BITS) + line_at(columns, line))
        left, right = left + slots.moves[row], right + slots.moves[row + 1]
        up, down = up + slots.moves[column], down + slots.moves[column + 1]
    return up, right, down, left


@helper
def slot_after(slots: Slots, code: int, moved: int) -> int:
    """The slot that a move leads to, or NO_SLOT if nothing moves or a limit is broken."""
    return slot_of(slots, moved) if moved != code and moved < BROKEN else NO_SLOT


@helper
def empty_cells(slots: Slots, word: int) -> int:
    return zero_cells(word) & slots.free_cells


@helper
def is_goal(slots: Slots, word: int) -> bool:
    return zero_cells(word ^ slots.goal_word) & slots.goal_cells != 0


class _Part:
    """Every way to fill some cells, by code, and the families of those that are `listed`."""

    def __init__(self, game: Subgame, cells: tuple[int, ...]) -> None:
        self.cells, radices = cells, [game.caps[cell] + 1 for cell in cells]
        self.digits = np.array([prod(radices[place + 1 :]) for place in range(len(cells))], int)
        self.ranks = np.indices(radices).reshape(len(cells), prod(radices))
        self.codes = np.arange(prod(radices))

    def turned(self, symmetry: tuple[int, ...]) -> Words:
        """Each filling's code after a symmetry."""
        sources = [self.cells.index(symmetry[cell]) for cell in self.cells]
        return self.digits @ self.ranks[sources]

    def group(self, listed: Words, shift: int) -> Array2D[np.int64]:
        """Sort the listed codes into families, and give the word and shifted code of each."""
        ranks = self.ranks[:, listed]
        tallies = (1 << (CELL_BITS * ranks)).sum(axis=0)  # Four bits count the tiles of each rank.
        self.tallies, family, self.sizes = np.unique(
            tallies, return_inverse=True, return_counts=True
        )
        order = np.argsort(family.astype(np.uint16), kind="stable")
        self.ends = np.cumsum(self.sizes)
        self.family, self.place = np.zeros((2, len(self.codes)), np.int64)
        self.family[listed] = family
        self.place[listed[order]] = np.arange(len(order)) - (self.ends - self.sizes)[family[order]]
        words = (1 << (CELL_BITS * np.array(self.cells, int))) @ ranks
        return np.column_stack([words, listed << shift])[order]

    def total(self, by_rank: Words) -> Words:
        """For each family, the sum of `by_rank` over its tiles."""
        return by_rank[:RANK_MASK] @ _tile_counts(self.tallies)


def number_boards(game: Subgame) -> Numbering:
    first = _Part(game, game.first_part)
    second = _Part(game, tuple(cell for cell in game.caps if cell not in first.cells))
    turned = np.array([first.turned(symmetry) for symmetry in game.symmetries])
    least = turned.min(axis=0)
    first_members = first.group(np.flatnonzero(least == first.codes), 0)
    second_members = second.group(second.codes, PART_BITS)

    # Where several symmetries give the first part its least code, the second takes its least.
    ties, turn = np.unique((1 << np.arange(len(turned))) @ (turned == least), return_inverse=True)
    images = np.array([second.turned(symmetry) for symmetry in game.symmetries])
    chosen = (ties[:, None] >> np.arange(len(turned))) & 1 == 1
    image = np.concatenate([images[symmetries].min(axis=0) for symmetries in chosen])

    starts, blocks, sizes = _lay_out_blocks(game, first, second)
    digits = np.zeros(SIDE * SIDE, np.int64)
    digits[list(first.cells)] = first.digits
    digits[list(second.cells)] = second.digits << PART_BITS
    slots = Slots(
        _columns(first.place[least], first.family[least] * len(second.sizes), turn * len(images.T)),
        _columns(second.place[image], second.family[image], second.sizes[second.family[image]]),
        starts,
        _move_codes(game, digits),
        digits,
        np.array(second.cells + first.cells),
        first_members,
        second_members,
        word_of(game.caps, [1] * len(game.caps)),
        word_of(game.goal_cells, [1] * len(game.goal_cells)),
        word_of(game.caps, [game.goal_rank] * len(game.caps)),
    )
    return Numbering(slots, blocks, sizes)


def _tile_counts(tallies: Words) -> TileCounts:
    shifts = CELL_BITS * np.arange(RANK_MASK)
    return np.array([((tallies >> shift) & RANK_MASK).astype(np.int8) for shift in shifts])


def _columns(*columns: Words) -> Array2D[np.int32]:
    return np.column_stack(columns).astype(np.int32)


def _lay_out_blocks(
    game: Subgame, first: _Part, second: _Part
) -> tuple[Array[np.int32], list[Array2D[np.int64]], list[int]]:
    half_tiles = (1 << np.arange(RANK_MASK)) // 2
    layer = first.total(half_tiles)[:, None] + second.total(half_tiles)
    a, b = np.nonzero(layer < game.layers)
    tallies = first.tallies[a] + second.tallies[b]
    allowed = game.allows(_tile_counts(tallies)[: max(game.caps.values()) + 1])
    a, b = a[allowed], b[allowed]
    order = np.argsort(layer[a, b].astype(np.uint16), kind="stable")
    a, b = a[order], b[order]
    bounds = np.searchsorted(layer[a, b], np.arange(game.layers + 1))
    before = np.append(0, np.cumsum(first.sizes[a] * second.sizes[b]))
    starts = np.full(layer.shape, NO_SLOT, np.int32)
    starts[a, b] = before[:-1] - before[bounds][layer[a, b]]
    blocks = np.column_stack(
        [
            starts[a, b],
            *(first.ends[a] - first.sizes[a], first.ends[a]),
            *(second.ends[b] - second.sizes[b], second.ends[b]),
            first.total(WORTH)[a] + second.total(WORTH)[b],
        ]
    )
    by_layer = [blocks[low:high] for low, high in pairwise(bounds)]
    return starts.ravel(), by_layer, np.diff(before[bounds]).tolist()


def _move_codes(game: Subgame, digits: Words) -> Words:
    codes = np.zeros((2 * SIDE, 1 << LINE_BITS, 2), np.int64)
    grid = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)[: game.size, : game.size]
    for number, cells in [*enumerate(grid), *enumerate(grid.T, SIDE)]:
        caps = np.array([game.caps.get(cell, WALL) for cell in cells])
        ranks = np.indices(np.maximum(caps, 0) + 1).reshape(game.size, -1).T
        lines = np.where(caps == WALL, WALL, ranks)
        index = ranks @ (1 << (CELL_BITS * np.arange(game.size)))
        both_ways = slid_left(lines, WALL), slid_left(lines[:, ::-1], WALL)[:, ::-1]
        for way, slid in enumerate(both_ways):
            broken = (slid > caps).any(axis=1)  # A wall that moves leaves more than WALL behind.
            codes[number, index, way] = np.where(broken, BROKEN, slid @ digits[cells])
    return codes.ravel()
