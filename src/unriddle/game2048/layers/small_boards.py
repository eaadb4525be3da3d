"""Whole games on 2x2 and 3x3, and the figures by which the solver can be checked."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from unriddle.game2048.layers.slots import (
    Slots,
    code_of,
    empty_cells,
    moved_codes,
    number_boards,
    slot_of,
    word_of_code,
)
from unriddle.game2048.layers.solver import (
    FOUR_COST,
    Blocks,
    Marks,
    digit_of_first,
    each_board,
    solve,
)
from unriddle.game2048.layers.subgame import (
    SIDE,
    SPAWN_CHANCES,
    Subgame,
    TileCounts,
    square_symmetries,
    word_of,
)
from unriddle.native import Array, helper, kernel
from unriddle.native.bits import without_lowest_bit

FIRST_PARTS = {2: (0, 1, 4, 5), 3: (0, 2, 5, 8, 10)}  # The corners, and any centre.


def whole_game(size: int, goal_rank: int = 0) -> Subgame:
    """The game for the highest expected score or, given a rank, for the best chance of its tile."""
    cells = tuple(SIDE * y + x for y in range(size) for x in range(size))
    top_rank = len(cells) + 1
    return Subgame(
        name=f"{size}x{size}-{1 << goal_rank if goal_rank else 'score'}",
        size=size,
        caps=dict.fromkeys(cells, goal_rank or top_rank),
        first_part=FIRST_PARTS[size],
        symmetries=square_symmetries(size),
        allows=partial(had_room, top_rank),
        layers=1 << top_rank,
        goal_rank=goal_rank,
        goal_cells=cells if goal_rank else (),
    )


def had_room(top_rank: int, counts: TileCounts) -> Array[np.bool_]:
    """Whether there was room to build the tiles: each takes a cell from those that are smaller."""
    at_least = np.cumsum(counts[::-1], axis=0)[::-1]
    fits = [tiles <= top_rank + 1 - rank for rank, tiles in enumerate(at_least)]
    return np.all(fits, axis=0)


def value_of_new_game(game: Subgame, threads: int) -> float:
    """The expected score, or the chance of the goal, of perfect play from the empty board."""
    numbering = number_boards(game)
    openings = list(_openings(game, numbering.slots))
    value = sum(
        chance * layer.positions[slot]
        for number, layer in solve(numbering, threads)
        for opening_layer, slot, chance in openings
        if opening_layer == number
    )
    return float(value - (0 if game.goal_cells else 2 * FOUR_COST))


def _openings(game: Subgame, slots: Slots) -> Iterator[tuple[int, int, float]]:
    """The layer, slot and chance of each first position."""
    pairs = list(combinations(game.caps, 2))
    for cells, (a, b) in product(pairs, product((1, 2), repeat=2)):
        slot = slot_of(slots, code_of(slots, word_of(cells, (a, b))))
        yield a + b, slot, SPAWN_CHANCES[a] * SPAWN_CHANCES[b] / len(pairs)


class Reached(NamedTuple):
    """By slot, 1 for each position that a game can meet: in a layer, and in the next two."""

    positions: Marks
    after_a_two: Marks
    after_a_four: Marks


@helper
def reach_from(slots: Slots, reached: Reached, slot: int, word: int, code: int, worth: int) -> None:
    if not reached.positions[slot]:
        return
    for moved in moved_codes(slots, word):
        empties = empty_cells(slots, word_of_code(slots, moved)) if moved != code else 0
        while empties:
            digit = digit_of_first(slots, empties)
            reached.after_a_two[slot_of(slots, moved + digit)] = 1
            reached.after_a_four[slot_of(slots, moved + 2 * digit)] = 1
            empties = without_lowest_bit(empties)


@kernel
def reach_onwards(slots: Slots, reached: Reached, blocks: Blocks) -> None:
    each_board(slots, blocks, reach_from, reached)


def count_positions(size: int) -> int:
    """How many positions games can meet, up to symmetry."""
    game = whole_game(size)
    slots, blocks, sizes = number_boards(game)
    marks = [np.zeros(boards, np.uint8) for boards in (*sizes, 0, 0)]
    for layer, slot, _ in _openings(game, slots):
        marks[layer][slot] = 1
    for layer in range(game.layers):
        reach_onwards(slots, Reached(*marks[layer : layer + 3]), blocks[layer])
    return sum(int(np.count_nonzero(layer)) for layer in marks)
