"""Finding the formations that a board is in, and asking their tables."""

from collections.abc import Callable, Iterator
from itertools import combinations
from operator import itemgetter, le
from typing import NamedTuple

from unriddle.compute.memory import Memory
from unriddle.game2048.layers.subgame import SIDE
from unriddle.game2048.layers.tables import SolvedTable
from unriddle.game2048.players.strongest.formations import FORMATIONS, LEAST_GOAL_RANK, Formation
from unriddle.game2048.players.strongest.preparation import FormationTables
from unriddle.game2048.players.strongest.views import VIEWS, turned_back

CORNER, INNER_CORNER = 0, 5  # Walls in every formation.
SURE_ENOUGH = 0.998  # With this chance in one table, no other is asked.
SMALL_GOAL_RANK = 6
PATIENCE = 48  # The sum of the free tiles up to which the search may try to mend the order.
LARGEST_GOAL_RANK = max(formation.top_goal_rank for formation in FORMATIONS)

Ranks = tuple[int, ...]

_WALLS = [itemgetter(*formation.walls) for formation in FORMATIONS]


class Advice(NamedTuple):
    """What a table says."""

    chances: list[float]  # By direction: of making the tile with the walls unmoved. Or negative.
    goal_rank: int
    free_ranks: list[int]


def advice_for(
    ranks: list[int], tables: FormationTables, threads: int | None, memory: Memory
) -> Advice | None:
    """The advice of the table that promises most, if any promises enough to beat the search."""
    seen = [
        (view, cells)
        for view, cells in enumerate(see(ranks) for see in VIEWS)
        if cells[CORNER] >= LEAST_GOAL_RANK and cells[INNER_CORNER] >= LEAST_GOAL_RANK
    ]
    best, best_chance = None, 0.0
    for fits in (_is_in_order, _is_pressing):
        for table, view, free_ranks in _matches(seen, tables, fits):
            chances = turned_back(view, table.move_values(free_ranks, threads, memory))
            if max(chances) > max(best_chance, _least_chance(table)):
                best, best_chance = Advice(chances, table.game.goal_rank, free_ranks), max(chances)
                if best_chance > SURE_ENOUGH:
                    break
        if best:
            break
    return best


def _least_chance(table: SolvedTable) -> float:
    """A table counts moving a wall as a loss. That is truer of more walls, and of larger ones."""
    if table.game.goal_rank <= SMALL_GOAL_RANK:
        return 0.95
    return 0.6 if len(table.game.caps) > 10 else 0.06


def _is_in_order(formation: Formation, cells: Ranks, walls: Ranks) -> bool:
    """Whether no walls wait to merge, and the new tile can join the smallest if it is to."""
    is_placed = min(walls) > LARGEST_GOAL_RANK or _has_anchor(formation, cells, walls)
    return is_placed and len(set(walls)) == len(walls)


def _is_pressing(formation: Formation, cells: Ranks, walls: Ranks) -> bool:
    """Whether large walls are out of order and the search has failed to mend that in time.

    The board is filling up, and the search would not survive it. One more tile often mends it.
    """
    free_sum = sum(1 << rank for rank in cells if rank) - sum(1 << rank for rank in walls)
    if min(walls) <= SMALL_GOAL_RANK or free_sum < PATIENCE:
        return False
    pairs = [(a, b) for a, b in combinations(formation.walls, 2) if b - a in (1, SIDE)]
    can_merge = any(cells[a] == cells[b] for a, b in pairs)
    return not can_merge and (
        _has_anchor(formation, cells, walls) or min(walls) >= LARGEST_GOAL_RANK
    )


def _has_anchor(formation: Formation, cells: Ranks, walls: Ranks) -> bool:
    return min(walls) in [cells[cell] for cell in formation.anchor_cells]


def _matches(
    seen: list[tuple[int, Ranks]],
    tables: FormationTables,
    fits: Callable[[Formation, Ranks, Ranks], bool],
) -> Iterator[tuple[SolvedTable, int, list[int]]]:
    """Each table that covers the board in one of the views, with the ranks of its free cells."""
    for formation, walls_of in zip(FORMATIONS, _WALLS, strict=True):
        for view, cells in seen:
            walls = walls_of(cells)
            goal_rank = formation.goal_rank(min(walls))
            table = tables.get((formation.name, goal_rank))
            if table and fits(formation, cells, walls):
                free_ranks = [cells[cell] for cell in table.game.caps]
                is_done = any(cells[cell] == goal_rank for cell in formation.goal_cells)
                if not is_done and all(map(le, free_ranks, table.game.caps.values())):
                    yield table, view, free_ranks
