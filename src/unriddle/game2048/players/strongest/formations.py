"""The formations that have tables: large tiles that stand still in a corner, as walls.

The smallest wall is the *anchor*. A table's goal is a tile of the anchor's size beside it, so that
they can merge. Where the anchor is larger than any table's goal, the new tile becomes another wall.

    # # A .      # # # .      # # # .      # # # .      # # A G
    # A G .      A # . .      # # A G      A # # .      # # # .      A: where the anchor may be
    . . . .      G . . .      . . G .      G . . .      . . . .      G: where the tile is made
    . . . .      . . . .      . . . .      . . . .      . . . .
    five         five-left    six          six-left     six-top

The first and third are good play's own. The others mend the order after a forced move has let a
small tile in among the large ones.

Good play keeps the larger tiles near the walls, and with five walls it seldom needs several pairs
waiting to merge. Leaving out the other boards makes a table several times smaller.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from unriddle.game2048.layers.subgame import SIDE, Subgame, TileCounts, square_symmetries
from unriddle.native import Array

LEAST_GOAL_RANK = 5
RANK_ALLOWED_ANYWHERE = 5
FIRST_PART = (3, 6, 7, 8, 9, 10)


def has_few_duplicates(counts: TileCounts) -> Array[np.bool_]:
    """At most three tiles from 8 up repeat another, and at most two from 32 up."""
    duplicates = np.maximum(counts - 1, 0)
    return (duplicates[3:].sum(axis=0) <= 3) & (duplicates[5:].sum(axis=0) <= 2)


def has_any_tiles(counts: TileCounts) -> Array[np.bool_]:
    return np.ones(len(counts[0]), bool)


class Formation(NamedTuple):
    name: str
    headroom: str
    """For each cell, how many ranks its tile must stay below the goal, or # for a wall."""
    anchor_cells: tuple[int, ...]
    goal_cells: tuple[int, ...]
    top_goal_rank: int
    allows: Callable[[TileCounts], Array[np.bool_]]
    makes_walls: bool = False
    """Whether its top table also serves larger anchors, beside which the tile is a new wall."""
    spare_layers: int = 24
    """The free tiles may add up to nearly twice this more than the goal."""

    @property
    def walls(self) -> list[int]:
        return [cell for cell, mark in enumerate(self.headroom.replace(" ", "")) if mark == "#"]

    @property
    def goal_ranks(self) -> range:
        return range(LEAST_GOAL_RANK, self.top_goal_rank + 1)

    def goal_rank(self, anchor_rank: int) -> int:
        return min(anchor_rank, self.top_goal_rank) if self.makes_walls else anchor_rank

    def subgame(self, goal_rank: int) -> Subgame:
        least_cap = min(goal_rank - 1, RANK_ALLOWED_ANYWHERE)
        caps = {
            cell: max(goal_rank - int(mark), least_cap)
            for cell, mark in enumerate(self.headroom.replace(" ", ""))
            if mark != "#"
        }
        return Subgame(
            name=f"{self.name}-{1 << goal_rank}",
            size=SIDE,
            caps=caps,
            first_part=tuple(cell for cell in FIRST_PART if cell in caps),
            symmetries=square_symmetries(SIDE)[:1],
            allows=self.allows,
            layers=(1 << goal_rank) // 2 + self.spare_layers,
            goal_rank=goal_rank,
            goal_cells=self.goal_cells,
        )


FORMATIONS = (
    Formation("five", "###1 ##01 1112 4444", (2, 5), (6,), 8, has_few_duplicates, True),
    Formation("six", "###0 ###0 0000 2222", (6,), (7, 10), 9, has_any_tiles, True, 36),
    Formation("five-left", "###1 ##12 0112 3344", (4,), (8,), 8, has_few_duplicates),
    Formation("six-left", "###1 ###1 0000 2233", (4,), (8,), 8, has_any_tiles),
    Formation("six-top", "###0 ###0 1110 3322", (2,), (3,), 8, has_any_tiles),
)
