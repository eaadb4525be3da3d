"""The strongest player: how the tables and the search share the work.

Outside a formation, the search chooses. Inside one the table does, except where its goal is too
narrow: it doesn't care what the board is like once the tile is made, and counts any shift of a wall
as a loss. So near the goal, on a sparse board and for a small goal, both have a say.
"""

import threading
from functools import cache
from pathlib import Path

import numpy as np

from unriddle._errors import InputError
from unriddle.compute.memory import Memory, require
from unriddle.game2048.layers.subgame import RANK_MASK
from unriddle.game2048.layers.tables import tables_folder
from unriddle.game2048.players.rank_player import MOVES_A_SLICE, RankPlayer
from unriddle.game2048.players.settings import Settings, bounded_number
from unriddle.game2048.players.strongest.heuristic import WEIGHTS, line_tables
from unriddle.game2048.players.strongest.lookup import SMALL_GOAL_RANK, Advice, advice_for
from unriddle.game2048.players.strongest.preparation import (
    FormationTables,
    formation_tables,
    is_prepared,
)
from unriddle.game2048.players.strongest.search import (
    BYTES_A_NODE,
    Effort,
    SearchGraph,
    new_graph,
    room_for,
    search,
)
from unriddle.game2048.players.strongest.stakes import budget_for
from unriddle.game2048.players.strongest.views import best_view, turned_back

USUAL_MILLISECONDS = 1.0
BUDGET_LIMIT = 48_000  # For each millisecond,
MOST_BUDGET = 1 << 18  # and for any number of them.
DANGER_EFFORT = 6  # How many times the budget a second search gets, if the first finds trouble.
TROUBLE = 5 * WEIGHTS[7]  # A fall in the heuristic value.
MARGIN = 24 * WEIGHTS[7]
LOSS_FACTOR = 150  # Times the weight of the largest tile.

NEAR_GOAL = 16  # In the sum of the free tiles.
LIKELY, SAFE = 0.9, 0.999  # Below these chances, the table knows best: on sparse boards, on others.
SHIFT_WEIGHT = 300 * WEIGHTS[9]  # What a table's failure costs on a sparse board,
CROWDING_WEIGHT = 4000 * WEIGHTS[9]  # and on a crowded one.
LEAVING_COST = 20 * WEIGHTS[9]  # For a move that the table rules out.

TABLE_MEMORY = 512 << 20  # For numbering the boards. The layers themselves are mapped files.

_of_thread = threading.local()


class Strongest(RankPlayer):
    """A move's value is a percentage: a table's chance of the next large tile, or the search's
    value on a scale where 0 is a lost game and 100 is the board as it stands.
    """

    unit = "percentage points"

    def __init__(self, size: int, settings: Settings, memory: Memory) -> None:
        super().__init__(size, settings, memory)
        chosen = USUAL_MILLISECONDS if settings.milliseconds is None else settings.milliseconds
        self.milliseconds = bounded_number("milliseconds", chosen, 0.1, 3_600_000)
        self.moves_a_slice = max(1, round(MOVES_A_SLICE / self.milliseconds))
        self.most_budget = min(round(BUDGET_LIMIT * self.milliseconds), MOST_BUDGET)
        _require_room(self.most_budget, memory)
        self.tables = _prepared_tables(tables_folder())

    @classmethod
    def is_at_hand(cls) -> bool:
        return is_prepared(tables_folder())

    def rank_values(self, ranks: list[int], threads: int | None) -> list[float]:
        advice = advice_for(ranks, self.tables, threads, self.memory)
        if advice is None:
            changes, to_loss = self._search(ranks)
            return [100 + 100 * change / to_loss for change in changes]
        if not _needs_search(advice):
            return [100 * max(chance, 0) for chance in advice.chances]
        return _blended(advice, self._search(ranks)[0])

    def _search(self, ranks: list[int]) -> tuple[list[float], float]:
        """By how much each move changes the heuristic value, and how far a loss lies below it."""
        ranks = within_four_bits(ranks)
        lines, graph, values = line_tables(), _graph(self.most_budget), np.empty(4)
        view, word, present = best_view(lines, bytes(ranks))
        budget = min(round(budget_for(word) * self.milliseconds), self.most_budget)
        loss = min(present, 0) - LOSS_FACTOR * WEIGHTS[max(ranks)]
        at_a_glance = search(lines, graph, Effort(budget, MARGIN, 0.05, loss), word, values)
        if max(values) < max(present, at_a_glance) - TROUBLE:
            budget = min(budget * DANGER_EFFORT, self.most_budget)
            search(lines, graph, Effort(budget, 4 * MARGIN, 0.3, loss), word, values)
        return turned_back(view, (values - present).tolist()), float(present - loss)


def _needs_search(advice: Advice) -> bool:
    free_sum = sum(1 << rank for rank in advice.free_ranks if rank)
    is_near_goal = (1 << advice.goal_rank) - free_sum < NEAR_GOAL
    if is_near_goal or advice.goal_rank <= SMALL_GOAL_RANK:
        return max(advice.chances) > (LIKELY if _is_sparse(advice) else SAFE)
    return _is_sparse(advice) and max(advice.chances) > LIKELY


def _is_sparse(advice: Advice) -> bool:
    """Whether the risk is of a forced move that shifts a wall, more than of a full board."""
    small_sum = sum(1 << rank for rank in advice.free_ranks if 0 < rank < 6)
    return advice.free_ranks.count(0) > 2 and small_sum < 40


def _blended(advice: Advice, changes: list[float]) -> list[float]:
    """Percentages that weigh the table's chances against the search's changes of value."""
    best_chance = max(advice.chances)
    weight = SHIFT_WEIGHT if _is_sparse(advice) else CROWDING_WEIGHT
    totals = [
        change - (LEAVING_COST if chance < 0 else weight * (best_chance - chance))
        for chance, change in zip(advice.chances, changes, strict=True)
    ]
    return [100 * (best_chance - (max(totals) - total) / CROWDING_WEIGHT) for total in totals]


def within_four_bits(ranks: list[int]) -> list[int]:
    """The board with its large tiles lowered into unused ranks, so that the largest can merge.

    Tiles keep their order, and equal ones stay equal, so the same moves are legal.
    """
    while max(ranks) >= RANK_MASK and (unused := set(range(1, max(ranks))) - set(ranks)):
        wide_gaps = [rank for rank in unused if rank + 1 in unused]
        gap = max(wide_gaps or unused)
        ranks = [rank - (rank > gap) for rank in ranks]
    return ranks


def _graph(budget: int) -> SearchGraph:
    """This thread's room for searching."""
    if getattr(_of_thread, "budget", 0) != budget:
        _of_thread.budget, _of_thread.graph = budget, new_graph(budget)
    return _of_thread.graph


@cache
def _require_room(budget: int, memory: Memory) -> None:
    require(TABLE_MEMORY + BYTES_A_NODE * room_for(budget), "the strongest player", memory)


@cache
def _prepared_tables(folder: Path) -> FormationTables:
    if not is_prepared(folder):
        raise InputError(
            "the strongest player's tables are not built: run `unriddle 2048 prepare` once, "
            "or game2048.prepare() in Python. That takes a few minutes"
        )
    return formation_tables(folder)
