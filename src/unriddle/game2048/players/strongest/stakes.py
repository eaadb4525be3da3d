"""How much a board deserves to be searched.

A shallow search differs from a deep one mostly on a few boards: those with many large tiles, with
large tiles out of order, or where a chain of merges is about to empty the board or just has.
"""

import numpy as np

from unriddle.game2048.layers.subgame import SIDE, rank_at
from unriddle.native import float_kernel, helper
from unriddle.native.bits import has_bit

MIDDLE_RANK, LARGE_RANK = 5, 7
BUDGETS = np.array([200, 400, 800, 1300, 1700, 2000])  # By the number of large tiles.
CROWDED = 7  # Tiles from the middle rank up.
CHAIN_BEGINS, CHAIN_LASTS = 8, 56  # In the sum of the tiles: before a multiple of its result.


@helper
def disorder(word: int) -> int:
    """The highest rank that occurs twice, or has a smaller tile above it or to its left."""
    highest = seen = 0
    for cell in range(SIDE * SIDE):
        rank = rank_at(word, cell)
        left = rank_at(word, cell - 1) if cell % SIDE else rank
        above = rank_at(word, cell - SIDE) if cell >= SIDE else rank
        if has_bit(seen, rank) or min(left, above) < rank:
            highest = max(highest, rank)
        seen |= 1 << rank
    return highest


@helper
def is_chain_near(tile_sum: int, tile: int) -> bool:
    return (tile_sum + CHAIN_BEGINS) % tile < CHAIN_LASTS


@float_kernel
def budget_for(word: int) -> int:
    """The boards to expand at the default setting, with the corner at the top left."""
    tile_sum = middle = large = 0
    for cell in range(SIDE * SIDE):
        rank = rank_at(word, cell)
        tile_sum += (1 << rank) if rank else 0
        middle += rank >= MIDDLE_RANK
        large += rank >= LARGE_RANK
    misplaced = disorder(word)
    for_order = 4 if misplaced > LARGE_RANK else 2 if misplaced == LARGE_RANK else 1
    for_chain = 4 if is_chain_near(tile_sum, 512) else 2 if is_chain_near(tile_sum, 256) else 1
    for_crowding = 2 if middle >= CROWDED else 1
    return int(BUDGETS[min(large, len(BUDGETS) - 1)]) * for_order * for_chain * for_crowding
