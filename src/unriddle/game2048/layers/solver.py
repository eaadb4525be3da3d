"""Backward induction, with three layers in memory.

A board has two values. As an *afterstate*, with the spawn to come, it is worth the mean over the
spawns, which are positions of the next two layers. As a *position*, with a move to make, it is
worth its best afterstate, which is in the same layer. So a layer takes two passes, and within a
pass the blocks are independent.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from unriddle.compute.threads import run_all
from unriddle.game2048.layers.slots import (
    BLOCK_WORTH,
    FIRST_FROM,
    FIRST_TO,
    NO_SLOT,
    SECOND_FROM,
    SECOND_TO,
    START,
    Numbering,
    Slots,
    empty_cells,
    is_goal,
    moved_codes,
    slot_after,
    slot_of,
)
from unriddle.game2048.layers.subgame import CELL_BITS, SPAWN_CHANCES
from unriddle.native import Array, Array2D, float_kernel, helper
from unriddle.native.bits import popcount, trailing_zeros, without_lowest_bit

BOARDS_A_TASK = 1 << 18
FOUR_COST = 4 * SPAWN_CHANCES[2]  # A spawned 4 has a worth of 4, and scores nothing.

Blocks = Array2D[np.int64]
Values = Array[np.float64]
Marks = Array[np.uint8]


class LayerValues(NamedTuple):
    """Arrays by slot. The last two are the positions of the next two layers."""

    afterstates: Values
    chosen: Marks  # 1 for an afterstate that is the best of some position.
    positions: Values
    after_a_two: Values
    after_a_four: Values


@helper
def each_board(slots: Slots, blocks: Blocks, visit: Callable[..., None], layer: object) -> None:
    for block in range(len(blocks)):
        slot, worth = blocks[block, START], blocks[block, BLOCK_WORTH]
        second_from, second_to = blocks[block, SECOND_FROM], blocks[block, SECOND_TO]
        for first in range(blocks[block, FIRST_FROM], blocks[block, FIRST_TO]):
            first_word, first_code = slots.first_members[first, 0], slots.first_members[first, 1]
            for second in range(second_from, second_to):
                word = first_word + slots.second_members[second, 0]
                code = first_code + slots.second_members[second, 1]
                visit(slots, layer, slot, word, code, worth)
                slot += 1


@helper
def digit_of_first(slots: Slots, cells: int) -> int:
    return slots.digits[trailing_zeros(cells) // CELL_BITS]


@helper
def value_at(values: Values, slot: int) -> float:
    return 0.0 if slot == NO_SLOT else values[slot]


@helper
def value_afterstate(
    slots: Slots, layer: LayerValues, slot: int, word: int, code: int, worth: int
) -> None:
    empties = rest = empty_cells(slots, word)
    twos = fours = 0.0
    while rest:
        digit = digit_of_first(slots, rest)
        twos += value_at(layer.after_a_two, slot_of(slots, code + digit))
        fours += value_at(layer.after_a_four, slot_of(slots, code + 2 * digit))
        rest = without_lowest_bit(rest)
    mean = (SPAWN_CHANCES[1] * twos + SPAWN_CHANCES[2] * fours) / max(popcount(empties), 1)
    if slots.goal_cells:
        layer.afterstates[slot] = 1.0 if is_goal(slots, word) else mean
    else:
        layer.afterstates[slot] = mean - FOUR_COST


@helper
def value_position(
    slots: Slots, layer: LayerValues, slot: int, word: int, code: int, worth: int
) -> None:
    up, right, down, left = moved_codes(slots, word)
    best = better(layer, (-1.0, NO_SLOT), slot_after(slots, code, up))
    best = better(layer, best, slot_after(slots, code, right))
    best = better(layer, best, slot_after(slots, code, down))
    value, choice = better(layer, best, slot_after(slots, code, left))
    if choice == NO_SLOT:
        layer.positions[slot] = 0 if slots.goal_cells else worth
    else:
        layer.positions[slot] = value
        layer.chosen[choice] = 1


@helper
def better(layer: LayerValues, best: tuple[float, int], slot: int) -> tuple[float, int]:
    if slot == NO_SLOT:
        return best
    value = layer.afterstates[slot]
    return max(value, best[0]), slot if value > best[0] else best[1]


@float_kernel
def value_afterstates(slots: Slots, layer: LayerValues, blocks: Blocks) -> None:
    each_board(slots, blocks, value_afterstate, layer)


@float_kernel
def value_positions(slots: Slots, layer: LayerValues, blocks: Blocks) -> None:
    each_board(slots, blocks, value_position, layer)


def solve(numbering: Numbering, threads: int) -> Iterator[tuple[int, LayerValues]]:
    """Each layer's number and values, from the last to the first. The arrays are reused."""
    slots, blocks, sizes = numbering
    afterstates, *positions = np.empty((4, max(sizes)))
    for number, size in reversed(list(enumerate(sizes))):
        this, *later = (positions[(number + ahead) % 3] for ahead in range(3))
        layer = LayerValues(afterstates[:size], np.zeros(size, np.uint8), this[:size], *later)
        cuts = np.searchsorted(blocks[number][:, START], range(BOARDS_A_TASK, size, BOARDS_A_TASK))
        for sweep in (value_afterstates, value_positions):
            run_all(partial(sweep, slots, layer), np.split(blocks[number], cuts), threads)
        yield number, layer


def memory_to_solve(numbering: Numbering) -> int:
    return max(numbering.sizes) * (4 * 8 + 8)  # Four values, and marks and the stored form.
