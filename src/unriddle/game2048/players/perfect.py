"""The perfect player of 3x3, which looks every move up."""

from functools import cache
from pathlib import Path

from unriddle._errors import InputError
from unriddle.compute.memory import Memory
from unriddle.game2048.layers.small_boards import whole_game
from unriddle.game2048.layers.tables import SolvedTable, tables_folder
from unriddle.game2048.players.rank_player import RankPlayer
from unriddle.game2048.players.settings import Settings
from unriddle.game2048.ranks import WORTH, impossible_rank


@cache
def score_table(size: int, folder: Path) -> SolvedTable:
    return SolvedTable(whole_game(size), folder)


class Perfect(RankPlayer):
    """A move's value is the points that it and the rest of a perfect game are expected to bring."""

    def __init__(self, size: int, settings: Settings, memory: Memory) -> None:
        super().__init__(size, settings, memory)
        self.table = score_table(size, tables_folder())

    @classmethod
    def is_at_hand(cls) -> bool:
        return score_table(3, tables_folder()).exists()

    def rank_values(self, ranks: list[int], threads: int | None) -> list[float]:
        if rank := impossible_rank(ranks):
            raise InputError(
                f"no {self.size}x{self.size} game has room to build this board's {1 << rank}, "
                "so the perfect player cannot value it; use monte-carlo"
            )
        worth = int(WORTH[ranks].sum())
        return [value - worth for value in self.table.move_values(ranks, threads, self.memory)]
