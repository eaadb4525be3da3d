"""Building the formation tables ahead of play."""

from functools import cache
from pathlib import Path

from unriddle.compute.memory import Memory, out_of_memory_is_a_limit, require
from unriddle.compute.progress import Meter, Reporter, phase, supervised
from unriddle.compute.threads import choose_threads, run_all
from unriddle.game2048.layers.solver import memory_to_solve
from unriddle.game2048.layers.tables import SolvedTable, require_disk, tables_folder
from unriddle.game2048.players.strongest.formations import FORMATIONS

FormationTables = dict[tuple[str, int], SolvedTable]
"""By the formation's name and the goal's rank."""


@cache
def formation_tables(folder: Path) -> FormationTables:
    return {
        (formation.name, rank): SolvedTable(formation.subgame(rank), folder)
        for formation in FORMATIONS
        for rank in formation.goal_ranks
    }


def is_prepared(folder: Path) -> bool:
    return all(table.exists() for table in formation_tables(folder).values())


@out_of_memory_is_a_limit
def prepare(
    *,
    threads: int | None = None,
    memory: Memory = None,
    progress: Reporter = None,
    max_seconds: float | None = None,
) -> Path:
    """Build those of the strongest player's tables that are missing or damaged.

    Gives their folder. Tables that an interrupted call finished are kept.
    """
    folder, threads = tables_folder(), choose_threads(threads)
    tables = formation_tables(folder).values()
    with supervised(progress, max_seconds):
        with phase("checking the tables"):
            whole = run_all(SolvedTable.is_whole, tables, threads)
        wanted = [table for table, is_whole in zip(tables, whole, strict=True) if not is_whole]
        if not wanted:
            return folder
        largest = max(memory_to_solve(table.numbering) for table in wanted)
        require(largest, "building the tables", memory)
        for table in wanted:
            table.remove_drafts()
        require_disk(folder, sum(table.disk_to_build() for table in wanted))
        with Meter("boards", sum(sum(table.numbering.sizes) for table in wanted)) as meter:
            for table in wanted:
                with phase(f"the table {table.game.name}"):
                    table.build(threads, memory, meter.advance)
    return folder
